"""Warnings for a house rule's steps that come too early, too late, or where they never run."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice

from tablelaw.authoring.dataflow import Dataflow
from tablelaw.faults import Fault, Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.printer import written
from tablelaw.language.formulas.tree import LOOKS_AHEAD, Formula, Local, Variable
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import fold, listed

# The work grows with the square of a routine's length, and with its values.
_MOST_STEPS = 1_000
_MOST_VALUES = 20

_Verdicts = Iterator[tuple[Place, str | None]]
"""What is wrong at each place, or None where it is fine."""


def misplaced_hooks(program: Program) -> Iterator[Fault]:
    """A hook can be built into several places. It is at fault only if it is in all of them."""
    surveys = (_Survey(program, routine) for routine in program.routines if program.house_rules)
    hooked = [survey for survey in surveys if survey.own and len(survey.order) <= _MOST_STEPS]
    warned = set[Place]()
    for test in (_too_early, _too_late, _already_told, _never_holds, _already_tested, _not_yet_out):
        verdicts = [verdict for survey in hooked for verdict in test(survey)]
        fine = {place for place, message in verdicts if message is None}
        for place, message in verdicts:
            if message and place not in fine and place not in warned:
                warned.add(place)
                yield Fault(place, message, "warning")


class _Survey:
    """The steps of one routine in the order that they run, and where each stands."""

    def __init__(self, program: Program, routine: Routine) -> None:
        self.program = program
        self.routine = routine
        self.order = {step: at for at, step in enumerate(dict.fromkeys(steps.walk(routine.steps)))}
        self.own = [step for step in self.order if rule_at(step.place, program.house_rules)]
        """Those that house rules wrote."""
        self.flow_of = cache(self._flow_of)

    @cached_property
    def calls(self) -> list[steps.Do]:
        every_call = (step for step in every_step(self.program) if isinstance(step, steps.Do))
        return [call for call in every_call if call.routine is self.routine]

    def flow(self, defines: Callable[[Step], bool]) -> Dataflow:
        return Dataflow(self.routine, defines, {name for call in self.calls for name in call.skip})

    def _flow_of(self, value: Variable) -> Dataflow:
        return self.flow(lambda step: value in steps.values_written_by(step))

    def setters(self, value: Variable) -> list[Step]:
        return [step for step in self.order if value in steps.values_written_by(step)]

    def is_before(self, one: Step, other: Step) -> bool:
        return self.order[one] < self.order[other]

    @cached_property
    def _parents(self) -> dict[Step, Step]:
        """A step that is redone keeps the place where it was written."""
        outer = (step for step in self.order if not isinstance(step, steps.Redo))
        return {inner: step for step in outer for part in steps.blocks_in(step) for inner in part}

    def around(self, step: Step) -> list[Step]:
        """It, and then those that it lies in, from the nearest."""
        parent = self._parents.get(step)
        return [step, *(self.around(parent) if parent else ())]

    def hook_around(self, step: Step) -> steps.Changed | None:
        return next((each for each in self.around(step) if isinstance(each, steps.Changed)), None)

    def named_around(self, step: Step) -> list[steps.Named]:
        """Those that a house rule could hook onto."""
        named = (outer for outer in self.around(step) if isinstance(outer, steps.Named))
        return [outer for outer in named if not outer.is_of_an_effect]

    def nearest_name(self, step: Step) -> str:
        return next(iter(self.named_around(step)), self.routine).name

    def widest_name(self, step: Step, without: Step) -> str | None:
        """Of the named steps that hold one and not the other."""
        apart = [named for named in self.named_around(step) if named not in self.around(without)]
        return apart[-1].name if apart else None


def _few(values: Iterable[Variable]) -> list[Variable]:
    return list(islice(dict.fromkeys(values), _MOST_VALUES))


def _reads(step: Step, *values: Variable) -> bool:
    return any(not formula.reads.isdisjoint(values) for formula in steps.formulas_read_by(step))


def _in_one_file(one: Step, other: Step) -> bool:
    return one.place.source is other.place.source


def _test_of(step: Step) -> tuple[Formula, Steps] | None:
    match step:
        case steps.Branch(explained=True, then=(_, *_)):
            return step.test, step.then
        case steps.Named(when=when, steps=(_, *_)) if when:
            return when, step.steps
    return None


# Asking for a value that a later step works out


def _too_early(survey: _Survey) -> _Verdicts:
    blank = {variable for roll in survey.routine.rolls for variable in roll.variables}
    blank.update(
        field
        for field in survey.routine.fields.values()
        if field.section != "options" and isinstance(field.default, tree.Constant)
    )
    blank -= {field for call in survey.calls for field, _ in call.inputs}
    asked = [(step, part) for step in survey.own for part in _asked_by(step)]
    followed = _few(part.variable for _, part in asked if part.variable in blank)
    for step, part in asked:
        if part.variable in followed:
            yield part.place, _why_early(survey, step, part.variable)


def _asked_by(step: Step) -> Iterator[Local]:
    """To add to a value, or to set it from itself, is not to ask about it."""
    changed = steps.values_written_by(step)
    parts = (part for formula in steps.formulas_read_by(step) for part in tree.walk(formula))
    return (part for part in parts if isinstance(part, Local) and part.variable not in changed)


def _why_early(survey: _Survey, asker: Step, value: Variable) -> str | None:
    setters = survey.setters(value)
    if not setters or survey.flow_of(value).reaching[asker] != {None}:
        return None
    # A test around the first setter is there to let it run only once.
    if survey.is_before(setters[0], asker) or asker in survey.around(setters[0]):
        return None
    start = written(value.default) if isinstance(value, Field) else ""
    message = f"'{value.name}' has not been worked out yet, so here it is always {start or 0}."
    hook = survey.hook_around(asker)
    if hook and hook.verb == "after_roll":
        return f"{message} What these dice came to is 'score'."
    if _in_one_file(setters[0], asker):
        return message
    afresh = (step for step in setters if not _reads(step, value))
    names = {
        survey.widest_name(step, without=asker) or survey.nearest_name(step)
        for step in afresh
        if _in_one_file(step, setters[0])
    }
    name = names.pop() if len(names) == 1 else survey.routine.name
    return f"{message} Hook this on with 'after: {name}'."


# Changing a value, or making a roll, that nothing goes on to use


def _too_late(survey: _Survey) -> _Verdicts:
    declared = {step.variable: step.place for step in survey.order if isinstance(step, steps.Let)}
    declared |= {field: field.place for field in survey.routine.fields.values()}
    changes = [
        step
        for step in survey.own
        if isinstance(step, steps.Set) and step.explained
        if declared.get(step.target.variable, step.place).source is not step.place.source
    ]
    rolls = [step for step in survey.own if isinstance(step, steps.Roll)]
    followed = _few([*(step.target.variable for step in changes), *(r.name.score for r in rolls)])
    for change in changes:
        if change.target.variable in followed:
            yield change.place, _why_late(survey, change)
    for roll in rolls:
        if roll.name.score in followed:
            unused = f"No later step uses this roll. What it scores is 'rolled({roll.name.name})'."
            yield roll.place, None if _is_used(survey, roll) else unused


def _is_used(survey: _Survey, roll: steps.Roll) -> bool:
    flow = survey.flow_of(roll.name.made)  # A hook may change the score, and it is still this roll.
    later = (step for step in flow.reached_by(roll) if step.place is not roll.place)
    return (
        not flow.reaching[roll]
        or any(_reads(step, *roll.name.variables) or _shares(step, roll) for step in later)
        or any(_shares(call, roll) for call in survey.calls)
        or any(roll.name.score in tally.reads for tally in survey.routine.tallies.values())
    )


def _shares(step: Step, roll: steps.Roll) -> bool:
    return isinstance(step, steps.Do) and roll.name in step.same_rolls


def _why_late(survey: _Survey, change: steps.Set) -> str | None:
    value = change.target.variable
    flow = survey.flow_of(value)
    reached = flow.reached_by(change)
    users = _users(survey, change)
    if not flow.reaching[change] or not reached.isdisjoint(users):
        return None
    afresh = [step for step in survey.setters(value) if step in reached and not _reads(step, value)]
    is_handed_back = value in survey.routine.handed_back and (
        change in flow.at_the_end or (change in flow.at_a_stop and not afresh)
    )
    if is_handed_back and not (users and _is_only_a_report(survey, change, users[0])):
        return None
    if afresh:
        return _why_lost(survey, value, afresh)
    hook = survey.hook_around(change)
    if hook and hook.verb == "after_roll" and not isinstance(value, Field):
        return "The dice are thrown by now. Use 'before_roll', or change the 'score'."
    if survey.routine in survey.program.fight.moments and value.type is WHOLE:
        return (
            f"The health has changed by now, whatever '{value.name}' becomes. Hook onto the step "
            "that deals the harm, or put an 'if' around the step that heals."
        )
    users = [step for step in users if not _in_one_file(step, change)]
    users = [step for step in users if value not in steps.values_written_by(step)]
    if not users or not isinstance(value, Field):
        return None  # Another house rule, not now in force, may use it.
    if earlier := [step for step in users if survey.is_before(step, change)]:
        advice = _in_time(survey, value, earlier)
        return f"'{value.name}' has been used by now, so this comes too late.{advice}"
    tests = ((named.name, named.when) for named in survey.named_around(users[0]))
    why = (f" '{name}' runs only when '{written(when)}'." for name, when in tests if when)
    return f"No step goes on to use '{value.name}' from here.{next(why, '')}"


def _users(survey: _Survey, change: steps.Set) -> list[Step]:
    """Once a number has gone into someone's state, a mere test of it is no use to speak of."""
    value = change.target.variable
    readers = (step for step in survey.order if step is not change and _reads(step, value))
    users: list[Step] = [
        step for step in readers if not (step.only_speaks or isinstance(step, steps.Tally))
    ]
    is_spent = value.type is WHOLE and any(
        _hurts(survey, step) and survey.is_before(step, change) and not _in_one_file(step, change)
        for step in users
    )
    redone = (step.steps for step in survey.order if isinstance(step, steps.Redo))
    if is_spent and not any(redone):
        return [step for step in users if _in_one_file(step, change) or not _test_of(step)]
    return users


