"""The steps of house rules that no fight reached: a rule that never runs changes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.house_rule import rule_at
from tablelaw.program.model import Program
from tablelaw.program.steps import Step, Steps


@dataclass(frozen=True)
class IdleStep:
    house_rule: str
    step: str
    """The named step that it is, or is in, or is hooked onto."""
    line: int

    def __str__(self) -> str:
        return f"{self.house_rule}, line {self.line} ({spoken(self.step)})"


def idle_steps(program: Program, steps_run: Iterable[Step]) -> tuple[IdleStep, ...]:
    """Only the first of a row of idle steps is named, and none of those inside it."""
    if not program.house_rules:
        return ()
    places_run = {step.place for step in steps_run}

    def search(block: Steps, within: str) -> Iterator[IdleStep]:
        for step in block:
            if step.only_speaks:
                continue  # Simulated fights keep no log.
            name, rule = _name(step) or within, rule_at(step.place, program.house_rules)
            if rule and step.place not in places_run:
                yield IdleStep(rule.name, name, step.place.line)
                if not isinstance(step, steps.Named | steps.Changed):
                    return
            # An unexplained branch is one that nobody wrote.
            elif not isinstance(step, steps.Branch) or step.explained:
                for inner in steps.blocks_in(step):
                    yield from search(inner, name)

    return tuple(
        dict.fromkeys(it for each in program.routines for it in search(each.steps, each.name))
    )


def _name(step: Step) -> str | None:
    if isinstance(step, steps.Changed):
        return step.target
    return step.name if isinstance(step, steps.Named) else None
