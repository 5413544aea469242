"""The odds of one action: given a condition, and for one pair or over every attacker and target."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tablelaw.build.given_tactics import EVERYONE
from tablelaw.faults import error
from tablelaw.formulas.types import CHARACTER, SIDE
from tablelaw.names import fold
from tablelaw.odds.exact import Chances, NeverHoldsError, Odds
from tablelaw.program.steps import Routine
from tablelaw.program.vocabulary import Plain
from tablelaw.read.nodes import Scalar
from tablelaw.run.cancellation import Cancellation
from tablelaw.run.play import targets_for
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import Request
from tablelaw.run.state import GridState
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.sampled_odds import BestOdds, best_odds
from tablelaw.studies.conditions import condition_on

_MOST_PAIRS = 2_000


@dataclass(frozen=True)
class PooledOdds(Odds):
    """For a pair picked at random. The actor and the target are sides, or `everyone`."""

    pairs: tuple[Odds, ...] = ()
    """Of those who are just alike, the first stands for all."""

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"pairs": [it.to_json() for it in self.pairs]}


def action_odds(
    prepared: PreparedEncounter,
    request: Request,
    given: Scalar | None,
    effort: Effort,
    cancellation: Cancellation | None = None,
) -> BestOdds:
    """Where `given` never holds there are no results, and `given_chance` is 0."""
    actors, targets = (_several(it, prepared) for it in (request.actor, request.target))
    if actors is None and targets is None:
        return _of_one_pair(prepared, request, given, effort, cancellation)
    action = replace(request, actor=None, target=None).move(prepared).action
    if actors is None:
        actors = [replace(request, target=None).move(prepared).actor]
    if targets is None and request.target:
        targets = [prepared.encounter.index_of(request.target)]
    pairs, blamed = _pairs(action, actors, targets, prepared), request.target or request.actor
    assert blamed is not None
    if not 0 < len(pairs) <= _MOST_PAIRS:
        limit = f"This makes {len(pairs):,} different pairs, past the limit of {_MOST_PAIRS:,}."
        raise error(blamed.place, limit if pairs else f"Nobody here is a target for {action.name}.")
    found = []
    for pair, weight in pairs.items():
        names = [Scalar(prepared.vocabulary.characters[it], blamed.place) for it in pair]
        one = replace(request, actor=names[0], target=names[1])
        found.append((_of_one_pair(prepared, one, given, effort, cancellation).odds, weight))
    actor = request.actor.text if request.actor else found[0][0].actor
    target = found[0][0].target and (request.target.text if request.target else EVERYONE)
    return BestOdds(_pooled(found, actor, target), {})


def require_outcomes(found: Sequence[Odds], given: Scalar | None) -> None:
    if given and all(it.given_chance == 0 for it in found):
        raise error(given.place, "This never holds, so it leaves no outcomes to give odds for.")


def _of_one_pair(
    prepared: PreparedEncounter,
    request: Request,
    given: Scalar | None,
    effort: Effort,
    cancellation: Cancellation | None,
) -> BestOdds:
    move = request.move(prepared)
    condition = condition_on(given, move.action, prepared.program) if given else None
    if cancellation and cancellation.has_passed(has_something_to_show=False):
        return BestOdds(Odds({}, *move.names(prepared), samples=0), {})
    try:
        return best_odds(prepared, request, effort, cancellation, condition)
    except NeverHoldsError:
        return BestOdds(Odds({}, *move.names(prepared), given_chance=0.0), {})


def _several(name: Scalar | None, prepared: PreparedEncounter) -> list[int] | None:
    """Those of a side, or everyone. A character of that name is meant first."""
    vocabulary, everyone = prepared.vocabulary, prepared.encounter.characters
    if name is None or vocabulary.code(name.text, CHARACTER) is not None:
        return None
    if (side := vocabulary.code(name.text, SIDE)) is not None:
        return [who for who, it in enumerate(everyone) if it.side == side]
    return list(range(len(everyone))) if fold(name.text) == EVERYONE else None


def _pairs(
    action: Routine, actors: list[int], targets: list[int] | None, prepared: PreparedEncounter
) -> Counter[tuple[int, int]]:
    """Each, with the number of pairs that it stands for."""
    everyone = prepared.encounter.characters
    state = GridState(prepared.starting_cells())
    kinds = [
        it.side if action.whole_sides else (it.group, frozenset(it.given.items()))
        for it in everyone
    ]

    def each() -> Iterator[tuple[int, int]]:
        for actor in actors:
            if action.targets == "nobody":
                yield actor, actor
                continue
            fit = set(targets_for(action, actor, prepared, state))
            yield from (
                (actor, target) for target in sorted(fit if targets is None else fit & {*targets})
            )

    firsts: dict[object, tuple[int, int]] = {}
    return Counter(firsts.setdefault((kinds[a], kinds[b], a == b), (a, b)) for a, b in each())


def _pooled(found: Sequence[tuple[Odds, int]], actor: str, target: str | None) -> PooledOdds:
    pairs = tuple(odds for odds, _ in found)
    weights = [times * (odds.given_chance or 1) * bool(odds.results) for odds, times in found]
    counted = [(odds, it / sum(weights)) for odds, it in zip(pairs, weights, strict=True) if it]
    results = {
        name: _mixed([(odds.results[name], weight) for odds, weight in counted])
        for name in (counted[0][0].results if counted else ())
    }
    given_chance = None
    if any(it.given_chance is not None for it in pairs):
        given_chance = sum(weights) / sum(times for _, times in found)
    samples = min((it.samples for it in pairs if it.samples is not None), default=None)
    warnings = tuple({str(it): it for odds in pairs for it in odds.warnings}.values())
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