def _hurts(survey: _Survey, step: Step) -> bool:
    return isinstance(step, steps.Set) and step.target.variable in survey.program.fight.out.reads


def _is_only_a_report(survey: _Survey, change: steps.Set, first_use: Step) -> bool:
    """A procedure's result is for its caller. An action's is only reported, and a hook may well
    mean no more than that: when it also deals a second wound, or goes by how things came out."""
    hook = survey.hook_around(change)
    value = change.target.variable
    if hook is None or survey.routine not in survey.program.actions.values():
        return False

    def does_more(step: Step) -> bool:
        if isinstance(step, steps.Set) and isinstance(step.target, Local):
            return step.target.variable is not value
        # A late bonus is no less lost for being paid for.
        if isinstance(step, steps.Set) or (isinstance(step, steps.Lowered) and step.wording):
            return value.type is not WHOLE or _hurts(survey, step)
        return isinstance(step, steps.Do | steps.Stop)

    outcomes = (
        read for read in change.value.reads if isinstance(read, Field) and read is not value
    )
    goes_by_an_outcome = any(
        survey.is_before(first_use, setter) for read in outcomes for setter in survey.setters(read)
    )
    return not (goes_by_an_outcome or any(map(does_more, steps.walk_as_written(hook.steps))))


def _why_lost(survey: _Survey, value: Variable, afresh: list[Step]) -> str | None:
    if afresh[0] in survey.own:  # One rule may well be meant to overrule another.
        return None
    names = list(dict.fromkeys(map(survey.nearest_name, afresh)))
    where = listed((f"'{name}'" for name in names), "or")
    hook = names[0] if len(names) == 1 else f"[{', '.join(names)}]"
    lost = f"'{value.name}' is worked out afresh in {where}, so this is lost."
    return f"{lost} Hook it on with 'after: {hook}'."


