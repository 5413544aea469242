"""Warnings for a house rule's steps that come too early, too late, or where they never run."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from tablelaw.faults import Fault, Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.printer import written
from tablelaw.language.formulas.tree import Formula, Local, Variable
from tablelaw.language.formulas.types import DECIMAL, WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.dataflow import Dataflow
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program, every_step
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import fold, listed

# The work grows with the square of a routine's length, and with its values.
_MOST_STEPS = 1_000
_MOST_VALUES = 30

_Verdicts = Iterator[tuple[Place, str | None]]
"""What is wrong at each place, or None where it is fine."""


def misplaced_hooks(program: Program) -> Iterator[Fault]:
    """A hook can be built into several places. It is only at fault if it is in all of them."""
    calls = [step for step in every_step(program) if isinstance(step, steps.Do)]
    hooked = [_Survey(program, routine, calls) for routine in program.routines]
    hooked = [survey for survey in hooked if survey.own and len(survey.order) <= _MOST_STEPS]
    warned = set[Place]()
    for test in (_already_tested, _too_early, _too_late, _never_holds, _not_yet_out):
        verdicts = [verdict for survey in hooked for verdict in test(survey)]
        fine = {place for place, message in verdicts if message is None}
        for place, message in verdicts:
            if message and place not in fine and place not in warned:
                warned.add(place)
                yield Fault(place, message, "warning")


class _Survey:
    """The steps of one routine in the order that they run, and where each stands."""

    def __init__(self, program: Program, routine: Routine, calls: list[steps.Do]) -> None:
        self.program = program
        self.routine = routine
        self.calls = [call for call in calls if call.routine is routine]
        self.order = {step: at for at, step in enumerate(dict.fromkeys(steps.walk(routine.steps)))}
        self.own = [step for step in self.order if self.is_own(step)]
        """Those that house rules wrote."""
        self._flows: dict[Variable | None, Dataflow] = {}

    def is_own(self, step: Step) -> bool:
        return rule_at(step.place, self.program.house_rules) is not None

    @cached_property
    def _parents(self) -> dict[Step, Step]:
        """A step that is redone keeps the place where it was written."""
        inside = (
            (inner, step)
            for step in self.order
            for block in steps.blocks_in(step)
            for inner in block
            if not isinstance(step, steps.Redo)
        )
        return dict(inside)

    def around(self, step: Step) -> Iterator[Step]:
        """It, and then those that it lies in, from the nearest."""
        yield step
        if parent := self._parents.get(step):
            yield from self.around(parent)

    def named_around(self, step: Step) -> Iterator[steps.Named]:
        named = (outer for outer in self.around(step) if isinstance(outer, steps.Named))
        return (outer for outer in named if not outer.is_of_an_effect)

    def tests(self, step: Step) -> Iterator[tuple[steps.Named, str]]:
        """The `when` of each named step around it."""
        return ((named, written(named.when)) for named in self.named_around(step) if named.when)

    def name_at(self, step: Step) -> str:
        """What a house rule would hook onto."""
        return next(self.named_around(step), self.routine).name

    def flow_of(self, value: Variable | None) -> Dataflow:
        if value not in self._flows:
            skipped = {name for call in self.calls for name in call.skip}
            self._flows[value] = Dataflow(self.routine, self.parts_of(value), skipped)
        return self._flows[value]

    def parts_of(self, value: Variable | None) -> tuple[Variable, ...]:
        rolls = (roll.variables for roll in self.routine.rolls if value in roll.variables)
        return next(rolls, (value,) if value else ())


def _few(values: Iterable[Variable]) -> list[Variable]:
    return list(islice(dict.fromkeys(values), _MOST_VALUES))


def _asked_by(step: Step) -> Iterator[Local]:
    """To add to a value, or to set it from itself, is not to ask about it."""
    changed = steps.values_written_by(step)
    parts = (part for formula in steps.formulas_read_by(step) for part in tree.walk(formula))
    return (part for part in parts if isinstance(part, Local) and part.variable not in changed)


def _reads(step: Step, values: Iterable[Variable]) -> bool:
    return any(not formula.reads.isdisjoint(values) for formula in steps.formulas_read_by(step))


def _hook_after(names: Iterable[str]) -> str:
    first, *others = dict.fromkeys(names)
    return f"'after: [{', '.join([first, *others])}]'" if others else f"'after: {first}'"


# Asking for a value that a later step works out


def _too_early(survey: _Survey) -> _Verdicts:
    blank = {variable for roll in survey.routine.rolls for variable in roll.variables}
    blank.update(
        field
        for field in survey.routine.fields.values()
        if field.section != "options" and isinstance(field.default, tree.Constant)
    )
    blank -= {field for call in survey.calls for field, _ in call.inputs}
    asked = [
        (step, part) for step in survey.own for part in _asked_by(step) if part.variable in blank
    ]
    followed = _few(part.variable for _, part in asked)
    for step, part in (each for each in asked if each[1].variable in followed):
        flow = survey.flow_of(part.variable)
        setters = [each for each in survey.order if flow.defines(each)]
        is_early = setters and survey.order[setters[0]] > survey.order[step]
        if not is_early or flow.reaching[step] != {None}:
            yield part.place, None
            continue
        value = part.variable
        start = written(value.default) if isinstance(value, Field) else ""
        message = f"'{value.name}' has not been worked out yet, so here it is always {start or 0}."
        if setters[0].place.source is not step.place.source:
            message += f" Hook this on with {_hook_after([survey.name_at(setters[0])])}, or later."
        yield part.place, message


# Changing a value, or making a roll, that nothing goes on to use


def _too_late(survey: _Survey) -> _Verdicts:
    declared = {step.variable: step.place for step in survey.order if isinstance(step, steps.Let)}
    declared |= {field: field.place for field in survey.routine.fields.values()}
    changes: list[tuple[Step, Variable]] = []
    for step in survey.own:
        if isinstance(step, steps.Roll):
            changes.append((step, step.name.score))
        elif isinstance(step, steps.Set) and step.explained:
            value = step.target.variable
            if declared.get(value, step.place).source is not step.place.source:
                changes.append((step, value))
    followed = _few(value for _, value in changes)
    for step, value in (change for change in changes if change[1] in followed):
        yield step.place, _why_idle(survey, step, value)


def _why_idle(survey: _Survey, change: Step, value: Variable) -> str | None:
    flow = survey.flow_of(value)
    users = [step for step in survey.order if _uses(step, survey.parts_of(value), change)]
    reached = [step for step in survey.order if change in flow.reaching[step]]
    if not flow.reaching[change] or set(reached).intersection(users):
        return None
    if isinstance(change, steps.Roll):
        return _why_a_roll_is_idle(survey, change)
    afresh = list(filter(flow.defines, reached))
    is_handed_back = value in survey.routine.handed_back and (
        change in flow.at_the_end or (change in flow.at_a_stop and not afresh)
    )
    # A procedure's result is for its caller. An action's is only reported, once it has been used.
    is_spent = users and survey.routine in survey.program.actions.values()
    if is_handed_back and (not is_spent or _does_more(survey, change, value)):
        return None
    if afresh:
        return _why_lost(survey, change, value, afresh)
    if not isinstance(value, Field):  # The only others that a hook can reach belong to a roll.
        return "The dice are thrown by now. Use 'before_roll', or change the 'score'."
    users = [step for step in users if step.place.source is not change.place.source]
    if not users:  # Another house rule, not now in force, may use it.
        return None
    changes = f"so this changes {'only what is reported' if is_handed_back else 'nothing'}."
    if earlier := [step for step in users if survey.order[step] < survey.order[change]]:
        return f"'{value.name}' has been used by now, {changes}{_in_time(survey, value, earlier)}"
    tests = (f" '{named.name}' runs only when '{test}'." for named, test in survey.tests(users[0]))
    return f"No step goes on to use '{value.name}' from here, {changes}{next(tests, '')}"


def _uses(step: Step, values: tuple[Variable, ...], change: Step) -> bool:
    """A line of the log is a use only if the rule itself wrote it."""
    is_by_the_rule = step.place.source is change.place.source and step.place is not change.place
    only_tells = step.only_speaks or isinstance(step, steps.Tally)
    is_shared = isinstance(step, steps.Do) and any(r.score in values for r in step.same_rolls)
    is_a_use = _reads(step, values) and (is_by_the_rule or not only_tells)
    return step is not change and (is_a_use or is_shared)


def _why_a_roll_is_idle(survey: _Survey, roll: steps.Roll) -> str | None:
    is_shared = any(roll.name in call.same_rolls for call in survey.calls)
    if is_shared or any(roll.name.score in each.reads for each in survey.routine.tallies.values()):
        return None
    return f"No later step uses this roll. What it scores is 'rolled({roll.name.name})'."


def _does_more(survey: _Survey, change: Step, value: Variable) -> bool:
    """Then its hook may mean only to keep the report true, as a second wound adds to `damage`."""
    hooks = (outer for outer in survey.around(change) if isinstance(outer, steps.Changed))
    return any(
        isinstance(step, steps.Do | steps.Stop)
        or (isinstance(step, steps.Set) and step.target.variable is not value)
        for hook in islice(hooks, 1)
        for step in _as_written(hook.steps)
    )


def _as_written(block: Steps) -> Iterator[Step]:
    for step in block:
        yield step
        for inner in [step.shown] if isinstance(step, steps.Lowered) else steps.blocks_in(step):
            yield from _as_written(inner)


def _why_lost(survey: _Survey, change: Step, value: Variable, afresh: list[Step]) -> str | None:
    if rule := rule_at(afresh[0].place, survey.program.house_rules):
        message = f"The rule '{rule.name}' sets '{value.name}' afresh after this, so this is lost."
        return None if rule.document.source is change.place.source else message
    names = list(dict.fromkeys(map(survey.name_at, afresh)))
    where = listed((f"'{name}'" for name in names), "or")
    lost = f"'{value.name}' is worked out afresh in {where}, so this is lost."
    return f"{lost} Hook it on with {_hook_after(names)}."


def _in_time(survey: _Survey, value: Variable, users: list[Step]) -> str:
    """Where to hook on: after the step that works the value out, and before its first use."""
    flow = survey.flow_of(value)
    last = survey.order[users[-1]]
    setters = [step for step in islice(survey.order, last) if flow.defines(step)]
    since = survey.order[setters[-1]] if setters else -1
    name = survey.name_at(next(step for step in users if survey.order[step] > since))
    around_the_setter = (named.name for step in setters[-1:] for named in survey.named_around(step))
    if setters and name in (survey.routine.name, *around_the_setter):
        return ""
    return f" Hook it on with 'before: {name}'."


# A test that the step around it has ruled out


def _test_of(step: Step) -> tuple[Formula, Steps] | None:
    match step:
        case steps.Branch(explained=True, then=(_, *_)):
            return step.test, step.then
        case steps.Named(when=when, steps=(_, *_)) if when:
            return when, step.steps
    return None


def _never_holds(survey: _Survey) -> _Verdicts:
    for step in survey.own:
        if (tested := _test_of(step)) is None:
            continue
        test, then = tested
        reaching = survey.flow_of(None).reaching
        if reaching[then[0]] or not reaching[step]:
            yield step.place, None
            continue
        for named, when in survey.tests(step):
            if named is not step and named.when and named.when.reads & test.reads:
                message = (
                    f"This never holds, since '{named.name}' and all that is hooked onto it run "
                    f"only when '{when}'. Hook onto a step that runs either way."
                )
                yield step.place, message


# A `before` hook that changes what its step's own `when` has already tested


def _already_tested(survey: _Survey) -> _Verdicts:
    for step in survey.order:
        if isinstance(step, steps.Named) and step.when:
            # A smaller number still counts in the step, so only other values are surely too late.
            tested = {read for read in step.when.reads if read.type not in (WHOLE, DECIMAL)}
            for change in (each for hook in step.steps for each in _changes_that_go_on(hook)):
                if (changed := change.target.variable) in tested:
                    message = (
                        f"The step '{step.name}' has already tested '{changed.name}' by now, and "
                        "runs whatever is set here. Hook onto an earlier step, or use 'replace' "
                        "with a 'when'."
                    )
                    yield change.place, message


def _changes_that_go_on(hook: Step) -> list[steps.Set]:
    if not isinstance(hook, steps.Changed) or hook.verb != "before":
        return []
    inside = list(steps.walk(hook.steps))
    if any(isinstance(step, steps.Stop) for step in inside):
        return []
    return [step for step in inside if isinstance(step, steps.Set) and step.explained]


# Asking whether a blow has put someone out, while its wounds are still deferred


def _not_yet_out(survey: _Survey) -> _Verdicts:
    behind_out = survey.program.fight.out.reads
    wounded = set[Variable]()
    for step in survey.order:
        match step:
            case steps.Set(target=tree.State(variable=Field() as field, owner=Local() as who)):
                if field in behind_out and field.deferred and not step.at_once:
                    wounded.add(who.variable)
            case steps.Settle() | steps.Do() if wounded and _settles(step):
                wounded.clear()
        tested = _test_of(step) if survey.is_own(step) else None
        for part in _needed_by(tested[0]) if tested else ():
            if isinstance(part, tree.Derived) and fold(part.formula.name) == "out":
                is_early = isinstance(part.owner, Local) and part.owner.variable in wounded
                message = (
                    "The wounds that were just dealt have yet to count, so this holds only for "
                    f"someone who was out before them. Write 'pending({written(part)})'."
                )
                yield part.place, message if is_early else None


def _settles(step: Step) -> bool:
    called = steps.routines_reached(steps.calls_in([step]))
    inside = steps.walk([step, *(inner for routine in called for inner in routine.steps)])
    return any(isinstance(inner, steps.Settle) for inner in inside)


def _needed_by(test: Formula) -> Iterator[Formula]:
    if isinstance(test, tree.Logic) and test.operator == "and":
        return (part for operand in test.operands for part in _needed_by(operand))
    return iter([test])
