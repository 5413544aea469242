"""Fields and named formulas, each checked when it is first needed, so their order is free."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tablelaw import limits
from tablelaw.faults import Faults, Place, TablelawError, error
from tablelaw.formulas.tree import SELF, Formula, NamedFormula, Table
from tablelaw.formulas.types import Type
from tablelaw.names import Names, fold, identifier
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping
from tablelaw.rules.allowance import Allowance
from tablelaw.rules.fields import declare_field
from tablelaw.rules.lookups import declare_table, declare_vocabulary
from tablelaw.rules.merge import VALUE_SECTIONS, house_rules_in
from tablelaw.rules.naming import new_name
from tablelaw.rules.program import Field, is_state
from tablelaw.rules.scope import Scope
from tablelaw.rules.stack import HouseRule
from tablelaw.rules.unused import Use

_NOT_FIELDS = ("name", "count", "side", "enemies", "allies")
_TOO_MANY_EXPANSIONS = (
    "Counting each result that a 'do' hands back, and each field that a word can name, these "
    f"rules pass the limit of {limits.EXPANSIONS:,} here. Use fewer of them."
)


class Declarations:
    def __init__(self, merged: Mapping, rules: Sequence[HouseRule], faults: Faults) -> None:
        self._rules = rules
        self._faults = faults
        self.vocabulary = declare_vocabulary(merged, faults)
        self.vocabulary.learn(
            [identifier(key.text) for key, _ in merged.mapping("actions").entries]
        )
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
        self.private = Names[Place]()
        """Where each name that a 'let' step has made so far was made."""
        self._faulty: set[Use] = set()
        self._checked = Names[Field | NamedFormula | None]()
        self._under_way: list[str] = []
        self._learn_inline_words()
        self.tables = Names[Table]()
        for name, node in merged.mapping("tables").entries:
            with faults.collecting(), self.declaring("table", name):
                table = declare_table(name, as_mapping(node), self.vocabulary, self.authors(node))
                self.tables[table.name] = table
        self.deferred = Names(
            (name, name) for name, (_, _, it) in self.written.items() if it.get("deferred")
        )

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
        for name, (_, key, _) in self.written.items():
            with self._faults.collecting():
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

    def _learn_inline_words(self) -> None:
        for _, _, declared in self.written.values():
            self.vocabulary.learn([identifier(word.text) for word in declared.scalars("one_of")])

    def _check(self, name: str, needed_at: Place) -> Field | NamedFormula:
        if name in self._under_way:
            circle = " needs ".join([*self._under_way[self._under_way.index(name) :], name])
            raise error(needed_at, f"These go round in a cycle: {circle}. Break the cycle.")
        if name not in self._checked:
            self._checked[name] = None
            self._under_way.append(name)
            try:
                with self._faults.collecting():
                    self._checked[name] = self._declare(*self.written[name])
            finally:
                self._under_way.pop()
        checked = self._checked[name]
        if checked is None:
            raise TablelawError  # Its own fault has been reported.
        return checked

    def _declare(self, section: str, name: Scalar, declared: Mapping) -> Field | NamedFormula:
        if new_name(name) in _NOT_FIELDS:
            raise error(name.place, f"'{name.text}' is built in. Pick another name.")
        if section == "formulas":
            return self._formula(name, declared)
        scope = Scope(self, about_self=section != "fight_state")

        def check_default(text: Scalar, wanted: Type | None) -> Formula:
            return _unchanging(scope.check(text, wanted))

        may_be_formula = section in ("sheet", "state", "fight_state")
        field = declare_field(
            name, declared, section, self.vocabulary, check_default if may_be_formula else None
        )
        field.house_rules = self.authors(declared)
        return field

    def _formula(self, name: Scalar, declared: Mapping) -> NamedFormula:
        formula = None
        for layer in declared.scalars("formula"):
            body = Scope(self, about_self=True, overridden=formula).check(layer)
            formula = NamedFormula(new_name(name), "", body, self.authors(layer))
        if formula is None:
            raise error(name.place, f"'{name.text}' needs its formula.")
        return replace(formula, about=declared.text("about"))


def _unchanging(default: Formula) -> Formula:
    for variable in default.reads - {SELF}:
        if is_state(variable):
            message = f"A default cannot use '{variable.name}', which changes during a fight."
            raise error(default.place, message)
    return default
