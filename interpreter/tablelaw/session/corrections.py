"""What it means for the GM to break in: to set a value, to bring someone in, and the turns lost."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from tablelaw.engine.run.fight import RunningFight
from tablelaw.engine.run.interpreter import AbandonError
from tablelaw.engine.run.prepared import offenders, prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import WHOLE_FIGHT
from tablelaw.engine.run.worlds import Worlds
from tablelaw.explain.trace import Event
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.language.formulas.tree import SELF, Constant, Formula, State, Value, Variable
from tablelaw.language.formulas.types import NOBODY, SIDE
from tablelaw.language.program import steps
from tablelaw.language.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.language.program.fields import ACTOR, Field, is_state
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import routines_reached
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.language.reading.nodes import Written, typed, typed_fields
from tablelaw.language.reading.scalars import whole_number
from tablelaw.loading.encounter import with_latecomer
from tablelaw.names import Names, fold, listed, spoken
from tablelaw.session.entries import Arrival, Correction
from tablelaw.session.forms import with_columns_nested, written_fields
from tablelaw.session.questions import ActionPrompt


def correctable(program: Program, of_a_character: bool) -> list[Field]:
    sections = ("state", "sheet") if of_a_character else ("fight_state", "scene", "settings")
    return [field for section in sections for field in program.fields_in(section)]


def values_in(
    entry: Correction, program: Program, vocabulary: Vocabulary
) -> tuple[list[Field], dict[Field, Value]]:
    """The fields that it names, and the values of those that do not go back to their default."""
    known = Names((field.name, field) for field in correctable(program, bool(entry.name)))
    written = with_columns_nested(entry.values)
    given = vocabulary.read_fields(typed_fields(written), known, "field")
    return [look_up(typed(name), known, "field") for name in written], given


def correct(fight: RunningFight, entry: Correction) -> str:
    """Makes the correction, and gives the line for the log."""
    before = fight.snapshot()
    encounter = fight.prepared.encounter
    who = encounter.index_of(typed(entry.name)) if entry.name else WHOLE_FIGHT
    fields, given = values_in(entry, encounter.program, encounter.vocabulary)
    for field in fields:
        if field.required and field not in given:
            raise error(NOWHERE, f"'{field.name}' has no default to go back to. Give it a value.")
    for field in fields:
        if not is_state(field):
            fight.go_on_with(_with_fixed_value(fight, field, who, given.get(field)))
            continue
        value = given[field] if field in given else _default(fight, field, who)
        is_pending = before.field(field, who) != before.field(field, who, ahead=True)
        overwrite = fight.overwrite_pending if is_pending and not entry.at_once else fight.overwrite
        for holder in before.on_side_of(who) if field.is_shared else [who]:
            overwrite(field, holder, value)
        condition = encounter.program.conditions.get(field.name)
        if condition and not (value and before.field(field, who, ahead=True)):
            if condition.goes_on and condition.goes_on not in fields:
                goes_on = value if condition.lasts.kind == "until_lifted" else None
                fight.overwrite(
                    condition.goes_on, who, goes_on or _default(fight, condition.goes_on, who)
                )
            for kept in condition.private_fields:
                fight.overwrite(kept, who, _default(fight, kept, who))
    if entry.name:
        for field in _outdated(before, fight, who, corrected=fields):
            if field not in fields:
                fight.overwrite(field, who, _default(fight, field, who))
    if entry.moves_turns:
        _move_turns_with_the_clock(before, fight)
    after = fight.snapshot()
    old, new = (
        [snapshot.prepared.vocabulary.written(snapshot.field(f, who, True), f.type) for f in fields]
        for snapshot in (before, after)
    )
    changes = (
        f"{spoken(f.name)} to {_in_words(text)}" for f, text in zip(fields, new, strict=True)
    )
    whose = f"{entry.name}'s " if entry.name else ""
    was = "It was" if len(old) == 1 else "They were"
    return f"The GM sets {whose}{listed(changes)}. {was} {listed(map(_in_words, old))}."


def _outdated(
    before: Snapshot, fight: RunningFight, who: int, corrected: Collection[Field]
) -> Iterator[Field]:
    """The uses of a power that they have gained or lost, and their place in a list of attacks."""
    now = fight.snapshot()
    program = fight.prepared.program
    for power in program.powers.values():
        if power.uses and now.value(power.held.body, who) != before.value(power.held.body, who):
            yield power.uses
    for field in program.fields_in("state"):
        if field.stands_in and not isinstance(field.default, Constant):
            is_cut_short = field.resets and now.is_out(who)
            if is_cut_short or not field.default.reads.isdisjoint(corrected):
                yield field


def _move_turns_with_the_clock(before: Snapshot, fight: RunningFight) -> None:
    """Or their next turn would be counted from the old time, and come round again at once."""
    due = fight.prepared.program.fight.clock.due
    if isinstance(due, State) and isinstance(due.variable, Field) and fight.time != before.time:
        for who in range(fight.prepared.size):
            if before.value(due, who, ahead=True) == before.time:
                fight.overwrite(due.variable, who, fight.time)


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
    spent = _reads([fight.setup]) - _reads(later).union(
        *(formula.reads for formula in declared if formula)
    )
    return frozenset(field for field in program.fields_in("scene", "settings") if field in spent)


def _reads(routines: list[steps.Routine]) -> set[Variable]:
    formulas: list[Formula] = []
    for routine in routines_reached(routines):
        formulas += (field.default for field in routine.fields.values())
        formulas += (formula for step in steps.walk(routine.steps) for formula in step.formulas)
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
    given = {
        given_field: held
        for given_field, held in characters[who].given.items()
        if given_field is not field
    }
    given |= {} if value is None else {field: value}
    sheet = characters[who].sheet
    if characters[who].given.get(field) != value:  # What was typed no longer describes it.
        words = characters[who].unknown_words(field, encounter.program)
        if words and value:
            words.insert(0, str(encounter.vocabulary.written(value, field.type)))
        sheet = sheet.with_entry(field.name, typed(", ".join(words)))
    characters[who] = replace(characters[who], given=given, sheet=sheet)
    return replace(encounter, characters=tuple(characters))


def _in_words(value: Written) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", then ".join(map(_in_words, value))
    columns = (f"{spoken(key)} {_in_words(held)}" for key, held in value.items() if key != "name")
    return f"{value.get('name') or 'their own'} ({', '.join(columns)})".removesuffix(" ()")


def _sheet_like(
    name: str, encounter: CheckedEncounter, but_for: Collection[str]
) -> dict[str, Written]:
    original = encounter.character(typed(name))
    typed_over = {fold(key.partition(".")[0]) for key in but_for}
    given = {
        field: value
        for field, value in original.given.items()
        if fold(field.name) not in typed_over and field not in encounter.program.tactics.fields
    }
    return written_fields(original, given, encounter.vocabulary)


def check_latecomer(encounter: CheckedEncounter, entry: Arrival) -> list[str]:
    """Refuses or warns, as the start of a fight would. A save's own are not put to this again."""
    if not entry.name:
        raise error(NOWHERE, "A latecomer needs a name.")
    everyone = Names((name, name) for name in encounter.vocabulary.characters)
    if entry.name in everyone:
        raise error(NOWHERE, f"{everyone[entry.name]} is in the fight already. Pick another name.")
    for field in encounter.program.fields_in("state"):
        if field.is_shared and fold(field.name) in map(fold, entry.sheet):
            message = f"A latecomer takes their side's '{field.name}'. To change it, correct it."
            raise error(NOWHERE, message)
    joined = prepare(with_latecomers(encounter, entry))
    for check in joined.program.checks:
        for character, text in offenders(check, joined) if check.severity == "error" else ():
            if character.name not in encounter.vocabulary.characters:
                raise error(NOWHERE, text)
    return [warning.message for warning in joined.encounter.vocabulary.warnings]


