"""An encounter, and every way to play or weigh it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from tablelaw.api.arguments import (
    Choices,
    NamedTactics,
    Reference,
    Rolls,
    RunArguments,
    names_given,
    one_or_more,
    request_given,
    rules_given,
    run_options_given,
    seed_given,
    several,
    sweeps_given,
    tactics_given,
    values_given,
    values_to_search,
    whole_number_given,
)
from tablelaw.api.files import Draft
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.simulation.options import Progress, RunOptions
from tablelaw.explain.trace import Event as Event
from tablelaw.explain.traced_play import Fight, Resolution, play_fight, replay_fight, resolve_action
from tablelaw.faults import Fault, argument_error
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.model import Program
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import argument, named_argument
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import Recipe
from tablelaw.loading.overrides import (
    Stack,
    load,
    rules_in,
    those_that_fit,
    with_settings,
    without_added_rules,
)
from tablelaw.names import fold, listed

# What weighs a fight is imported when it is asked for, so that playing one starts quickly.
if TYPE_CHECKING:
    from tablelaw.engine.odds.exact import Odds
    from tablelaw.engine.simulation.summary import Simulation
    from tablelaw.studies.advise import Advice
    from tablelaw.studies.balance import Balance
    from tablelaw.studies.builds.ranking import Builds
    from tablelaw.studies.comparison import Comparison
    from tablelaw.studies.matchups import Matchups
    from tablelaw.studies.worth import Worth

_USUAL = "the rules' default is taken"


class Encounter:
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
        is_a_cast: bool = False,
        then: Iterable[Reference] = (),
    ) -> None:
        """Names and paths start from the current folder, unless a workspace gives its `finder`.

        A cast can have any number of sides. It is for `matchups`, which pairs them off.

        The first side goes on into each encounter of `then`, for as long as it wins. `fight`,
        `simulate`, `compare`, `balance` and `worth` are then about the whole evening.
        """
        finder = finder or Finder()
        stacks = _stacks_given(one_or_more(to_compare), finder)
        evening = [
            (_name_of(each), encounter_given(each, finder))
            for each in (encounter, *one_or_more(then))
        ]
        self._recipe = Recipe(
            evening[0][1],
            finder,
            rules_given("house_rules", house_rules, finder),
            names_given("without", without),
            values_given(values),
            [rule for stack in stacks for rule in rules_in(stack, finder)],
            tactics_given(tactics),
            is_a_cast,
            evening=evening if len(evening) > 1 else (),
        )
        self.loaded = load(self._recipe)
        """For the rest of the API. Front ends and scripts have no use for it."""
        self._prepared = self.loaded.prepared

    @property
    def house_rules(self) -> tuple[str, ...]:
        evening = (self._prepared.encounter, *self._prepared.encounter.then)
        return tuple(dict.fromkeys(name for each in evening for name in each.program.named_rules))

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence for each house rule or file that took the place of another."""
        return self.loaded.remarks

    @property
    def not_played(self) -> str:
        """A sentence that names the attacks and abilities that the rules leave out, if any."""
        return self._prepared.encounter.not_played

    @property
    def hidden_state(self) -> frozenset[str]:
        """The state fields that the rules mark as bookkeeping."""
        return frozenset(
            field.name for field in self._prepared.program.fields_in("state") if field.hidden
        )

    @property
    def state_titles(self) -> dict[str, str]:
        """Of conditions, and of what costs are paid from: "rage uses 1" could be read as spent."""
        program = self._prepared.program
        state = program.fields_in("state")
        titled = (field for field in state if field.pays_costs or field.name in program.conditions)
        return {field.name: program.for_players.of(field).title for field in titled}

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
        return self._prepared.encounter.names_by_side

    @property
    def actions(self) -> tuple[str, ...]:
        """The main action comes first. One that a later release added is here if it is of use."""
        start = Snapshot.at_start(self._prepared)
        everyone = range(self._prepared.size)
        return tuple(
            name
            for name, action in self._prepared.program.actions.items()
            if not action.is_later or any(start.offers(action, who) for who in everyone)
        )

    @property
    def tactics(self) -> dict[str, tuple[str, ...]]:
        """`everyone`, a side or a character, with the tactics that they follow."""
        return self._prepared.encounter.tactics_in_force()

    @property
    def named_tactics(self) -> dict[str, str]:
        """Those that the rules offer, each with what it does."""
        return {
            tactic.name: tactic.about for tactic in self._prepared.program.tactics.named.values()
        }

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
        request = request_given(rolls, choices)
        number = None if replay is None else whole_number_given("replay", replay, 1)
        if number and seed is None:
            raise argument_error("replay", number, "Give the seed of the simulation too.")
        if self._prepared.encounter.then:
            from tablelaw.studies.evening import play_evening, scenario_of

            evening = scenario_of(self._prepared.encounter, request)
            return play_evening(evening, seed_given(seed), number, detailed)
        answers = request.answers(self._prepared.program)
        if number is None:
            return play_fight(self._prepared, answers, seed_given(seed), detailed)[0]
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
        can be a side, a group or `everyone`, for the odds over every pair.
        """
        from tablelaw.studies.odds import action_odds, require_outcomes

        request = request_given(rolls, choices, action, actor, target)
        condition = None if given is None else argument("given", given)
        found = action_odds(self._prepared, request, condition, RunOptions(seed_given(seed))).odds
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
        from tablelaw.studies.simulate import simulate_and_explain

        run_options = run_options_given(fights, seed, jobs, progress, stop)
        return simulate_and_explain(self._prepared, run_options, request_given(rolls, choices))

    def compare(
        self,
        *rules: Reference,
        vary: Mapping[str, str | Sequence[Plain]] | None = None,
        values: Mapping[str, Plain] | None = None,
        action: str | None = None,
        actor: str | None = None,
        target: str | None = None,
        rolls: Rolls | None = None,
        choices: Choices | None = None,
        given: str | None = None,
        **run: Unpack[RunArguments],
    ) -> Comparison:
        """This encounter beside itself with each rule, or `a+b`, and each value of `vary`.

        `values` are set in whichever variants have them. `given` is as for `odds`.
        """
        from tablelaw.studies.compare import compare
        from tablelaw.studies.variants import make_variants

        sweeps = sweeps_given(vary)
        stacks = _stacks_given(rules, self._recipe.finder)
        planned, remarks = make_variants(self._recipe, stacks, sweeps, values_given(values))
        run_options = run_options_given(**run)
        request = request_given(rolls, choices, action, actor, target)
        condition = None if given is None else argument("given", given)
        found = compare(planned, run_options, request, condition, sweeps)
        first, *others = found.variants
        idle = self._idle_options(first.odds.action, values)
        idle += self._warnings_added_in(plan.encounter for plan in planned)
        first = replace(first, odds=replace(first.odds, warnings=(*idle, *first.odds.warnings)))
        reach = scope_of_flags(rolls, choices, action, actor=actor, target=target)
        return replace(found, variants=(first, *others), remarks=(*remarks, *reach, *found.remarks))

    def balance(
        self, name: str, values: str | Sequence[Plain], goal: str, **run: Unpack[RunArguments]
    ) -> Balance:
        """The value of `name` that comes nearest a goal such as `heroes=50%` or `length=20`.

        `values` are a range, a list, or text such as `1..60`. `fights` is for the best value and
        its neighbours, and the rest get fewer.
        """
        from tablelaw.studies.balance import balance
        from tablelaw.studies.variants import with_swept

        run_options = run_options_given(**run)
        encounter = load(self._recipe, [argument("vary", name)]).prepared.encounter

        def at(value: Plain) -> CheckedEncounter:
            return with_swept(encounter, [named_argument("vary", name, plain_text(value))])

        tried = values_to_search(name, values)
        found = balance(name, tried, at, argument("goal", goal), run_options)
        idle = self._warnings_added_in(at(each.value) for each in found.tried[-1:])
        return replace(found, warnings=(*idle, *found.warnings))

    def matchups(self, **run: Unpack[RunArguments]) -> Matchups:
        """Every character against every other, one on one. `fights` is for each pair."""
        from tablelaw.studies.matchups import matchups

        run_options = run_options_given(**run)
        return matchups(
            self.loaded.prepared.encounter, run_options, self.loaded.document.root.place
        )

    def worth(
        self,
        who: str | None = None,
        *,
        before: Encounter | None = None,
        **run: Unpack[RunArguments],
    ) -> Worth:
        """What one more point of each trait buys a character or a side; by default the first side.

        Beside that stands what it bought `before`: by default, without the added `house_rules`.
        """
        from tablelaw.studies.worth import worth

        named = argument("who", self._prepared.vocabulary.sides[0] if who is None else who)
        earlier = before._prepared.encounter if before else without_added_rules(self._recipe)
        run_options = run_options_given(**run)
        return worth(self._prepared.encounter, named, run_options, earlier)

    def builds(
        self,
        like: str | None = None,
        *,
        vary: Mapping[str, str | Sequence[Plain]],
        where: str | None = None,
        **run: Unpack[RunArguments],
    ) -> Builds:
        """Each variation of a character for which `where` holds, against every other.

        `vary` has fields of the sheet, each with a list or text such as `1..5`. `fights` is the
        most that a close pair gets.
        """
        from tablelaw.studies.builds.field import legal_builds
        from tablelaw.studies.builds.ranking import rank_builds

        run_options = run_options_given(**run)
        named = argument("like", self._prepared.vocabulary.characters[0] if like is None else like)
        sweeps = sweeps_given(vary)
        loaded = load(self._recipe, [argument("vary", f"everyone.{name}") for name in vary])
        test = None if where is None else argument("where", where)
        return rank_builds(
            legal_builds(loaded.prepared.encounter, named, sweeps, test), run_options
        )

    def advise(self, actor: str | None = None, **run: Unpack[RunArguments]) -> Advice:
        """Each first action that the rules allow, with the chance of winning after it.

        The actor is by default the first character. `fights` is for each option.
        """
        from tablelaw.studies.advise import advise_from_the_start

        prepared = self.loaded.prepared
        named = argument("actor", prepared.vocabulary.characters[0] if actor is None else actor)
        run_options = run_options_given(**run)
        return advise_from_the_start(prepared, named, run_options)

    def values_that_fit(self, values: Mapping[str, Plain]) -> dict[str, Plain]:
        """For the rest of the API: without those for which its rules have no place."""
        given = dict(zip(values_given(values), values, strict=True))
        encounter = load(self._recipe, [name for name, _ in given]).prepared.encounter
        _, taken = those_that_fit(with_settings, encounter, given)
        return {given[setting]: values[given[setting]] for setting in taken}

    def _warnings_added_in(self, variants: Iterable[CheckedEncounter]) -> list[Fault]:
        """About values that were given for them, and only once for a whole sweep."""
        known = {warning.message for warning in self.warnings}
        found = (warning for variant in variants for warning in variant.warnings)
        given = (each for each in found if each.place.source.is_argument)
        return list({each.message: each for each in given if each.message not in known}.values())

    def _idle_options(self, action: str, more: Mapping[str, Plain] | None = None) -> list[Fault]:
        values = [*self._recipe.values, *values_given(more)]
        return list(options_of_other_actions(values, action, self._prepared.program))


def side_by_side(
    encounters: Mapping[str, Encounter],
    *,
    action: str | None = None,
    actor: str | None = None,
    target: str | None = None,
    **run: Unpack[RunArguments],
) -> Comparison:
    """Any encounters under names of your own, such as before and after an edit.

    The others are measured against the first.
    """
    from tablelaw.studies.compare import compare
    from tablelaw.studies.variants import PlannedVariant

    if not encounters:
        raise argument_error("encounters", "{}", "Give at least one encounter.")
    named = [
        PlannedVariant(name, encounter.loaded.prepared.encounter)
        for name, encounter in encounters.items()
    ]
    run_options = run_options_given(**run)
    return compare(named, run_options, request_given(None, None, action, actor, target))


def _stacks_given(rules: Iterable[Reference], finder: Finder) -> list[Stack]:
    return [
        rule.document(finder, "house_rule") if isinstance(rule, Draft) else str(rule)
        for rule in rules
    ]


def _name_of(encounter: Reference) -> str:
    return Path(encounter.file).stem if isinstance(encounter, Draft) else str(encounter)


def encounter_given(encounter: Reference, finder: Finder) -> Document:
    if isinstance(encounter, Draft):
        return encounter.document(finder, "encounter")
    return finder.encounter(argument("encounter", encounter))


def scope_of_flags(
    rolls: Rolls | None, choices: Choices | None, action: str | None = None, **who: str | None
) -> tuple[str, ...]:
    """Sentences to stand beside the figures of many fights, which these reach only in part."""
    said = []
    if given := [f"{role} {name}" for role, name in {"action": action, **who}.items() if name]:
        said.append(
            f"Only the odds of one action use the {listed(given)}. "
            "In the whole fights, everyone acts as they usually would."
        )
    for answers, kind, then in ((rolls, "roll", "dice are rolled"), (choices, "choice", _USUAL)):
        for name, answer in (answers or {}).items():
            count = len(several(answer))
            times = "the first time" if count == 1 else f"the first {count} times"
            said.append(
                f"The {kind} '{name}' is as given only {times} that it comes up in each fight. "
                f"After that, {then}."
            )
    return tuple(said)


def options_of_other_actions(
    values: Iterable[tuple[Scalar, Scalar]], action: str, program: Program
) -> Iterator[Fault]:
    for name, _ in values:
        owners = [
            each.name
            for each in program.actions.values()
            if any(fold(option.name) == fold(name.text) for option in each.options)
        ]
        if owners and action not in owners and name.text not in program.fields:
            message = f"'{name.text}' is an option of {listed(owners)}, so {action} ignores it."
            yield Fault(name.place, message, "warning")
