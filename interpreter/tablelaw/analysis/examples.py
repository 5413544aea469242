"""Runs the examples in a ruleset or house rule, and says how each differs from what it expects."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.analysis.explanation import explain
from tablelaw.analysis.single import Fight, Resolution, Table
from tablelaw.faults import Fault, Faults, error
from tablelaw.formulas.tree import NamedFormula
from tablelaw.formulas.types import SIDE, WHOLE, Type
from tablelaw.names import Names, fold
from tablelaw.read import nodes
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, as_scalar
from tablelaw.rules.encounter import build_encounter
from tablelaw.rules.fields import flag
from tablelaw.rules.finder import Finder
from tablelaw.rules.naming import look_up, one_of
from tablelaw.rules.program import Field, Program
from tablelaw.rules.vocabulary import Plain, plain_text
from tablelaw.run.answers import Answers, TypedFaces
from tablelaw.run.cast import Cast
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.play import Move, about, plan_move
from tablelaw.run.worlds import Worlds

_SEED = 1
_ROLES = ("actor", "target")


def run_example(example: Mapping, program: Program, finder: Finder) -> list[Fault]:
    cast = Cast(build_encounter(program, _with_sides(example), finder))
    answers = Answers(program, _rolls(example), _in_order(example.mapping("choices")))
    table = Table(cast, answers, _SEED, detailed=True)
    move = _move(example, cast)
    outcome = table.fight() if flag(example, "fight") else table.resolve(move)
    faults, compared = Faults(), list[Compared]()
    for key, written in example.mapping("expect").entries:
        with faults.collecting():
            compared.append(_result(key, written, outcome, move, cast))
    for name, fields in example.mapping("expect_state").entries:
        with faults.collecting():
            compared += _states(name, as_mapping(fields), table, move, cast, faults)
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
    return [*failures, *outcome.warnings]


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


def _move(example: Mapping, cast: Cast) -> Move:
    names = [example.optional(role) if example.get("sides") else None for role in _ROLES]
    procedure = cast.program.procedures.get(example.text("action"))
    move = plan_move(cast, None if procedure else example.optional("action"), *names)
    move = replace(move, action=procedure or move.action)
    return replace(
        move, options=cast.encounter.options_for(move.action, example.mapping("options"))
    )


def _in_order(given: Mapping) -> list[tuple[Scalar, Scalar]]:
    return [(name, value) for name, _ in given.entries for value in given.scalars(name.text)]


def _rolls(example: Mapping) -> Iterator[tuple[Scalar, Scalar | TypedFaces]]:
    faces = example.mapping("faces")
    for name, node in faces.entries:
        items = faces.items(name.text)
        is_several = any(isinstance(item, nodes.Sequence) for item in items)
        for roll in items if is_several else [node]:
            shown = roll.items if isinstance(roll, nodes.Sequence) else (roll,)
            yield name, TypedFaces(tuple(map(as_scalar, shown)), roll.place)
    yield from _in_order(example.mapping("rolls"))


def _expected(written: Node, of_type: Type, what: str, cast: Cast) -> Plain:
    return cast.vocabulary.plain(cast.vocabulary.read(written, of_type, f"'{what}'"), of_type)


def _result(
    key: Scalar, written: Node, outcome: Resolution | Fight, move: Move, cast: Cast
) -> Compared:
    if isinstance(outcome, Resolution):
        results = Names((it.name, it) for it in move.action.results)
        if key.text not in results and key.text in _about_a_character(cast.program):
            advice = f"Expect it under 'expect_state', as in 'target: {{{key.text}: ...}}'."
            raise error(key.place, f"'{key.text}' belongs to a character. {advice}")
        result = look_up(key, results, "result")
        expected = _expected(written, result.type, result.name, cast)
        return written, result.name, expected, outcome.results[result.name]
    name = one_of(key, ("winner", "ending", "length"), "result of a fight")
    if name == "ending":
        expected = one_of(as_scalar(written), filter(None, ENDINGS), "ending")
    else:
        expected = _expected(written, SIDE if name == "winner" else WHOLE, name, cast)
    return written, f"the {name}", expected, getattr(outcome, name)


def _about_a_character(program: Program) -> Names[Field | NamedFormula]:
    known = Names[Field | NamedFormula]((it.name, it) for it in program.fields_in("state"))
    known.update(program.formulas)
    return known


def _states(
    name: Scalar, expect: Mapping, table: Table, move: Move, cast: Cast, faults: Faults
) -> Iterator[Compared]:
    known, roles = _about_a_character(cast.program), {"actor": move.actor, "target": move.target}
    who = roles[name.text] if roles.get(name.text, -1) >= 0 else cast.encounter.index_of(name)
    for key, written in expect.entries:
        with faults.collecting():
            found = look_up(key, known, "state field or formula")
            if isinstance(found, Field):
                value, of_type = table.state.read(Worlds(1), found, who), found.type
            else:
                value, of_type = about(who, found.body, cast, table.state), found.body.type
            expected = _expected(written, of_type, found.name, cast)
            actual = cast.vocabulary.plain(value, of_type)
            yield written, f"{name.text}'s {found.name}", expected, actual
