"""Keeps a name that a file declares apart from the same name, added by a later release.

The language and each file list their later names, under `added_in`. Where an older file has taken
one for itself, the newer files are renamed before anything is merged: the name gains a `PRIME`
wherever they write it. The GM's spelling stays, since encounters and scripts use it too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tablelaw.faults import Fault, error
from tablelaw.language.build.merge import MAIN_ACTION, VALUE_SECTIONS
from tablelaw.language.build.written_steps import MOMENTS, effects_of_file, steps_of_file
from tablelaw.language.reading import nodes
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping
from tablelaw.names import PRIME, Names, fold

Release = tuple[int, ...]

HAS_LEFT = "has_left"
_FORMULAS_OF_TURNS = ("loses_turn", "takes_turns")
LANGUAGE_ADDED_IN: dict[Release, tuple[str, ...]] = {
    (1, 1, 0): (
        *(MAIN_ACTION, HAS_LEFT, "last_target", "starting_side", "group"),
        *("has", "highest_die", "lowest_die"),
    ),
    (1, 2, 0): (
        *("last_action", "yet_to_act", *_FORMULAS_OF_TURNS, "giver", "holder"),
        *("remainder", "can_take", "last_hurt_by", "after_a_fight", "in_own_turn", *MOMENTS),
    ),
}

_SHARED_BY_DEFAULT: Release = (1, 1, 0)
"""This release let any file override its new names, and that meaning is promised too."""
_ONLY_READ_BY_RULES = (*VALUE_SECTIONS, "tables", "dice")
_ROUTINES = ("actions", "procedures")
_PROSE = {
    "about",
    "ask",
    "for_players",
    "hint",
    "in_words",
    "refuse",
    "say",
    "title",
    "unit",
    "warn",
}
_NOT_RULES = {
    *("added_in", "examples", "for", "house_rule", "ruleset", "summary"),
    *("author", "version", "license", "source", "in_files", "for_builder", "first_fight"),
}
_NAME = re.compile(r"[^\W\d]\w*")
_NAME_IN_BRACES = re.compile(r"[^\W\d]\w*(?=[^{}]*\})")


@dataclass(frozen=True)
class Declaration:
    name: Scalar
    section: str
    body: Node | None = None
    takes_values: bool = False

    @property
    def is_value(self) -> bool:
        return self.section in VALUE_SECTIONS and not self.takes_values

    @property
    def namespace(self) -> str:
        """Names meet only within one."""
        if self.takes_values or self.section == "tables":
            return "calls"
        return self.section if self.section in ("tactics", "checks") else "others"


@dataclass
class OwnNames:
    """The later names that older files have taken for themselves."""

    newer_files: Names[list[Document]] = field(default_factory=Names)
    """For each such name, the files that mean the later one by it."""
    may_be_shared: Names[Fault | None] = field(default_factory=Names)
    """Those that 1.1.0 shared. If the rules build that way it stands, with this warning."""
    warnings: list[Fault] = field(default_factory=list)

    def add_undated(
        self, claim: Declaration, rival: Declaration | None, release: Release, newer: list[Document]
    ) -> None:
        """For a file that does not say which release it was written for."""
        name = claim.name.text
        version = ".".join(map(str, release))

        def warning(outcome: str) -> Fault:
            message = f"tablelaw {version} added a '{name}' of its own, and {outcome}"
            advice = f"add 'written_for: {version}' to this file. Otherwise, rename yours."
            return Fault(claim.name.place, f"{message} {advice}", "warning")

        if release > _SHARED_BY_DEFAULT:
            if rival and rival.section == claim.section:
                self.warnings.append(warning("yours is kept apart from it. To change that one,"))
        elif claim.takes_values:  # No earlier release had such formulas.
            return
        elif claim.section != "tables" and fold(name) != fold(HAS_LEFT):
            self.may_be_shared[name] = None
            if claim.is_value and (rival.is_value if rival else fold(name) == fold(MAIN_ACTION)):
                self.may_be_shared[name] = warning("yours takes its place. If you mean that,")
        self.newer_files[name] = newer

    def as_shared(self) -> "OwnNames":
        apart = (entry for entry in self.newer_files.items() if entry[0] not in self.may_be_shared)
        warnings = [*self.warnings, *filter(None, self.may_be_shared.values())]
        return OwnNames(Names(apart), Names(), warnings)

    def later_spelling(self, name: str) -> str:
        return name + PRIME if name in self.newer_files else name

    def renamed(self, document: Document) -> Document:
        taken = {fold(name) for name, newer in self.newer_files.items() if document in newer}
        if not taken:
            return document
        prefixes = [step.text("as") for step in steps_of_file(document.root) if step.key("do")]
        taken |= {fold(f"{prefix}_{result}") for prefix in prefixes for result in taken}
        entries = (
            (key, node if key.text in _NOT_RULES else _primed(node, taken))
            for key, node in document.root.entries
        )
        return replace(document, root=Mapping(tuple(entries), document.root.place))


def find_own_names(files: Sequence[Document]) -> OwnNames:
    """The first file is the ruleset."""
    added_by = {file: later_names(file.root) for file in files}
    later = Names((name, release) for release, names in LANGUAGE_ADDED_IN.items() for name in names)
    for names in added_by.values():
        later.update(names)

    def knows(file: Document, name: str) -> bool:
        return name in added_by[file] or _written_for(file) >= later[name]

    claims = Names[dict[Document, Declaration]]()
    for file in files:
        for declared in declarations(file.root):
            name = declared.name.text
            if name in later and not knows(file, name) and not _came_with(declared, file, files[0]):
                claims.setdefault(name, {}).setdefault(file, declared)

    own = OwnNames()
    for name, claimed in claims.items():
        others = (file for file in files if file not in claimed)
        newer = [file for file in others if file is files[0] or knows(file, name)]
        older = [file for file in files if file not in newer]
        rivals = {each.namespace: each for each in _declared(name, newer)}
        meeting = (each for each in claimed.items() if not rivals or each[1].namespace in rivals)
        if (first := next(meeting, None)) is None:
            continue
        file, claim = first
        rival = rivals.get(claim.namespace)
        if _written_for(file):
            own.newer_files[name] = newer
        elif not _is_override(claim, rival, _is_used(name, older, claimed.values())):
            own.add_undated(claim, rival, later[name], newer)
    return own


def _is_override(claim: Declaration, rival: Declaration | None, is_used: bool) -> bool:
    """Whether the declaration would make no sense by itself."""
    if rival is None or rival.section != claim.section or claim.body is None:
        return False
    if claim.section in _ROUTINES:
        return not as_mapping(claim.body).get("steps")
    if claim.section == "catalogues":
        return not is_used and not as_mapping(claim.body).get("entries")
    if claim.section == "formulas" and any(_mentions(claim.name.text, claim.body)):
        return True
    return claim.section in _ONLY_READ_BY_RULES and not is_used


def _is_used(name: str, files: Sequence[Document], claims: Iterable[Declaration]) -> bool:
    declared_at = {claim.name.place for claim in claims}
    mentions = (scalar for file in files for scalar in _mentions(name, _rules_of(file)))
    return any(scalar.place not in declared_at for scalar in mentions)


def _declared(name: str, files: Sequence[Document]) -> Iterator[Declaration]:
    declared = (each for file in files for each in declarations(file.root))
    return (each for each in declared if fold(each.name.text) == fold(name))


def declarations(root: Mapping) -> Iterator[Declaration]:
    """Every name that a file makes, but for those that are private to a few steps."""
    for section in (*_ONLY_READ_BY_RULES, *_ROUTINES, "words", "catalogues", "tactics", "checks"):
        for heading, body in root.mapping(section).entries:
            name, bracket, _ = heading.text.partition("(")
            yield Declaration(replace(heading, text=name.strip()), section, body, bool(bracket))
            if isinstance(body, Mapping):
                for part in ("options", "values", "results", "fields", "entries"):
                    yield from (Declaration(key, part) for key, _ in body.mapping(part).entries)
                for part in ("one_of", "list_of"):
                    yield from (Declaration(word, part) for word in body.scalars(part))
                if empty := body.optional("empty_list"):
                    yield Declaration(empty, "entries")
            elif section == "words":
                words = root.mapping(section).scalars(heading.text)
                yield from (Declaration(word, section) for word in words)
    yield from (Declaration(key, "effects", effect) for key, effect in effects_of_file(root))
    for step in steps_of_file(root):
        for key in ("step", "roll", "choose"):
            if isinstance(made := step.get(key), Scalar):
                yield Declaration(made, key)


def later_names(root: Mapping) -> Names[Release]:
    listed = root.mapping("added_in")
    return Names(
        (name.text, _release(version))
        for version, _ in listed.entries
        for name in listed.scalars(version.text)
    )


def uses_a_later_name(text: str, files: Iterable[Document]) -> bool:
    words = set(map(fold, _NAME.findall(text)))
    return any(fold(name) in words for file in files for name in later_names(file.root))


def _came_with(declared: Declaration, file: Document, ruleset: Document) -> bool:
    """A file knows a name that came with something that it uses: `has_left` with `leave`, and a
    ruleset's formulas of turns with conditions."""
    name = fold(declared.name.text)
    if name == fold(HAS_LEFT):
        return any(step.key("leave") for step in steps_of_file(file.root))
    is_a_formula = declared.is_value and declared.section == "formulas"
    is_of_turns = is_a_formula and name in map(fold, _FORMULAS_OF_TURNS)
    return is_of_turns and file is ruleset and any(effects_of_file(file.root))


