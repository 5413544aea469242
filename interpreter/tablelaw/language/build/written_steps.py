"""Steps as they were written, for what must be known before any of them is checked."""

from collections.abc import Iterable, Iterator

from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping

FIGHT_LISTS = ("setup", "turn", "join", "alone")


def steps_within(steps: Iterable[Node]) -> Iterator[Mapping]:
    for step in steps:
        if isinstance(step, Mapping):
            yield step
            for key in ("steps", "then", "else", "repeat"):
                yield from steps_within(step.items(key))


def steps_of_file(root: Mapping) -> Iterator[Mapping]:
    for section in ("actions", "procedures"):
        for _, routine in root.mapping(section).entries:
            yield from steps_within(as_mapping(routine).items("steps"))
    for name in FIGHT_LISTS:
        yield from steps_within(root.mapping("fight").items(name))
    for change in map(as_mapping, root.items("changes")):
        yield from steps_within((*change.items("steps"), *change.items("with")))


def step_names(steps: Iterable[Node]) -> Iterator[str]:
    names = (step.get("step") for step in steps_within(steps))
    return (name.text for name in names if isinstance(name, Scalar))
