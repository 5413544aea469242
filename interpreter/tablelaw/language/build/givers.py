"""Where a character keeps who gave them a condition, with a place for each of its `givers`."""

from collections.abc import Iterable

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.immutable import immutable
from tablelaw.language.build.own_names import names_in
from tablelaw.language.build.synthetic import both, local, no, state_of, stored_field, yes
from tablelaw.language.build.written_steps import steps_within
from tablelaw.language.formulas.tree import SELF, Formula
from tablelaw.language.program.fields import Field
from tablelaw.language.reading.nodes import Mapping, Node, Scalar
from tablelaw.language.reading.scalars import whole_number
from tablelaw.names import fold, unprimed

GIVEN_BY = "_by"
"""After a condition's name, it asks who gave it."""


@immutable
class GiverSlot:
    giver: Field
    in_use: Field | None
    """A condition's only slot is in use whenever it is held."""

    def is_held(self, holder: Formula, has_the_condition: Formula) -> Formula:
        in_use = [state_of(holder, self.in_use)] if self.in_use else []
        return both(has_the_condition, *in_use)


def names_the_giver(written: Node) -> bool:
    return "giver" in map(unprimed, names_in([written]))


def is_lifted_by(steps: Iterable[Mapping], condition: str) -> bool:
    lifted = (fold(name.text) for step in steps for name in step.scalars("lift"))
    return fold(condition) in lifted


def goes_by_the_giver(condition: Scalar, moment: Mapping) -> bool:
    """Whether this moment of a condition's own names the giver, or lifts theirs."""
    return names_the_giver(moment) or is_lifted_by(steps_within([moment]), condition.text)


def giver_slots(name: Scalar, condition: Mapping, defers: bool) -> tuple[GiverSlot, ...]:
    """Whoever starts a fight with a condition has it in the first, and counts as its giver."""
    place = name.place
    written = condition.optional("givers")
    count = whole_number(written, "'givers'") if written else 1
    if written and not 1 <= count <= limits.GIVERS:
        message = f"Say how many can give it to one character at once, from 1 to {limits.GIVERS}."
        raise error(written.place, message)

    def stored(what: str, default: Formula) -> Field:
        field = stored_field(what, "state", default)
        field.deferred = "last" if defers else None
        return field

    return tuple(
        GiverSlot(
            stored("giver", local(SELF, place)),
            stored("in use", no(place) if position else yes(place)) if count > 1 else None,
        )
        for position in range(count)
    )
