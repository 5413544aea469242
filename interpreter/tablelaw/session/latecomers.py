"""From a latecomer's entry to an encounter with them in it."""

from tablelaw.build.encounter import with_latecomer
from tablelaw.faults import error
from tablelaw.formulas.types import NOBODY, SIDE
from tablelaw.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.read.scalars import whole_number
from tablelaw.session.entries import TYPED, Joined, Written, typed, typed_fields


def with_latecomers(encounter: CheckedEncounter, entry: Joined) -> CheckedEncounter:
    side = int(encounter.vocabulary.read(typed(entry.side), SIDE, "The side"))
    if side == NOBODY:
        raise error(TYPED, "A latecomer needs a side.")
    name, sheet = entry.name.strip(), _nested(entry.sheet)
    if name in encounter.vocabulary.characters:
        raise error(TYPED, f"{name} is in the fight already. Pick another name.")
    count = whole_number(typed(entry.sheet.get("count", "1")), "'How many'")
    if count < 1:
        raise error(TYPED, "'How many' must be at least 1.")
    numbered = map(stem_and_number, encounter.vocabulary.characters)
    last = max((number for stem, number in numbered if stem == name), default=0)
    if not last:
        return with_latecomer(encounter, typed_fields({"name": name, **sheet}), side)
    for number in range(last + 1, last + count + 1):
        one_more: dict[str, Written] = {**sheet, "name": f"{name} {number}", "count": "1"}
        encounter = with_latecomer(encounter, typed_fields(one_more), side)
    return encounter


def _nested(sheet: dict[str, str]) -> dict[str, Written]:
    """Keys of the form `field.column` write out a catalogue entry in place."""
    plain: dict[str, Written] = {}
    entries: dict[str, dict[str, Written]] = {}
    for key, value in sheet.items():
        field, dot, column = key.partition(".")
        if dot:
            entries.setdefault(field, {})[column] = value
        else:
            plain[field] = value
    return {**plain, **entries}
