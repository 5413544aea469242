"""Says where something that was asked for does less than it seems to."""

from collections.abc import Iterable, Iterator

from tablelaw.api.arguments import Choices, Rolls, several
from tablelaw.faults import Fault
from tablelaw.names import fold, listed
from tablelaw.program.model import Program
from tablelaw.read.nodes import Scalar

_USUAL = "the rules' default is taken"


def how_far(
    rolls: Rolls | None, choices: Choices | None, action: str | None = None, **who: str | None
) -> tuple[str, ...]:
    """Sentences to stand beside the figures of many fights, which these reach only in part."""
    said = []
    if given := [f"{role} {name}" for role, name in {"action": action, **who}.items() if name]:
        said.append(
            f"Only the odds of one action use the {listed(given)}. "
            "In the whole fights, everyone acts as they usually would."
        )
    for answers, kind, then in ((rolls, "roll", "dice are rolled"), (choices, "choice", _USUAL)):
        for name, answer in (answers or {}).items():
            count = len(several(answer))
            times = "the first time" if count == 1 else f"the first {count} times"
            said.append(
                f"The {kind} '{name}' is as given only {times} that it comes up in each fight. "
                f"After that, {then}."
            )
    return tuple(said)


def options_of_other_actions(
    values: Iterable[tuple[Scalar, Scalar]], action: str, program: Program
) -> Iterator[Fault]:
    for name, _ in values:
        owners = [
            each.name
            for each in program.actions.values()
            if any(fold(option.name) == fold(name.text) for option in each.options)
        ]
        if owners and action not in owners and name.text not in program.fields:
            message = f"'{name.text}' is an option of {listed(owners)}, so {action} ignores it."
            yield Fault(name.place, message, "warning")
