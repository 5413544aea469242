"""The `fight` section: its step lists, its clock, and what it says about each character."""

from tablelaw.faults import error
from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import flag
from tablelaw.language.build.routines import Routines
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_left
from tablelaw.language.build.written_steps import FIGHT_LISTS
from tablelaw.language.formulas.tree import SELF, Constant, Formula, Local, Logic, State
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, WHOLE, YES_NO
from tablelaw.language.program.model import Clock, FightRules, Health, Position
from tablelaw.language.program.naming import new_name, short_text
from tablelaw.language.reading.nodes import Mapping, as_scalar
from tablelaw.language.reading.scalars import whole_number
from tablelaw.names import fold


def build_clock(declared: Mapping, declarations: Declarations) -> Clock:
    about_self = Scope(declarations, about_self=True)
    now = Scope(declarations).check(declared.scalar("now"), WHOLE)
    stops = flag(declared, "stops_for_effects")
    if stops and not isinstance(now, State):
        raise error(now.place, "For the clock to stop for effects, this must name a state field.")
    return Clock(
        short_text(declared.optional("unit")) or "turn",
        now,
        formula_at(declared, "due", about_self, WHOLE),
        formula_at(declared, "order", about_self, DECIMAL),
        stops,
    )


def build_health(declared: Mapping, declarations: Declarations) -> Health | None:
    about_self = Scope(declarations, about_self=True)
    left, full = (formula_at(declared, key, about_self, WHOLE) for key in ("left", "full"))
    tally = declared.optional("tally")
    return Health(left, full, new_name(tally) if tally else "") if left and full else None


def build_fight(
    declared: Mapping, clock: Clock, health: Health | None, routines: Routines
) -> FightRules:
    about_self = Scope(routines.declarations, about_self=True)
    sides = declared.optional("sides")
    if sides and whole_number(sides, "'sides'") < 2:
        raise error(sides.place, "A fight has at least 2 sides.")
    out = about_self.member(Local(CHARACTER, declared.place, SELF), "out", declared.place)
    if out is None or out.type is not YES_NO:
        raise error(
            declared.place,
            "The rules must say who is out of the fight. Add a yes-or-no formula or state field "
            "called 'out', such as 'out: hp <= 0' under 'formulas'.",
        )
    side = about_self.value("side", declared.place)
    assert side is not None
    gone = None
    if routines.declarations.implied.has_left:
        gone = has_left(Local(CHARACTER, declared.place, SELF), about_self)
    setup, turn, join, alone = (routines.lists[name] for name in FIGHT_LISTS)
    return FightRules(
        setup,
        turn,
        join,
        alone,
        whole_number(sides, "'sides'") if sides else None,
        clock,
        health,
        _position(declared.mapping("position"), about_self),
        out,
        about_self.takes_turns(Local(CHARACTER, declared.place, SELF)),
        side,
        _fates(declared.mapping("fates"), out, gone, about_self),
        gone.variable if gone else None,
        routines.turns.after_a_fight,
        routines.turns.place_when_put_off,
        tuple(moment.routine for moment in routines.moments.values()),
        routines.turns.parts,
    )


def _position(declared: Mapping, about_self: Scope) -> Position | None:
    if not declared.entries:
        return None
    at = about_self.check(declared.scalar("at"), WHOLE)
    edge = formula_at(declared, "edge", Scope(about_self.declarations), WHOLE)
    return Position(at, short_text(declared.optional("unit")), edge)


def _fates(
    declared: Mapping, out: Formula, left: Formula | None, scope: Scope
) -> dict[str, Formula]:
    """A house rule's own come first, since they are the exceptions."""
    added: dict[str, Formula] = {}
    own: dict[str, Formula] = {}
    for name, written in declared.entries:
        fates = added if scope.declarations.authors(name) else own
        fates[new_name(name)] = scope.check(as_scalar(written), YES_NO)
    if left:
        gone = added.get("gone") or own.pop("gone", None)
        added["gone"] = Logic(YES_NO, declared.place, "or", (gone, left)) if gone else left
    fates = added | own
    if not any(fold(declared.text(name.text)) == "out" for name, _ in declared.entries):
        fates.setdefault("out", out)
    fates.pop("standing", None)
    return fates | {"standing": Constant(YES_NO, declared.place, True, "yes")}
