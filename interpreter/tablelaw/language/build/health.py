"""What follows a step that changes someone's health: who did it, a tally and a log line."""

from collections.abc import Sequence
from functools import cached_property

from tablelaw.faults import Place, Source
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
    worked_out_for,
)
from tablelaw.language.formulas.tree import (
    Formula,
    Local,
    NamedByWord,
    State,
    Variable,
)
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.model import Health
from tablelaw.language.program.steps import Lowered, Routine, Step, Steps
from tablelaw.names import fold


@immutable
class HealthChanges:
    health: Health | None
    scope: Scope

    def whose(self, step: Step) -> Formula | None:
        """If this line of a `set`, `add` or `subtract` changes somebody's."""
        (shown, *_) = step.shown if isinstance(step, Lowered) and step.shown else (step,)
        written = shown.written if isinstance(shown, steps.Set | steps.Branch) else None
        if not (written and self.health and isinstance(written.target, State | NamedByWord)):
            return None
        is_health = any(map(is_state, written.target.reads & self.health.left.reads))
        return written.target.owner if is_health else None

    def _left(self, who: Formula) -> Formula:
        assert self.health is not None
        return pending(worked_out_for(who, "health left", self.health.left))

    def noted(self, change: Step, by: Formula | None, is_tallied: bool) -> Step:
        """With who did it, and a tally of what was lost.

        What someone does to themselves, as poison does, leaves `last_hurt_by` as it was.
        """
        if (whose := self.whose(change)) is None:
            return change
        place = change.place
        who = someone("character", place)
        had = local(Variable("health before", WHOLE), place)
        notes: list[Step] = []
        if by and (last_hurt_by := self.scope.declarations.implied_state("last_hurt_by")):
            is_another = both(is_somebody(by), compare(by, "!=", who))
            notes.append(branch(is_another, (assign(state_of(who, last_hurt_by), by),)))
        if is_tallied and (tally := self._tally_at(place)):
            notes.append(steps.Tally(place, tally, who, arithmetic(had, "-", self._left(who))))
        if not notes:
            return change
        lets = let(who.variable, whose), let(had.variable, self._left(who))
        if_hurt = branch(compare(self._left(who), "<", had), tuple(notes))
        shown = change.shown if isinstance(change, Lowered) else (change,)
        return Lowered(place, (*lets, change, if_hurt), shown)

    def are_tallied_in(self, action: Routine) -> bool:
        """Not if it keeps this count itself, or its file does."""
        tally = self._tally_at(action.place)
        declared = self.scope.declarations.implied.merged.mapping("actions").named(action.name)
        return bool(tally and declared and not declared[1].mapping("tallies").get(tally))

    def _tally_at(self, place: Place) -> str:
        """A file that keeps this count itself is left to it."""
        if self.health is None or place.source in self._files_that_tally:
            return ""
        return self.health.tally

    @cached_property
    def _files_that_tally(self) -> set[Source]:
        assert self.health is not None
        written = self.scope.declarations.implied.written_steps
        names = (name for step in written for name, _ in step.mapping("tally").entries)
        return {name.place.source for name in names if fold(name.text) == fold(self.health.tally)}

    def told(self, changes: Sequence[Step]) -> Steps:
        """These steps, and then a line for each character whose health they change."""
        owners = {who.variable: who for who in map(self.whose, changes) if isinstance(who, Local)}
        before: list[Step] = []
        lines = []
        for who in owners.values():
            place = who.place
            was = someone("character before", place)
            had = local(Variable("health before", WHOLE), place)
            had_fallen = local(Variable("had fallen", YES_NO), place)
            # The steps can turn a name such as `target` on someone else, or start with nobody.
            is_there = is_somebody(who)
            before += (
                let(was.variable, who),
                let(had.variable, conditional(is_there, self._left(who), number(0, place))),
                let(had_fallen.variable, both(is_there, has_fallen(who, self.scope))),
            )
            lines.append(branch(compare(who, "==", was), (self._line(who, had, had_fallen),)))
        return (*unshown(before), *changes, *unshown(lines))

    def _line(self, who: Formula, had: Formula, had_fallen: Formula) -> Step:
        def saying(*text: str | Formula) -> Steps:
            return (say(who.place, who, *text),)

        left = (self._left(who), " health left.")
        is_unchanged = compare(self._left(who), "==", had)
        stands = branch(is_unchanged, saying(" still has ", *left), saying(" has ", *left))
        is_out = branch(had_fallen, saying(" is still out."), saying(" is out."))
        fallen = has_fallen(who, self.scope)
        return branch(both(fallen, pending(fallen)), (is_out,), (stands,))
