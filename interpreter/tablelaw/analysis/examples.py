"""Runs the examples in a ruleset or house rule, and says how each differs from what it expects."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.analysis.explanation import explain
from tablelaw.analysis.single import Fight, Resolution, Table
from tablelaw.faults import Fault, error
from tablelaw.formulas.tree import NamedFormula
from tablelaw.formulas.types import SIDE, WHOLE, Type
from tablelaw.names import Names, fold
from tablelaw.read import nodes
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, as_scalar
from tablelaw.rules.encounter import build_encounter
from tablelaw.rules.fields import flag
from tablelaw.rules.library import Library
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


def run_example(example: Mapping, program: Program, library: Library) -> list[Fault]:
    cast = Cast(build_encounter(program, _with_sides(example), library))
    answers = Answers(program, _rolls(example), _in_order(example.mapping("choices")))
    table = Table(cast, answers, _SEED, detailed=True)
    move = _move(example, cast)
    outcome = table.fight() if flag(example, "fight") else table.resolve(move)
    compared = [
        *_results(example.mapping("expect"), outcome, move, cast),
        *_states(example.mapping("expect_state"), table, move, cast),
    ]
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
        sheet = example.mapping(role)
        if not any(fold(key.text) == "name" for key, _ in sheet.entries):
            name = (Scalar("name", sheet.place), Scalar(role.capitalize(), sheet.place))
            sheet = Mapping((name, *sheet.entries), sheet.place)
        sides.append((Scalar(f"{role}s", sheet.place), sheet))
    key, value = Scalar("sides", example.place), Mapping(tuple(sides), example.place)
    return Mapping(((key, value), *example.entries), example.place)


def _move(example: Mapping, cast: Cast) -> Move:
    names = [example.optional(role) if example.get("sides") else None for role in _ROLES]
    move = plan_move(cast, example.optional("action"), *names)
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


def _results(
    expect: Mapping, outcome: Resolution | Fight, move: Move, cast: Cast
) -> Iterator[Compared]:
    for key, written in expect.entries:
        if isinstance(outcome, Resolution):
            result = look_up(key, Names((it.name, it) for it in move.action.results), "result")
            expected = _expected(written, result.type, result.name, cast)
            yield written, result.name, expected, outcome.results[result.name]
            continue
        name = one_of(key, ("winner", "ending", "length"), "result of a fight")
        if name == "ending":
            expected = one_of(as_scalar(written), filter(None, ENDINGS), "ending")
        else:
            expected = _expected(written, SIDE if name == "winner" else WHOLE, name, cast)
        yield written, f"the {name}", expected, getattr(outcome, name)


def _states(expect: Mapping, table: Table, move: Move, cast: Cast) -> Iterator[Compared]:
    program, roles = cast.program, {"actor": move.actor, "target": move.target}
    known = Names[Field | NamedFormula]((it.name, it) for it in program.fields_in("state"))
    known.update(program.formulas)
    for name, fields in expect.entries:
        has_role = roles.get(name.text, -1) >= 0
        who = roles[name.text] if has_role else cast.encounter.index_of(name)
        for key, written in as_mapping(fields).entries:
            found = look_up(key, known, "state field or formula")
            if isinstance(found, Field):
                value, of_type = table.state.read(Worlds(1), found, who), found.type
            else:
                value, of_type = about(who, found.body, cast, table.state), found.body.type
            expected = _expected(written, of_type, found.name, cast)
            actual = cast.vocabulary.plain(value, of_type)
            yield written, f"{name.text}'s {found.name}", expected, actual