def _in_time(survey: _Survey, value: Variable, users: list[Step]) -> str:
    """Where to hook on: after the step that works the value out, and before its first use."""
    setters = [step for step in survey.setters(value) if survey.is_before(step, users[-1])]
    if not setters:
        return f" Hook it on with 'before: {survey.nearest_name(users[0])}'."
    first_use = next(step for step in users if survey.is_before(setters[-1], step))
    # A `before` hook runs once its step's own `when` has been tested.
    setting = survey.widest_name(setters[-1], without=first_use)
    using = survey.widest_name(first_use, without=setters[-1])
    if setting and (isinstance(first_use, steps.Named) or not using):
        return f" Hook it on with 'after: {setting}'."
    return f" Hook it on with 'before: {survey.nearest_name(first_use)}'." if using else ""


def _already_told(survey: _Survey) -> _Verdicts:
    """A miss that is made a hit in silence leaves a log that contradicts itself."""
    lines = [step for step in survey.order if isinstance(step, steps.Branch) and step.only_speaks]
    for change in survey.own:
        if not (isinstance(change, steps.Set) and isinstance(change.target, Local)):
            continue
        value = change.target.variable
        hook = survey.hook_around(change)
        if value.type is not YES_NO or not hook:
            continue
        speaks = any(isinstance(step, steps.Say) for step in steps.walk([hook]))
        if speaks or any(isinstance(step, steps.Do) for step in steps.walk_as_written([hook])):
            continue
        told: list[Step] = [
            line
            for line in lines
            if value in line.test.reads and survey.is_before(line, change)
            if line not in survey.own
        ]
        if told:
            advice = _in_time(survey, value, told)
            advice += " Or add a 'say'." if advice else " Add a 'say'."
            message = f"The log has already gone by '{value.name}', and will not show this change."
            yield change.place, message + advice


