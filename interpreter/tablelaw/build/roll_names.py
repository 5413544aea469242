"""The names by which the formulas of one routine ask about its rolls."""

from tablelaw.faults import Faults, Place, error
from tablelaw.formulas.tree import Variable
from tablelaw.formulas.types import WHOLE, YES_NO
from tablelaw.names import Names, suggestion
from tablelaw.program.dice import RollName
from tablelaw.program.naming import new_name
from tablelaw.read.nodes import Scalar


class RollsOfRoutine:
    """Makes sure that an action asks only about rolls that it makes."""

    def __init__(self, all_rolls: Names[RollName]) -> None:
        self._all = all_rolls
        self.made = Names[RollName]()
        self._asked: list[tuple[str, Place]] = []

    def make(self, name: Scalar) -> RollName:
        return self.made.setdefault(name.text, self._named(new_name(name)))

    def read(self, name: str, faces: range | str | None, place: Place) -> Variable:
        self._asked.append((name, place))
        roll = self._named(name)
        if faces is None:
            return roll.score
        ends = [faces] if isinstance(faces, str) else sorted({faces[0], faces[-1]})
        label = f"showing({', '.join(map(str, (roll.name, *ends)))})"
        return roll.counts.setdefault(faces, Variable(label, WHOLE))

    def hand(self, name: str, place: Place) -> Variable:
        self._asked.append((name, place))
        roll = self._named(name)
        roll.hand = roll.hand or Variable(roll.name, WHOLE)
        return roll.hand

    def variables(self) -> set[Variable]:
        return {variable for roll in self._all.values() for variable in roll.variables}

    def report_unmade(self, faults: Faults) -> None:
        for name, place in self._asked:
            if name not in self.made:
                advice = suggestion(name, self.made)
                faults.add(error(place, f"These steps make no roll '{name}'.{advice}").faults)

    def _named(self, name: str) -> RollName:
        score, made = Variable(f"rolled({name})", WHOLE), Variable(f"made({name})", YES_NO)
        return self._all.setdefault(name, RollName(name, score, made))
