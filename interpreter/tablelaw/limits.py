"""How large a file or a run may be, so that a stranger's file cannot take over the machine."""

from dataclasses import dataclass

from tablelaw.faults import Place, error

FILE_BYTES = 2_000_000
WORKBOOK_UNPACKED_BYTES = 20_000_000
FILE_LEVELS = 100
FILE_VALUES = 200_000
ROSTER_ROWS = 20_000
ROSTER_COLUMNS = 1_000

FORMULA_CHARACTERS = 4_000
FORMULA_LEVELS = 50
FORMULA_PARTS = 20_000
"""Counted with every named formula written out, since each can double the one before."""
FORMULA_DEPTH = 240
"""Counted in the same way. Python's stack must have room to work it out and to explain it."""
FIELDS_NAMED_BY_A_WORD = 100
NUMBERS_IN_A_RANGE = 100
EXPANSIONS = 20_000
"""Results that `do` hands back, and fields that `owner.(word)` may name, in all the rules.
The steps that `redo` runs again may come to as many."""
TEXT_CHARACTERS = 1_000

WHOLE_NUMBER = 10**15
DENOMINATOR = 10**60

POOL_DICE = 1_000
DIE_SIDES = 1_000
FACE_SCORE = 10**9
THROWS_IN_A_ROLL = 100_000
HOUSE_RULES = 100
CHARACTERS = 500
LISTED_ENTRIES = 30
GIVERS = 10
NAME_CHARACTERS = 100
VARIANTS = 2_000

PARTS_IN_A_STEP = 40
"""So many parts of a formula, letters of the log or dice in a pool count as one more step."""
MEMBERS_IN_A_STEP = 10
"""So many characters count as one step, in a group that has another group inside it."""
CALL_DEPTH = 25
PASSES_OF_A_REAL_LOOP = 100
"""When the steps run out, a repeat that has gone round this often is the one to blame."""
ODDS_VALUES = 14_000_000
"""Rows times columns, at any one moment."""
ODDS_OUTCOMES = 200_000
"""Different values of one result."""
ODDS_WORK = 350_000_000
"""Values touched in all."""


def steps_in_a_turn(characters: int) -> int:
    return 20_000 + 1_000 * characters


def steps_in_a_fight(characters: int) -> int:
    return 300_000 * characters


def turns_in_a_fight(characters: int) -> int:
    return 4_000 + 100 * characters


@dataclass
class Allowance:
    left: int
    refusal: str
    _ran_out_at: Place | None = None

    def spend(self, amount: int, place: Place) -> None:
        """Always blames the first place that went too far, so that it is reported once."""
        self.left -= amount
        if self.left < 0:
            self._ran_out_at = self._ran_out_at or place
            raise error(self._ran_out_at, self.refusal)
