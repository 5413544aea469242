"""Runs the examples in a ruleset or house rule, and says how each differs from what it expects."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.build.encounter import build_encounter
from tablelaw.build.fields import flag
from tablelaw.build.finder import Finder
from tablelaw.checking.example_recorder import ExampleRecorder, NoProgressError
from tablelaw.faults import Fault, Faults, error
from tablelaw.formulas.tree import NamedFormula
from tablelaw.formulas.types import SIDE, WHOLE, Type
from tablelaw.names import Names, fold
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.naming import look_up, one_of
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read import nodes
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, as_scalar, is_blank
from tablelaw.run.answers import RollAnswer
from tablelaw.run.chance import ThrownDice
from tablelaw.run.fight import RunningFight
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.observer import Deaf
from tablelaw.run.outcomes import Fight, Resolution, play_fight, resolve_action
from tablelaw.run.play import Move, about, plan_move, state_of_everyone
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import Request
from tablelaw.run.state import GridState
from tablelaw.run.trace import Event
from tablelaw.run.trace_lines import explain
from tablelaw.run.worlds import Worlds
from tablelaw.wasm.scenario import Scenario

_SEED = 1
_ROLES = ("actor", "target")


def run_example(example: Mapping, program: Program, finder: Finder) -> list[Fault]:
    prepared = PreparedEncounter(build_encounter(program, _with_sides(example), finder))
    request = Request(
        rolls=tuple(_rolls(example)), choices=tuple(_in_order(example.mapping("choices")))
    )
    answers = request.answers(program)
    move, is_a_fight = _move(example, prepared), flag(example, "fight")
    recorder = ExampleRecorder(prepared, example.place, is_a_fight)
    outcome, state = (
        _fight(prepared, request, recorder)
        if is_a_fight
        else resolve_action(prepared, move, answers, _SEED, recorder)
    )
    faults, compared = Faults(), list[Compared]()
    for key, written in example.mapping("expect").entries:
        with faults.collecting():
            compared.append(_result(key, written, outcome, move, prepared))
    for name, fields in example.mapping("expect_state").entries:
        with faults.collecting():
            compared += _states(name, as_mapping(fields), state, move, prepared, faults)
    faults.raise_if_any()
    if not compared:
        raise error(example.place, "This example checks nothing. Give it an 'expect'.")
    failures = [
        Fault(
            written.place,
            f"The example '{example.text('name')}' expects {what} to be {plain_text(expected)}, "
            f"but it is {plain_text(actual)}.",
        )
        for written, what, expected, actual in compared
        if expected != actual
    ]
    if failures:
        failures[-1] = replace(failures[-1], details=tuple(map(str, explain(outcome.trace))))
    return [
        *failures,
        *outcome.warnings,
        *_empty_expectations(example),
        *_idle_target(example, move),
    ]


def _fight(
    prepared: PreparedEncounter, request: Request, recorder: ExampleRecorder
) -> tuple[Fight, GridState]:
    answers = request.answers(prepared.program)
    try:
        return play_fight(prepared, answers, _SEED, detailed=True, recorder=recorder)
    except NoProgressError:
        from tablelaw.wasm.long_fight import end_of_fight  # Loading wasmtime takes a while.

        if not (found := end_of_fight(Scenario(prepared, request), _SEED)):
            raise
    (end, warnings), unit = found, prepared.program.fight.clock.unit
    fight = RunningFight(end, ThrownDice(_SEED), answers, Deaf())
    assert fight.ending is not None
    everyone = state_of_everyone(prepared, fight.state)
    trace = [Event("say", "", "(This fight is too long to show.)")]
    played = Fight(fight.winner, fight.ending, fight.time, unit, everyone, trace, _SEED, warnings)
    return played, fight.state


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
    keys = [it for it in example.entries if it[0].text in ("expect", "expect_state")]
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
    key, value = Scalar("sides", example.place), Mapping(tuple(sides), example.place)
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
            shown = roll.items if isinstance(roll, nodes.Sequence) else (roll,)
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
        results = Names((it.name, it) for it in move.action.results)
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
    known = Names[Field | NamedFormula]((it.name, it) for it in program.fields_in("state"))
    known.update(program.formulas)
    return known


def _states(
    name: Scalar,
    expect: Mapping,
    state: GridState,
    move: Move,
    prepared: PreparedEncounter,
    faults: Faults,
) -> Iterator[Compared]:
    known, roles = (
        _about_a_character(prepared.program),
        {"actor": move.actor, "target": move.target},
    )
    who = roles[name.text] if roles.get(name.text, -1) >= 0 else prepared.encounter.index_of(name)
    for key, written in expect.entries:
        with faults.collecting():
            found = look_up(key, known, "state field or formula")
            if isinstance(found, Field):
                value, of_type = state.read(Worlds(1), found, who), found.type
            else:
                value, of_type = about(who, found.body, prepared, state), found.body.type
            expected = _expected(written, of_type, found.name, prepared)
            actual = prepared.vocabulary.plain(value, of_type)
            yield written, f"{name.text}'s {found.name}", expected, actual
