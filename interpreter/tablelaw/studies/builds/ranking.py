"""What a tournament of builds shows: who is unbeaten, what wins, and what can do nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tablelaw.engine.cancellation import CutShort
from tablelaw.engine.simulation.estimates import Share
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import tactics_used
from tablelaw.faults import Fault
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.names import counted, listed
from tablelaw.studies.builds.field import FieldOfBuilds, Varied
from tablelaw.studies.builds.tournament import Tournament
from tablelaw.studies.matchups import CLEAR_ADVANTAGE, gap_between
from tablelaw.studies.wording import percent

_WINNERS_ARE_ONE_IN = 10
_FEWEST_WINNERS = 3
_LONGEST_CIRCLE_TOLD = 4


@dataclass(frozen=True)
class Build:
    values: dict[str, Plain]
    share: float
    """Of wins, against an average opponent."""
    beaten_by: int
    """How many others clearly win against it more often than they lose."""
    beats: int

    def __str__(self) -> str:
        return _in_words(self.values)


@dataclass(frozen=True)
class Builds:
    like: str
    ranking: tuple[Build, ...]
    """The strongest comes first. Empty if it was stopped before every pair had fought."""
    circle: tuple[int, ...]
    """If none is unbeaten: places in the ranking, of which each beats the next, and the last the
    first."""
    remarks: tuple[str, ...]
    fights: int
    exact: bool
    tactics: dict[str, tuple[str, ...]]
    seed: int
    cut_short: CutShort | None
    warnings: tuple[Fault, ...] = ()

    @property
    def unbeaten(self) -> list[Build]:
        return [build for build in self.ranking if not build.beaten_by]

    @property
    def answer(self) -> str:
        if not self.ranking:
            return "It was stopped before every pair had fought, so no build is ranked."
        size = len(self.ranking)
        clearly = "" if self.exact else "clearly "
        if not any(build.beats for build in self.ranking):
            return f"None of the {size:,} builds {clearly}beats another."
        if not self.unbeaten:
            best = self.ranking[0]
            return (
                f"None of the {size:,} builds is unbeaten: they beat each other in a circle. The "
                f"strongest, with {best}, wins {percent(best.share)} of its fights."
            )
        best, *others = self.unbeaten
        record = "every other" if best.beats == size - 1 else f"{best.beats:,} of the others"
        record = f"It {clearly}beats {record}, and wins {percent(best.share)} of its fights."
        if not others:
            return f"One of the {size:,} builds is unbeaten: {best}. {record}"
        return (
            f"Nothing {clearly}beats {len(others) + 1:,} of the {size:,} builds. The strongest of "
            f"them has {best}. {record}"
        )

    def to_json(self) -> dict[str, Any]:
        keys = ("answer", "like", "circle", "remarks", "fights", "exact", "tactics", "seed")
        return {
            "ranking": [asdict(build) for build in self.ranking],
            **{key: getattr(self, key) for key in (*keys, "cut_short")},
        }


def rank_builds(builds: FieldOfBuilds, run_options: RunOptions) -> Builds:
    tournament = Tournament(builds, run_options)
    tournament.play()
    size = len(builds)
    shares = tournament.shares
    beats = tournament.beats
    wins = beats.sum(axis=1)
    losses = beats.sum(axis=0)
    has_all_pairs = tournament.played >= size * (size - 1)
    order = np.lexsort((losses, -shares.round(6)))[: size * has_all_pairs]
    ranking = tuple(
        Build(builds.values_of(build), float(shares[build]), int(losses[build]), int(wins[build]))
        for build in order
    )
    circle = _circle(beats[np.ix_(order, order)]) if has_all_pairs and losses.all() else ()
    winners = _winners(ranking)
    remarks = [builds.duel.not_played]
    if has_all_pairs:
        remarks += [
            _about_the_circle(circle, ranking),
            _what_they_share(builds.only(order[:winners]), builds),
            *_about_the_helpless(builds, tournament.hurts),
            _about_going_first(tournament),
        ]
    return Builds(
        builds.duel.characters[0].name,
        ranking,
        circle,
        tuple(filter(None, remarks)),
        tournament.played,
        not tournament.has_dice.any(),
        tactics_used(builds.duel),
        run_options.seed,
        tournament.cut_short,
    )


def _circle(beats: NDArray[np.bool_]) -> tuple[int, ...]:
    """Each is beaten by some other, so going from one to its strongest such must come round."""
    seen: list[int] = []
    build = 0
    while build not in seen:
        seen.append(build)
        build = int(beats[:, build].argmax())
    return (build, *reversed(seen[seen.index(build) + 1 :]))


def _about_the_circle(circle: Sequence[int], ranking: Sequence[Build]) -> str:
    if not circle:
        return ""
    first, *others = (
        f"no. {place + 1}" + f" ({ranking[place]})" * (len(circle) <= _LONGEST_CIRCLE_TOLD)
        for place in circle
    )
    return f"In a circle: {first} beats {', which beats '.join(others)}, which beats the first."


def _winners(ranking: Sequence[Build]) -> int:
    """The best tenth, with any that are level with the last of them. 0 if that is most of them."""
    count = max(_FEWEST_WINNERS, len(ranking) // _WINNERS_ARE_ONE_IN)
    while count < len(ranking) and abs(ranking[count].share - ranking[count - 1].share) < 1e-6:
        count += 1
    return count if 2 * count <= len(ranking) else 0


def _what_they_share(winners: FieldOfBuilds, everyone: FieldOfBuilds) -> str:
    if not len(winners):
        return ""
    shared = [
        _narrowed(varied, set(theirs.tolist()), set(anyones.tolist()))
        for varied, theirs, anyones in zip(
            everyone.varied, winners.picks, everyone.picks, strict=True
        )
    ]
    if not any(shared):
        return f"The best {len(winners):,} have no trait in common."
    return f"The best {len(winners):,} all have {listed(filter(None, shared))}."


def _narrowed(varied: Varied, theirs: set[int], anyones: set[int]) -> str:
    """Empty if the winners range as widely as the rest."""
    own, every = ([varied.values[pick] for pick in sorted(picks)] for picks in (theirs, anyones))
    if len(own) == 1 or not all(type(value) in (int, float) for value in every):
        return f"{varied.name} {listed(map(plain_text, own), 'or')}" * (own != every)
    low, *_, high = sorted(float(str(value)) for value in own)
    least, *_, most = sorted(float(str(value)) for value in every)
    if low > least and high < most:
        return f"{varied.name} from {low:g} to {high:g}"
    if low > least:
        return f"{varied.name} of {low:g} or more"
    return f"{varied.name} of {high:g} or less" * (high < most)


def _about_the_helpless(builds: FieldOfBuilds, hurts: NDArray[np.bool_] | None) -> Iterator[str]:
    """Blames a value, or two together, only if no build that has them ever hurt another."""
    if hurts is None or hurts.all():
        return
    if not hurts.any():
        yield "No build ever hurts another. Something that they all share leaves them helpless."
        return
    unexplained = ~hurts
    rows = range(len(builds.varied))
    for together in (*combinations(rows, 1), *combinations(rows, 2)):
        picks = builds.picks[list(together)]
        for suspect in np.unique(picks[:, unexplained], axis=1).T:
            having = (picks == suspect[:, None]).all(axis=0)
            is_a_pattern = len(together) == 1 or having.sum() > 1
            if is_a_pattern and not hurts[having].any() and unexplained[having].any():
                unexplained &= ~having
                values = builds.values_of(int(having.argmax()))
                names = (builds.varied[row].name for row in together)
                yield (
                    f"With {_in_words({name: values[name] for name in names})}, no build ever "
                    f"hurts another. That is {counted(int(having.sum()), 'build')}."
                )
    if unexplained.any():
        example = _in_words(builds.values_of(int(unexplained.argmax())))
        others = counted(int(unexplained.sum()), "build")
        yield f"No hurt was ever done by {others}, such as the one with {example}."


def _about_going_first(tournament: Tournament) -> str:
    first, second = (Share.of(wins, tournament.played) for wins in tournament.wins_by_side)
    if gap_between(first, second) <= CLEAR_ADVANTAGE:
        return ""
    return (
        f"The order matters: whoever is listed first wins {percent(first.share)} of the fights, "
        f"and the other {percent(second.share)}. The ranking counts both ways round alike."
    )


def _in_words(values: Mapping[str, Plain]) -> str:
    return ", ".join(f"{name} {plain_text(value)}" for name, value in values.items())
