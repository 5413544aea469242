"""What follows a step that changes someone's health: who did it, a tally and a log line."""

from collections.abc import Sequence

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_fallen
from tablelaw.language.build.synthetic import (
    arithmetic,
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
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.model import Health
from tablelaw.language.program.steps import Lowered, Step, Steps
from tablelaw.names import fold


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

    def of_an_effect(self, changes: Sequence[Step], is_silent: bool) -> Steps:
        """These steps, and then a tally and a line for each character whose health they change."""
        owners = {who.variable: who for who in map(self._whose, changes) if isinstance(who, Local)}
        before: list[Step] = []
        after: list[Step] = []
        for who in owners.values():
            place = who.place
            was = someone("character before", place)
            had = local(Variable("health before", WHOLE), place)
            had_fallen = local(Variable("had fallen", YES_NO), place)
            # The steps can turn a name such as `target` on someone else.
            is_there, is_the_same = is_somebody(who), compare(who, "==", was)
            before += (
                let(was.variable, who),
                let(had.variable, conditional(is_there, self._left(who), number(0, place))),
                let(had_fallen.variable, both(is_there, has_fallen(who, self.scope))),
            )
            lost = arithmetic(had, "-", self._left(who))
            if tally := self._tally_at(place):
                counted = steps.Tally(place, tally, who, lost)
                after.append(branch(both(is_the_same, compare(lost, ">", 0)), (counted,)))
            if is_silent:
                is_no_news = both(is_the_same, compare(lost, "==", 0))
                after.append(self._line(who, is_no_news, both(is_the_same, had_fallen)))
        return (*unshown(before), *changes, *unshown(after)) if after else tuple(changes)

    def _tally_at(self, place: Place) -> str:
        """A file that keeps this count itself is left to it."""
        assert self.health is not None
        written = self.scope.declarations.implied.written_steps
        own = (step for step in written if step.place.source is place.source)
        counted = {fold(name.text) for step in own for name, _ in step.mapping("tally").entries}
        return "" if fold(self.health.tally) in counted else self.health.tally

    def _line(self, who: Formula, is_unchanged: Formula, had_fallen: Formula) -> Step:
        def saying(*text: str | Formula) -> Steps:
            return (say(who.place, who, *text),)

        left = (self._left(who), " health left.")
        stands = branch(is_unchanged, saying(" still has ", *left), saying(" has ", *left))
        is_out = branch(had_fallen, saying(" is still out."), saying(" is out."))
        fallen = has_fallen(who, self.scope)
        return branch(both(fallen, pending(fallen)), (is_out,), (stands,))
