"""Warnings for rules that build, but can hardly do what their author meant."""

from collections.abc import Iterator

from tablelaw.faults import Fault, Place
from tablelaw.language.build.idle_conditions import idle_conditions
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import (
    SELF,
    Formula,
    NamedFormula,
    Variable,
    is_constant,
    is_variable,
)
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.fields import ACTOR, STATE_SECTIONS, TARGET, Field, is_state
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Node
from tablelaw.names import Names, fold
from tablelaw.shipped_files import is_shipped


def lint(program: Program, charges: dict[str, Steps], puts_off: set[Step]) -> Iterator[Fault]:
    """`charges` has the steps of each of the ruleset's own kinds of cost, and `puts_off` each
    `put_off` of the actor's own turn."""
    yield from _timing_warnings(program, charges, puts_off)
    yield from _stand_in_warnings(program)
    if program.powers or program.conditions:
        yield from _powers_in_place_of_a_side(program)
        yield from _no_actor_warnings(program)
        yield from _countdown_warnings(program)
    if program.conditions:
        yield from idle_conditions(program, puts_off)
    if program.house_rules:
        yield from _idle_change_warnings(program)
        yield from _other_clock_warnings(program)


def _powers_in_place_of_a_side(program: Program) -> Iterator[Fault]:
    main = program.main_action
    for action in program.actions.values() if main.whole_sides else ():
        is_a_power = any(power.place == action.place for power in program.powers.values())
        if is_a_power and action.use_when and not action.whole_sides:
            yield Fault(
                action.place,
                f"With no moment, this takes the place of a whole side's '{main.name}', and only "
                "the first of them can use it. Give it one, as in 'after: start_of_turn'.",
                "warning",
            )


# Where each character is due at a time of their own


def _timing_warnings(
    program: Program, charges: dict[str, Steps], puts_off: set[Step]
) -> Iterator[Fault]:
    clock = program.fight.clock
    if not isinstance(clock.due, tree.State):
        return
    due = clock.due.variable
    state = program.stored_fields(*STATE_SECTIONS)
    for field in (field for field in state if field.resets == "round"):
        message = f"These rules have no rounds, so this comes back on every {clock.unit}."
        yield Fault(field.place, f"{message} For once between actions, use own_turn.", "warning")
    paying = (name for name, paid in charges.items() if _moves(paid, due, frozenset(), set()))
    if (cost := next(paying, None)) is None:
        return
    yield from _turns_that_stay(program, due)
    if _is_moved_by_a_hook(program, due):
        return
    for action in program.actions.values():
        waits = not puts_off.isdisjoint(steps.steps_reached([action]))
        if not waits and not _moves(action.steps, due, frozenset(), {action}):
            yield Fault(
                action.place,
                f"'{action.name}' takes no time, so whoever takes it acts again on the same "
                f"{clock.unit}. Say how long it takes, as in 'costs: {{{cost}: 5}}', or 0 if it is "
                "meant to be free.",
                "warning",
            )


def _moves(block: Steps, due: Variable, skip: frozenset[str], seen: set[Routine]) -> bool:
    """Whether these steps can move the actor's own time."""
    for step in block:
        match step:
            case steps.Named(name=name) if fold(name) in skip:
                continue
            case steps.Set(target=tree.State(variable=field, owner=owner)) if field is due:
                if _is_the_actor(owner):
                    return True
            case steps.Do(routine=called) if _is_the_actor(step.actor) and called not in seen:
                if _moves(called.steps, due, step.skip, seen | {called}):
                    return True
        if any(_moves(inner, due, skip, seen) for inner in steps.blocks_in(step)):
            return True
    return False


def _is_the_actor(who: tree.Formula | None) -> bool:
    return isinstance(who, tree.Local) and who.variable.name == "actor"


def _is_moved_by_a_hook(program: Program, due: Variable) -> bool:
    """Then a house rule may be what makes each action take its time."""
    in_a_turn = steps.steps_reached([program.fight.turn])
    hooks = (step for step in in_a_turn if isinstance(step, steps.Changed))
    return any(_moves(hook.steps, due, frozenset(), set()) for hook in hooks)


