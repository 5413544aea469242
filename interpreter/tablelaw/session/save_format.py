"""A record as JSON. The manual describes it, and every later release must still read it."""

import hashlib
import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any, TypeVar

from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.session import entries
from tablelaw.session.entries import RecordEntry
from tablelaw.session.orders import Always, StandingOrders
from tablelaw.session.record import FightRecord, RulesFile, SavedEncounter, ScreenSettings, UndoStep
from tablelaw.session.waiting import PlacedEntry, QuestionKey

T = TypeVar("T")

FORMAT = 2

_KINDS: dict[str, type[RecordEntry]] = {
    "act": ActionAnswer,
    "pass": entries.PassAnswer,
    "roll": RollAnswer,
    "choose": ChoiceAnswer,
    "pass_over": entries.PassedOver,
    "condition_of": entries.ConditionChange,
    "continue": entries.TurnAnswer,
    "correct": entries.Correction,
    "join": entries.Arrival,
    "end_turn": entries.EarlyEnd,
}
_KEY_OF = {kind: key for key, kind in _KINDS.items()}
_OF_ALWAYS = ("kind", "name", "who", "answer")
_HOLD_FIELDS = ("options", "values", "sheet")
_NOT_DETAILS = ("name", "place", "target_place")
_YES_OR_NO = ("automatic", "at_once", "moves_turns", "is_lifted")


class UnreadableSaveError(Exception):
    """Its text ends a sentence that starts with the name of the file."""


def to_text(record: FightRecord, standing: str, is_over: bool) -> str:
    """`standing` and `is_over` let a list of saves describe this one without playing it."""
    encounter = record.encounter
    kept = list(dict.fromkeys(entry for step in record.steps for entry in step.kept))
    numbers = {placed: number for number, placed in enumerate(kept)}
    head = {
        "format": FORMAT,
        **{key: getattr(record, key) for key in ("title", "fight_id", "begun", "revision")},
        "standing": standing,
        "is_over": is_over,
        **{key: getattr(record, key) for key in ("rolls_dice", "seed", "remarks", "done")},
        "screens": asdict(record.screens),
        "encounter": encounter.name,
        "ruleset": vars(encounter.ruleset),
        "house_rules": [vars(file) for file in encounter.house_rules],
        **{
            key: getattr(encounter, key)
            for key in ("settings", "scene", "sides", "groups", "options", "tactics")
        },
        **{
            key: getattr(encounter, key)
            for key in ("other_traits", "not_played", "homes", "made_up")
        },
        "sequel": record.sequel,
        "orders": {
            index: asdict(step.orders) | {"is_opening": step.is_opening}
            for index, step in enumerate(record.steps)
            if step.orders != record.orders_after(index)
        },
        "kept": list(map(_kept_to_json, kept)),
        "step_details": {
            index: {"amends": step.amends, "kept": [numbers[entry] for entry in step.kept]}
            for index, step in enumerate(record.steps)
            if step.kept or step.amends is not None
        },
    }
    lines = [f'"{key}": {json.dumps(value)},' for key, value in head.items()]
    body = "\n".join([*lines, '"steps": [', ",\n".join(map(_line, record.steps)), "]}\n"])
    return f'{{"checksum": "{_checksum(body.encode())}",\n{body}'


def from_text(text: bytes) -> tuple[FightRecord, tuple[str, bool] | None]:
    """With how it stands and whether it is over, if the file says and nobody has edited it."""
    try:
        saved = _checked(json.loads(text), dict)
        json.dumps(saved, ensure_ascii=False).encode()  # Refuses half of a character.
        version = _checked(saved["format"], int)
        if version > FORMAT:
            raise UnreadableSaveError(f"is in format {version}, which needs a newer tablelaw")
        if version == 1:
            return _record(_from_format_1(saved, text)), None
        if version != FORMAT:
            raise ValueError(version)
        said = _checked(saved["standing"], str), _checked(saved["is_over"], bool)
        is_as_written = saved.get("checksum") == _checksum(text.partition(b"\n")[2])
        return _record(saved), said if is_as_written else None
    except json.JSONDecodeError as failure:
        raise UnreadableSaveError(f"is cut short or damaged at line {failure.lineno}") from None
    except (ValueError, TypeError, LookupError, RecursionError):
        raise UnreadableSaveError("is damaged, or is not a saved fight") from None


def _from_format_1(saved: dict[str, Any], text: bytes) -> dict[str, Any]:
    """There a correction always counted at once, and only a step's first entry was typed."""

    def migrated(entry: Any, is_first: bool) -> Any:
        if "correct" in entry:
            return entry | {"at_once": True}
        return entry if is_first or "join" in entry else entry | {"automatic": True}

    steps = [[migrated(entry, not at) for at, entry in enumerate(step)] for step in saved["steps"]]
    added: dict[str, Any] = {
        "title": "",
        "begun": "",
        "encounter": "",
        "seed": None,
        "remarks": [],
        "groups": [],
    }
    added |= {
        "screens": {"players": []},
        "options": {},
        "tactics": {},
        "kept": [],
        "step_details": {},
    }
    return saved | added | {"fight_id": _checksum(text), "steps": steps}


