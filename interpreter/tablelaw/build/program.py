"""A ruleset and its house rules to one `Program`, or to every fault in them."""

from collections.abc import Sequence
from functools import partial

from tablelaw.build.blame import blaming_house_rules
from tablelaw.build.changes import Changes
from tablelaw.build.declarations import Declarations
from tablelaw.build.merge import merge_declarations
from tablelaw.build.rolls import declare_die
from tablelaw.build.routines import Routines
from tablelaw.build.scope import Scope
from tablelaw.build.stack import rules_in_force
from tablelaw.build.step_builder import build_steps
from tablelaw.build.unused import report_near_misses, report_unused
from tablelaw.build.values import declare_value
from tablelaw.faults import Faults, error
from tablelaw.formulas.tree import SELF, Constant, Formula, Local
from tablelaw.formulas.types import CHARACTER, DECIMAL, WHOLE, YES_NO, Type
from tablelaw.names import Names
from tablelaw.program.dice import Die
from tablelaw.program.fields import ACTOR
from tablelaw.program.house_rule import HouseRule
from tablelaw.program.model import Clock, FightRules, Health, Program
from tablelaw.program.naming import short_text
from tablelaw.program.steps import Routine
from tablelaw.read import nodes
from tablelaw.read.document import Document
from tablelaw.read.nodes import Mapping, Scalar, as_mapping
from tablelaw.read.scalars import whole_number


def build_program(ruleset: Document, house_rules: Sequence[HouseRule] = ()) -> Program:
    rules = rules_in_force(house_rules, ruleset)
    return blaming_house_rules(partial(_build, ruleset), rules, ruleset.source)


def _build(ruleset: Document, rules: Sequence[HouseRule]) -> Program:
    faults = Faults()
    for document in (ruleset, *(rule.document for rule in rules)):
        faults.add(document.warnings)
    merged = merge_declarations(ruleset.root, rules, faults)
    report_near_misses(merged, ruleset, faults)
    declarations = Declarations(merged, rules, faults, declare_value)
    fields, formulas = declarations.check_all()
    dice = _dice(merged, declarations, faults)
    routines = Routines(declarations, dice, Changes(rules, faults), faults, build_steps)
    for name, node in merged.mapping("actions").entries:
        with faults.collecting():
            routines.declare_action(name, as_mapping(node))
    for name, node in merged.mapping("procedures").entries:
        with faults.collecting():
            routines.declare_procedure(name, as_mapping(node))
    if not routines.actions:
        faults.raise_if_any()
        raise error(ruleset.root.place, "A ruleset needs at least one action, under 'actions'.")
    with faults.collecting():
        fight = _fight(merged.mapping("fight"), routines)
    routines.build_all()
    faults.raise_if_any()
    report_unused(merged, ruleset, declarations.used, faults)
    faults.raise_if_any()
    return Program(
        ruleset.root.text("ruleset"),
        ruleset,
        tuple(rules),
        declarations.vocabulary,
        fields,
        formulas,
        declarations.called.as_first_called(),
        declarations.tables,
        dice,
        routines.rolls,
        routines.actions,
        routines.procedures,
        fight,
        tuple(faults),
    )


def _dice(merged: Mapping, declarations: Declarations, faults: Faults) -> Names[Die]:
    dice = Names[Die]()
    for name, node in merged.mapping("dice").entries:
        with faults.collecting(), declarations.declaring("die", name):
            die = declare_die(name, as_mapping(node), declarations)
            dice[die.name] = die
    return dice


def _fight(declared: Mapping, routines: Routines) -> FightRules:
    def step_list(name: str) -> Routine:
        key = declared.key(name) or Scalar(name, declared.place)
        steps = nodes.Sequence(declared.items(name), key.place)
        as_procedure = Mapping(((Scalar("steps", key.place), steps),), key.place)
        return routines.declare(key, as_procedure, [ACTOR] if name in ("join", "alone") else [])

    setup, turn, join, alone = map(step_list, ("setup", "turn", "join", "alone"))
    about_self = Scope(routines.declarations, about_self=True)

    def optional(part: Mapping, key: str, wanted: Type) -> Formula | None:
        written = part.optional(key)
        return about_self.check(written, wanted) if written else None

    clock, health = declared.mapping("clock"), declared.mapping("health")
    sides = declared.optional("sides")
    if sides and whole_number(sides, "'sides'") < 2:
        raise error(sides.place, "A fight has at least 2 sides.")
    now = Scope(routines.declarations).check(clock.scalar("now"), WHOLE)
    left, full = (optional(health, key, WHOLE) for key in ("left", "full"))
    out = about_self.member(Local(CHARACTER, declared.place, SELF), "out", declared.place)
    if out is None or out.type is not YES_NO:
        raise error(
            declared.place,
            "The rules must say who is out of the fight. Add a yes-or-no formula or state field "
            "called 'out', such as 'out: hp <= 0' under 'formulas'.",
        )
    side = about_self.value("side", declared.place)
    assert side is not None
    return FightRules(
        setup,
        turn,
        join,
        alone,
        whole_number(sides, "'sides'") if sides else None,
        Clock(
            short_text(clock.optional("unit")) or "turn",
            now,
            optional(clock, "due", WHOLE),
            optional(clock, "order", DECIMAL),
        ),
        Health(left, full) if left and full else None,
        out,
        side,
        {"out": out, "standing": Constant(YES_NO, declared.place, True, "yes")},
    )