def _turns_that_stay(program: Program, due: Variable) -> Iterator[Fault]:
    for step in steps.steps_reached(program.actions.values()):
        if not isinstance(step, steps.Set) or not isinstance(step.target, tree.State):
            continue
        is_anothers = step.target.variable is due and not _is_the_actor(step.target.owner)
        is_from_now = due not in step.value.reads or (
            step.verb == "set" and not step.value.reads.isdisjoint(program.fight.clock.now.reads)
        )
        if is_anothers and step.explained and is_from_now:
            yield Fault(
                step.place,
                f"Someone who is due on this {program.fight.clock.unit} still acts on it, and then "
                "waits from the time that is set here. To put their turn off, use a step such as "
                "{put_off: target, by: 5}.",
                "warning",
            )


# Asking about someone who only stands for their side, or who is not there at all


def _stand_in_warnings(program: Program) -> Iterator[Fault]:
    givings = [giving for each in program.conditions.values() for giving in each.givings]
    for routine, role in program.stand_ins:
        every = list(steps.walk(routine.steps))
        answers = [step for step in every if isinstance(step, steps.Named) and step.is_of_an_effect]
        plain = set(every).difference(steps.walk(answers))
        stands_in = (
            f"In '{routine.name}', the {role.name} only stands for their side, and is whoever is "
            "listed first."
        )
        side = f"{role.name}.side"
        for giving in givings:
            if giving.step in plain and is_variable(giving.to, role):
                advice = f"For each of them, write 'to: {side}'. A power can pick one by 'targets'."
                yield Fault(giving.to.place, f"{stands_in} {advice}", "warning")
        is_for_one = role is ACTOR and (routine, TARGET) not in program.stand_ins
        opening = "If it is for the target, add 'as: target'. " if is_for_one else ""
        advice = (
            f"{opening}For each of the {role.name}'s side, use 'as: {side}' or any(... for one in "
            f"{side}). To pick one, use 'targets'."
        )
        for answer in answers:
            if part := next(_personal_parts(answer, role), None):
                yield Fault(part.place, f"{stands_in} {advice}", "warning")


def _no_actor_warnings(program: Program) -> Iterator[Fault]:
    calls = [
        (routine, step)
        for routine in program.every_routine
        for step in steps.walk(routine.steps)
        if isinstance(step, steps.Do) and not is_constant(step.actor, NOBODY)
    ]
    procedures = set(program.procedures.values())
    with_an_actor = set(program.every_routine) - procedures
    with_an_actor.update(do.routine for _, do in calls if not is_variable(do.actor, ACTOR))
    while more := {do.routine for caller, do in calls if caller in with_an_actor} - with_an_actor:
        with_an_actor |= more
    called = steps.routines_reached([program.fight.setup, program.fight.turn])
    for routine in (each for each in called if each not in with_an_actor):
        for step in steps.walk(routine.steps):
            if not (isinstance(step, steps.Named) and step.is_of_an_effect and step.when):
                continue
            if ACTOR in step.when.reads:
                message = f"Nobody acts in '{routine.name}', so this never happens."
                yield Fault(step.place, f"{message} Add 'as: everyone'.", "warning")


def _personal_parts(answer: Step, role: Variable) -> Iterator[Formula]:
    for step in steps.walk([answer]):
        if isinstance(step, steps.Let) and is_variable(step.value, role):  # As `give` begins.
            yield step.value
        for formula in step.formulas:
            yield from (part for part in tree.walk(formula) if _is_personal(part, role))


def _is_personal(part: Formula, who: Variable) -> bool:
    match part:
        case tree.Trait(variable=field, owner=owner) | tree.State(variable=field, owner=owner):
            return is_variable(owner, who) and field.name != "side" and not _is_shared(field)
        case tree.Derived(formula=named, owner=owner) if is_variable(owner, who):
            return any(_is_personal(inner, SELF) for inner in tree.walk(named.body))
    return False


def _is_shared(field: Variable) -> bool:
    return isinstance(field, Field) and field.is_shared


# A change to something of the ruleset's that nothing reads


