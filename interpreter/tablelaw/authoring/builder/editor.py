"""A house rule's text as sentences, and its new text after each pick."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, get_args

from tablelaw import limits
from tablelaw.authoring.builder.choices import Part, Section
from tablelaw.authoring.builder.lists import Lists
from tablelaw.authoring.builder.parts import WORDING, PartReader, written_part
from tablelaw.authoring.builder.sentences import NEW_CONDITION, NEW_POINTS, Line, Sentence
from tablelaw.authoring.check import check_document
from tablelaw.authoring.yaml_edits import (
    Route,
    with_changes,
    with_item,
    with_key_renamed,
    with_names_changed,
    with_value,
    without,
)
from tablelaw.faults import NOWHERE, Fault, TablelawError, argument_error, error
from tablelaw.language.build.own_names import uses_a_later_name
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Written, as_written
from tablelaw.language.reading.yaml_writer import OneLine
from tablelaw.loading.cache import document_from
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for, ruleset_and_rules
from tablelaw.names import Names, fold, identifier, numbered, spoken

_NEW_NAMES: dict[Section, str] = {
    "changes": "",
    "conditions": "affected",
    "powers": "gift",
    "actions": "feat",
    "state": "points",
}
_NEW_SECTIONS: dict[str, Section] = {NEW_CONDITION.value: "conditions", NEW_POINTS.value: "state"}
_NAME = re.compile(r"[^\W\d_][\w \-]{0,39}")


@dataclass(frozen=True)
class ShownPart:
    key: str
    """Such as `changes/0` or `conditions/stunned`."""
    title: str
    lines: list[Line]
    """Empty if it has a shape that only the text can show."""


class RuleBuilder:
    """Each `with_` method gives the file's new text, which passes `check`, or raises."""

    def __init__(self, document: Document, finder: Finder) -> None:
        self._document = document
        self._finder = finder
        self._text = document.source.text
        self._data: Any = as_written(document.root)
        ruleset, (*required, rule) = ruleset_and_rules(document, finder)
        self._stem = identifier(rule.name)
        self._files = [ruleset, *(each.document for each in required)]
        self._base = program_for(ruleset, required)
        self._lists = Lists(self._base, program_for(ruleset, [*required, rule]))

    @property
    def details(self) -> dict[str, str]:
        return {key: self._document.root.text(key) for key in ("summary", "author")}

    def parts(self) -> list[ShownPart]:
        shown = []
        for route, part in self._parts.items():
            section, place = route
            title = f"change {place + 1}" if isinstance(place, int) else spoken(place)
            lines = self._sentence(deepcopy(part), route).lines if part else []
            shown.append(ShownPart(f"{section}/{place}", title, lines))
        return shown

    def with_detail(self, key: str, text: str) -> str:
        if key not in self.details:
            raise argument_error("key", key, "Give the summary or the author.")
        return with_value(self._text, (key,), text.strip())

    def with_part(self, section: str) -> str:
        kind = next((each for each in get_args(Section) if each == section), None)
        if kind is None:
            raise argument_error("section", section, "The builder has no such part.")
        return self._with_new(kind)[0]

    def without_part(self, key: str) -> str:
        route = self._route(key)
        text = without(self._text, route, with_its_comments=True)
        return self._checked(self._tidied(text), "Another part still uses this. Change that first.")

    def with_choice(self, key: str, control: str, value: str) -> str:
        route = self._route(key)
        if (old := self._parts[route]) is None:
            raise error(NOWHERE, "This part can only be changed in the text.")
        part = deepcopy(old)
        controls = {each.key: each for each in self._sentence(part, route).controls}
        picked = controls.get(control)
        value = value.strip()
        if not picked or (picked.choices and value not in (each.value for each in picked.choices)):
            raise error(NOWHERE, "The text has changed since these lists were drawn. Pick again.")
        if picked.kind == "number":
            value = _number(value)
        picked.apply(value)
        if part.name != old.name:
            return self._renamed(route, old.name, part.name)
        return self._with(route, part)

    # Reading

    @cached_property
    def _parts(self) -> dict[Route, Part | None]:
        lists = self._lists
        reader = PartReader(self._numbers, lists.words, lists.usual_effects)
        parts: dict[Route, Part | None] = {}
        for route, data in self._written_parts():
            section: Any = route[0]
            part = reader.part(section, route[1] if isinstance(route[1], str) else "", data)
            is_in_the_lists = part and self._sentence(deepcopy(part), route).part == part
            parts[route] = part if is_in_the_lists else None
        return parts

    def _written_parts(self) -> Iterator[tuple[Route, Written]]:
        for section in (key for key in self._data if key in get_args(Section)):
            held = self._data[section]
            for place, data in held.items() if isinstance(held, dict) else enumerate(held):
                if not (section == "state" and self._is_on_the_sheet(str(place))):
                    yield (section, place), data

    @cached_property
    def _numbers(self) -> dict[str, str]:
        """The settings that the file adds, and that are plain numbers."""
        given = (
            (name, held.get("default") if isinstance(held, dict) else held)
            for name, held in (self._data.get("settings") or {}).items()
            if name not in self._base.fields
        )
        return {name: text for name, text in given if isinstance(text, str) and text.isdecimal()}

    def _sentence(self, part: Part, route: Route) -> Sentence:
        stem = part.name or (f"{self._stem}_{int(route[1]) + 1}" if route[1] else self._stem)
        return Sentence(part, self._lists, stem)

    def _route(self, key: str) -> Route:
        for route in self._parts:
            if f"{route[0]}/{route[1]}" == key:
                return route
        raise error(NOWHERE, "This part is no longer in the text.")

    def _is_on_the_sheet(self, name: str) -> bool:
        return name in self._base.fields and self._base.fields[name].section == "sheet"

    # Writing

    def _with_new(self, section: Section) -> tuple[str, str]:
        """The text, and the name of the new part."""
        name = _NEW_NAMES[section] and self._free_name(_NEW_NAMES[section])
        changes = self._data.get("changes") or []
        part = Part(section, name)
        if section == "conditions":
            part.lasts.kind = "turns"
        return self._with((section, name or len(changes)), part), name

    def _with(self, route: Route, part: Part) -> str:
        sentence = self._sentence(part, route)
        for owner, slot, value in _slots(part):
            if section := _NEW_SECTIONS.get(value):
                text, name = self._with_new(section)
                setattr(owner, slot, name)
                return self._for(text)._with(route, part)
        text = self._text
        named = {term.setting for term, _ in sentence.numbers}
        old = self._parts.get(route)
        given_up = (
            {term.setting for term, _ in self._sentence(deepcopy(old), route).numbers}
            if old
            else set()
        )
        settings: dict[str, str] = {}
        for term, hint in sentence.numbers:
            if not term.setting:
                term.setting = hint if hint in given_up - named else self._free_name(hint, named)
            named.add(term.setting)
            if term.number != self._numbers.get(term.setting):
                settings[term.setting] = term.number
        text = self._with_written(text, route, part)
        for name, number in settings.items():
            has_more = isinstance((self._data.get("settings") or {}).get(name), dict)
            text = with_value(text, ("settings", name, *["default"] * has_more), number)
        for name in filter(self._is_on_the_sheet, sentence.changed):
            if name not in (self._data.get("state") or {}):
                text = with_value(text, ("state", name), OneLine())
        return self._checked(self._tidied(text), "That would not work, so nothing has changed.")

    def _with_written(self, text: str, route: Route, part: Part) -> str:
        new = written_part(part, self._lists.usual_effects)
        old = dict(self._written_parts()).get(route)
        if old is None and part.section == "changes":
            return with_item(text, route[:1], new)
        if old is None:
            return with_value(text, route, new or OneLine())
        wording = {key: old[key] for key in WORDING if isinstance(old, dict) and key in old}
        return with_changes(text, route, type(new)(new | wording))

    def _renamed(self, route: Route, old: str, typed: str) -> str:
        new = identifier(typed).lower()
        if not (_NAME.fullmatch(typed) and new.isidentifier()):
            raise error(
                NOWHERE, "Start the name with a letter, and use letters, digits and spaces."
            )
        if fold(new) != fold(old) and self._free_name(new) != new:
            raise error(NOWHERE, f"These rules already have something called '{typed}'.")
        text = self._text
        names = {old: new} | {
            setting: self._free_name(new + setting.removeprefix(old))
            for setting in self._numbers
            if setting.startswith(f"{old}_")
        }
        for other_route, other in self._parts.items():
            if part := deepcopy(other):
                for owner, slot, value in _slots(part):
                    role, dot, name = value.rpartition(".")
                    if name in names and slot != "word":
                        setattr(owner, slot, role + dot + names[name])
                text = self._with_written(text, other_route, part) if part != other else text
        for was, name in names.items():
            text = with_key_renamed(text, route if was == old else ("settings", was), name)
        self._checked(text, "A part that only the text shows uses the old name.")
        in_examples = Names([*names.items(), (f"{old}_uses", f"{new}_uses")])
        passed = self._examples_passed(self._text)
        # In an example, the old name may be that of something else, such as a weapon.
        for whole in (with_names_changed(text, "examples", in_examples), text):
            with suppress(TablelawError):
                if self._examples_passed(whole) >= passed:
                    return whole
        raise error(NOWHERE, "An example uses the old name. Change both in the text.")

    def _examples_passed(self, text: str) -> int:
        report = check_document(self._document_of(text), self._finder)
        return sum(passed for _, passed in report.examples)

    def _tidied(self, text: str) -> str:
        """Without the settings and the state that only what has gone had any use for."""
        data: Any = as_written(self._document_of(text).root)
        for name in self._numbers:
            if _mentions(name, data) == 1 < _mentions(name, self._data):
                text = without(text, ("settings", name))
        for name, held in (data.get("state") or {}).items():
            is_changed = re.search(rf"\.{re.escape(name)}:", text)
            if self._is_on_the_sheet(name) and not held and not is_changed:
                text = without(text, ("state", name))
        data = as_written(self._document_of(text).root)
        for section in (key for key in ("settings", *get_args(Section)) if key in data):
            text = text if data[section] else without(text, (section,))
        if uses_a_later_name(text, self._files) and "written_for" not in data:
            heading = f"written_for: {version('tablelaw')}\n"
            text = re.sub(r"(?m)^for:.*\n", lambda line: line[0] + heading, text, count=1)
        text = text if "\n\n\n" in self._text else re.sub(r"\n{3,}", "\n\n", text)
        return f"{text.rstrip()}\n"

    def _checked(self, text: str, otherwise: str) -> str:
        try:
            self._for(text)
        except TablelawError as raised:
            why = (replace(fault, place=NOWHERE, related=()) for fault in raised.faults[:1])
            raise TablelawError(Fault(NOWHERE, otherwise), *why) from None
        return text

    def _for(self, text: str) -> "RuleBuilder":
        return RuleBuilder(self._document_of(text), self._finder)

    def _document_of(self, text: str) -> Document:
        return document_from(replace(self._document.source, text=text))

    def _free_name(self, like: str, also_taken: set[str] | None = None) -> str:
        """No file of these rules has it anywhere, so it can meet nothing."""
        like = re.sub(r"\W+", "_", like).strip("_").lower()[:50]
        program = self._lists.program
        known = (program.fields, program.formulas, program.actions, program.procedures)
        taken = {
            fold(name) for names in (*known, program.rolls, also_taken or ()) for name in names
        }
        taken |= {fold(name) for routine in program.routines for name in routine.fields}
        taken |= {*map(fold, program.vocabulary.words), *map(fold, program.powers)}
        return next(name for name in numbered(like, "_") if fold(name) not in taken)


def _number(typed: str) -> str:
    if not (typed.isascii() and typed.isdecimal()) or int(typed[:20]) > limits.WHOLE_NUMBER:
        raise error(
            NOWHERE, "Type a whole number, such as 2. To take it off, pick minus beside it."
        )
    return str(int(typed))


def _mentions(name: str, data: Written) -> int:
    return len(re.findall(rf"\b{re.escape(name)}\b", repr(data)))


def _slots(choices: object) -> Iterator[tuple[object, str, str]]:
    """Each text among the choices, with the object and the field that hold it."""
    assert is_dataclass(choices)
    for slot in fields(choices):
        held = getattr(choices, slot.name)
        if isinstance(held, str):
            yield choices, slot.name, held
        else:
            for inner in held if isinstance(held, list) else [held]:
                yield from _slots(inner)
