"""Fields and named formulas, each checked when it is first needed, so their order is free."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.immutable import immutable
from tablelaw.language.build.character_sets import CharacterSet
from tablelaw.language.build.fields import IS_A_TRAIT, declare_table, declare_vocabulary, flag
from tablelaw.language.build.givers import giver_slots
from tablelaw.language.build.implied import Implied
from tablelaw.language.build.merge import CALLED, VALUE_SECTIONS, HeadedFormula, house_rules_in
from tablelaw.language.build.modifiers import WrittenModifier, written_modifiers
from tablelaw.language.build.synthetic import no, stored_field
from tablelaw.language.build.unused import Use
from tablelaw.language.formulas.parse import parse
from tablelaw.language.formulas.tree import Formula, NamedFormula, Table, Variable
from tablelaw.language.formulas.types import Type
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.steps import Routine
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, scalars_in
from tablelaw.limits import Allowance
from tablelaw.names import Names, fold, identifier, listed, suggestion

Declare = Callable[["Declarations", str, Scalar, Mapping], Field | NamedFormula]
"""Checks one declaration of a section. It may come back here to find the names that it uses."""

_TOO_MANY_EXPANSIONS = (
    "Counting each result that a 'do' hands back, and each field that a word can name, these "
    f"rules pass the limit of {limits.EXPANSIONS:,} here. Use fewer of them."
)
_TOO_MUCH_REDONE = (
    "A 'redo' also runs each 'redo' hooked on above it, so every further one doubles the steps, "
    f"and here they pass the limit of {limits.EXPANSIONS:,}. Use one 'redo' for several rules, and "
    "join their conditions with 'or'."
)

_HEADING = re.compile(r"[^()]+\(([^()]+)\)\s*")
_PARAMETER = re.compile(r"[^,\s][^,]*")


class Declarations:
    def __init__(
        self,
        implied: Implied,
        rules: Sequence[HouseRule],
        faults: Faults,
        declare: Declare,
    ) -> None:
        self._declare = declare
        self.implied = implied
        merged = implied.merged
        self._rules = rules
        self.faults = faults
        self.vocabulary = declare_vocabulary(merged, faults)
        self.actions = self.vocabulary.learn(
            [identifier(key.text) for key, _ in merged.mapping("actions").entries]
        )
        self.action_routines = Names[Routine]()
        """Filled in once every value has been checked."""
        self.written = Names(
            (identifier(name.text), (section, name, as_mapping(node)))
            for section in VALUE_SECTIONS
            for name, node in merged.mapping(section).entries
        )
        self.members = Names(
            (name, section)
            for name, (section, _, _) in self.written.items()
            if section in ("sheet", "state", "formulas")
        )
        self.used: set[Use] = set()
        self.expansions = Allowance(limits.EXPANSIONS, _TOO_MANY_EXPANSIONS)
        self.redone = Allowance(limits.EXPANSIONS, _TOO_MUCH_REDONE)
        self.private = Names[Place]()
        """Where each name that a 'let' step has made so far was made."""
        self.symbols = Names[str]()
        """Those on the faces of the declared dice."""
        self._faulty: set[Use] = set()
        self._checked = Names[Field | NamedFormula | None]()
        self._under_way: list[str] = []
        self._learn_inline_words()
        self.tables = Names[Table]()
        for name, node in merged.mapping("tables").entries:
            with faults.collecting(), self.declaring("table", name):
                table = declare_table(name, as_mapping(node), self.vocabulary, self.authors(node))
                self.tables[table.name] = table
        self.called = CalledFormulas(self.expansions)
        for name, node in merged.mapping(CALLED).entries:
            with faults.collecting(), self.declaring("table", name):
                self.called.declare(name, as_mapping(node), self.authors)
        self.deferred = Names(
            (name, name)
            for name, (_, _, declared) in self.written.items()
            if declared.get("deferred")
        )
        self.stand_ins = [
            (name, key, self.vocabulary.catalogues[declared.text("type")])
            for name, (_, key, declared) in self.written.items()
            if flag(declared, "stands_in") and declared.text("type") in self.vocabulary.catalogues
        ]
        """State that lends its entry's columns to the sheet fields of the same names."""
        self.in_play: dict[Field, NamedFormula] = {}
        """What a sheet field or a trait reads as, where that can differ from what it holds."""
        self.printed = Names[Field]()
        """What holds the number that a character gives in place of a formula."""
        self.sets: dict[NamedFormula, CharacterSet] = {}
        self.givers = Names(
            (new_name(name), giver_slots(name, as_mapping(node), implied.defers))
            for name, node in merged.mapping("conditions").entries
        )
        self.fight_is_over = stored_field("the fight is over", "fight_state", no(merged.place))
        self._modifiers = list(written_modifiers(implied))

    def checked_fields(self) -> list[Field]:
        return [field for field in self._checked.values() if isinstance(field, Field)]

    @cached_property
    def shared_state(self) -> list[Field]:
        """Only for steps, which are built after every declaration has been checked."""
        return [field for field in self.checked_fields() if field.is_shared]

    def modifiers_of(self, name: str, takes_values: bool) -> list[WrittenModifier]:
        """One that is written with no brackets is for a plain value, if there is such a one."""
        return [
            modifier
            for modifier in self._modifiers
            if fold(modifier.name) == fold(name) and self._is_for_a_call(modifier) == takes_values
        ]

    def _is_for_a_call(self, modifier: WrittenModifier) -> bool:
        return modifier.names_its_values or modifier.name not in self.written

    def _require_something_to_modify(self, modifier: WrittenModifier) -> None:
        name = modifier.name
        place = modifier.heading.place
        if self._is_for_a_call(modifier) and name in self.called.top_layers:
            return self.use("table", name)
        if fold(name) == "side":
            raise error(place, "To change sides, use a 'set' step, and another under 'on_end'.")
        if self._is_for_a_call(modifier):
            for file in self.implied.files:
                if dice := file.mapping("dice_fields").get(name):
                    fields = listed(part.text for part in scalars_in(dice))
                    message = f"'{name}' is several fields. Name each that you mean: {fields}."
                    raise error(place, message)
            known = [known for known, section in self.members.items() if section != "state"]
            advice = suggestion(name, [*known, *self.called.top_layers])
            raise error(place, f"There is no sheet field or formula called '{name}'.{advice}")
        section, _, declared = self.written[name]
        if section not in ("sheet", "formulas") and not flag(declared, IS_A_TRAIT):
            raise error(
                place,
                f"'{modifier.verb}' takes sheet fields and formulas, but '{name}' is declared "
                f"under '{section}'. Change state with steps, such as those of 'each_turn'.",
            )
        return self.use("value", name)

    @contextmanager
    def declaring(self, kind: str, name: Scalar) -> Iterator[None]:
        """If the block fails, each `use` of the name fails too, but with no further message."""
        self._faulty.add((kind, fold(name.text)))
        yield
        self._faulty.remove((kind, fold(name.text)))

    def use(self, kind: str, name: str) -> None:
        self.used.add((kind, fold(name)))
        if (kind, fold(name)) in self._faulty:
            raise TablelawError

    def authors(self, node: Node) -> tuple[str, ...]:
        return house_rules_in(node, self._rules)

    def check_all(self) -> tuple[Names[Field], Names[NamedFormula]]:
        found: list[Field | NamedFormula] = []
        for modifier in self._modifiers:
            with self.faults.collecting():
                self._require_something_to_modify(modifier)
        for name, (_, key, _) in self.written.items():
            with self.faults.collecting():
                found.append(self._check(name, key.place))
        return (
            Names((each.name, each) for each in found if isinstance(each, Field)),
            Names((each.name, each) for each in found if isinstance(each, NamedFormula)),
        )

    def find(self, name: str, place: Place) -> Field | NamedFormula | None:
        if name not in self.written:
            return None
        self.use("value", name)
        return self._check(self.written.spelling(name), place)

    def implied_state(self, name: str) -> Field | None:
        """One of the language's own, if these rules have a use for it."""
        name = self.implied.spelling(name)
        found = self.find(name, self.implied.merged.place) if name in self.implied.added else None
        return found if isinstance(found, Field) else None

    def _learn_inline_words(self) -> None:
        for _, _, declared in self.written.values():
            words = (*declared.scalars("one_of"), *declared.scalars("list_of"))
            self.vocabulary.learn([identifier(word.text) for word in words])

    def _check(self, name: str, needed_at: Place) -> Field | NamedFormula:
        if self._under_way[-1:] == [name] and self.written[name][0] == "formulas":
            raise error(
                needed_at,
                f"This goes round in a cycle, since '{name}' has no earlier formula to build on. "
                "If it is a field of the sheet, give a power 'held_when: yes' and "
                f"'adds: {{{name}: 1}}'.",
            )
        if name in self._under_way:
            raise _cycle(self._under_way[self._under_way.index(name) :], needed_at)
        if name not in self._checked:
            self._checked[name] = None
            self._under_way.append(name)
            try:
                with self.faults.collecting():
                    self._checked[name] = self._declare(self, *self.written[name])
            finally:
                self._under_way.pop()
        checked = self._checked[name]
        if checked is None:
            raise TablelawError  # Its own fault has been reported.
        return checked


