"""Every character against every other, one on one."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from tablelaw.engine.cancellation import Cancellation, CutShort
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.simulation.estimates import Estimate, Share
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import tactics_used
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import Fault, Place, error
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import CHARACTER, NOBODY, SIDE, Type
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.names import counted, listed
from tablelaw.studies.wording import percent

_MOST_CHARACTERS = 150
_USUAL_FIGHTS_IN_ALL = 450_000
_FEWEST_FIGHTS = 200
_MOST_FIGHTS = 10_000
_PAIRS_AT_ONCE = 50
CLEAR_ADVANTAGE = 0.1


@dataclass(frozen=True)
class Matchup:
    first: str
    """The one who is listed earlier. They take the first side."""
    second: str
    first_wins: Share
    second_wins: Share
    fights: int
    exact: bool
    swapped: "Matchup | None" = None
    """The same two, with the second on the first side."""

    def to_json(self) -> dict[str, Any]:
        names = {"first": self.first, "second": self.second}
        more = {"second_share": self.second_wins.share, "fights": self.fights, "exact": self.exact}
        swapped = {"swapped": self.swapped.to_json()} if self.swapped else {}
        return names | asdict(self.first_wins) | more | swapped


@dataclass(frozen=True)
class RankedCharacter:
    name: str
    share: float
    """Of wins, against an average opponent."""
    margin: float
    beats: int
    """How many of the opponents they clearly beat more often than they lose to."""
    opponents: int


@dataclass(frozen=True)
class Matchups:
    pairs: tuple[Matchup, ...]
    """If it was cut short, only those that were played."""
    remarks: tuple[str, ...]
    tactics: dict[str, tuple[str, ...]]
    seed: int
    cut_short: CutShort | None
    warnings: tuple[Fault, ...] = ()

    @cached_property
    def wins(self) -> dict[str, dict[str, Share]]:
        """Each character's, against each opponent, counting both ways round alike."""
        found: dict[str, dict[str, Share]] = {}
        for pair in self.pairs:
            for one, other in _both_ways(pair):
                found.setdefault(one.first, {})[one.second] = _mean(
                    one.first_wins, other.second_wins
                )
        return found

    @cached_property
    def ranking(self) -> tuple[RankedCharacter, ...]:
        """The strongest comes first."""
        ranked = (
            RankedCharacter(
                name,
                sum(share.share for share in own.values()) / len(own),
                # All pairs throw the same dice, so their errors need not cancel out.
                sum(share.estimate.margin for share in own.values()) / len(own),
                sum(share.low > self.wins[other][name].high for other, share in own.items()),
                len(own),
            )
            for name, own in self.wins.items()
        )
        return tuple(sorted(ranked, key=lambda ranked: (-ranked.share, -ranked.beats)))

    @property
    def answer(self) -> str:
        if not self.pairs:
            return "No fight was finished, so nobody is ranked."
        best = self.ranking[0]
        last = self.ranking[-1]
        strongest = self._level_with(best)
        if len(strongest) == len(self.ranking):
            return f"Nobody stands out: each wins {_shares(strongest)} of their fights."
        weakest = [ranked for ranked in self._level_with(last) if ranked not in strongest]
        ending = f"{last.name} is the weakest, with {percent(last.share)}."
        if len(weakest) > 1:
            ending = f"{_names(weakest)} are the weakest, with {_shares(weakest)}."
        if len(strongest) > 1:
            each = f"each winning {_shares(strongest)}"
            return f"{_names(strongest)} are the strongest, {each}. {ending}"
        return (
            f"{best.name} is the strongest, winning {percent(best.share)} of fights and beating "
            f"{best.beats} of {counted(best.opponents, 'opponent')}. {ending}"
        )

    def _level_with(self, one: RankedCharacter) -> list[RankedCharacter]:
        def is_apart(other: RankedCharacter) -> bool:
            gap = Estimate(one.share, one.margin) - Estimate(other.share, other.margin)
            return gap.picked_from(comb(len(self.ranking), 2)).exceeds_noise

        return [ranked for ranked in self.ranking if not is_apart(ranked)]

    def to_json(self) -> dict[str, Any]:
        return {
            "pairs": [pair.to_json() for pair in self.pairs],
            "ranking": [asdict(ranked) for ranked in self.ranking],
        } | {
            key: getattr(self, key) for key in ("answer", "remarks", "tactics", "seed", "cut_short")
        }


