"""Which procedures, formulas and tables the rules still use under their house rules."""

from collections.abc import Iterable, Iterator

from tablelaw.explain.handout.terms import Terms
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, NamedFormula
from tablelaw.language.program import steps
from tablelaw.language.program.steps import Routine, Steps


class InForce:
    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        program = terms.program
        fight = program.fight
        self.routines: set[Routine] = set()
        self.names: set[str] = set()
        """Of formulas and tables."""
        self._seen: set[NamedFormula] = set()
        on_cards = (
            each for each in program.formulas.values() if program.for_players.of(each).on_card
        )
        health = (fight.health.left, fight.health.full) if fight.health else ()
        self._read([fight.out, *fight.fates.values(), *health])
        self._read(field.default for field in program.fields_in("sheet", "state"))
        for named in on_cards:
            self._use(named)
        for routine in program.every_routine:
            if routine not in program.procedures.values():
                self._run(routine)

    def _run(self, routine: Routine) -> None:
        if routine not in self.routines:
            self.routines.add(routine)
            self._read(field.default for field in routine.fields.values())
            for step in self._steps_that_can_run(routine.steps):
                self._read(() if step.only_speaks else step.formulas)
                if isinstance(step, steps.Do):
                    self._run(step.routine)

    def _steps_that_can_run(self, block: Steps) -> Iterator[steps.Step]:
        for step in block:
            yield step
            blocks = steps.blocks_in(step)
            test = step.when if isinstance(step, steps.Named) else getattr(step, "test", None)
            if test and (holds := self._terms.settled(test)) is not None:
                blocks = blocks[:1] if holds else blocks[1:]
            for inner in blocks:
                yield from self._steps_that_can_run(inner)

    def _read(self, formulas: Iterable[Formula]) -> None:
        for formula in formulas:
            self._read(formula.parts)
            if isinstance(formula, tree.Derived):
                self._use(formula.formula)
            elif isinstance(formula, tree.Lookup):
                self.names.add(formula.table.name)

    def _use(self, named: NamedFormula) -> None:
        if named not in self._seen:
            self._seen.add(named)
            self.names.add(named.name)
            self._read([named.body])