def with_latecomers(encounter: CheckedEncounter, entry: Arrival) -> CheckedEncounter:
    side = int(encounter.vocabulary.read(typed(entry.side), SIDE, "The side"))
    if side == NOBODY:
        raise error(NOWHERE, "A latecomer needs a side.")
    name = entry.name.strip()
    sheet = _sheet_like(entry.like, encounter, entry.sheet) if entry.like else {}
    sheet |= with_columns_nested(entry.sheet)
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
    added = (
        replace(character, group=len(earlier) + 1)
        for character in encounter.characters[len(earlier) :]
    )
    return replace(encounter, characters=(*earlier, *added))


# Whose turn a correction has taken away.
#
# Rules find out who is to act as a turn opens. A correction can make that untrue, and no ruleset
# should have to allow for it.


class DroppedTurns:
    """For one turn of the fight."""

    def __init__(self) -> None:
        self.everyone = False
        self._dropped: set[tuple[Worlds | None, int]] = set()
        """Each is a character, and the `for_each` that they are out of, or None for acting."""

    @contextmanager
    def watching(self, fight: RunningFight, worlds: Worlds) -> Iterator[None]:
        """Around a correction. A second one can give back what the first took."""
        before = _included(fight, worlds)
        yield
        after = _included(fight, worlds)
        self._dropped = (self._dropped | before) - after

    def leaves_out(self, loop: Worlds, who: int) -> bool:
        return (loop, who) in self._dropped

    def drops(self, prompt: ActionPrompt, fight: RunningFight, worlds: Worlds) -> bool:
        if self.everyone or not self._dropped:
            return self.everyone
        if prompt.who < 0:
            return True
        if prompt.usual_action.whole_sides:
            return _side_is_out(fight.snapshot(), prompt.who)
        passes = ((loop, int(loop[step.each])) for step, loop in _loops_around(worlds, fight))
        return any(each in self._dropped for each in ((None, prompt.who), *passes))

    def part_to_cut(
        self, before: Snapshot, fight: RunningFight, worlds: Worlds, actions: list[Event]
    ) -> AbandonError | None:
        """What is under way and can go no further, now that the fight is no longer as `before`."""
        now = fight.snapshot()
        program = fight.prepared.program

        def has_fallen(who: int) -> bool:
            return now.is_out(who) and not before.is_out(who)

        for step, loop in reversed(list(_loops_around(worlds, fight))):
            if has_fallen(who := int(loop[step.each])) and self.leaves_out(loop, who):
                return AbandonError(step.steps, step.each, who)
        for event in (action for action in actions if action.actor):
            action = program.actions[event.name]
            who = now.prepared.vocabulary.characters.index(event.actor)
            cannot_go_on = has_fallen(who) and (not action.whole_sides or _side_is_out(now, who))
            if self.everyone or cannot_go_on:
                return AbandonError(action.steps, ACTOR, who)
        return None


