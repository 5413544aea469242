"""The dice of simulated fights, for the interpreter. `runtime/generator.wat` throws the same.

A roll's dice depend only on the seed, the fight's number, who rolls, the roll's name, and how often
they have rolled it. So any fight can be played again by itself, and a variant that adds a roll
leaves all the other dice as they were.

Those five make a key, which SplitMix64's mixer turns into words. A word is read as a fraction, and
its digits, to the base of the die's sides, are the throws.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

from tablelaw.columns import Column
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.chance import RollResult, ThrownDice
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import ACTOR
from tablelaw.language.program.steps import Roll

NEXT_ROLL = 0xD1B54A32D192ED03

_NEXT_WORD = _NEXT_FIGHT = 0x9E3779B97F4A7C15
_WORD = 2**64
_FRACTION_BITS = 52


@lru_cache(maxsize=4096)
def number_for(text: str) -> int:
    """62 bits that look random, so that two can be added in an i64."""
    digest = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> 2


def seed_key(seed: int) -> int:
    return number_for(f"seed {seed:x}")


def stream_starts(roll: str, characters: Sequence[str]) -> list[int]:
    """Nobody's comes first."""
    start = number_for(f"roll {roll}")
    return [start, *(start + number_for(name) for name in characters)]


class KeyedDice(ThrownDice):
    def __init__(self, seed: int, fight: int, characters: Sequence[str]) -> None:
        self.dice_thrown = 0
        self._fight_key = _mixed(seed_key(seed) + fight * _NEXT_FIGHT)
        self._characters = characters
        self._rolls_made = Counter[tuple[str, int]]()
        self._key = self._word = self._word_sides = self._throws_in_word = 0

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        name = step.name.name
        who = int(worlds[ACTOR])
        self._rolls_made[name, who] += 1
        start = stream_starts(name, [] if who == NOBODY else [self._characters[who]])[-1]
        self._key = self._fight_key + start + self._rolls_made[name, who] * NEXT_ROLL
        self._throws_in_word = 0
        self.dice_thrown += pools[0].dice
        return super().roll(step, worlds, pools, which)

    def _side(self, sides: int) -> int:
        if not self._throws_in_word or sides != self._word_sides:
            self._word = _mixed(self._key) >> 64 - _FRACTION_BITS
            self._key = self._key + _NEXT_WORD
            # So few that they never use more than 40 of its bits.
            self._word_sides = sides
            self._throws_in_word = 4 * (1 + (sides <= 10) + (sides <= 32))
        self._throws_in_word -= 1
        side, self._word = divmod(self._word * sides, 1 << _FRACTION_BITS)
        return side


def _mixed(bits: int) -> int:
    bits %= _WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % _WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % _WORD
    return bits ^ bits >> 31
