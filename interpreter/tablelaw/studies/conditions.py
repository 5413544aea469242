"""A condition on an action's results, such as `hit` or `damage > 2`, as a checked formula."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tablelaw.faults import Place, error
from tablelaw.formulas import tree
from tablelaw.formulas.check import check_formula
from tablelaw.formulas.tree import Formula, Table, Variable
from tablelaw.formulas.types import YES_NO, Type, Words
from tablelaw.names import Names, listed, nearest
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine
from tablelaw.read.nodes import Scalar


@lru_cache(maxsize=32)
def condition_on(written: Scalar, action: Routine, program: Program) -> Formula:
    """The same one again for the same rules, so that what is compiled for it is kept."""
    return check_formula(written, _ResultsOf(action, program), YES_NO)


@dataclass(frozen=True)
class _ResultsOf:
    """The `Environment` of a condition: results, settings, scene facts, words and tables."""

    action: Routine
    program: Program

    def value(self, name: str, place: Place) -> Formula | None:
        if (result := self.action.fields.get(name)) and result in self.action.results:
            return tree.Local(result.type, place, result)
        if (fact := self.program.fields.get(name)) and fact.section in ("settings", "scene"):
            return tree.Fact(fact.type, place, fact)
        return None

    def word(self, name: str, place: Place, wanted: Type | None) -> tree.Constant | None:
        vocabulary = self.program.vocabulary
        if not wanted and name in vocabulary.words:
            wanted = Words((vocabulary.words.spelling(name),))
        if wanted is None or (code := vocabulary.code(name, wanted)) is None:
            return None
        return tree.Constant(wanted, place, code, vocabulary.text(code, wanted))

    def table(self, name: str) -> Table | None:
        return self.program.tables.get(name)

    def callable_names(self) -> Iterable[str]:
        return self.program.tables

    def unknown_value(self, name: str, wanted: Type | None) -> str:
        results = [it.name for it in self.action.results]
        words = self.program.vocabulary.choices(wanted) if wanted else ()
        meant = f" Did you mean '{match}'?" if (match := nearest(name, [*results, *words])) else ""
        return f"Nothing here is called '{name}'.{meant} {self._possible}"

    def roll(self, name: str, faces: range | str | None, place: Place) -> Variable:
        raise error(place, f"A condition cannot ask about a roll. {self._possible}")

    def hand(self, name: str, place: Place) -> Variable:
        return self.roll(name, None, place)

    def call(
        self, name: str, owner: Formula | None, arguments: tuple[Formula, ...], place: Place
    ) -> Formula:
        raise AssertionError("No name has parameters here.")

    def parameters(self, name: str) -> tuple[str, ...] | None:
        return None

    def member(self, owner: Formula, name: str, place: Place) -> Formula | None:
        return None

    def member_names(self, owner: Type) -> Iterable[str]:
        return ()

    def symbols(self) -> Names[str]:
        return Names()

    def expand(self, parts: int, place: Place) -> None:
        pass

    @property
    def _possible(self) -> str:
        results = listed(it.name for it in self.action.results)
        return f"The results of {self.action.name} are {results}."
