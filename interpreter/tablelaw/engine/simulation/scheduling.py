"""Plays round after round on other threads, until there are enough fights or time is up.

A round is the same stretch of fights for every scenario. Only whole rounds count, and they count
in order, so the figures are always those of the first so many fights.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar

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

    wanted = run_options.fights or USUAL_FIGHTS
    totals = [Totals(scenario) for scenario in scenarios]
    with closing(rounds(scenarios, wanted, run_options, cancellation, count_up)) as finished:
        for parts in finished:
            for total, part in zip(totals, parts, strict=True):
                total.merge(part)
            is_exact = all(total.is_exact for total in totals)
            done = wanted if is_exact else totals[0].fights
            run_options.progress(done * len(totals), wanted * len(totals))
            if is_exact:
                break
    return totals


def rounds(
    scenarios: Sequence[Scenario],
    wanted: int,
    run_options: RunOptions,
    cancellation: Cancellation,
    count_up: Callable[[Iterator[Records]], T],
) -> Generator[T, None, None]:
    """`count_up` runs on the thread that plays the round, and gets each scenario's in turn."""
    these_rounds = Cancellation()
    jobs = min(run_options.jobs, usable_cores(), _MOST_THREADS)
    players = [
        (EveningPlayer if scenario.fights else FightPlayer)(
            scenario, run_options.seed, these_rounds
        )
        for scenario in scenarios
    ]
    largest = max(1, _MOST_NUMBERS_AT_ONCE // max(len(each.rows) for each in scenarios))

    def play(fights: range) -> tuple[T, float]:
        seconds = []

        def each() -> Iterator[Records]:
            for player in players:
                seconds.append((records := player.play(fights)).seconds)
                yield records

        return count_up(each()), sum(seconds) / len(fights)

    unplayed = range(1, wanted + 1)
    size = min(run_options.first_round, largest)
    has_any = False
    under_way: deque[Future[tuple[T, float]]] = deque()
    threads = ThreadPoolExecutor(jobs)
    try:
        while (unplayed or under_way) and not cancellation.has_passed(has_any):
            while unplayed and len(under_way) < (2 * jobs if has_any else 1):
                under_way.append(threads.submit(play, unplayed[:size]))
                unplayed = unplayed[size:]
            if wait([under_way[0]], _SECONDS_BETWEEN_LOOKS).done:
                (counted, seconds_each) = under_way.popleft().result()
                has_any = True
                seconds = min(_SECONDS_FOR_A_SCENARIO * len(players), _LONGEST_ROUND)
                size = max(1, min(largest, int(seconds / max(seconds_each, 1e-9))))
                yield counted
    finally:
        these_rounds.cancel()
        threads.shutdown(wait=False, cancel_futures=True)