def _side_is_out(now: Snapshot, who: int) -> bool:
    return all(map(now.is_out, now.on_side_of(who)))


def _included(fight: RunningFight, worlds: Worlds) -> set[tuple[Worlds | None, int]]:
    now = fight.snapshot()
    everyone = range(fight.prepared.size)
    found: set[tuple[Worlds | None, int]] = set()
    with suppress(TablelawError):  # A correction may be just what mends a fault in these.
        found.update((None, who) for who in everyone if _can_act(now, who))
        for step, loop in _loops_around(worlds, fight):
            holds = fight.prepared.evaluator.compiled(step.included)
            context = fight.context(loop)
            found.update((loop, who) for who in everyone if holds(context.binding(step.each, who)))
    return found


def _can_act(now: Snapshot, who: int) -> bool:
    due = now.prepared.program.fight.clock.due
    return not now.is_out(who) and (due is None or now.value(due, who) <= now.time)


def _loops_around(
    worlds: Worlds | None, fight: RunningFight
) -> Iterator[tuple[steps.ForEach, Worlds]]:
    loops = _loops_of(fight.prepared.program)
    while worlds:
        yield from ((step, worlds) for each, step in loops.items() if each in worlds.own)
        worlds = worlds.parent


@lru_cache(maxsize=16)
def _loops_of(program: Program) -> dict[Variable, steps.ForEach]:
    return {step.each: step for step in every_step(program) if isinstance(step, steps.ForEach)}
