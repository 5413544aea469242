"""How an encounter was loaded, so that it can be loaded again with other rules and values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from tablelaw.build.encounter import with_values
from tablelaw.build.finder import Finder
from tablelaw.build.stack import choose_rules
from tablelaw.build.tactics import own_tactics
from tablelaw.loading import Loaded, load_encounter, open_rules, program_for
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.model import Program
from tablelaw.read.arguments import argument
from tablelaw.read.document import Document
from tablelaw.read.files import YAML_SUFFIXES
from tablelaw.read.nodes import Scalar
from tablelaw.studies.given_formulas import Setting, as_fields, rule_for_giving

_ENDS_IN_A_FIELD = re.compile(r".\.\w[\w ]*$")

Stack: TypeAlias = str | Document
"""One rule, or several written as `a+b`."""


class Recipe(NamedTuple):
    """What `load_encounter` takes."""

    document: Document
    finder: Finder
    added: Sequence[Scalar | Document]
    without: Sequence[Scalar]
    values: Sequence[Setting]
    to_compare: Sequence[Scalar | Document]
    tactics: Sequence[Setting] = ()

    @property
    def ruleset(self) -> Document:
        return self.finder.ruleset(self.document.root.scalar("ruleset"))

    def rules(self, references: Sequence[Scalar | Document]) -> list[HouseRule]:
        return open_rules(references, self.ruleset, self.finder, self.document)

    def load(self, to_be_set: Sequence[Scalar] = ()) -> Loaded:
        """`to_be_set` are the names that `with_settings` will be given later."""
        if not self.values and not to_be_set:
            return load_encounter(*self)
        listed = self.rules(self.document.root.scalars("house_rules"))
        rules, _ = choose_rules(listed, self.rules(self.added), self.without)
        program = program_for(self.ruleset, rules, own_tactics(self.document.root))
        names = (*(name for name, _ in self.values), *to_be_set)
        rule = rule_for_giving((it for name in names for it in _each_name(name, program)), program)
        added = [*self.added, rule] if rule else self.added
        return load_encounter(*self._replace(added=added, values=_plain(self.values, program)))


def with_settings(encounter: CheckedEncounter, settings: Iterable[Setting]) -> CheckedEncounter:
    """Besides what `with_values` takes: named formulas, and `a+b` for names that move together."""
    return with_values(encounter, _plain(settings, encounter.program))


def _plain(settings: Iterable[Setting], program: Program) -> list[Setting]:
    each = ((it, value) for name, value in settings for it in _each_name(name, program))
    return list(as_fields(each, program))


def _each_name(name: Scalar, program: Program) -> Iterator[Scalar]:
    """A + is part of a character's name, unless what stands before it could be given a value."""
    start = 0
    for plus in re.finditer(r"\+", name.text):
        before = name.text[start : plus.start()].strip()
        is_option = any(before in action.fields for action in program.actions.values())
        is_declared = before in program.fields or before in program.formulas or is_option
        if is_declared or _ENDS_IN_A_FIELD.search(before):
            yield Scalar(before, name.place_at(start))
            start = plus.end()
    yield Scalar(name.text[start:].strip(), name.place_at(start)) if start else name


def rules_in(stack: Stack, finder: Finder) -> Sequence[Scalar | Document]:
    """`a+b` is two rules, unless a file has that very name."""
    if isinstance(stack, Document):
        return [stack]
    whole = argument("rules", stack)
    with suppress(OSError):
        if PurePath(stack).suffix.lower() in YAML_SUFFIXES and finder.path(whole).is_file():
            return [whole]
    names, offset = [], 0
    for name in stack.split("+") if stack else ():
        names.append(Scalar(name, whole.place_at(offset)))
        offset += len(name) + 1
    return names
