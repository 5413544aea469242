"""From a latecomer's entry to an encounter with them in it."""

from dataclasses import replace

from tablelaw.build.encounter import with_latecomer
from tablelaw.faults import NOWHERE, error
from tablelaw.formulas.types import NOBODY, SIDE
from tablelaw.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.read.nodes import Written, typed, typed_fields
from tablelaw.read.scalars import whole_number
from tablelaw.session.entries import Arrival
from tablelaw.session.written import with_columns_nested


def with_latecomers(encounter: CheckedEncounter, entry: Arrival) -> CheckedEncounter:
    side = int(encounter.vocabulary.read(typed(entry.side), SIDE, "The side"))
    if side == NOBODY:
        raise error(NOWHERE, "A latecomer needs a side.")
    name, sheet = entry.name.strip(), with_columns_nested(entry.sheet)
    if name in encounter.vocabulary.characters:
        raise error(NOWHERE, f"{name} is in the fight already. Pick another name.")
    count = whole_number(typed(entry.sheet.get("count", "1")), "'How many'")
    if count < 1:
        raise error(NOWHERE, "'How many' must be at least 1.")
    numbered = map(stem_and_number, encounter.vocabulary.characters)
    last = max((number for stem, number in numbered if stem == name), default=0)
    if not last:
        return with_latecomer(encounter, typed_fields({"name": name, **sheet}), side)
    earlier = encounter.characters
    for number in range(last + 1, last + count + 1):
        one_more: dict[str, Written] = {**sheet, "name": f"{name} {number}", "count": "1"}
        encounter = with_latecomer(encounter, typed_fields(one_more), side)
    added = (replace(it, group=len(earlier) + 1) for it in encounter.characters[len(earlier) :])
    return replace(encounter, characters=(*earlier, *added))
