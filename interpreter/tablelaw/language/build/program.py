"""A ruleset and its house rules to one `Program`, or to every fault in them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tablelaw.faults import Faults, TablelawError, each_once, error
from tablelaw.language.build.blame import blaming_house_rules
from tablelaw.language.build.changes import Changes
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fight import build_clock, build_fight, build_health
from tablelaw.language.build.implied import Implied
from tablelaw.language.build.lints import lint
from tablelaw.language.build.merge import merge_declarations
from tablelaw.language.build.own_names import OwnNames, find_own_names
from tablelaw.language.build.powers import answers_to_moments
from tablelaw.language.build.presentation import declare_for_players, declare_sheet_names
from tablelaw.language.build.rolls import declare_die
from tablelaw.language.build.routines import Routines
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.stack import in_order, misspelt_neighbours, rules_in_force
from tablelaw.language.build.steps import build_steps, kinds_of_cost
from tablelaw.language.build.synthetic import number
from tablelaw.language.build.tactics import TacticsBuilder
from tablelaw.language.build.unused import report_near_misses, report_unused
from tablelaw.language.build.values import declare_checks, declare_value
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.dice import Die
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import Clock, Program
from tablelaw.language.program.steps import Routine, Settle
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, as_mapping
from tablelaw.names import Names


def build_program(
    ruleset: Document, house_rules: Sequence[HouseRule] = (), own_tactics: Sequence[Mapping] = ()
) -> Program:
    """`own_tactics` are those that an encounter writes out."""
    rules = in_order(rules_in_force(house_rules, ruleset))
    attempt = partial(_build_with_own_names, ruleset, own_tactics)
    return blaming_house_rules(attempt, rules, ruleset.source)


def _build_with_own_names(
    ruleset: Document, own_tactics: Sequence[Mapping], rules: Sequence[HouseRule]
) -> Program:
    def build(own_names: OwnNames) -> Program:
        renamed = [HouseRule(own_names.renamed(rule.document)) for rule in rules]
        faults = Faults()
        with faults.collecting():
            program = _build(own_names.renamed(ruleset), renamed, own_tactics, own_names, faults)
            return replace(program, ruleset=ruleset, house_rules=tuple(rules))
        raise TablelawError(*faults)

    own_names = find_own_names([ruleset, *(rule.document for rule in rules)])
    if own_names.may_be_shared:
        with suppress(TablelawError):
            return build(own_names.as_shared())
    return build(own_names)


def _build(
    ruleset: Document,
    rules: Sequence[HouseRule],
    own_tactics: Sequence[Mapping],
    own_names: OwnNames,
    faults: Faults,
) -> Program:
    faults.add(own_names.warnings)
    for document in (ruleset, *(rule.document for rule in rules)):
        faults.add(document.warnings)
    faults.add(misspelt_neighbours(rules))
    files = [ruleset.root, *(rule.document.root for rule in rules)]
    implied = Implied(
        merge_declarations(ruleset.root, rules, faults), files, own_tactics, own_names
    )
    merged = implied.merged
    report_near_misses(merged, ruleset, faults)
    declarations = Declarations(implied, rules, faults, declare_value)
    fields, formulas = declarations.check_all()
    dice = _dice(merged, declarations, faults)
    if not declarations.actions.words:
        faults.raise_if_any()
        raise error(ruleset.root.place, "A ruleset needs at least one action, under 'actions'.")
    planned = TacticsBuilder(own_tactics, declarations)
    with_the_ruleset = [HouseRule(ruleset), *rules]
    answers = answers_to_moments(merged, implied.spelling("start_of_turn"), with_the_ruleset)
    changes = Changes(with_the_ruleset, list(answers), faults)
    routines = Routines(declarations, dice, changes, build_steps, planned)
    for name, node in merged.mapping("actions").entries:
        with faults.collecting():
            routines.declare_action(name, as_mapping(node))
    for name, node in merged.mapping("procedures").entries:
        with faults.collecting():
            routines.declare_procedure(name, as_mapping(node))
    clock = Clock("turn", number(0, merged.place), None, None)  # So that checking can go on.
    with faults.collecting():
        clock = build_clock(merged.mapping("fight").mapping("clock"), declarations)
    health = None
    with faults.collecting():
        health = build_health(merged.mapping("fight").mapping("health"), declarations)
    routines.declare_fight(clock, health)
    with faults.collecting():
        fight = build_fight(merged.mapping("fight"), clock, health, routines)
    routines.build_all()
    routines.conditions.check_what_they_forbid([*routines.actions, *routines.powers.declared])
    charges = kinds_of_cost(routines)
    tactics = planned.finish()
    checks = declare_checks(merged, Scope(declarations, about_self=True), faults)
    sheet_names = declare_sheet_names(files, fields, faults)
    for_players = declare_for_players(merged, rules, Scope(declarations), faults)
    faults.raise_if_any()
    with faults.collecting():
        routines.turns.finish()
    report_unused(merged, ruleset, declarations.used, faults)
    faults.raise_if_any()
    sets = (word for characters in declarations.sets.values() for word in characters.words)
    routines.conditions.let_the_gm_give_and_lift()
    program = Program(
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
        tactics,
        routines.conditions.declared,
        routines.powers.declared,
        declarations.in_play,
        declarations.printed,
        (
            *tactics.fields,
            *routines.conditions.fields,
            *routines.watch.fields,
            *routines.turns.fields,
            *sets,
            *(field.at_first for field in fields.values() if field.is_a_trait),
        ),
        Routine(
            "settling",
            merged.place,
            steps=(
                *routines.turns.outside_any_turn(),
                *routines.harm.settled(Settle(merged.place)),
            ),
        ),
        Routine(
            "taking stock",
            merged.place,
            steps=(
                *routines.harm.taking_stock(),
                *routines.turns.after_a_correction(),
                *routines.conditions.countdown.after_a_correction(),
                *routines.harm.look_for_triggers,
            ),
        ),
        (routines.watch.routine, *filter(None, [tactics.routine])),
        sheet_names,
        tuple(checks),
        for_players,
        tuple(faults),
        partial(Scope(declarations, about_self=True).check, wanted=YES_NO),
    )
    warnings = each_once(lint(program, charges, routines.turns.waits))
    return replace(program, warnings=(*program.warnings, *warnings))


def _dice(merged: Mapping, declarations: Declarations, faults: Faults) -> Names[Die]:
    dice = Names[Die]()
    for name, node in merged.mapping("dice").entries:
        with faults.collecting(), declarations.declaring("die", name):
            die = declare_die(name, as_mapping(node), declarations)
            dice[die.name] = die
    return dice
