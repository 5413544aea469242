"""Lays the declarations of house rules over those of their ruleset."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from fractions import Fraction

from tablelaw.faults import Fault, Faults, Place, error, note
from tablelaw.immutable import immutable
from tablelaw.language.build.fields import IS_A_TRAIT, flag
from tablelaw.language.build.stack import second_wins
from tablelaw.language.build.written_steps import EFFECT_SECTIONS
from tablelaw.language.program.house_rule import HouseRule, rule_at
from tablelaw.language.program.naming import look_up
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    as_mapping,
    is_blank,
    items_in,
    mapping_at,
)
from tablelaw.language.reading.scalars import number_in
from tablelaw.language.reading.yaml_parser import make_mapping
from tablelaw.names import Names, fold
from tablelaw.shipped_files import is_shipped

FIELD_SECTIONS = ("settings", "scene", "sheet", "state", "fight_state")
VALUE_SECTIONS = (*FIELD_SECTIONS, "formulas")
"""These share one set of names."""
MAIN_ACTION = "main_action"
CALLED = "formulas with arguments"
"""A section of the merged rules alone. Its names are written with brackets, as tables are."""
_SECTIONS = (
    *(*VALUE_SECTIONS, "words", "catalogues", "tables", "dice"),
    *("actions", "procedures", "conditions", "powers", "costs"),
)

_FIELD = re.compile(
    rf"({'|'.join(FIELD_SECTIONS)}|\w+/[^/]*/(fields|inputs|options|values|results))/[^/]*"
)
_FORMULA = re.compile(f"(formulas|{CALLED})/[^/]*")
_OPTIONS = re.compile("actions/[^/]*/options")
_DEFAULT_OF_A_CHARACTER = re.compile("(sheet|state)/([^/]*)/default")
_BLANKS = (["0"], ["no"])
_GATHERED = re.compile(r"words/[^/]*|\w+/[^/]*/(withdraw|list_of)")
"""Lists that every rule adds to."""
_WHOLE = re.compile(r"fight/clock|(conditions|powers|actions)/.*/(lasts|uses)")
"""Mappings that a rule replaces, and does not add to."""
ONLY_WORDING = ("about", "title", "in_words", "hidden")
"""House rules never clash over these: the last one listed wins."""
_NAME_IN_FORMULA = re.compile(r"[^\W\d]\w*\b(?!\s*\()")
_CALL_IN_FORMULA = re.compile(r"[^\W\d]\w*(?=\s*\()")


@immutable
class HeadedFormula(Scalar):
    """The text of a formula with arguments. Each override may give them other names."""

    _: KW_ONLY
    heading: Scalar


def merge_declarations(ruleset: Mapping, rules: Sequence[HouseRule], faults: Faults) -> Mapping:
    """One mapping in the shape of a ruleset, with every field and formula in its long form.

    A formula's `formula` is a list: its base, then each override that builds on the one before.
    """
    merger = _Merger(ruleset, rules, faults)
    merged = _declarations(ruleset, faults)
    for rule in rules:
        laid_over = _declarations(rule.document.root, faults)
        laid_over = merger.following_state(_without_idle_fallbacks(laid_over, merged), merged)
        merged = merger.merge_mappings(merger.make_room(merged, laid_over), laid_over, "")
    with faults.collecting():
        return _main_action_first(merged)
    return merged


def _without_idle_fallbacks(over: Mapping, base: Mapping) -> Mapping:
    """A formula marked `unless_declared` lets a rule lean on one that an older ruleset lacks."""
    for section in ("formulas", CALLED):
        known = {fold(name.text) for name, _ in base.mapping(section).entries}
        needed = (
            (name, node)
            for name, node in over.mapping(section).entries
            if not (fold(name.text) in known and flag(as_mapping(node), "unless_declared"))
        )
        over = over.with_entry(section, Mapping(tuple(needed), over.place))
    return over


def _main_action_first(merged: Mapping) -> Mapping:
    if (named := merged.optional(MAIN_ACTION)) is None:
        return merged
    actions = merged.mapping("actions")
    main = look_up(named, Names((entry[0].text, entry) for entry in actions.entries), "action")
    others = (entry for entry in actions.entries if entry is not main)
    return merged.with_entry("actions", Mapping((main, *others), actions.place))


def _declarations(root: Mapping, faults: Faults) -> Mapping:
    seen: dict[str, Scalar] = {}
    for _, name in value_names(root):
        if (other := seen.setdefault(fold(name.text), name)) is not name:
            message = f"'{name.text}' is declared twice. Rename one of them."
            faults.add(error(name.place, message, note(other.place, "This is the other.")).faults)
    wanted = (*_SECTIONS, "checks", "tactics", "fight", MAIN_ACTION)
    kept = root.where(lambda key: key.text in wanted)
    return _calls_apart(as_mapping(_long_form(kept, "")), faults)


def _calls_apart(declared: Mapping, faults: Faults) -> Mapping:
    """Moves each `name(a, b)` to a section of its own, under its bare name."""
    formulas = declared.mapping("formulas")
    called: list[Node] = []
    for heading, node in formulas.where(lambda key: "(" in key.text).entries:
        long = as_mapping(node)
        layers = (
            HeadedFormula(scalar.text, scalar.place, scalar.style, heading=heading)
            for scalar in long.scalars("formula")
        )
        called.append(replace(heading, text=heading.text.partition("(")[0].strip()))
        called.append(long.with_entry("formula", nodes.Sequence(tuple(layers), long.place)))
    plain = formulas.where(lambda key: "(" not in key.text)
    return declared.with_entry("formulas", plain).with_entry(
        CALLED, make_mapping(called, declared.place, False, faults)
    )


def value_names(root: Mapping) -> Iterator[tuple[str, Scalar]]:
    for section in VALUE_SECTIONS:
        for name, _ in root.mapping(section).entries:
            yield section, name


def _long_form(node: Node, path: str) -> Node:
    if _FORMULA.fullmatch(path):
        long = node if isinstance(node, Mapping) else mapping_at(node.place, formula=node)
        return Mapping(
            tuple((key, _as_layers(key, value)) for key, value in long.entries), node.place
        )
    if _FIELD.fullmatch(path):
        return node if isinstance(node, Mapping) else mapping_at(node.place, default=node)
    if isinstance(node, Mapping):
        entries = ((key, _long_form(value, _below(path, key))) for key, value in node.entries)
        return Mapping(tuple(entries), node.place)
    return node


def _as_a_trait(field: Node) -> Mapping:
    return as_mapping(field).with_entry(IS_A_TRAIT, Scalar("yes", field.place))


def _as_layers(key: Scalar, value: Node) -> Node:
    is_formula = key.text == "formula" and not is_blank(value)
    return nodes.Sequence((value,), value.place) if is_formula else value


def _below(path: str, key: Scalar) -> str:
    return f"{path}/{key.text.replace('/', ' ')}".lstrip("/")


def _identity(key: Scalar) -> str | Fraction:
    number = number_in(key)
    return fold(key.text) if number is None else number


class _Merger:
    def __init__(self, ruleset: Mapping, rules: Sequence[HouseRule], faults: Faults) -> None:
        self._of_the_ruleset = Names((name.text, name) for _, name in value_names(ruleset))
        self._rules = rules
        self._faults = faults
        self._restated = defaultdict[str, list[Place]](list)
        """By path, where rules have written what the ruleset already says."""

    def following_state(self, over: Mapping, base: Mapping) -> Mapping:
        """A sheet field that another house rule has as state is state, in either order."""
        state = (name.text for name, _ in base.mapping("state").entries)
        added = {fold(name) for name in state if name not in self._of_the_ruleset}
        sheet = over.mapping("sheet")
        if not (moved := sheet.where(lambda name: fold(name.text) in added).entries):
            return over
        over = over.with_entry("sheet", sheet.where(lambda name: fold(name.text) not in added))
        entries = (
            *over.mapping("state").entries,
            *((name, _as_a_trait(node)) for name, node in moved),
        )
        return over.with_entry("state", Mapping(entries, sheet.place))

    def make_room(self, base: Mapping, over: Mapping) -> Mapping:
        """A name declared again as another kind of thing leaves its old section.

        A sheet field that becomes state takes its type, default and range with it.
        """
        claimed = {fold(name.text): (section, name) for section, name in value_names(over)}
        sections = {section: list[tuple[Scalar, Node]]() for section in VALUE_SECTIONS}
        for section in VALUE_SECTIONS:
            for name, value in base.mapping(section).entries:
                new_section, new_name = claimed.get(fold(name.text), (section, name))
                if section == new_section:
                    sections[section].append((name, value))
                    continue
                if (section, new_section) == ("sheet", "state"):
                    sections[new_section].append((name, _as_a_trait(value)))
                    continue
                with self._faults.collecting():
                    if (section, new_section) == ("state", "sheet"):
                        message = f"'{name.text}' is state in these rules. Put it under 'state'."
                        raise error(new_name.place, message)
                    second_wins(f"'{name.text}'", name.place, new_name.place, self._rules)
        entries = [(key, value) for key, value in base.entries if key.text not in sections]
        for section, kept in sections.items():
            entries.append((Scalar(section, base.place), Mapping(tuple(kept), base.place)))
        return Mapping(tuple(entries), base.place)

    def merge_mappings(self, base: Mapping, over: Mapping, path: str) -> Mapping:
        merged = {_identity(key): (key, value) for key, value in base.entries}
        for key, value in over.entries:
            first_key, old = merged.setdefault(_identity(key), (key, value))
            if old is not value and not is_blank(value):
                with self._faults.collecting():
                    new = value if is_blank(old) else self._merge(old, value, _below(path, key))
                    merged[_identity(key)] = (first_key, new)
        return Mapping(tuple(merged.values()), base.place)

    def _merge(self, old: Node, new: Node, path: str) -> Node:
        parent, _, key = path.rpartition("/")
        if _GATHERED.fullmatch(path):
            return nodes.Sequence((*items_in(old), *items_in(new)), old.place)
        if _FORMULA.fullmatch(parent) and key == "formula":
            return self._layered(items_in(old), items_in(new)[0], parent)
        is_whole = _WHOLE.fullmatch(path) or (key == "default" and _FIELD.fullmatch(parent))
        if isinstance(old, Mapping) and isinstance(new, Mapping) and not is_whole:
            merged = self.merge_mappings(old, new, path)
            is_an_effect = parent in EFFECT_SECTIONS and key not in self._of_the_ruleset
            if is_an_effect and _meaning(merged) not in map(_meaning, (old, new)):
                self._warn_of_a_blend(f"a {parent.removesuffix('s')}", key, old.place, new.place)
            elif _OPTIONS.fullmatch(parent):
                self._warn_of_a_blend("an option", key, old.place, new.place)
            return merged
        field = _DEFAULT_OF_A_CHARACTER.fullmatch(path)
        is_added = field and field[2] not in self._of_the_ruleset
        if is_added and (meant := self._unless_blank(old, new)):
            return meant
        return new if key in ONLY_WORDING else self._winner(old, new, path)

    def _warn_of_a_blend(self, kind: str, name: str, old: Place, new: Place) -> None:
        there, here = (new, old) if is_shipped(new.source.path) else (old, new)
        other, own = (rule_at(place, self._rules) for place in (there, here))
        if own and other and not (own.knows_of(other) or other.knows_of(own)):
            message = (
                f"'{other.name}' has {kind} called '{name}' too, so it does what both rules say. "
                f"Rename this one. If that is meant, add 'overrides: [{other.name}]' to {own.name}."
            )
            related = (note(there, "This is the other."),)
            self._faults.add([Fault(here, message, "warning", related)])

    def _unless_blank(self, old: Node, new: Node) -> Node | None:
        """`blood: 0` is how a rule says that it needs a field, so it gives way to another's."""
        first, second = (rule_at(node.place, self._rules) for node in (old, new))
        if not (first and second) or first.overrides(second) or second.overrides(first):
            return None
        if _plain(new) in _BLANKS:
            return old
        return new if _plain(old) in _BLANKS else None

    def _layered(self, layers: tuple[Node, ...], new: Node, path: str) -> Node:
        """A plain override goes under those that build on it, whichever rule is listed first."""
        section, _, name = path.partition("/")

        def builds_on_it(layer: Node) -> bool:
            return builds_on(name, nodes.as_scalar(layer).text, takes_values=section == CALLED)

        if builds_on_it(new):
            return nodes.Sequence((*layers, new), new.place)
        if builds_on_it(layers[0]):
            return nodes.Sequence((new, *layers), new.place)
        return nodes.Sequence((self._winner(layers[0], new, path), *layers[1:]), new.place)

    def _winner(self, old: Node, new: Node, path: str) -> Node:
        if _plain(old) == _plain(new):
            if rule_at(old.place, self._rules) is None:
                self._restated[path].append(new.place)
            return old
        what = f"'{path.replace('/', ': ')}'"
        for restated in self._restated.pop(path, []):
            self._warn_of_overruling(what, restated, new.place)
        return new if second_wins(what, old.place, new.place, self._rules) else old

    def _warn_of_overruling(self, what: str, restated: Place, changed: Place) -> None:
        """No error, and the later rule wins, since saved fights were played so."""
        first, later = (rule_at(place, self._rules) for place in (restated, changed))
        if first and later and not later.overrides(first):
            message = (
                f"'{later.name}' changes {what}, so this is not used. To keep it, list "
                f"{first.name} later, with 'overrides: [{later.name}]'. Otherwise remove it."
            )
            self._faults.add([Fault(restated, message, "warning", (note(changed, "Here."),))])


def builds_on(name: str, formula: str, takes_values: bool) -> bool:
    """Whether a formula starts from the one of its own name. A table of that name is another."""
    mention = _CALL_IN_FORMULA if takes_values else _NAME_IN_FORMULA
    return fold(name) in map(fold, mention.findall(formula))


def _meaning(declared: Mapping) -> object:
    return _plain(declared.where(lambda key: key.text not in ONLY_WORDING))


def _plain(node: Node) -> object:
    match node:
        case Scalar(text=text):
            return text.lower().split()
        case nodes.Sequence(items=items):
            return [_plain(item) for item in items]
        case Mapping(entries=entries):
            return {_identity(key): _plain(value) for key, value in entries}


def house_rules_in(node: Node, rules: Sequence[HouseRule]) -> tuple[str, ...]:
    """The house rules that had a hand in a merged declaration."""
    sources = {scalar.place.source for scalar in nodes.scalars_in(node)} if rules else set()
    return tuple(rule.name for rule in rules if rule.document.source in sources)
