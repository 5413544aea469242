"""An encounter, and every way to play or weigh it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tablelaw.api.arguments import (
    Choices,
    NamedTactics,
    Reference,
    Rolls,
    effort_given,
    names_given,
    one_or_more,
    request_given,
    rules_given,
    seed_given,
    tactics_given,
    values_given,
    whole_number_given,
)
from tablelaw.api.files import Draft
from tablelaw.api.questions import Questions
from tablelaw.api.reach import how_far, options_of_other_actions
from tablelaw.build.finder import Finder
from tablelaw.faults import Fault, argument_error
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.arguments import argument
from tablelaw.read.document import Document
from tablelaw.run.outcomes import Fight, Resolution, play_fight, resolve_action
from tablelaw.simulation.effort import Effort, Progress
from tablelaw.studies.given_formulas import GIVEN_FORMULAS
from tablelaw.studies.recipe import Recipe, Stack, rules_in

# What weighs a fight is imported when it is asked for, so that playing one starts quickly.
if TYPE_CHECKING:
    from tablelaw.odds.exact import Odds
    from tablelaw.simulation.summary import Simulation
    from tablelaw.studies.comparison import Comparison


class Encounter(Questions):
    """Who fights, and under which rules. Running it never changes it."""

    def __init__(
        self,
        encounter: Reference,
        *,
        house_rules: Iterable[Reference] = (),
        without: Iterable[str] = (),
        values: Mapping[str, Plain] | None = None,
        tactics: NamedTactics | None = None,
        to_compare: Iterable[Reference] = (),
        finder: Finder | None = None,
    ) -> None:
        """Names and paths start from the current folder, unless a workspace gives its `finder`."""
        finder = finder or Finder()
        stacks = _stacks_given(one_or_more(to_compare), finder)
        self._recipe = Recipe(
            encounter_given(encounter, finder),
            finder,
            rules_given("house_rules", house_rules, finder),
            names_given("without", without),
            values_given(values),
            [rule for stack in stacks for rule in rules_in(stack, finder)],
            tactics_given(tactics),
        )
        self.loaded = self._recipe.load()
        """For the rest of the API. Front ends and scripts have no use for it."""
        self._prepared = self.loaded.prepared

    @property
    def house_rules(self) -> tuple[str, ...]:
        names = (rule.name for rule in self._prepared.program.house_rules)
        return tuple(it for it in names if it != GIVEN_FORMULAS)

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence for each house rule or file that took the place of another."""
        return self.loaded.remarks

    @property
    def hidden_state(self) -> frozenset[str]:
        """The state fields that the rules mark as bookkeeping."""
        return frozenset(it.name for it in self._prepared.program.fields_in("state") if it.hidden)

    @property
    def warnings(self) -> tuple[Fault, ...]:
        return self.loaded.warnings

    @property
    def summary(self) -> str:
        return self.loaded.document.root.text("summary")

    @property
    def files(self) -> frozenset[Path]:
        """Every file that it was read from: its own, its rules and its rosters."""
        return self.loaded.files

    @property
    def sides(self) -> dict[str, tuple[str, ...]]:
        """Each side, with the names of its characters."""
        everyone = self._prepared.encounter.characters
        return {
            side: tuple(it.name for it in everyone if it.side == index)
            for index, side in enumerate(self._prepared.vocabulary.sides)
        }

    @property
    def actions(self) -> tuple[str, ...]:
        """The main action comes first."""
        return tuple(self._prepared.program.actions)

    @property
    def tactics(self) -> dict[str, tuple[str, ...]]:
        """`everyone`, a side or a character, with the tactics that they follow."""
        return self._prepared.encounter.tactics_in_force()

    @property
    def named_tactics(self) -> dict[str, str]:
        """Those that the rules offer, each with what it does."""
        return {it.name: it.about for it in self._prepared.program.tactics.named.values()}

    def resolve(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
    ) -> Resolution:
        """One action, with real dice and a trace of every step."""
        request = request_given(rolls, choices, action, actor, target)
        answers = request.answers(self._prepared.program)
        move = request.move(self._prepared)
        found, _ = resolve_action(self._prepared, move, answers, seed_given(seed))
        return replace(found, warnings=(*self._idle_options(move.action.name), *found.warnings))

    def fight(
        self,
        *,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
        detailed: bool = False,
        replay: int | None = None,
    ) -> Fight:
        """One whole fight. With `detailed`, its trace holds every formula too.

        With `replay`, it is the fight of that number, from 1, that `simulate` plays for this seed.
        """
        answers = request_given(rolls, choices).answers(self._prepared.program)
        if replay is None:
            return play_fight(self._prepared, answers, seed_given(seed), detailed)[0]
        from tablelaw.simulation.replay import replay_fight

        number = whole_number_given("replay", replay, 1)
        if seed is None:
            raise argument_error("replay", number, "Give the seed of the simulation too.")
        return replay_fight(self._prepared, answers, seed_given(seed), number, detailed)

    def odds(
        self,
        action: str | None = None,
        *,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int = 0,
        given: str | None = None,
    ) -> Odds:
        """The chances of one action's results. Past the limit of exact odds, they are sampled.

        `given` keeps only the outcomes in which it holds, such as `hit`. The actor and the target
        can be a side or `everyone`, for the odds over every pair.
        """
        from tablelaw.studies.action_odds import action_odds, require_outcomes

        request = request_given(rolls, choices, action, actor, target)
        condition = None if given is None else argument("given", given)
        found = action_odds(self._prepared, request, condition, Effort(seed_given(seed))).odds
        require_outcomes([found], condition)
        return replace(found, warnings=(*self._idle_options(found.action), *found.warnings))

    def simulate(
        self,
        fights: int | None = None,
        *,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Simulation:
        """By default 40,000 fights, or as many as 20 seconds allow.

        `progress` is told how many fights are done, and of how many. Setting `stop` makes do
        with those that are finished.
        """
        from tablelaw.studies.explained import simulate_and_explain

        effort = effort_given(fights, seed, jobs, progress, stop)
        return simulate_and_explain(self._prepared, effort, request_given(rolls, choices))

    def compare(
        self,
        *rules: Reference,
        vary: Mapping[str, Sequence[Plain]] | None = None,
        values: Mapping[str, Plain] | None = None,
        action: str | None = None,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        given: str | None = None,
        fights: int | None = None,
        seed: int | None = None,
        jobs: int = 1,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Comparison:
        """This encounter beside itself with each rule, or `a+b`, and each value of `vary`.

        `values` are set in whichever variants have them. `given` is as for `odds`.
        """
        from tablelaw.studies.comparing import compare
        from tablelaw.studies.variants import make_variants

        sweeps = {name: tuple(map(plain_text, swept)) for name, swept in (vary or {}).items()}
        stacks = _stacks_given(rules, self._recipe.finder)
        planned, remarks = make_variants(self._recipe, stacks, sweeps, values_given(values))
        effort = effort_given(fights, seed, jobs, progress, stop)
        request = request_given(rolls, choices, action, actor, target)
        condition = None if given is None else argument("given", given)
        found = compare(planned, effort, request, condition, sweeps)
        first, *others = found.variants
        idle = self._idle_options(first.odds.action, values)
        first = replace(first, odds=replace(first.odds, warnings=(*idle, *first.odds.warnings)))
        reach = how_far(rolls, choices, action, actor=actor, target=target)
        return replace(found, variants=(first, *others), remarks=(*remarks, *reach, *found.remarks))

    def _idle_options(self, action: str, more: Mapping[str, Plain] | None = None) -> list[Fault]:
        values = [*self._recipe.values, *values_given(more)]
        return list(options_of_other_actions(values, action, self._prepared.program))


def side_by_side(
    encounters: Mapping[str, Encounter],
    *,
    action: str | None = None,
    actor: str | None = None,
    target: str | None = None,
    fights: int | None = None,
    seed: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> Comparison:
    """Any encounters under names of your own, such as before and after an edit.

    The others are measured against the first.
    """
    from tablelaw.studies.comparing import compare
    from tablelaw.studies.variants import PlannedVariant

    if not encounters:
        raise argument_error("encounters", "{}", "Give at least one encounter.")
    named = [PlannedVariant(name, it.loaded.prepared.encounter) for name, it in encounters.items()]
    effort = effort_given(fights, seed, jobs, progress, stop)
    return compare(named, effort, request_given(None, None, action, actor, target))


def _stacks_given(rules: Iterable[Reference], finder: Finder) -> list[Stack]:
    return [it.document(finder, "house_rule") if isinstance(it, Draft) else str(it) for it in rules]


def encounter_given(encounter: Reference, finder: Finder) -> Document:
    if isinstance(encounter, Draft):
        return encounter.document(finder, "encounter")
    return finder.encounter(argument("encounter", encounter))
