"""Real dice as people type them in: face by face, or just their score."""

import re
from fractions import Fraction

from tablelaw.faults import Faults, error
from tablelaw.names import counted, fold, listed
from tablelaw.read.nodes import Scalar
from tablelaw.read.scalars import bare, number_in, whole_number
from tablelaw.run.chance import RollResult
from tablelaw.run.distributions import Distributions, TooManyOutcomesError
from tablelaw.run.pools import Faces, Outcome, Pool, ThrownDie

_FACE = re.compile(r"[^\s,]+")
_MOST_FACES_LISTED = 20
_TOP_FACE_IS_ZERO = (10, 100)


def from_faces(typed: Scalar, pool: Pool, warnings: Faults) -> RollResult:
    given = [Scalar(face[0], typed.place_at(face.start())) for face in _FACE.finditer(typed.text)]
    if pool.is_plain and len(given) != pool.dice:
        for written in given if len(pool.kinds) == 1 else ():
            _side_showing(written, pool.kinds[0])  # A slip in a face may be what spoils the count.
        needed = f"{counted(pool.dice, 'face')}, not {len(given)}"
        raise error(typed.place, f"This roll is {pool}, so it needs {needed}.")
    unused, shown = list(reversed(given)), list[int | str]()

    def next_side(faces: Faces) -> int:
        if not unused:
            advice = "Type each die's rerolls and explosions straight after it."
            raise error(typed.place, f"This roll of {pool} needs more faces. {advice}")
        side = _side_showing(unused.pop(), faces)
        shown.append(faces.written[side])
        return side

    outcome, kept = pool.throw(next_side)
    if unused:
        warnings.warn(unused[-1].place, "The roll ends before this face.")
        last_kind, _ = pool.handfuls[-1]
        shown += (last_kind.written[_side_showing(it, last_kind)] for it in reversed(unused))
    return RollResult(outcome, tuple(shown), kept)


def from_score(written: Scalar, pool: Pool, known: Distributions, warnings: Faults) -> RollResult:
    score = whole_number(written, "A score")
    outcome = _outcome_with_fewest_counts(score, pool, known)
    if outcome is None:
        raise error(written.place, f"A roll of {pool} cannot score {score}.")
    if len(outcome) > 1:
        warnings.warn(
            written.place,
            "The rules count single faces of this roll, which a score does not show. As few "
            "as possible were taken to show; give the faces to be exact.",
        )
    return RollResult(outcome, None, _only_dice_that_score(score, pool))


def _side_showing(written: Scalar, faces: Faces) -> int:
    if not faces.listed:
        number = whole_number(written, "A face")
        if number == 0 and faces.sides in _TOP_FACE_IS_ZERO:
            number = faces.sides
        if not 1 <= number <= faces.sides:
            raise error(written.place, f"A d{faces.sides} cannot show {number}.")
        return number - 1
    parts = [Scalar(part, written.place) for part in bare(written).split("+") if part.strip()]
    numbers = [it for it in map(number_in, parts) if it is not None] or [Fraction(0)]
    symbols = sorted(fold(part.text) for part in parts if number_in(part) is None)
    for side, face in enumerate(faces.listed):
        if numbers == [face.number] and symbols == sorted(map(fold, face.symbols)):
            return side
    choices = list(map(str, dict.fromkeys(faces.written)))
    advice = f" Use {listed(choices, 'or')}." if len(choices) <= _MOST_FACES_LISTED else ""
    raise error(written.place, f"A {faces.name} die cannot show '{written.text[:60]}'.{advice}")


def _outcome_with_fewest_counts(score: int, pool: Pool, known: Distributions) -> Outcome | None:
    scores = [outcome[0] for faces in pool.kinds for outcome in faces.outcomes]
    explodes = any(any(faces.explodes) for faces in pool.kinds) and pool.keep > 0
    try:
        outcomes = known.of(pool).outcomes
    except TooManyOutcomesError:
        is_possible = explodes or pool.keep * min(scores) <= score <= pool.keep * max(scores)
    else:
        if len(matching := outcomes[outcomes[:, 0] == score]):
            return tuple(matching[0].tolist())
        # The chances of an exploding die are cut off, but its scores go on.
        is_possible = explodes and score > outcomes[-1, 0]
    return (score, *pool.nothing[1:]) if is_possible else None


def _only_dice_that_score(score: int, pool: Pool) -> list[ThrownDie] | None:
    """None if the score leaves the kept dice in doubt."""
    if pool.keep == 0:
        return []
    if pool.keep > 1 or any(any(faces.explodes) for faces in pool.kinds):
        return None
    dice = {
        faces.die_showing([side])
        for faces in pool.kinds
        for side in range(faces.sides)
        if faces.outcomes[side][0] == score and not faces.rerolls[side]
    }
    return list(dice) if len(dice) == 1 else None
