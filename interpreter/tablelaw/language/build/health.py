"""Around a step that changes someone's health: whether it may, who did it, and what to say."""

from collections.abc import Iterable

from tablelaw.immutable import immutable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import for_the_side, has_fallen
from tablelaw.language.build.synthetic import (
    arithmetic,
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
from tablelaw.language.program.effects import Condition
from tablelaw.language.program.fields import Field, is_state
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
        return Lowered(change.place, (*lets, change, noted), _as_shown(change))

    def unless_forbidden(self, change: Step, conditions: Iterable[Condition]) -> Step:
        """Only the rules' own formula can tell whether a change heals, so it is made and undone."""
        forbidding = [each for each in conditions if each.forbids_healing]
        if not (forbidding and (whose := self._whose(change))):
            return change
        place = change.place
        who = someone("character", place)
        before = local(Variable("health before", WHOLE), place)
        lets = [let(who.variable, whose), let(before.variable, self._left(who))]
        undoing: list[Step] = []
        for field, at_once in _state_set_by(change).items():
            state = state_of(who, field)
            was = local(Variable("was", field.type), place)
            lets.append(let(was.variable, pending(state)))
            restored: Formula = was
            if field.deferred == "add":  # It is kept as a difference.
                restored = arithmetic(state, "+", arithmetic(was, "-", pending(state)))
            undoing.append(for_the_side(assign(state, restored, at_once), self.scope))
        refusals: Steps = ()
        for each in forbidding:
            why = "." if each.hidden else f": {each.title}."
            refusal = (*undoing, say(place, who, f" cannot be healed{why}"))
            refusals = (branch(value_of(who, each.held), refusal, refusals),)
        checked = branch(compare(self._left(who), ">", before), refusals)
        return Lowered(place, (*lets, change, checked), _as_shown(change))

    def told(self, changes: Iterable[Step]) -> Steps:
        """A line for each character whose health these steps change."""
        owners = (who for who in map(self._whose, changes) if isinstance(who, Local))
        return unshown(map(self._line, {who.variable: who for who in owners}.values()))

    def _line(self, who: Formula) -> Step:
        is_out = say(who.place, who, " is out.")
        stands = say(who.place, who, " has ", self._left(who), " health left.")
        fallen = has_fallen(who, self.scope)
        return branch(both(fallen, pending(fallen)), (is_out,), (stands,))


def _as_shown(change: Step) -> Steps:
    return change.shown if isinstance(change, Lowered) else (change,)


def _state_set_by(change: Step) -> dict[Field, bool]:
    """Each with whether it is set at once."""
    return {
        step.target.variable: step.at_once
        for step in steps.walk(_as_shown(change))
        if isinstance(step, steps.Set) and isinstance(step.target.variable, Field)
    }
