"""A record as JSON. docs/table.md describes it, and every later release must still read it."""

import json
from functools import lru_cache
from typing import Any

from tablelaw.session.entries import Acted, Chose, Continued, Corrected, Entry, Joined, Rolled, Step
from tablelaw.session.opening import Opening, RulesFile
from tablelaw.session.sitting import Record

FORMAT = 1

_KINDS: dict[str, type[Entry]] = {
    "act": Acted,
    "roll": Rolled,
    "choose": Chose,
    "continue": Continued,
    "correct": Corrected,
    "join": Joined,
}
_KEY_OF = {kind: key for key, kind in _KINDS.items()}
_HOLD_FIELDS = ("options", "values", "sheet")


class UnreadableSaveError(Exception):
    """Its text ends a sentence that starts with the name of the file."""


def to_text(record: Record) -> str:
    opening = record.opening
    head = {
        "format": FORMAT,
        "revision": record.revision,
        "rolls_dice": record.rolls_dice,
        "ruleset": vars(opening.ruleset),
        "house_rules": [vars(file) for file in opening.house_rules],
        "settings": opening.settings,
        "scene": opening.scene,
        "sides": opening.sides,
        "done": record.done,
    }
    lines = [f'"{key}": {json.dumps(value)},' for key, value in head.items()]
    return "\n".join(["{", *lines, '"steps": [', ",\n".join(map(_line, record.steps)), "]}\n"])


def from_text(text: bytes) -> Record:
    try:
        saved = json.loads(text)
        json.dumps(saved, ensure_ascii=False).encode()  # Refuses half of a character.
        return _record(saved)
    except json.JSONDecodeError as failure:
        raise UnreadableSaveError(f"is cut short or damaged at line {failure.lineno}") from None
    except (ValueError, TypeError, RecursionError):
        raise UnreadableSaveError("is damaged, or is not a saved fight") from None


@lru_cache(maxsize=20_000)
def _line(step: Step) -> str:
    """Cached because each save writes every step again."""
    return json.dumps([_entry_to_json(entry) for entry in step.entries])


def _entry_to_json(entry: Entry) -> dict[str, Any]:
    details = {key: value for key, value in vars(entry).items() if key != "name" and value}
    return {_KEY_OF[type(entry)]: entry.name, **details}


def _record(saved: Any) -> Record:
    match saved:
        case {"format": int(version)} if version > FORMAT:
            raise UnreadableSaveError(f"is in format {version}, which needs a newer tablelaw")
        case {
            "format": 1,
            "revision": int(revision),
            "rolls_dice": bool(rolls_dice),
            "done": int(done),
            "steps": list(steps),
        } if 0 <= done <= len(steps):
            taken = tuple(Step(tuple(map(_entry, step))) for step in steps)
            return Record(_opening(saved), taken, done, revision, rolls_dice)
    raise ValueError(saved)


def _opening(saved: Any) -> Opening:
    match saved:
        case {
            "ruleset": ruleset,
            "house_rules": list(rules),
            "settings": dict(settings),
            "scene": dict(scene),
            "sides": dict(sides),
        } if _is_written([settings, scene, sides]) and all(map(_is_sheets, sides.values())):
            return Opening(_file(ruleset), tuple(map(_file, rules)), settings, scene, sides)
    raise ValueError(saved)


def _file(saved: Any) -> RulesFile:
    match saved:
        case {"name": str(name), "text": str(text)}:
            return RulesFile(name, text)
    raise ValueError(saved)


def _entry(saved: Any) -> Entry:
    details = dict(saved)
    (key,) = details.keys() & _KINDS.keys()
    details["name"] = details.pop(key)
    for name, value in details.items():
        texts = dict.values(value) if name in _HOLD_FIELDS else [value]
        if not all(isinstance(text, str) for text in texts):
            raise ValueError(saved)
    return _KINDS[key](**details)


def _is_written(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_written, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str)


def _is_sheets(side: Any) -> bool:
    """Text here would be taken for the path of a roster."""
    return isinstance(side, list) and all(isinstance(sheet, dict) for sheet in side)
