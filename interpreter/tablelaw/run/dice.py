"""From a roll step to the pools that it asks for."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, as_list, group_rows, larger, take
from tablelaw.faults import error
from tablelaw.formulas.tree import Formula, Value, Variable
from tablelaw.program.dice import FACE, SIDES, Die
from tablelaw.program.fields import Field
from tablelaw.program.model import Program, every_step
from tablelaw.program.steps import Roll
from tablelaw.run.context import Context
from tablelaw.run.distributions import Distributions
from tablelaw.run.evaluate import Evaluator
from tablelaw.run.pools import Faces, Pool

_COMMON_SIDES = (4, 6, 10, 20, 100)


class DiceBag:
    def __init__(self, program: Program, evaluator: Evaluator) -> None:
        self._program, self._evaluator = program, evaluator
        self.forget()

    def forget(self) -> None:
        """Empties the caches, so that the benchmark can start cold."""
        self._faces: dict[tuple[object, ...], Faces] = {}
        self._same_faces = cache(Faces)  # Dice that are alike share their distributions.
        self.distributions = Distributions()

    def pools(self, step: Roll, context: Context) -> tuple[list[Pool], Column]:
        """The different pools that the worlds roll, and which of them each world rolls."""
        formulas = (step.dice, step.keep, step.sides, *step.inputs)
        columns = [self._evaluator.compiled(formula)(context) for formula in formulas]
        columns[0] = larger(columns[0], 0)
        varying = [column for column in columns if isinstance(column, Array)]
        if not varying:
            return [self._pool(step, *columns)], 0
        rows, which = group_rows(varying)
        distinct = [as_list(take(column, rows), len(rows)) for column in columns]
        return [self._pool(step, *values) for values in zip(*distinct, strict=True)], which

    def refuse_endless_dice(self) -> None:
        """Where a die's size comes from a sheet, it is refused if no common size would stop."""
        rolls = [
            (step.die, step.sides, step.inputs)
            for step in every_step(self._program)
            if isinstance(step, Roll)
        ]
        declared = [
            (die, die.sides, tuple(each.default for each in die.inputs.values()))
            for die in self._program.dice.values()
        ]
        for die, sides, inputs in (*rolls, *declared):
            if not all(map(_is_known, inputs)):
                continue
            values = tuple(self._evaluator.outside_a_fight(each, {}) for each in inputs)
            sizes: Sequence[int] = _COMMON_SIDES
            if sides and _is_known(sides):
                sizes = [_checked_sides(self._evaluator.outside_a_fight(sides, {}), sides)]
            if not any(self._faces_of(die, size, values, ()).ever_stops for size in sizes):
                raise _never_stops(die, "")

    def _pool(self, step: Roll, dice: int, keep: int, sides: int, *inputs: Value) -> Pool:
        if dice > limits.POOL_DICE:
            message = f"This comes to {dice:,} dice, past the limit of {limits.POOL_DICE:,}."
            raise error(step.dice.place, message)
        key = (step.die, step.name, sides, inputs)
        if key not in self._faces:
            size = _checked_sides(sides, step.sides)
            self._faces[key] = self._faces_of(step.die, size, inputs, tuple(step.name.counts))
        if dice and not self._faces[key].ever_stops:
            raise _never_stops(step.die, f" when it is a d{sides}")
        return Pool(self._faces[key], dice, max(0, min(keep, dice)), step.keeps_lowest)

    def _faces_of(
        self, die: Die, sides: int, inputs: Sequence[Value], counted: Sequence[range]
    ) -> Faces:
        bound: dict[Variable, Column] = dict(zip(die.inputs.values(), inputs, strict=True))
        bound |= {FACE: np.arange(1, sides + 1), SIDES: sides}
        scores, explodes, rerolls, rerolls_once = (
            tuple(as_list(self._evaluator.outside_a_fight(formula, bound), sides))
            for formula in (die.score, die.explode, die.reroll, die.reroll_once)
        )
        if max(map(abs, scores)) > limits.FACE_SCORE:
            raise error(die.score.place, f"A face can score at most {limits.FACE_SCORE:,}.")
        outcomes = tuple(
            (score, *(int(face in faces) for faces in counted))
            for face, score in enumerate(scores, start=1)
        )
        return self._same_faces(outcomes, explodes, rerolls, rerolls_once)


def _is_known(formula: Formula) -> bool:
    """Whether its value needs no characters and no fight."""
    is_setting = (isinstance(it, Field) and it.section == "settings" for it in formula.reads)
    return not formula.group_depth and all(is_setting)


def _checked_sides(sides: int, formula: Formula) -> int:
    if not 1 <= sides <= limits.DIE_SIDES:
        raise error(
            formula.place, f"A die has from 1 to {limits.DIE_SIDES:,} sides, not {sides:,}."
        )
    return sides


def _never_stops(die: Die, when: str) -> Exception:
    blamed = next((it for it in (die.explode, die.reroll) if it.place != die.place), die.score)
    return error(
        blamed.place,
        f"The die '{die.name}' would never stop rolling{when}: every face explodes or is "
        "rerolled. Leave at least one face that stands.",
    )