def _both_ways(pair: Matchup) -> Iterator[tuple[Matchup, Matchup]]:
    assert pair.swapped is not None
    yield pair, pair.swapped
    yield pair.swapped, pair


def _mean(one: Share, other: Share) -> Share:
    """The two have the same dice, so their errors need not cancel out."""
    return Share(
        *((own + theirs) / 2 for own, theirs in zip(astuple(one), astuple(other), strict=True))
    )


def _shares(ranked: Sequence[RankedCharacter]) -> str:
    low = percent(ranked[-1].share)
    high = percent(ranked[0].share)
    return f"about {low}" if low == high else f"{low} to {high}"


def _names(ranked: Sequence[RankedCharacter]) -> str:
    names = [ranked_character.name for ranked_character in ranked]
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"])


def matchups(encounter: CheckedEncounter, run_options: RunOptions, place: Place) -> Matchups:
    """`place` is the encounter's, for a message."""
    require_duels(encounter, place)
    _check_size(encounter, place)
    everyone = encounter.characters
    pairings = list(combinations(range(len(everyone)), 2))
    duels = {who: _Duel.of(encounter, *who) for pair in pairings for who in (pair, pair[::-1])}
    # Those whom one `count` made would only fight the same fight again.
    distinct = list({duel.sheets: duel for duel in reversed(duels.values())}.values())
    distinct.sort(key=lambda duel: sorted(duel.who))
    usual = _USUAL_FIGHTS_IN_ALL // len(distinct) // 100 * 100
    wanted = run_options.fights or min(max(usual, _FEWEST_FIGHTS), _MOST_FIGHTS)
    played = dict(_play(encounter, distinct, replace(run_options, fights=wanted)))
    results = {
        (first, second): replace(found, first=everyone[first].name, second=everyone[second].name)
        for (first, second), duel in duels.items()
        if (found := played.get(duel.sheets))
    }
    pairs = tuple(
        replace(results[pair], swapped=results[pair[::-1]])
        for pair in pairings
        if pair in results and pair[::-1] in results
    )
    is_whole = len(played) == len(distinct) and all(
        played_pair.fights == wanted for played_pair in played.values()
    )
    remarks = (*filter(None, [encounter.not_played]), *_about_going_first(pairs))
    tactics = tactics_used(encounter)
    return Matchups(pairs, remarks, tactics, run_options.seed, None if is_whole else "stopped")


def require_duels(encounter: CheckedEncounter, place: Place) -> None:
    if (sides := encounter.program.fight.sides) not in (None, 2):
        message = f"A fight under these rules has {sides} sides, so nobody can fight one on one."
        raise error(place, message)


def _check_size(encounter: CheckedEncounter, place: Place) -> None:
    if (size := len(encounter.characters)) < 2:
        raise error(place, "This has only one character, so there is nobody for them to fight.")
    if size > _MOST_CHARACTERS:
        message = f"This has {size} characters, and matchups takes at most {_MOST_CHARACTERS}."
        raise error(place, f"{message} One of each group is enough: set its count to 1.")


def gap_between(first: Share, second: Share) -> float:
    """How far apart their intervals lie."""
    return max(first.low - second.high, second.low - first.high)


def _about_going_first(pairs: Sequence[Matchup]) -> Iterator[str]:
    """With the pair for whom it matters most."""

    def gap(one: Matchup, other: Matchup) -> float:
        return gap_between(one.first_wins, other.second_wins)

    if not pairs:
        return
    one, other = max(
        (ways for pair in pairs for ways in _both_ways(pair)), key=lambda ways: gap(*ways)
    )
    if gap(one, other) > CLEAR_ADVANTAGE:
        yield (
            f"The order of the list matters. Against {one.second}, {one.first} wins "
            f"{percent(one.first_wins.share)} when listed first, and "
            f"{percent(other.second_wins.share)} when second. The ranking counts both alike."
        )