def _written_for(file: Document) -> Release:
    version = file.root.optional("written_for")
    return _release(version) if version else ()


def _release(version: Scalar) -> Release:
    if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,4}){1,2}", version.text.strip()):
        raise error(version.place, "A release of tablelaw belongs here, such as 1.1.0.")
    return (*map(int, version.text.split(".")), 0)[:3]


def _rules_of(file: Document) -> nodes.Sequence:
    sections = (node for key, node in file.root.entries if key.text not in _NOT_RULES)
    return nodes.Sequence(tuple(sections), file.root.place)


def names_in(parts: Iterable[Node]) -> set[str]:
    """Every name that they write, folded."""
    return set[str]().union(*map(_names_in, parts))


@lru_cache(maxsize=256)
def _names_in(node: Node) -> frozenset[str]:
    """Cached, since a ruleset is gone through again for each set of house rules."""
    return frozenset(fold(name) for _, name in _names_written(node))


def _mentions(name: str, node: Node) -> Iterator[Scalar]:
    return (scalar for scalar, written in _names_written(node) if fold(written) == fold(name))


def _names_written(node: Node, names: re.Pattern[str] = _NAME) -> Iterator[tuple[Scalar, str]]:
    match node:
        case Scalar():
            yield from ((node, name) for name in names.findall(node.text))
        case nodes.Sequence():
            for item in node.items:
                yield from _names_written(item)
        case Mapping():
            for key, value in node.entries:
                yield from _names_written(key)
                yield from _names_written(value, _names_under(key))


