"""The odds of one action: given a condition, and for one pair or over every attacker and target."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.odds.exact import Chances, NeverHoldsError, Odds
from tablelaw.engine.run.play import Request
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.sampled_odds import BestOdds, best_odds
from tablelaw.faults import Fault, Place, TablelawError, each_once, error
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import check_formula
from tablelaw.language.formulas.tree import Formula, Table, Variable
from tablelaw.language.formulas.types import CHARACTER, SIDE, YES_NO, Type, Words
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine
from tablelaw.language.program.tactics import EVERYONE
from tablelaw.language.program.vocabulary import Plain
from tablelaw.language.reading.nodes import Scalar
from tablelaw.loading.encounter import everyone_called
from tablelaw.names import Names, listed, nearest

_MOST_PAIRS = 2_000


@dataclass(frozen=True)
class PooledOdds(Odds):
    """For a pair picked at random. The actor and the target are sides, or `everyone`."""

    pairs: tuple[Odds, ...] = ()
    """Of those who are just alike, the first stands for all."""

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"pairs": [pair.to_json() for pair in self.pairs]}


def action_odds(
    prepared: PreparedEncounter,
    request: Request,
    given: Scalar | None,
    run_options: RunOptions,
    cancellation: Cancellation | None = None,
) -> BestOdds:
    """There are no results where `given` never holds, or where the rules refuse the action."""
    actors, targets = (_several(scalar, prepared) for scalar in (request.actor, request.target))
    if actors is None and targets is None:
        return _of_one_pair(prepared, request, given, run_options, cancellation)
    action = replace(request, actor=None, target=None).move(prepared).action
    start = Snapshot.at_start(prepared)
    if actors is None:
        standing = actors = [replace(request, target=None).move(prepared).actor]
    else:
        standing = [who for who in actors if start.value(prepared.program.fight.takes_turns, who)]
    is_one_target = bool(request.target) and targets is None
    if request.target and is_one_target:
        targets = [prepared.encounter.index_of(request.target)]
    pairs = _pairs(action, standing, targets, is_one_target, start)
    pairs = pairs or _pairs(action, actors, targets, even_if_out=True, start=start)
    blamed = request.target or request.actor
    assert blamed is not None
    if not 0 < len(pairs) <= _MOST_PAIRS:
        limit = f"This makes {len(pairs):,} different pairs, past the limit of {_MOST_PAIRS:,}."
        raise error(blamed.place, limit if pairs else f"Nobody here is a target for {action.name}.")
    found = []
    for pair, weight in pairs.items():
        names = [Scalar(prepared.vocabulary.characters[member], blamed.place) for member in pair]
        one = replace(request, actor=names[0], target=names[1])
        found.append((_of_one_pair(prepared, one, given, run_options, cancellation).odds, weight))
    if all(odds.refusal for odds, _ in found):
        return BestOdds(found[0][0], {})
    actor = request.actor.text if request.actor else found[0][0].actor
    target = found[0][0].target and (request.target.text if request.target else EVERYONE)
    return BestOdds(_pooled(found, actor, target), {})


def require_outcomes(found: Sequence[Odds], given: Scalar | None) -> None:
    allowed = [odds for odds in found if not odds.refusal]
    if not allowed:
        raise TablelawError(*filter(None, [found[0].refusal]))
    if given and all(odds.given_chance == 0 for odds in allowed):
        raise error(given.place, "This never holds, so it leaves no outcomes to give odds for.")


def _of_one_pair(
    prepared: PreparedEncounter,
    request: Request,
    given: Scalar | None,
    run_options: RunOptions,
    cancellation: Cancellation | None,
) -> BestOdds:
    move = request.move(prepared)
    condition = condition_on(given, move.action, prepared.program) if given else None
    if cancellation and cancellation.has_passed(has_something_to_show=False):
        return BestOdds(Odds({}, *move.names(prepared), samples=0), {})
    try:
        return best_odds(prepared, request, run_options, cancellation, condition)
    except NeverHoldsError:
        return BestOdds(Odds({}, *move.names(prepared), given_chance=0.0), {})
    except TablelawError as raised:
        if raised.faults[0].place not in prepared.program.refusals:
            raise
        refusal, *_ = raised.faults
        left_out = Fault(refusal.place, f"{refusal.message} So that has no odds.", "warning")
        return BestOdds(Odds({}, *move.names(prepared), warnings=(left_out,), refusal=refusal), {})


def _several(name: Scalar | None, prepared: PreparedEncounter) -> list[int] | None:
    """Those of a side or a group, or everyone. A character of that name is meant first."""
    vocabulary = prepared.vocabulary
    everyone = prepared.encounter.characters
    if name is None or vocabulary.code(name.text, CHARACTER) is not None:
        return None
    if (side := vocabulary.code(name.text, SIDE)) is not None:
        return [who for who, character in enumerate(everyone) if character.side == side]
    return everyone_called(prepared.encounter, name)


def _pairs(
    action: Routine,
    actors: list[int],
    targets: list[int] | None,
    even_if_out: bool,
    start: Snapshot,
) -> Counter[tuple[int, int]]:
    """Each, with the number of pairs that it stands for."""
    encounter = start.prepared.encounter
    given = (encounter.facts, encounter.options, *(each.given for each in encounter.characters))
    singled_out = {who for each in given for field, who in each.items() if field.type is CHARACTER}
    kinds = [
        character.side
        if action.whole_sides
        else (character.group, frozenset(character.given.items()), who in singled_out and who + 1)
        for who, character in enumerate(encounter.characters)
    ]

    def each() -> Iterator[tuple[int, int]]:
        for actor in actors:
            if action.targets == "nobody":
                yield actor, actor
                continue
            for target in sorted(start.targets_for(action, actor)):
                is_wanted = targets is None or target in targets
                if is_wanted and (even_if_out or start.is_open_to(action, actor, target)):
                    yield actor, target

    firsts: dict[object, tuple[int, int]] = {}
    return Counter(firsts.setdefault((kinds[a], kinds[b], a == b), (a, b)) for a, b in each())


def _pooled(found: Sequence[tuple[Odds, int]], actor: str, target: str | None) -> PooledOdds:
    warnings = each_once(warning for odds, _ in found for warning in odds.warnings)
    found = [(odds, times) for odds, times in found if not odds.refusal]
    pairs = tuple(odds for odds, _ in found)
    weights = [times * (odds.given_chance or 1) * bool(odds.results) for odds, times in found]
    counted = [
        (odds, weight / sum(weights)) for odds, weight in zip(pairs, weights, strict=True) if weight
    ]
    results = {
        name: _mixed([(odds.results[name], weight) for odds, weight in counted])
        for name in (counted[0][0].results if counted else ())
    }
    given_chance = None
    if any(pair.given_chance is not None for pair in pairs):
        given_chance = sum(weights) / sum(times for _, times in found)
    samples = min((pair.samples for pair in pairs if pair.samples is not None), default=None)
    if samples == 0:  # It was stopped, and some pairs alone would mislead.
        results = {}
    action = pairs[0].action
    return PooledOdds(results, action, actor, target, samples, warnings, given_chance, pairs)


def _mixed(parts: Sequence[tuple[Chances, float]]) -> Chances:
    chances = defaultdict[Plain, float](float)
    for own, weight in parts:
        for value, chance in own.distribution:
            chances[value] += weight * chance
    if parts[0][0].mean is None:
        return Chances(list(chances.items()), None)
    mean = sum(weight * (own.mean or 0.0) for own, weight in parts)
    return Chances(sorted(chances.items()), mean)


@lru_cache(maxsize=32)
def condition_on(written: Scalar, action: Routine, program: Program) -> Formula:
    """The same one again for the same rules, so that what is compiled for it is kept."""
    return check_formula(written, _ResultsOf(action, program), YES_NO)


@dataclass(frozen=True)
class _ResultsOf:
    """The `Environment` of a condition: results, settings, scene facts, words and tables."""

    action: Routine
    program: Program

    def value(self, name: str, place: Place) -> Formula | None:
        if (result := self.action.fields.get(name)) and result in self.action.results:
            return tree.Local(result.type, place, result)
        if (fact := self.program.fields.get(name)) and fact.section in ("settings", "scene"):
            return tree.Fact(fact.type, place, fact)
        return None

    def word(self, name: str, place: Place, wanted: Type | None) -> tree.Constant | None:
        vocabulary = self.program.vocabulary
        if not wanted and name in vocabulary.words:
            wanted = Words((vocabulary.words.spelling(name),))
        if wanted is None or (code := vocabulary.code(name, wanted)) is None:
            return None
        return tree.Constant(wanted, place, code, vocabulary.text(code, wanted))

    def table(self, name: str) -> Table | None:
        return self.program.tables.get(name)

    def callable_names(self) -> Iterable[str]:
        return self.program.tables

    def unknown_value(self, name: str, wanted: Type | None) -> str:
        results = [result.name for result in self.action.results]
        words = self.program.vocabulary.choices(wanted) if wanted else ()
        meant = f" Did you mean '{match}'?" if (match := nearest(name, [*results, *words])) else ""
        return f"Nothing here is called '{name}'.{meant} {self._possible}"

    def roll(self, name: str, faces: range | str | None, place: Place) -> Variable:
        raise error(place, f"A condition cannot ask about a roll. {self._possible}")

    def hand(self, name: str, place: Place) -> Variable:
        return self.roll(name, None, place)

    def call(
        self, name: str, owner: Formula | None, arguments: tuple[Formula, ...], place: Place
    ) -> Formula:
        raise AssertionError("No name has parameters here.")

    def parameters(self, name: str) -> tuple[str, ...] | None:
        return None

    def member(self, owner: Formula, name: str, place: Place) -> Formula | None:
        return None

    def member_names(self, owner: Type) -> Iterable[str]:
        return ()

    def symbols(self) -> Names[str]:
        return Names()

    def expand(self, parts: int, place: Place) -> None:
        pass

    @property
    def _possible(self) -> str:
        results = listed(result.name for result in self.action.results)
        return f"The results of {self.action.name} are {results}."