class _Duel(NamedTuple):
    who: tuple[int, int]
    sheets: Hashable
    """Equal for two duels that differ only in their names."""

    @staticmethod
    def of(encounter: CheckedEncounter, first: int, second: int) -> "_Duel":
        pair = first, second
        given = (
            encounter.facts,
            encounter.options,
            *(encounter.characters[contender].given for contender in pair),
        )
        return _Duel(
            pair, tuple(frozenset(_for_two(sheet, encounter, pair).items()) for sheet in given)
        )


def _for_two(
    values: dict[Field, Value], encounter: CheckedEncounter, pair: tuple[int, int]
) -> dict[Field, Value]:
    """A value that names a character or a side goes on doing so, if it is just one of the two.

    Nobody waits in reserve, since nobody is there to call them in.
    """
    sides = tuple(encounter.characters[contender].side for contender in pair)
    among: dict[Type, tuple[Value, ...]] = {CHARACTER: pair, SIDE: sides}

    def moved(field: Field, value: Value) -> Value:
        if (two := among.get(field.type)) is None:
            return value
        return two.index(value) if two.count(value) == 1 else NOBODY

    in_reserve = encounter.program.fight.has_left
    return {
        field: moved(field, value) for field, value in values.items() if field is not in_reserve
    }


def one_on_one(encounter: CheckedEncounter, pair: tuple[int, int]) -> CheckedEncounter:
    """The same one twice fights a copy."""
    two: list[Character] = []
    for side, who in enumerate(pair):
        own = encounter.characters[who]
        given = _for_two(own.given, encounter, pair)
        two.append(replace(own, side=side, group=side + 1, given=given))
    if pair[0] == pair[1]:
        two[1] = replace(two[1], name=f"{two[1].name}'s rival")
    names = [character.name for character in two]
    return replace(
        encounter,
        vocabulary=encounter.vocabulary.peopled(names, names),
        characters=tuple(two),
        facts=_for_two(encounter.facts, encounter, pair),
        options=_for_two(encounter.options, encounter, pair),
        then=(),
    )


def _play(
    encounter: CheckedEncounter, duels: Sequence[_Duel], run_options: RunOptions
) -> Iterator[tuple[Hashable, Matchup]]:
    """A few duels at a time, so that memory does not grow with their number."""
    cancellation = run_options.cancellation()
    wanted = run_options.fights or 1

    def tell(earlier: int, done: int, _: int) -> None:
        run_options.progress(earlier * wanted + done, len(duels) * wanted)

    for start in range(0, len(duels), _PAIRS_AT_ONCE):
        few = duels[start : start + _PAIRS_AT_ONCE]
        scenarios = [Scenario(prepare(one_on_one(encounter, duel.who))) for duel in few]
        of_these = replace(run_options, progress=partial(tell, start))
        scores = _scores(scenarios, wanted, of_these, cancellation)
        for duel, scenario, score in zip(few, scenarios, scores, strict=True):
            if fights := score.winners.total():
                first, second = scenario.prepared.vocabulary.characters
                shares = [Share.of(score.winners[side], fights, score.is_exact) for side in (0, 1)]
                stands_for = wanted if score.is_exact else fights
                matchup = Matchup(first, second, shares[0], shares[1], stands_for, score.is_exact)
                yield duel.sheets, matchup
        if cancellation.reason:
            return


class _Score(NamedTuple):
    winners: Counter[int]
    is_exact: bool

    @staticmethod
    def of(records: Records) -> "_Score":
        winner = records[Recorded("winner")]
        wins = {side: int((winner == side).sum()) for side in (NOBODY, 0, 1)}
        return _Score(Counter(wins), not records.has_dice)


def _scores(
    scenarios: Sequence[Scenario], wanted: int, run_options: RunOptions, cancellation: Cancellation
) -> list[_Score]:
    # Loading wasmtime takes a while, which a command that simulates nothing should not wait for.
    from tablelaw.engine.simulation.scheduling import play_rounds

    def count_up(played: Iterator[Records]) -> list[_Score]:
        return [_Score.of(records) for records in played]

    def add(more: list[_Score]) -> None:
        for index, score in enumerate(more):
            scores[index] = _Score(scores[index].winners + score.winners, score.is_exact)

    scores = [_Score(Counter(), False) for _ in scenarios]
    play_rounds(scenarios, wanted, run_options, cancellation, count_up, add)
    return scores
