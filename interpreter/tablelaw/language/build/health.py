"""What follows a step that changes someone's health: who did it, and a line for the log."""

from collections.abc import Iterable

from tablelaw.immutable import immutable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_fallen
from tablelaw.language.build.synthetic import (
    assign,
    both,
    branch,
    compare,
    is_somebody,
    let,
    local,
    pending,
    say,
    someone,
    state_of,
    unshown,
    value_of,
)
from tablelaw.language.formulas.tree import (
    Formula,
    Local,
    NamedByWord,
    NamedFormula,
    State,
    Variable,
)
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.model import Health
from tablelaw.language.program.steps import Lowered, Step, Steps


@immutable
class HealthChanges:
    health: Health | None
    scope: Scope

    def _whose(self, step: Step) -> Formula | None:
        """If this line of a `set`, `add` or `subtract` changes somebody's."""
        (shown, *_) = step.shown if isinstance(step, Lowered) and step.shown else (step,)
        written = shown.written if isinstance(shown, steps.Set | steps.Branch) else None
        if not (written and self.health and isinstance(written.target, State | NamedByWord)):
            return None
        is_health = any(map(is_state, written.target.reads & self.health.left.reads))
        return written.target.owner if is_health else None

    def _left(self, who: Formula) -> Formula:
        assert self.health is not None
        return pending(value_of(who, NamedFormula("health left", "", self.health.left, ())))

    def noting_who_did_it(self, change: Step, actor: Formula | None) -> Step:
        """What someone does to themselves, as poison does, leaves `last_hurt_by` as it was."""
        last_hurt_by = self.scope.declarations.implied_state("last_hurt_by")
        if not (last_hurt_by and actor and (whose := self._whose(change))):
            return change
        who = someone("character", change.place)
        before = local(Variable("health before", WHOLE), change.place)
        is_another = both(is_somebody(actor), compare(actor, "!=", who))
        noted = branch(
            both(is_another, compare(self._left(who), "<", before)),
            (assign(state_of(who, last_hurt_by), actor),),
        )
        lets = let(who.variable, whose), let(before.variable, self._left(who))
        shown = change.shown if isinstance(change, Lowered) else (change,)
        return Lowered(change.place, (*lets, change, noted), shown)

    def told(self, changes: Iterable[Step]) -> Steps:
        """A line for each character whose health these steps change."""
        owners = (who for who in map(self._whose, changes) if isinstance(who, Local))
        return unshown(map(self._line, {who.variable: who for who in owners}.values()))

    def _line(self, who: Formula) -> Step:
        is_out = say(who.place, who, " is out.")
        stands = say(who.place, who, " has ", self._left(who), " health left.")
        fallen = has_fallen(who, self.scope)
        return branch(both(fallen, pending(fallen)), (is_out,), (stands,))
