"""Steps as they were written, for what must be known before any of them is checked."""

from collections.abc import Iterable, Iterator

from tablelaw.language.program.steps import HOOK_VERBS
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping

FIGHT_LISTS = ("setup", "turn", "join", "alone")
MOMENTS = (
    *("whose_turn", "start_of_turn", "lost_turn", "end_of_turn"),
    *("is_hurt", "is_healed", "goes_out", "gets_up", "effect_at_work", "between_fights"),
)
"""More lists of the fight, which the language runs by itself in any ruleset."""
EFFECT_SECTIONS = ("conditions", "powers")
MOMENT_KEYS = (*HOOK_VERBS, "as_soon_as")
"""Those with which a power says when it is used."""
BLOCK_KEYS = ("steps", "then", "else", "repeat")
"""Those under which a step holds other steps."""


def steps_within(steps: Iterable[Node]) -> Iterator[Mapping]:
    for step in steps:
        if isinstance(step, Mapping):
            yield step
            for key in BLOCK_KEYS:
                yield from steps_within(step.items(key))


def says_something(steps: Iterable[Node]) -> bool:
    return any(step.key("say") for step in steps_within(steps))


def steps_of_file(root: Mapping) -> Iterator[Mapping]:
    for section in ("actions", "procedures", "costs"):
        for _, routine in root.mapping(section).entries:
            yield from steps_within(as_mapping(routine).items("steps"))
    for name in (*FIGHT_LISTS, *MOMENTS):
        yield from steps_within(root.mapping("fight").items(name))
    for _, effect in effects_of_file(root):
        yield from steps_within((*effect.items("steps"), *effect.items("each_turn")))
        yield from steps_within((*effect.items("on_end"), *effect.mapping("every").items("steps")))
    for change in changes_of_file(root):
        yield from steps_within((*change.items("steps"), *change.items("with")))


def changes_of_file(root: Mapping) -> Iterator[Mapping]:
    for holder in (root, *(effect for _, effect in effects_of_file(root))):
        yield from map(as_mapping, holder.items("changes"))


def effects_of_file(root: Mapping) -> Iterator[tuple[Scalar, Mapping]]:
    for section in EFFECT_SECTIONS:
        for name, node in root.mapping(section).entries:
            yield name, as_mapping(node)
            yield from conditions_inside(as_mapping(node))


def conditions_inside(power: Mapping) -> Iterator[tuple[Scalar, Mapping]]:
    """Those that it declares where it gives them."""
    if isinstance(given := power.get("gives"), Mapping):
        yield from ((name, as_mapping(node)) for name, node in given.entries)


def step_names(steps: Iterable[Node]) -> Iterator[str]:
    names = (step.get("step") for step in steps_within(steps))
    return (name.text for name in names if isinstance(name, Scalar))


def action_in(root: Mapping, name: str) -> Mapping:
    """What one file says of an action, which may be nothing."""
    found = root.mapping("actions").named(name)
    return found[1] if found else Mapping((), root.place)
