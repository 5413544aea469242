"""Which house rules had a hand in a part of the rules."""

from collections.abc import Iterator

from tablelaw.names import fold
from tablelaw.program import steps
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine, Steps
from tablelaw.read.nodes import Mapping, Node, is_blank


def authors(program: Program, *path: str) -> tuple[str, ...]:
    """The house rules that declare anything at a path such as `catalogues, weapon, entries`."""
    return tuple(rule.name for rule in program.house_rules if _has(rule.document.root, path))


def _has(node: Node, path: tuple[str, ...]) -> bool:
    if not path:
        return not is_blank(node)
    entries = node.entries if isinstance(node, Mapping) else ()
    return any(fold(key.text) == fold(path[0]) and _has(it, path[1:]) for key, it in entries)


def path_of(program: Program, routine: Routine) -> tuple[str, str]:
    if routine.name in program.actions:
        return "actions", routine.name
    return "procedures" if routine.name in program.procedures else "fight", routine.name


def authors_of_steps(program: Program, routine: Routine) -> tuple[str, ...]:
    """Those that wrote the routine's whole list of steps, and did not just hook onto it."""
    section, name = path_of(program, routine)
    return authors(program, section, name, *([] if section == "fight" else ["steps"]))


def changes_in(block: Steps) -> Iterator[steps.Changed]:
    """The outermost only, since each holds those inside it."""
    for step in block:
        if isinstance(step, steps.Changed):
            yield step
        elif not isinstance(step, steps.Redo):
            for inner in steps.blocks_in(step):
                yield from changes_in(inner)
