"""The questions about an encounter that take many simulations to answer."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablelaw.api.arguments import effort_given, values_to_search
from tablelaw.loading import Loaded
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.arguments import argument, named_argument
from tablelaw.simulation.effort import Progress
from tablelaw.studies.recipe import Recipe
from tablelaw.studies.sweep_mistakes import with_swept

# What weighs a fight is imported when it is asked for, so that playing one starts quickly.
if TYPE_CHECKING:
    from tablelaw.studies.advice import Advice
    from tablelaw.studies.balance import Balance
    from tablelaw.studies.matchups import Matchups


class Questions:
    """Part of `Encounter`. `progress` and `stop` are as for `simulate`."""

    loaded: Loaded
    _recipe: Recipe

    @property
    def goals(self) -> tuple[str, ...]:
        """An example of each goal that `balance` takes."""
        from tablelaw.studies.goals import example_goals

        return tuple(example_goals(self.loaded.prepared.encounter))

    def balance(
        self,
        name: str,
        values: str | Sequence[Plain],
        goal: str,
        *,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Balance:
        """The value of `name` that comes nearest a goal such as `heroes=50%` or `length=20`.

        `values` are a range, a list, or text such as `1..60`. `fights` is for the best value and
        its neighbours, and the rest get fewer.
        """
        from tablelaw.studies.balance import balance

        effort = effort_given(fights, seed, jobs, progress, stop)
        encounter = self._recipe.load([argument("vary", name)]).prepared.encounter

        def at(value: Plain) -> CheckedEncounter:
            return with_swept(encounter, [named_argument("vary", name, plain_text(value))])

        return balance(name, values_to_search(name, values), at, argument("goal", goal), effort)

    def matchups(
        self,
        *,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Matchups:
        """Every character against every other, one on one. `fights` is for each pair."""
        from tablelaw.studies.matchups import matchups

        effort = effort_given(fights, seed, jobs, progress, stop)
        return matchups(self.loaded.prepared.encounter, effort, self.loaded.document.root.place)

    def advise(
        self,
        actor: str | None = None,
        *,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Advice:
        """Each first action that the rules allow, with the chance of winning after it.

        The actor is by default the first character. `fights` is for each option.
        """
        from tablelaw.studies.advice import advise_from_the_start

        prepared = self.loaded.prepared
        named = argument("actor", prepared.vocabulary.characters[0] if actor is None else actor)
        effort = effort_given(fights, seed, jobs, progress, stop)
        return advise_from_the_start(prepared, named, effort)
