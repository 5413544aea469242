"""What it means for the GM to set a value in the middle of a fight."""

from dataclasses import replace
from functools import lru_cache

from tablelaw.faults import NOWHERE, error
from tablelaw.formulas.tree import SELF, Formula, Value, Variable
from tablelaw.names import Names, listed, spoken
from tablelaw.program import steps
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.fields import Field, is_state
from tablelaw.program.model import Program
from tablelaw.program.naming import look_up
from tablelaw.program.steps import routines_reached
from tablelaw.read.nodes import Written, typed, typed_fields
from tablelaw.run.fight import RunningFight
from tablelaw.run.state import WHOLE_FIGHT
from tablelaw.session.entries import Correction
from tablelaw.session.written import with_columns_nested, written_value


def correctable(program: Program, of_a_character: bool) -> list[Field]:
    sections = ("state", "sheet") if of_a_character else ("fight_state", "scene", "settings")
    return [field for section in sections for field in program.fields_in(section)]


def correct(fight: RunningFight, entry: Correction) -> str:
    """Makes the correction, and gives the line for the log."""
    before, encounter = fight.snapshot(), fight.prepared.encounter
    who = encounter.index_of(typed(entry.name)) if entry.name else WHOLE_FIGHT
    known = Names((it.name, it) for it in correctable(encounter.program, bool(entry.name)))
    written = with_columns_nested(entry.values)
    given = encounter.vocabulary.read_fields(typed_fields(written), known, "field")
    fields = [look_up(typed(name), known, "field") for name in written]
    for field in fields:
        if field.required and field not in given:
            raise error(NOWHERE, f"'{field.name}' has no default to go back to. Give it a value.")
    for field in fields:
        if not is_state(field):
            fight.go_on_with(_with_fixed_value(fight, field, who, given.get(field)))
            continue
        value = given[field] if field in given else _default(fight, field, who)
        is_pending = before.field(field, who) != before.field(field, who, ahead=True)
        if is_pending and not entry.at_once:
            fight.overwrite_pending(field, who, value)
        else:
            fight.overwrite(field, who, value)
    after = fight.snapshot()
    old, new = (
        [written_value(it.field(f, who, True), f.type, it.prepared.vocabulary) for f in fields]
        for it in (before, after)
    )
    changes = (f"{spoken(f.name)} to {_in_words(it)}" for f, it in zip(fields, new, strict=True))
    whose, was = (
        f"{entry.name}'s " if entry.name else "",
        "It was" if len(old) == 1 else "They were",
    )
    return f"The GM sets {whose}{listed(changes)}. {was} {listed(map(_in_words, old))}."


@lru_cache(maxsize=16)
def read_only_by_set_up(program: Program) -> frozenset[Field]:
    """The scene facts and settings that nothing can look at once the fight has begun."""
    fight = program.fight
    later = [fight.turn, fight.join, *program.actions.values()]
    declared: list[Formula | None] = [
        fight.out,
        fight.clock.now,
        fight.clock.due,
        fight.clock.order,
    ]
    declared += [fight.health.left, fight.health.full] if fight.health else []
    declared += [field.default for field in program.fields_in("sheet", "state")]
    for die in program.dice.values():
        declared += [die.sides, die.score, die.explode, die.reroll, die.reroll_once]
        declared += [each.default for each in die.inputs.values()]
    spent = _reads([fight.setup]) - _reads(later).union(*(it.reads for it in declared if it))
    return frozenset(it for it in program.fields_in("scene", "settings") if it in spent)


def _reads(routines: list[steps.Routine]) -> set[Variable]:
    formulas: list[Formula] = []
    for routine in routines_reached(routines):
        formulas += (field.default for field in routine.fields.values())
        formulas += (it for step in steps.walk(routine.steps) for it in step.formulas)
    return {variable for formula in formulas for variable in formula.reads}


def _default(fight: RunningFight, field: Field, who: int) -> Value:
    value: Value = fight.prepared.evaluator.outside_a_fight(field.default, {SELF: who})
    return value


def _with_fixed_value(
    fight: RunningFight, field: Field, who: int, value: Value | None
) -> CheckedEncounter:
    encounter = fight.prepared.encounter
    if field.section != "sheet":
        fact = _default(fight, field, who) if value is None else value
        return replace(encounter, facts=encounter.facts | {field: fact})
    characters = list(encounter.characters)
    given = {it: held for it, held in characters[who].given.items() if it is not field}
    given |= {} if value is None else {field: value}
    sheet = characters[who].sheet
    if characters[who].given.get(field) != value:  # What was typed no longer describes it.
        sheet = sheet.with_entry(field.name, typed(""))
    characters[who] = replace(characters[who], given=given, sheet=sheet)
    return replace(encounter, characters=tuple(characters))


def _in_words(value: Written) -> str:
    if isinstance(value, dict):
        columns = (f"{spoken(name)} {_in_words(held)}" for name, held in value.items())
        return f"their own ({', '.join(columns)})"
    return str(value)