def _primed(node: Node, taken: Set[str], names: re.Pattern[str] = _NAME) -> Node:
    match node:
        case Scalar():
            return _primed_text(node, taken, names)
        case nodes.Sequence():
            return replace(node, items=tuple(_primed(item, taken) for item in node.items))
        case Mapping():
            entries = (
                (_primed_text(key, taken, _NAME), _primed_under(key, value, taken))
                for key, value in node.entries
            )
            return replace(node, entries=tuple(entries))


def _primed_under(key: Scalar, value: Node, taken: Set[str]) -> Node:
    """The name of a tally is no name in a formula, and scripts read it."""
    if key.text in ("tally", "tallies") and isinstance(value, Mapping):
        counted = ((name, _primed(amount, taken)) for name, amount in value.entries)
        return replace(value, entries=tuple(counted))
    return _primed(value, taken, _names_under(key))


def _primed_text(scalar: Scalar, taken: Set[str], names: re.Pattern[str]) -> Scalar:
    def primed(name: re.Match[str]) -> str:
        return name[0] + PRIME if fold(name[0]) in taken else name[0]

    return replace(scalar, text=names.sub(primed, scalar.text))


def _names_under(key: Scalar) -> re.Pattern[str]:
    return _NAME_IN_BRACES if key.text in _PROSE else _NAME
