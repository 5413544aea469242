"""From a roll step to the pools that it asks for."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, as_list, group_rows, take
from tablelaw.engine.dice.distributions import Distributions
from tablelaw.engine.dice.pools import Faces, Pool
from tablelaw.engine.run.context import Budget, Context
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.faults import error
from tablelaw.language.formulas.tree import Formula, Value, Variable
from tablelaw.language.program.dice import FACE, SIDES, Die, Handful
from tablelaw.language.program.fields import reads_only_settings
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Roll
from tablelaw.names import spoken

_COMMON_SIDES = (4, 6, 10, 20, 100)
_MOST_SIDES_REMEMBERED = 200_000


class DiceBag:
    def __init__(self, program: Program, evaluator: Evaluator) -> None:
        self._program = program
        self._evaluator = evaluator
        self.forget()

    def forget(self) -> None:
        self._faces: dict[tuple[object, ...], Faces] = {}
        self._same_faces = cache(Faces)  # Dice that are alike share their distributions.
        self._sides_remembered = 0
        self.distributions = Distributions()

    def pools(self, step: Roll, context: Context) -> tuple[list[Pool], Column]:
        """The different pools that the worlds roll, and which of them each world rolls."""
        formulas = [
            formula for each in step.handfuls for formula in (each.dice, each.sides, *each.inputs)
        ]
        columns = [self._evaluator.compiled(formula)(context) for formula in (*formulas, step.keep)]
        varying = [column for column in columns if isinstance(column, Array)]
        if not varying:
            return [self.pool(step, iter(columns), context.budget)], 0
        rows, which = group_rows(varying)
        distinct = zip(*(as_list(take(column, rows), len(rows)) for column in columns), strict=True)
        return [self.pool(step, iter(values), context.budget) for values in distinct], which

    def counting_only(self, wanted: Sequence[bool], pool: Pool) -> Pool:
        """The same pool with 0 for each other part of its outcome, so that it has fewer."""
        mask = [wanted[0] or pool.keep < pool.dice, *wanted[1:]]

        def masked(faces: Faces) -> Faces:
            outcomes = tuple(map(tuple, (np.array(faces.outcomes) * mask).tolist()))
            repeats = (faces.explodes, faces.rerolls, faces.rerolls_once)
            return self._same_faces(outcomes, *repeats, faces.listed, faces.name)

        return pool._replace(handfuls=tuple((masked(faces), dice) for faces, dice in pool.handfuls))

    def refuse_endless_dice(self) -> None:
        """Where a die's size comes from a sheet, it is refused if no common size would stop."""
        rolls = [(each.die, each.sides, each.inputs) for each in self._program.handfuls]
        declared = [
            (die, die.sides, tuple(each.default for each in die.inputs.values()))
            for die in self._program.dice.values()
        ]
        for die, sides, inputs in (*rolls, *declared):
            if not all(map(reads_only_settings, inputs)):
                continue
            values = tuple(self._evaluator.outside_a_fight(each, {}) for each in inputs)
            sizes: Sequence[int] = _COMMON_SIDES
            if sides and reads_only_settings(sides):
                sizes = [_checked_sides(self._evaluator.outside_a_fight(sides, {}), sides)]
            if not any(self._faces_of(die, size, values, ()).ever_stops for size in sizes):
                raise _never_stops(die, "")

    def pool(self, step: Roll, values: Iterator[Any], budget: Budget) -> Pool:
        handfuls = []
        in_all = 0
        for handful in step.handfuls:
            dice = max(next(values), 0)
            sides = next(values)
            inputs = tuple(islice(values, len(handful.inputs)))
            if (in_all := in_all + dice) > limits.POOL_DICE:
                message = f"This comes to {in_all:,} dice, past the limit of {limits.POOL_DICE:,}."
                raise error(handful.dice.place, message)
            if not dice and len(step.handfuls) > 1:
                sides = len(handful.die.faces) or 1  # A sheet may say 0 for a die that it lacks.
            faces = self._kind(step, handful, sides, inputs, budget)
            if dice and not faces.ever_stops:
                raise _never_stops(handful.die, f" when it is a d{sides}")
            handfuls.append((faces, dice))
        return Pool(tuple(handfuls), max(0, min(next(values), in_all)), step.keeps_lowest)

    def _kind(
        self, step: Roll, handful: Handful, sides: int, inputs: tuple[Value, ...], budget: Budget
    ) -> Faces:
        if (listed := len(handful.die.faces)) and sides != listed:
            message = f"The die '{handful.die.name}' lists {listed} faces, so it has no other size."
            raise error(handful.sides.place, message)
        key = (handful.die, step.name, _checked_sides(sides, handful.sides), inputs)
        budget.spend_once(key, sides * (1 + len(step.name.counts)) // limits.PARTS_IN_A_STEP)
        if (faces := self._faces.get(key)) is None:
            if self._sides_remembered > _MOST_SIDES_REMEMBERED:
                self.forget()
            self._sides_remembered += sides
            faces = self._faces_of(handful.die, sides, inputs, tuple(step.name.counts))
            self._faces[key] = faces
        return faces

    def _faces_of(
        self, die: Die, sides: int, inputs: Sequence[Value], counted: Sequence[range | str]
    ) -> Faces:
        numbers = (
            np.array([face.number for face in die.faces]) if die.faces else np.arange(sides) + 1
        )

        def count_of(wanted: range | str) -> Column:
            if isinstance(wanted, range):
                return ((numbers >= wanted.start) & (numbers < wanted.stop)).astype(np.int64)
            return np.array([face.symbols.count(wanted) for face in die.faces]) if die.faces else 0

        bound: dict[Variable, Column] = dict(zip(die.inputs.values(), inputs, strict=True))
        bound |= {FACE: numbers, SIDES: sides}
        bound |= {symbol: count_of(symbol.name) for symbol in die.symbols.values()}
        scores, explodes, rerolls, rerolls_once = (
            tuple(as_list(self._evaluator.outside_a_fight(formula, bound), sides))
            for formula in (die.score, die.explode, die.reroll, die.reroll_once)
        )
        if max(map(abs, scores)) > limits.FACE_SCORE:
            raise error(die.score.place, f"A face can score at most {limits.FACE_SCORE:,}.")
        counts = (as_list(count_of(wanted), sides) for wanted in counted)
        outcomes = tuple(zip(scores, *counts, strict=True))
        name = spoken(die.name) if die.faces else ""
        return self._same_faces(outcomes, explodes, rerolls, rerolls_once, die.faces, name)


def _checked_sides(sides: int, formula: Formula) -> int:
    if not 1 <= sides <= limits.DIE_SIDES:
        raise error(
            formula.place, f"A die has from 1 to {limits.DIE_SIDES:,} sides, not {sides:,}."
        )
    return sides


def _never_stops(die: Die, when: str) -> Exception:
    blamed = next(
        (formula for formula in (die.explode, die.reroll) if formula.place != die.place), die.score
    )
    return error(
        blamed.place,
        f"The die '{die.name}' would never stop rolling{when}: every face explodes or is "
        "rerolled. Leave at least one face that stands.",
    )
