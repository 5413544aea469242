"""Given answers, read by the interpreter's own rules and written where compiled code takes them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import Constant, Formula, Value
from tablelaw.formulas.types import CHARACTER, NOBODY, WHOLE, Type
from tablelaw.program.fields import Field
from tablelaw.program.steps import Act, Choose, Roll
from tablelaw.run.answers import ActionAnswer, Answer, AskingStep, ChoiceAnswer
from tablelaw.run.pools import ThrownDie
from tablelaw.run.state import GridState
from tablelaw.run.worlds import Worlds
from tablelaw.wasm.compiler.layout import SLOT_BYTES, Slot
from tablelaw.wasm.compiler.questions import UNSAID
from tablelaw.wasm.compiler.text import kind_of
from tablelaw.wasm.generator import number_for
from tablelaw.wasm.memory import ModuleMemory
from tablelaw.wasm.scenario import GivenAnswers, Scenario

_ANSWER_WORDS = 5


class Replies:
    """`runtime/answers.wat` describes the list of answers, and `runtime/dice.wat` a hand."""

    def __init__(self, scenario: Scenario, memory: ModuleMemory) -> None:
        self._prepared, self._memory = scenario.prepared, memory
        self.answers = GivenAnswers(scenario)
        self.address = memory.allot(8 * _ANSWER_WORDS * len(scenario.answers))
        for index, (key, answer, actor, _) in enumerate(scenario.answers):
            own = self.address + 8 * _ANSWER_WORDS * index
            memory.write(own, Slot(0, "i64"), number_for(str(key)))
            memory.write(own, Slot(16, "i32"), NOBODY if actor is None else actor, CHARACTER)
            memory.write(own, Slot(20, "i32"), answer is None)

    def forget_uses(self) -> None:
        self._words()[:, 3:] = 0

    def used(self) -> Counter[int]:
        return +Counter(dict(enumerate(self._words()[:, 4].tolist())))

    def read(self, step: AskingStep, number: int) -> int:
        """The address of the reply, or 0 if it is no good, which the interpreter will explain."""
        given = self.answers.given[number]
        answer = given.answer
        assert answer is not None
        try:
            values = self._values(step, answer, given.if_allowed)
            address = self._memory.allot(SLOT_BYTES * (1 + len(values)))
            for index, (value, of_type) in enumerate(values, start=1):
                self._memory.write(
                    address, Slot(SLOT_BYTES * index, kind_of(of_type)), value, of_type
                )
        except (TablelawError, OverflowError):
            return 0
        return address

    def _words(self) -> NDArray[np.int64]:
        words = self._memory.numbers(self.address, _ANSWER_WORDS * len(self.answers.given))
        return words.reshape(-1, _ANSWER_WORDS)

    def _values(
        self, step: AskingStep, answer: Answer, if_allowed: bool
    ) -> list[tuple[Value, Type]]:
        match step:
            case Roll():
                return [(number, WHOLE) for number in self._rolled(step, answer)]
            case Choose(answer=variable):
                assert isinstance(answer, ChoiceAnswer)
                chosen = answer.located(answer.answer)
                return [(self._prepared.vocabulary.read(chosen, variable.type, ""), variable.type)]
            case Act():
                assert isinstance(answer, ActionAnswer)
                return [(number, WHOLE) for number in (*self._decided(answer), if_allowed)]
            case _:
                assert_never(step)

    def _rolled(self, step: Roll, answer: Answer) -> list[int]:
        slots = self._slots()

        def asked(formula: Formula, of_type: Type = WHOLE) -> Formula:
            value = self._memory.read(next(slots), Slot(0, kind_of(of_type)), of_type)
            return Constant(of_type, formula.place, value, "")

        handfuls = tuple(
            it._replace(
                dice=asked(it.dice),
                sides=asked(it.sides),
                inputs=tuple(map(asked, it.inputs, (each.type for each in it.die.inputs.values()))),
            )
            for it in step.handfuls
        )
        bag, context = (
            self._prepared.dice,
            self._prepared.evaluator.context(Worlds(1), GridState({})),
        )
        pools, _ = bag.pools(replace(step, handfuls=handfuls, keep=asked(step.keep)), context)
        rolled = self.answers.rolled(answer, pools, 0, bag.distributions)
        score, *counts = rolled.outcome
        if not step.name.hand:
            return [score, 1, *counts]
        if rolled.kept is None:
            raise TablelawError
        return [score, 1, *counts, self._hand(rolled.kept)]

    def _slots(self) -> Iterator[int]:
        start = self._memory.regions["slots"]
        return iter(range(start, self._memory.regions["reply"], SLOT_BYTES))

    def _hand(self, kept: Sequence[ThrownDie]) -> int:
        memory, entries = self._memory, [len(kept)]
        for numbers in sorted((die.numbers for die in kept), key=sum, reverse=True):
            die = memory.allot(8 * (1 + len(numbers)))
            start, end = die + 8, die + 8 * (1 + len(numbers))
            memory.numbers(die, 1 + len(numbers))[:] = [start | end << 32, *numbers]
            entries += [sum(numbers), 0, die]
        hand = memory.allot(8 * len(entries))
        memory.numbers(hand, len(entries))[:] = entries
        return hand

    def _decided(self, decision: ActionAnswer) -> list[int]:
        encounter, actions = self._prepared.encounter, self._prepared.program.actions
        word, target, options = UNSAID, UNSAID, dict[Field, Value]()
        if action := decision.action_in(self._prepared.program):
            word = encounter.vocabulary.words[action.name]
            options = decision.options_for(action, encounter)
        for usual in () if decision.action else actions.values():
            with suppress(TablelawError):  # The options are for whichever action has them.
                options |= decision.options_for(usual, encounter)
        if (named := decision.target_in(encounter)) is not None:
            target = self._memory.address_of(named)
        record = self._memory.allot(self._memory.layout.options.size)
        self._memory.write_options(record, options)
        return [word, target, record]
