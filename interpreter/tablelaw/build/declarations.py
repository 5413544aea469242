"""Fields and named formulas, each checked when it is first needed, so their order is free."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tablelaw import limits
from tablelaw.build.called_formulas import CalledFormulas
from tablelaw.build.lookups import declare_table, declare_vocabulary
from tablelaw.build.merge import CALLED, VALUE_SECTIONS, house_rules_in
from tablelaw.build.unused import Use
from tablelaw.faults import Faults, Place, TablelawError, error
from tablelaw.formulas.tree import NamedFormula, Table
from tablelaw.names import Names, fold, identifier
from tablelaw.program.allowance import Allowance
from tablelaw.program.fields import Field
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping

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


class Declarations:
    def __init__(
        self,
        merged: Mapping,
        rules: Sequence[HouseRule],
        faults: Faults,
        declare: Declare,
        has_left: str | None,
    ) -> None:
        self._declare = declare
        self.has_left = has_left
        """The name of the state that `leave` sets, if anyone can leave."""
        self._rules = rules
        self._faults = faults
        self.vocabulary = declare_vocabulary(merged, faults)
        self.actions = self.vocabulary.learn(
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
            words = (*declared.scalars("one_of"), *declared.scalars("list_of"))
            self.vocabulary.learn([identifier(word.text) for word in words])

    def _check(self, name: str, needed_at: Place) -> Field | NamedFormula:
        if name in self._under_way:
            circle = " needs ".join([*self._under_way[self._under_way.index(name) :], name])
            raise error(needed_at, f"These go round in a cycle: {circle}. Break the cycle.")
        if name not in self._checked:
            self._checked[name] = None
            self._under_way.append(name)
            try:
                with self._faults.collecting():
                    self._checked[name] = self._declare(self, *self.written[name])
            finally:
                self._under_way.pop()
        checked = self._checked[name]
        if checked is None:
            raise TablelawError  # Its own fault has been reported.
        return checked
