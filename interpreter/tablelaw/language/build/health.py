"""What follows a step that changes someone's health: who did it, and a line for the log."""

from collections.abc import Sequence

from tablelaw.immutable import immutable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_fallen
from tablelaw.language.build.synthetic import (
    assign,
    both,
    branch,
    compare,
    conditional,
    is_somebody,
    let,
    local,
    number,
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

    def noting_who_did_it(self, change: Step, by: Formula | None) -> Step:
        """What someone does to themselves, as poison does, leaves `last_hurt_by` as it was."""
        last_hurt_by = self.scope.declarations.implied_state("last_hurt_by")
        if not (last_hurt_by and by and (whose := self._whose(change))):
            return change
        who = someone("character", change.place)
        before = local(Variable("health before", WHOLE), change.place)
        is_another = both(is_somebody(by), compare(by, "!=", who))
        noted = branch(
            both(is_another, compare(self._left(who), "<", before)),
            (assign(state_of(who, last_hurt_by), by),),
        )
        lets = let(who.variable, whose), let(before.variable, self._left(who))
        shown = change.shown if isinstance(change, Lowered) else (change,)
        return Lowered(change.place, (*lets, change, noted), shown)

    def told(self, changes: Sequence[Step]) -> Steps:
        """These steps, and then a line for each character whose health they change."""
        owners = {who.variable: who for who in map(self._whose, changes) if isinstance(who, Local)}
        notes: list[Step] = []
        lines = []
        for who in owners.values():
            # The steps can turn a name such as `target` on someone else.
            was = someone("character before", who.place)
            had = local(Variable("health before", WHOLE), who.place)
            health = conditional(is_somebody(who), self._left(who), number(0, who.place))
            notes += (let(was.variable, who), let(had.variable, health))
            is_the_same = both(compare(who, "==", was), compare(self._left(who), "==", had))
            lines.append(self._line(who, is_the_same))
        return (*unshown(notes), *changes, *unshown(lines))

    def _line(self, who: Formula, is_the_same: Formula) -> Step:
        is_out = say(who.place, who, " is out.")
        changed, same = (
            say(who.place, who, has, self._left(who), " health left.")
            for has in (" has ", " still has ")
        )
        fallen = has_fallen(who, self.scope)
        stands = branch(is_the_same, (same,), (changed,))
        return branch(both(fallen, pending(fallen)), (is_out,), (stands,))
