"""The `do` step: what a call takes, shares and hands back."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.build.assignments import check_value
from tablelaw.build.fields import flag
from tablelaw.build.routines import Routines
from tablelaw.build.scope import Scope
from tablelaw.build.step_keys import character_at
from tablelaw.faults import Place, error
from tablelaw.formulas import tree
from tablelaw.formulas.check import require
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.names import fold
from tablelaw.program import steps
from tablelaw.program.fields import Field
from tablelaw.program.naming import look_up, new_name
from tablelaw.program.steps import Routine, Step
from tablelaw.read.nodes import Mapping, Scalar


def build_do(step: Mapping, scope: Scope, caller: Routine, routines: Routines) -> Iterator[Step]:
    assert scope.rolls is not None
    called = routines.called(step.scalar("do"))
    routines.skipped += [(called, name) for name in step.scalars("skip")]
    routines.shared += [(called, name) for name in step.scalars("same_roll")]
    inputs = []
    for name, written in step.mapping("with").entries:
        with routines.faults.collecting():
            if name.text in routines.faulty_fields(called):
                continue
            field = look_up(name, called.fields, f"option or value of '{called.name}'")
            inputs.append((field, check_value(written, scope, field.type)))
    shared = []
    if flag(step, "same_options"):
        shared = list(_shared_options(caller, called, scope, step.place))
    outputs = tuple(_outputs(step, caller, called, scope, routines))
    at_once = [it for name in step.scalars("at_once") for it in _deferred_fields(name, scope)]
    yield steps.Do(
        step.place,
        called,
        character_at(step, "actor", scope, "actor"),
        character_at(step, "target", scope, "target"),
        (*shared, *inputs),
        outputs,
        frozenset(fold(name.text) for name in step.scalars("skip")),
        frozenset(scope.rolls.make(name) for name in step.scalars("same_roll")),
        frozenset(at_once),
        frozenset(dict(shared).keys() - dict(inputs).keys()),
    )


def _shared_options(
    caller: Routine, called: Routine, scope: Scope, place: Place
) -> Iterator[tuple[Field, Formula]]:
    scope.expand(len(called.fields), place)
    for option in called.options:
        own = caller.fields.setdefault(option.name, option)
        yield option, require(tree.Local(own.type, place, own), option.type)


def _outputs(
    step: Mapping, caller: Routine, called: Routine, scope: Scope, routines: Routines
) -> Iterator[steps.Output]:
    prefix, reports = step.optional("as"), flag(step, "report")
    if prefix is None and not reports:
        return
    routines.build(called)  # It may gain results from the calls that it reports.
    scope.expand(len(called.fields), step.place)
    for faulty in routines.faulty_fields(called):
        scope.own[f"{new_name(prefix)}_{faulty}" if prefix else faulty] = None
    for result in called.handed_back:
        name = f"{new_name(prefix)}_{result.name}" if prefix else result.name
        kept = _reported(caller, result, name, step.place, scope) if reports else None
        if kept and result in called.withdrawn:
            caller.withdrawn.add(kept)
        scope.own[name] = variable = kept or Variable(name, result.type)
        yield steps.Output(result, variable, is_new=kept is None)


def _reported(caller: Routine, result: Field, name: str, place: Place, scope: Scope) -> Field:
    default = result.default
    if not isinstance(default, tree.Constant):
        first = scope.declarations.vocabulary.blank(result.type, place)
        default = tree.Constant(result.type, place, first, "")
    own = caller.fields.setdefault(name, replace(result, name=name, default=default))
    if own.type != result.type:
        raise error(place, f"'{name}' is {own.type} here, but this call gives {result.type}.")
    return own


def _deferred_fields(name: Scalar, scope: Scope) -> list[str]:
    """One field, or those that a list of words names."""
    deferred, lists = scope.declarations.deferred, scope.declarations.vocabulary.lists
    if name.text in lists and name.text not in deferred:
        return [deferred[word] for word in lists[name.text].words if word in deferred]
    return [look_up(name, deferred, "deferred state")]