# Named formulas that take values, such as `raises(total, needed)`.
#
# Their values have no declared types, which would mean little to a GM. A formula is checked
# instead for the kinds of value that each call gives it.


@immutable
class Layer:
    """One file's version of a formula. Inside it, its own name means the layer below."""

    name: str
    about: str
    parameters: tuple[str, ...]
    text: Scalar
    house_rules: tuple[str, ...]
    below: "Layer | None"


class CalledFormulas:
    def __init__(self, expansions: Allowance) -> None:
        self.top_layers = Names[Layer]()
        self._expansions = expansions
        self._checked: dict[tuple[Layer, tuple[Type, ...]], NamedFormula] = {}
        self._under_way: list[Layer] = []
        self.modified: dict[NamedFormula, NamedFormula] = {}
        """Each checked formula, with what conditions and powers make of it."""

    def declare(
        self, name: Scalar, declared: Mapping, authors: Callable[[Node], tuple[str, ...]]
    ) -> None:
        layer = None
        for text in declared.scalars("formula"):
            assert isinstance(text, HeadedFormula)
            parameters = parameters_in(text.heading)
            parse(text)
            layer = Layer(
                new_name(name), declared.text("about"), parameters, text, authors(text), layer
            )
        if layer is None:
            raise error(name.place, f"'{name.text}' needs its formula.")
        self.top_layers[layer.name] = layer

    def checked(
        self,
        layer: Layer,
        types: tuple[Type, ...],
        called_at: Place,
        check_body: Callable[[tuple[Variable, ...]], Formula],
    ) -> NamedFormula:
        if layer in self._under_way:
            circle = self._under_way[self._under_way.index(layer) :]
            raise _cycle([each.name for each in circle], called_at)
        if (layer, types) not in self._checked:
            self._expansions.spend(1, called_at)
            parameters = tuple(map(Variable, layer.parameters, types))
            self._under_way.append(layer)
            try:
                body = check_body(parameters)
            except TablelawError as raised:
                raise TablelawError(*_with_the_call(raised, layer, parameters, called_at)) from None
            finally:
                self._under_way.pop()
            self._checked[layer, types] = NamedFormula(
                layer.name, layer.about, body, layer.house_rules, parameters
            )
        return self._checked[layer, types]

    def as_first_called(self) -> Names[NamedFormula]:
        first = {layer: formula for (layer, _), formula in reversed(self._checked.items())}
        return Names(
            (name, self.modified.get(first[layer], first[layer]))
            for name, layer in self.top_layers.items()
            if layer in first
        )


def parameters_in(heading: Scalar) -> tuple[str, ...]:
    written = _HEADING.fullmatch(heading.text)
    found = list(_PARAMETER.finditer(heading.text, *written.span(1))) if written else []
    if not found:
        raise error(heading.place, "Name its values in brackets, as in: raises(total, needed)")
    names = Names[str]()
    for each in found:
        name = Scalar(each[0], heading.place_at(each.start()))
        if name.text in names:
            raise error(name.place, f"This formula already takes a value called '{name.text}'.")
        names[name.text] = new_name(name)
    return tuple(names.values())


def _with_the_call(
    raised: TablelawError, layer: Layer, parameters: tuple[Variable, ...], called_at: Place
) -> Iterator[Fault]:
    """The fault may as well be in what the call gives."""
    given = listed(f"{parameter.name} is {parameter.type}" for parameter in parameters)
    call = note(called_at, f"'{layer.name}' is used here, where {given}.")
    return (fault if fault.related else replace(fault, related=(call,)) for fault in raised.faults)


def _cycle(names: list[str], place: Place) -> TablelawError:
    circle = " needs ".join([*names, names[0]])
    return error(place, f"These go round in a cycle: {circle}. Break the cycle.")