def _checksum(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


@lru_cache(maxsize=20_000)
def _line(step: UndoStep) -> str:
    """Cached because each save writes every step again."""
    return json.dumps([_entry_to_json(entry) for entry in step.entries])


def _entry_to_json(entry: RecordEntry) -> dict[str, Any]:
    details = {
        key: value for key, value in vars(entry).items() if key not in _NOT_DETAILS and value
    }
    return {_KEY_OF[type(entry)]: entry.name, **details}


def _kept_to_json(kept: PlacedEntry) -> list[Any]:
    return [_entry_to_json(kept.entry), kept.key, kept.time, kept.asked, kept.is_offered]


def _record(saved: dict[str, Any]) -> FightRecord:
    kept = list(map(_kept, saved["kept"]))
    steps = []
    orders = StandingOrders()
    for index, step in enumerate(_checked(saved["steps"], list)):
        details = _checked(saved["step_details"], dict).get(
            str(index), {"amends": None, "kept": []}
        )
        amends = None if details["amends"] is None else _checked(details["amends"], int)
        waiting = tuple(kept[number] for number in details["kept"])
        is_opening = False
        if changed := _checked(saved.get("orders", {}), dict).get(str(index)):
            orders, is_opening = _orders(changed), _checked(changed["is_opening"], bool)
        steps.append(UndoStep(tuple(map(_entry, step)), amends, waiting, orders, is_opening))
    if not 0 <= _checked(saved["done"], int) <= len(steps):
        raise ValueError(saved)
    switches = {
        key: _checked(switch, bool)
        for key, switch in dict(saved["screens"]).items()
        if key != "players"
    }
    return FightRecord(
        _encounter(saved),
        tuple(steps),
        saved["done"],
        _checked(saved["revision"], int),
        _checked(saved["rolls_dice"], bool),
        None if saved["seed"] is None else _checked(saved["seed"], int),
        _checked(saved["fight_id"], str),
        _checked(saved["title"], str),
        _checked(saved["begun"], str),
        ScreenSettings(_each(saved["screens"]["players"], str), **switches),
        _each(saved["remarks"], str),
        _checked(saved.get("sequel", ""), str),
    )


def _orders(saved: dict[str, Any]) -> StandingOrders:
    def always(given: dict[str, Any]) -> Always:
        kind, name, who, answer = (_checked(given[key], str) for key in _OF_ALWAYS)
        return Always(kind, name, who, answer, _texts(given["options"]))

    return StandingOrders(
        _each(saved["left_to_rules"], str),
        tuple(map(always, _each(saved["always"], dict))),
        _checked(saved["asks_less"], bool),
    )


def _encounter(saved: dict[str, Any]) -> SavedEncounter:
    parts = [_checked(saved[key], dict) for key in ("settings", "scene", "sides", "tactics")]
    settings, scene, sides, tactics = parts
    others = _checked(saved.get("other_traits", {}), dict)
    if not _is_written([*parts, *_each([*others.values()], dict)]):
        raise ValueError(saved)
    for side in sides.values():
        _each(side, dict)  # Text here would be taken for the path of a roster.
    ruleset, *rules = (
        RulesFile(_checked(file["name"], str), _checked(file["text"], str))
        for file in (saved["ruleset"], *_checked(saved["house_rules"], list))
    )
    name = _checked(saved["encounter"], str)
    groups = _each(saved["groups"], int)
    return SavedEncounter(
        ruleset,
        tuple(rules),
        settings,
        scene,
        sides,
        name,
        groups,
        _texts(saved["options"]),
        tactics,
        others,
        _lists(saved.get("not_played", {})),
        _texts(saved.get("homes", {})),
        _lists(saved.get("made_up", {})),
    )


def _kept(saved: Any) -> PlacedEntry:
    entry, key, time, asked, is_offered = saved
    parts = zip(key, (str, int, bool, str, str, str, int, str), strict=False)
    key = QuestionKey(*(_checked(part, of_type) for part, of_type in parts))
    time, asked = _each([time, asked], str)
    return PlacedEntry(_entry(entry), key, time, asked, is_offered=_checked(is_offered, bool))


def _entry(saved: Any) -> RecordEntry:
    details = dict(saved)
    (key,) = details.keys() & _KINDS.keys()
    details["name"] = details.pop(key)
    for name, value in details.items():
        if name in _NOT_DETAILS[1:]:
            raise ValueError(name)
        if name in _HOLD_FIELDS:
            _texts(value)
        else:
            _checked(value, bool if name in _YES_OR_NO else str)
    return _KINDS[key](**details)


def _checked(value: object, of_type: type[T]) -> T:
    if not isinstance(value, of_type):
        raise TypeError(value)
    return value


def _each(values: object, of_type: type[T]) -> tuple[T, ...]:
    return tuple(_checked(item, of_type) for item in _checked(values, list))


def _texts(values: object) -> dict[str, str]:
    return {name: _checked(text, str) for name, text in _checked(values, dict).items()}


def _lists(values: object) -> dict[str, list[str]]:
    return {name: [*_each(texts, str)] for name, texts in _checked(values, dict).items()}


def _is_written(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_written, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str)