def _idle_change_warnings(program: Program) -> Iterator[Fault]:
    """Another rule may have replaced the only steps that read it. A shipped rule expects that."""
    changes = [
        (name, place)
        for name, place in _changes_to_the_ruleset(program)
        if not is_shipped(place.source.path)
    ]
    read = _names_read(program) if changes else set()
    for name, place in changes:
        if name not in read:
            message = f"No step in force reads '{name}', so this makes no difference to a fight."
            yield Fault(place, message, "warning")


def _changes_to_the_ruleset(program: Program) -> Iterator[tuple[str, Place]]:
    ruleset = program.ruleset.source
    for named in program.modified_formulas:
        if named.as_written.body.place.source is ruleset:
            modifiers = (modifier for modifier in named.modifiers if modifier.house_rules)
            yield from ((named.name, modifier.value.place) for modifier in modifiers)
    # What the ruleset alone never reads is there for people to see.
    changed = (step for step in every_step(program) if isinstance(step, steps.Changed))
    if not any(step.verb in ("replace", "remove") for step in changed):
        return
    declared = _formulas_of(program.ruleset)
    for named in (*program.formulas.values(), *program.formulas_with_arguments.values()):
        place = named.as_written.body.place
        if named.name in declared and place.source is not ruleset:
            yield named.name, place
    for step in every_step(program):
        match step:
            case steps.Set(target=tree.State(variable=Field() as field), explained=True):
                if field.place.source is ruleset and rule_at(step.place, program.house_rules):
                    yield field.name, step.place


def _formulas_of(ruleset: Document) -> Names[Node]:
    formulas = ruleset.root.mapping("formulas").entries
    return Names((heading.text.partition("(")[0], written) for heading, written in formulas)


def _names_read(program: Program) -> set[str]:
    """Of formulas and state."""
    fight = program.fight
    waiting = [formula for step in every_step(program) for formula in steps.inputs_of(step)]
    waiting += (field.default for field in program.fields_in("sheet", *STATE_SECTIONS))
    for die in program.dice.values():
        waiting += (die.score, die.explode, die.reroll, die.reroll_once)
    waiting += (*fight.fates.values(), *filter(None, [fight.clock.order, fight.clock.due]))
    waiting += (fight.clock.now, fight.out, *([fight.position.at] if fight.position else ()))
    waiting += (fight.health.left, fight.health.full) if fight.health else ()
    for routine in program.routines:
        waiting += (field.default for field in routine.fields.values())
        waiting += (*routine.tallies.values(), *filter(None, [routine.offered]))
    seen = set[NamedFormula]()
    for part in (part for formula in waiting for part in tree.walk(formula)):
        if isinstance(part, tree.Derived) and part.formula not in seen:
            seen.add(part.formula)
            waiting.append(part.formula.body)
    variables = (variable for formula in waiting for variable in formula.reads)
    state = {variable.name for variable in variables if is_state(variable)}
    return state | {named.name for named in seen}


# A length of time that was written for another clock


def _countdown_warnings(program: Program) -> Iterator[Fault]:
    now = program.fight.clock.now
    timed = [each for each in program.conditions.values() if each.goes_by_the_clock]
    if not timed or not isinstance(now, tree.State):
        return
    for step in (step for step in every_step(program) if isinstance(step, steps.Set)):
        if step.verb == "subtract" and step.target.variable is now.variable:
            message = (
                f"The clock must count up, or the time of '{timed[0].name}' never runs out. Add to "
                "it, and work out what is left in a formula."
            )
            yield Fault(step.place, message, "warning")


def _other_clock_warnings(program: Program) -> Iterator[Fault]:
    clock = program.fight.clock
    usual = program.ruleset.root.mapping("fight").mapping("clock").text("unit")
    other = rule_at(clock.now.place, program.house_rules)
    if other is None or fold(usual) == fold(clock.unit):
        return
    for condition in program.conditions.values():
        rule = rule_at(condition.place, program.house_rules)
        is_for_it = rule is not None and (rule is other or rule.requires(other))
        if condition.goes_by_the_clock and not is_for_it:
            message = (
                f"Under '{other.name}', the time of '{condition.name}' is counted in {clock.unit}s "
                f"and not in {usual}s. If it is for that rule alone, add "
                f"'requires: [{other.name}]'."
            )
            yield Fault(condition.place, message, "warning")
