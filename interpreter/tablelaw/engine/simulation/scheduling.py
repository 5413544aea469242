"""Plays round after round on other threads, until there are enough fights or time is up.

A round is the same stretch of fights for every scenario. Only whole rounds count, and they count
in order, so the figures are always those of the first so many fights.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, NamedTuple, TypeVar

from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.simulation.measures import differences, in_each_fight
from tablelaw.engine.simulation.options import USUAL_FIGHTS, RunOptions, usable_cores
from tablelaw.engine.simulation.totals import Totals
from tablelaw.engine.wasm.evening import EveningPlayer
from tablelaw.engine.wasm.player import FightPlayer
from tablelaw.engine.wasm.records import Records
from tablelaw.engine.wasm.scenario import Scenario

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_FOR_A_SCENARIO = 0.05
_LONGEST_ROUND = 2.0
_MOST_NUMBERS_AT_ONCE = 250_000
_MOST_THREADS = 16  # Each needs some 10 MB.


def run_fights(
    scenarios: Sequence[Scenario], run_options: RunOptions, cancellation: Cancellation, paired: bool
) -> list[Totals]:
    """With `paired`, each is also measured against the first."""

    def count_up(played: Iterator[Records]) -> list[Totals]:
        found = []
        baseline = None
        for scenario, records in zip(scenarios, played, strict=True):
            found.append(Totals(scenario))
            found[-1].add(records)
            own = in_each_fight(scenario, records) if paired else None
            if own and baseline:
                found[-1].differences = differences(own, baseline)
            baseline = baseline or own
        return found

    def add(parts: list[Totals]) -> None:
        for total, part in zip(totals, parts, strict=True):
            total.merge(part)

    totals = [Totals(scenario) for scenario in scenarios]
    wanted = run_options.fights or USUAL_FIGHTS
    play_rounds(scenarios, wanted, run_options, cancellation, count_up, add)
    return totals


class _Round(NamedTuple, Generic[T]):
    counted: T
    fights: range
    seconds: float
    is_exact: bool


def play_rounds(
    scenarios: Sequence[Scenario],
    wanted: int,
    run_options: RunOptions,
    cancellation: Cancellation,
    count_up: Callable[[Iterator[Records]], T],
    add: Callable[[T], None],
) -> None:
    """`count_up` gets each scenario's records in turn, on the thread that plays the round. `add`
    gets what it makes of them, on this one. If every fight would be the same, one round is all.
    """
    these_rounds = Cancellation()
    jobs = min(run_options.jobs, usable_cores(), _MOST_THREADS)
    players = [
        (EveningPlayer if scenario.fights else FightPlayer)(
            scenario, run_options.seed, these_rounds
        )
        for scenario in scenarios
    ]
    largest = max(1, _MOST_NUMBERS_AT_ONCE // max(len(each.rows) for each in scenarios))
    start_alike = not any(scenario.own_sheets or scenario.move for scenario in scenarios)

    def play(fights: range) -> _Round[T]:
        seconds = 0.0
        is_exact = start_alike

        def each() -> Iterator[Records]:
            nonlocal seconds, is_exact
            for player in players:
                records = player.play(fights)
                seconds += records.seconds
                is_exact = is_exact and not records.has_dice
                yield records

        counted = count_up(each())
        return _Round(counted, fights, seconds, is_exact)

    unplayed = range(1, wanted + 1)
    size = min(run_options.first_round, largest)
    has_any = False
    under_way: deque[Future[_Round[T]]] = deque()
    threads = ThreadPoolExecutor(jobs)
    try:
        while (unplayed or under_way) and not cancellation.has_passed(has_any):
            while unplayed and len(under_way) < (2 * jobs if has_any else 1):
                under_way.append(threads.submit(play, unplayed[:size]))
                unplayed = unplayed[size:]
            if not wait([under_way[0]], _SECONDS_BETWEEN_LOOKS).done:
                continue
            played = under_way.popleft().result()
            has_any = True
            add(played.counted)
            done = wanted if played.is_exact else played.fights[-1]
            run_options.progress(done * len(players), wanted * len(players))
            if played.is_exact:
                break
            seconds = min(_SECONDS_FOR_A_SCENARIO * len(players), _LONGEST_ROUND)
            seconds_each = max(played.seconds / len(played.fights), 1e-9)
            size = max(1, min(largest, int(seconds / seconds_each)))
    finally:
        these_rounds.cancel()
        threads.shutdown(wait=False, cancel_futures=True)
