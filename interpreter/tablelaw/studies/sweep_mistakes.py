"""What can be swept, for the message about a name that cannot."""

from collections.abc import Sequence
from dataclasses import replace

from tablelaw.faults import TablelawError
from tablelaw.formulas.types import WHOLE
from tablelaw.names import listed, nearest
from tablelaw.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.program.fields import is_state
from tablelaw.studies.given_formulas import Setting
from tablelaw.studies.recipe import with_settings


def with_swept(encounter: CheckedEncounter, settings: Sequence[Setting]) -> CheckedEncounter:
    """As `with_settings`, but a fault in a name also says what is possible."""
    try:
        return with_settings(encounter, settings)
    except TablelawError as raised:
        first, *others = raised.faults
        for name, value in settings:
            if first.place.source is name.place.source and first.place.column < value.place.column:
                message = _formula_meant(name.text, encounter) or first.message
                first = replace(first, message=f"{message} {_what_can_vary(encounter)}")
        raise TablelawError(first, *others) from None


def _formula_meant(name: str, encounter: CheckedEncounter) -> str:
    program, last = encounter.program, name.rpartition(".")[2]
    meant = nearest(last, [*program.fields, *program.formulas])
    is_slip = meant and meant in program.formulas and last not in program.formulas
    return f"Nothing is called '{last[:60]}'. Did you mean '{meant}'?" if is_slip else ""


def _what_can_vary(encounter: CheckedEncounter) -> str:
    program, names = encounter.program, encounter.vocabulary
    who, group = names.characters[0], stem_and_number(names.characters[-1])[0]
    fields = [it.name for it in program.fields_in("sheet", "state")]
    formulas = (
        it
        for it in program.formulas.values()
        if it.is_about_a_character and not any(map(is_state, it.body.reads))
    )
    examples = {
        "a setting": [it.name for it in program.fields_in("settings", "scene")],
        "a character's field": [f"{who}.{it}" for it in fields],
        "a side's": [f"{names.sides[0]}.{it}" for it in fields],
        "a named formula": [f"{who}.{it.name}" for it in formulas if it.body.type is WHOLE],
        "the size of a group": [f"{group}.count"],
        "a tactic": [f"{who}.tactic"] * bool(program.tactics.named),
    }
    kinds = (f"{kind} ({found[0]})" for kind, found in examples.items() if found)
    return f"You can vary {listed(kinds, 'or')}."