# A test that the step around it has ruled out, or has already made


def _never_holds(survey: _Survey) -> _Verdicts:
    is_reached = survey.flow(lambda _: False).reaching
    for step in survey.own:
        if (tested := _test_of(step)) is None:
            continue
        test, then = tested
        if is_reached[then[0]] or not is_reached[step]:
            yield step.place, None
            continue
        for named in survey.named_around(step):
            if named is not step and named.when and named.when.reads & test.reads:
                message = (
                    f"This never holds, since '{named.name}' and all that is hooked onto it run "
                    f"only when '{written(named.when)}'. Hook onto a step that runs either way."
                )
                yield step.place, message


def _already_tested(survey: _Survey) -> _Verdicts:
    """Of the fight's state, which `_too_late` does not follow."""
    for change in survey.own:
        if not (isinstance(change, steps.Set) and isinstance(change.target, tree.State)):
            continue
        changed = change.target.variable
        hook = survey.hook_around(change)
        # A smaller number still counts in the step, so only other values are surely too late.
        if change.target.owner or changed.type in (WHOLE, DECIMAL) or not change.explained:
            continue
        if not hook or hook.verb != "before":
            continue
        stops = any(isinstance(step, steps.Stop) for step in steps.walk([hook]))
        for named in survey.named_around(hook)[:1]:
            if named.when and changed in named.when.reads and not stops:
                message = (
                    f"The step '{named.name}' has already tested '{changed.name}' by now, and "
                    "runs whatever is set here. Hook onto an earlier step, or use 'replace' "
                    "with a 'when'."
                )
                yield change.place, message


# Asking whether a blow has put someone out, while its wounds are still deferred


def _not_yet_out(survey: _Survey) -> _Verdicts:
    flow = survey.flow(cache(lambda step: _hurts(survey, step) or _settles(step)))
    for step in survey.own:
        if (tested := _test_of(step)) is None:
            continue
        test, then = tested
        wounded = {_deferred_for(definition) for definition in flow.reaching[then[0]]}
        otherwise = step.otherwise if isinstance(step, steps.Branch) else ()
        further_tests = filter(None, map(_test_of, steps.walk(otherwise)))
        looks_ahead = any(LOOKS_AHEAD in further.reads for further, _ in further_tests)
        for part in tree.needed_by(test):
            match part:
                case tree.Derived(formula=named, owner=Local() as who) if fold(named.name) == "out":
                    message = (
                        "The wounds that were just dealt have yet to count, so this holds only for "
                        f"someone who was out before them. Write 'pending({written(part)})'."
                    )
                    is_early = who.variable in wounded and not looks_ahead
                    yield part.place, message if is_early else None


def _deferred_for(definition: Step | None) -> Variable | None:
    match definition:
        case steps.Set(target=tree.State(variable=Field() as field, owner=Local() as who)):
            return who.variable if field.deferred and not definition.at_once else None
    return None


def _settles(step: Step) -> bool:
    inside = steps.steps_reached([step.routine]) if isinstance(step, steps.Do) else [step]
    return any(isinstance(inner, steps.Settle) for inner in inside)
