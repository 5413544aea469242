"""Which house rules had a hand in a part of the rules."""

from collections.abc import Callable
from dataclasses import replace

from tablelaw.faults import Place
from tablelaw.names import fold
from tablelaw.program import steps
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine, Step, Steps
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


def changes_in(block: Steps, also: Callable[[Step], bool] = lambda _: False) -> Steps:
    """Only the outermost of the house rules' changes, and of whatever else is wanted `also`."""
    found: dict[Place, Step] = {}  # A hook on rolls stands at each of them, but is given once.
    for step in block:
        match step:
            case _ if isinstance(step, steps.Changed) or also(step):
                found[step.place] = step
            case steps.Branch(then=(steps.Changed(),)):  # A replacement that has a `when`.
                found[step.place] = replace(step, otherwise=changes_in(step.otherwise, also))
            case _ if not isinstance(step, steps.Redo):
                inner = (it for each in steps.blocks_in(step) for it in changes_in(each, also))
                found |= {it.place: it for it in inner}
    return tuple(found.values())
