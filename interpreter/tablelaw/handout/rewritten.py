"""The formulas that a sentence takes for granted, and that a house rule has since rewritten."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tablelaw.formulas.tree import Derived, Formula, NamedFormula
from tablelaw.loading import program_for
from tablelaw.program import steps
from tablelaw.program.house_rule import rule_at
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine, Steps


def explained_formulas(program: Program) -> list[NamedFormula]:
    """Those that the players' rules set out."""
    formulas = (*program.formulas.values(), *program.formulas_with_arguments.values())
    return [it for it in formulas if not (program.for_players.of(it).hidden or it.passes_on)]


class Rewritten:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._explained = {it.name for it in explained_formulas(program)}

    def behind(
        self, part: Routine | steps.Named | steps.Changed | NamedFormula
    ) -> list[NamedFormula]:
        """Not those that the ruleset sets out itself, since its sentences call them by name."""
        if not self._program.house_rules:
            return []
        place = part.body.place if isinstance(part, NamedFormula) else part.place
        author = rule_at(place, self._program.house_rules)
        used = [part.body] if isinstance(part, NamedFormula) else self._used_by(part.steps)
        if isinstance(part, steps.Named):
            used = [*part.formulas, *used]
        found = {
            it.name: it
            for it in self._explained_in(used, set())
            if it.house_rules and it.name not in self._explained_by_the_ruleset
            if not (author and author.name in it.house_rules)
        }
        return list(found.values())

    @cached_property
    def _explained_by_the_ruleset(self) -> set[str]:
        return {it.name for it in explained_formulas(program_for(self._program.ruleset))}

    def _used_by(self, block: Steps) -> Iterator[Formula]:
        """By the steps that have nothing else to speak for them."""
        for step in block:
            has_a_sentence = isinstance(step, steps.Named) and self._has_a_sentence(step)
            if has_a_sentence or step.only_speaks or isinstance(step, steps.Changed | steps.Redo):
                continue
            yield from step.formulas
            for inner in steps.blocks_in(step):
                yield from self._used_by(inner)

    def _has_a_sentence(self, step: steps.Named) -> bool:
        return bool(self._program.for_players.of(step).in_words)

    def _explained_in(
        self, formulas: Iterable[Formula], seen: set[NamedFormula]
    ) -> Iterator[NamedFormula]:
        """It looks through those that players never hear of."""
        for formula in formulas:
            yield from self._explained_in(formula.parts, seen)
            if isinstance(formula, Derived) and (named := formula.formula) not in seen:
                seen.add(named)
                if named.name in self._explained:
                    yield named
                else:
                    yield from self._explained_in([named.body], seen)
