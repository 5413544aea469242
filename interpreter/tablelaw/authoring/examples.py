"""Runs the examples in a ruleset or house rule, and says how each differs from what it expects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tablelaw.authoring.yaml_edits import layout_of, ways_down, with_value
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.answers import RollAnswer
from tablelaw.engine.run.chance import RollResult
from tablelaw.engine.run.context import Budget, Context
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.run.play import Move, Request, plan_move
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import GridState
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.explain.recorder import Recorder
from tablelaw.explain.trace import Event, explain, log
from tablelaw.explain.traced_play import Fight, Resolution, ended_fight, play_fight, resolve_action
from tablelaw.faults import Fault, Faults, Place, TablelawError, error
from tablelaw.language.build.fields import flag
from tablelaw.language.build.tactics import own_tactics
from tablelaw.language.formulas.tree import NamedFormula
from tablelaw.language.formulas.types import SIDE, WHOLE, Type
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up, one_of
from tablelaw.language.program.steps import Choose, Roll, Routine, Say, Step
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading import nodes
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    as_mapping,
    as_scalar,
    is_blank,
    items_in,
)
from tablelaw.loading.encounter import build_encounter
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for
from tablelaw.names import Names, fold

_STEPS_EXPLAINED = 5_000
_STEPS_WITH_NOBODY_FALLING = 30_000

_SEED = 1
_ROLES = ("actor", "target")


class NoProgressError(TablelawError):
    """The example may yet end, but not soon enough to interpret."""


class ExampleRecorder(Recorder):
    """Explains only the start of a long example, and stops a fight that is getting nowhere."""

    def __init__(self, prepared: PreparedEncounter, example: Place, is_a_fight: bool) -> None:
        super().__init__(prepared, detailed=not is_a_fight)
        self._example = example
        self._explains = True
        self._is_a_fight = is_a_fight
        self._budget = Budget(0)
        self._budget_left = 0
        self._steps = 0
        self._next_look = _STEPS_WITH_NOBODY_FALLING
        self._most_out = 0

    def starting(self, step: Step, context: Context) -> None:
        self._count_steps(context.budget)
        if self._is_a_fight and self._steps > self._next_look:
            self._make_sure_of_progress(context)
        if self._explains and self._steps > _STEPS_EXPLAINED:
            self._add(Event("say", "", "(The rest is too long to show.)"))
            self._explains = False
        if self._explains:
            super().starting(step, context)
        elif isinstance(step, Say):
            self.prepared.evaluator.text(step.text, self._working(context).context)  # It may fail.

    def entering(self, part: Step | Routine, context: Context) -> None:
        if self._explains:
            super().entering(part, context)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        if self._explains:
            super().leaving(part, context)

    def rolled(
        self, step: Roll, pools: Sequence[Pool], rolled: RollResult, context: Context
    ) -> None:
        if self._explains:
            super().rolled(step, pools, rolled, context)

    def chose(self, step: Choose, was_given: bool, context: Context) -> None:
        if self._explains:
            super().chose(step, was_given, context)

    def _count_steps(self, budget: Budget) -> None:
        """Each turn has a budget of its own."""
        self._steps += self._budget_left - self._budget.left + (budget is not self._budget)
        self._budget = budget
        self._budget_left = budget.left

    def _make_sure_of_progress(self, context: Context) -> None:
        assert isinstance(context.state, GridState)
        now = Snapshot(self.prepared, context.state.cells())
        out = sum(map(now.is_out, range(self.prepared.size)))
        if out <= self._most_out:
            fault = Fault(
                self._example,
                f"This example goes on for {_STEPS_WITH_NOBODY_FALLING:,} steps with nobody going "
                "out of the fight. Make sure that it can end, or give it fewer characters.",
            )
            raise NoProgressError(fault)
        self._most_out = out
        self._next_look = self._steps + _STEPS_WITH_NOBODY_FALLING


@dataclass(frozen=True)
class UnmetExpectation(Fault):
    actual: str = ""


def examples_of(document: Document) -> list[Mapping]:
    return [as_mapping(node) for node in document.root.items("examples") if not is_blank(node)]


def faults_of_example(
    example: Mapping, ruleset: Document, rules: Sequence[HouseRule], finder: Finder
) -> list[Fault]:
    try:
        return run_example(example, program_for(ruleset, rules, own_tactics(example)), finder)
    except TablelawError as raised:
        return list(raised.faults)


def with_expectations_met(text: str, faults: Iterable[Fault]) -> str:
    """The text of a file whose examples expect whatever they now give."""
    unmet = (fault for fault in faults if isinstance(fault, UnmetExpectation))
    actual = {(fault.place.line, fault.place.column): fault.actual for fault in unmet}
    top = layout_of(text)
    for route, written, is_key in list(ways_down(top)) if top else ():
        at = (written.place.line, written.place.column)
        if route[:1] == ("examples",) and not is_key and at in actual:
            text = with_value(text, route, actual[at])
    return text


def run_example(example: Mapping, program: Program, finder: Finder) -> list[Fault]:
    prepared = PreparedEncounter(build_encounter(program, _with_sides(example), finder))
    request = Request(
        rolls=tuple(_rolls(example)), choices=tuple(_in_order(example.mapping("choices")))
    )
    answers = request.answers(program)
    move = _move(example, prepared)
    is_a_fight = flag(example, "fight")
    recorder = ExampleRecorder(prepared, example.place, is_a_fight)
    outcome, end = (
        _fight(prepared, request, recorder)
        if is_a_fight
        else resolve_action(prepared, move, answers, _SEED, recorder)
    )
    faults = Faults()
    compared = list[Compared]()
    for key, written in example.mapping("expect").entries:
        with faults.collecting():
            compared.append(_result(key, written, outcome, move, prepared))
    for name, fields in example.mapping("expect_state").entries:
        with faults.collecting():
            compared += _states(name, as_mapping(fields), end, move, faults)
    faults.raise_if_any()
    if not compared:
        raise error(example.place, "This example checks nothing. Give it an 'expect'.")
    failures: list[Fault] = [
        UnmetExpectation(
            written.place,
            f"The example '{example.text('name')}' expects {what} to be {plain_text(expected)}, "
            f"but it is {plain_text(actual)}.",
            actual=plain_text(actual),
        )
        for written, what, expected, actual in compared
        if expected != actual
    ]
    if failures:
        shown = log(outcome.trace) if is_a_fight else explain(outcome.trace)
        failures[-1] = replace(failures[-1], details=tuple(map(str, shown)))
    return [
        *failures,
        *outcome.warnings,
        *_empty_expectations(example),
        *_idle_target(example, move),
    ]


def _fight(
    prepared: PreparedEncounter, request: Request, recorder: ExampleRecorder
) -> tuple[Fight, Snapshot]:
    answers = request.answers(prepared.program)
    try:
        return play_fight(prepared, answers, _SEED, detailed=True, recorder=recorder)
    except NoProgressError:
        from tablelaw.engine.wasm.player import end_of_fight  # Loading wasmtime takes a while.

        if not (found := end_of_fight(Scenario(prepared, request), _SEED)):
            raise
    end, warnings = found
    trace = [Event("turn", "", steps=[Event("say", "", "(This fight is too long to show.)")])]
    return ended_fight(end, trace, _SEED, warnings), end


def _idle_target(example: Mapping, move: Move) -> Iterator[Fault]:
    if (
        move.action.targets == "ally"
        and not example.get("sides")
        and (key := example.key("target"))
    ):
        message = (
            f"'{move.action.name}' is for allies, so the actor is its target, and not this enemy."
        )
        yield Fault(key.place, f"{message} To give them an ally, use 'sides'.", "warning")


def _empty_expectations(example: Mapping) -> Iterator[Fault]:
    """Mostly the lines that were meant to stand under one are not indented far enough."""
    keys = [entry for entry in example.entries if entry[0].text in ("expect", "expect_state")]
    for key, value in (*keys, *example.mapping("expect_state").entries):
        if is_blank(value) or (isinstance(value, Mapping) and not value.entries):
            advice = "Indent what you expect further than this line, or remove the line."
            message = f"Nothing stands under '{key.text}', so it checks nothing. {advice}"
            yield Fault(key.place, message, "warning")


Compared = tuple[Node, str, Plain, Plain]


def _with_sides(example: Mapping) -> Mapping:
    if example.get("sides"):
        return example
    sides = []
    for role in _ROLES:
        if isinstance(written := example.get(role), Scalar):
            advice = f"as in '{role}: {{name: {written.text[:60]}}}'"
            raise error(written.place, f"Give this character's fields here, {advice}.")
        sheet = example.mapping(role)
        if not any(fold(key.text) == "name" for key, _ in sheet.entries):
            name = (Scalar("name", sheet.place), Scalar(role.capitalize(), sheet.place))
            sheet = Mapping((name, *sheet.entries), sheet.place)
        sides.append((Scalar(f"{role}s", sheet.place), sheet))
    key = Scalar("sides", example.place)
    value = Mapping(tuple(sides), example.place)
    return Mapping(((key, value), *example.entries), example.place)


def _move(example: Mapping, prepared: PreparedEncounter) -> Move:
    names = [example.optional(role) if example.get("sides") else None for role in _ROLES]
    procedure = prepared.program.procedures.get(example.text("action"))
    move = plan_move(prepared, None if procedure else example.optional("action"), *names)
    move = replace(move, action=procedure or move.action)
    return replace(
        move, options=prepared.encounter.options_for(move.action, example.mapping("options"))
    )


def _in_order(given: Mapping) -> list[tuple[Scalar, Scalar]]:
    return [(name, value) for name, _ in given.entries for value in given.scalars(name.text)]


def _rolls(example: Mapping) -> Iterator[tuple[Scalar, RollAnswer]]:
    faces = example.mapping("faces")
    for name, node in faces.entries:
        items = faces.items(name.text)
        is_several = any(isinstance(item, nodes.Sequence) for item in items)
        for roll in items if is_several else [node]:
            shown = items_in(roll)
            texts = (as_scalar(face).text for face in shown)
            yield name, RollAnswer.showing(name.text, texts, roll.place)
    for name, score in _in_order(example.mapping("rolls")):
        yield name, RollAnswer(name.text, score=score.text, place=score.place)


def _expected(written: Node, of_type: Type, what: str, prepared: PreparedEncounter) -> Plain:
    return prepared.vocabulary.plain(
        prepared.vocabulary.read(written, of_type, f"'{what}'"), of_type
    )


def _result(
    key: Scalar, written: Node, outcome: Resolution | Fight, move: Move, prepared: PreparedEncounter
) -> Compared:
    if isinstance(outcome, Resolution):
        results = Names((field.name, field) for field in move.action.results)
        if key.text not in results and key.text in _about_a_character(prepared.program):
            advice = f"Expect it under 'expect_state', as in 'target: {{{key.text}: ...}}'."
            raise error(key.place, f"'{key.text}' belongs to a character. {advice}")
        result = look_up(key, results, "result")
        expected = _expected(written, result.type, result.name, prepared)
        return written, result.name, expected, outcome.results[result.name]
    name = one_of(key, ("winner", "ending", "length"), "result of a fight")
    if name == "ending":
        expected = one_of(as_scalar(written), filter(None, ENDINGS), "ending")
    else:
        expected = _expected(written, SIDE if name == "winner" else WHOLE, name, prepared)
    return written, f"the {name}", expected, getattr(outcome, name)


def _about_a_character(program: Program) -> Names[Field | NamedFormula]:
    known = Names[Field | NamedFormula]((field.name, field) for field in program.fields_in("state"))
    known.update(program.formulas)
    known.update((field.name, named) for field, named in program.in_play.items())
    return known


def _states(
    name: Scalar, expect: Mapping, end: Snapshot, move: Move, faults: Faults
) -> Iterator[Compared]:
    prepared = end.prepared
    known = _about_a_character(prepared.program)
    roles = {"actor": move.actor, "target": move.target}
    who = roles[name.text] if roles.get(name.text, -1) >= 0 else prepared.encounter.index_of(name)
    for key, written in expect.entries:
        with faults.collecting():
            found = look_up(key, known, "state field or formula")
            if isinstance(found, Field):
                value = end.field(found, who)
                of_type = found.type
            else:
                value = end.value(found.body, who)
                of_type = found.body.type
            expected = _expected(written, of_type, found.name, prepared)
            actual = prepared.vocabulary.plain(value, of_type)
            yield written, f"{name.text}'s {found.name}", expected, actual
