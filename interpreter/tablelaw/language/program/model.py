"""The rules in force, checked and ready to run. Nothing changes them once they are built."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tablelaw.faults import Fault, Place
from tablelaw.immutable import immutable
from tablelaw.language.formulas.tree import (
    Formula,
    NamedFormula,
    State,
    Table,
    Variable,
    is_constant,
    is_variable,
)
from tablelaw.language.program.dice import Die, Handful, RollName
from tablelaw.language.program.effects import Condition, Power
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.house_rule import GIVEN_FORMULAS, HouseRule
from tablelaw.language.program.steps import (
    Changed,
    Do,
    Named,
    Refuse,
    Roll,
    Routine,
    Set,
    Step,
    Tally,
    Template,
    walk,
)
from tablelaw.language.program.tactics import Tactics
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import Names


@immutable
class EncounterCheck:
    when: Formula
    """About one character, as a named formula is. It holds if something is amiss."""
    message: Template
    severity: Literal["error", "warning"]


@immutable
class DiceField:
    """Holds dice such as `2d8+4`, which the rules see as three number fields."""

    name: str
    dice: Field
    sides: Field
    bonus: Field | None
    more: tuple[tuple[Field, Field], ...]
    """The dice and the sides of each further kind, as in `1d6+2 + 4d8`."""

    @property
    def parts(self) -> list[Field]:
        further = (field for kind in self.more for field in kind)
        return [self.dice, self.sides, *filter(None, [self.bonus]), *further]


@immutable
class SheetNames:
    others: Names[str]
    """Each other name, and the field, dice field, `name` or `count` that it means."""
    dice_fields: Names[DiceField]
    not_played: Names[None]
    """Headings under which people's files hold attacks and abilities."""
    notes: Names[str]
    """Headings that the rules do not read, each with what a GM should know of that."""


@dataclass(frozen=True)
class Presentation:
    title: str = ""
    in_words: Template = ()
    """The ruleset's own sentence. Its formulas read nothing but settings."""
    hidden: bool = False
    on_card: Formula | None = None
    """Of a character: whether their card shows it."""
    at_each: str = ""
    """A field that holds a word. The card shows the formula at each of its words."""


@immutable
class ForPlayers:
    formulas: dict[str, Presentation] = field(default_factory=dict)
    fields: dict[Place, Presentation] = field(default_factory=dict)
    steps: dict[Place, Presentation] = field(default_factory=dict)
    """Apart from `fields`, since a power and a field that it implies are named at one place."""

    def of(self, part: Variable | NamedFormula | Routine | Named | Changed) -> Presentation:
        match part:
            case NamedFormula():
                return self.formulas.get(part.name, Presentation())
            case Field():
                return self.fields.get(part.place, Presentation())
            case Routine() | Named() | Changed():
                return self.steps.get(part.place, Presentation())
        return Presentation()


@immutable
class Clock:
    unit: str
    now: Formula
    due: Formula | None
    order: Formula | None
    stops_for_effects: bool = False


@immutable
class Health:
    left: Formula
    full: Formula
    tally: str = ""
    """Counts what effects and paid-for actions take from it, unless they count that themselves."""


@immutable
class Position:
    """Where characters stand on a line, for the table to draw."""

    at: Formula
    unit: str
    edge: Formula | None
    """The ground ends this far either side of 0. Where this is 0, it does not end."""


@immutable
class FightRules:
    setup: Routine
    turn: Routine
    join: Routine
    alone: Routine
    sides: int | None
    clock: Clock
    health: Health | None
    position: Position | None
    out: Formula
    takes_turns: Formula
    side: Formula
    """The side that a character is on now."""
    fates: dict[str, Formula]
    """The ways that a character can end. Theirs is the first that holds, as the last one does."""
    has_left: Variable | None
    """The state that `leave` sets, if anyone can leave."""
    after_a_fight: Field | None
    """Whoever starts with this goes through `between_fights`. None if that has no steps."""
    place_when_put_off: Field | None
    """0, or their place among those whose turn has gone to the back. None if nobody's can."""
    moments: tuple[Routine, ...]
    """The lists that the language runs by itself, such as `start_of_turn`."""
    parts_of_a_turn: tuple[Routine, ...]
    """The procedures and moments that run only while someone's turn is being played."""


@immutable
class Program:
    name: str
    ruleset: Document
    house_rules: tuple[HouseRule, ...]
    vocabulary: Vocabulary
    fields: Names[Field]
    """Settings, scene facts, the sheet, and both kinds of state."""
    formulas: Names[NamedFormula]
    formulas_with_arguments: Names[NamedFormula]
    """Each as it was first called, since it is checked anew for other kinds of value."""
    tables: Names[Table]
    dice: Names[Die]
    rolls: Names[RollName]
    actions: Names[Routine]
    procedures: Names[Routine]
    fight: FightRules
    tactics: Tactics
    conditions: Names[Condition]
    powers: Names[Power]
    in_play: dict[Field, NamedFormula]
    """What a sheet field reads as, if conditions, powers or state can change it."""
    printed: Names[Field]
    """For each formula that a character can give a number for, what holds that number."""
    private_fields: tuple[Field, ...]
    """Those that the language keeps to itself. No file can give these."""
    settling: Routine
    """For after an action outside a fight: deferred changes count, with all that they set off."""
    after_a_correction: Routine
    """What a GM puts right is no wound and no fall, but it can end a condition."""
    private_routines: tuple[Routine, ...]
    """Others that nobody wrote."""
    sheet_names: SheetNames
    checks: tuple[EncounterCheck, ...]
    for_players: ForPlayers
    warnings: tuple[Fault, ...]
    test_of_a_character: Callable[[Scalar], Formula]
    """Checks a question that is asked later, as if it were a named formula of yes or no."""

    @property
    def named_rules(self) -> dict[str, HouseRule]:
        """The house rules that people are told of."""
        return {rule.name: rule for rule in self.house_rules if rule.name != GIVEN_FORMULAS}

    def fields_in(self, *sections: str) -> list[Field]:
        return [each for each in self.fields.values() if each.section in sections]

    def stored_fields(self, *sections: str) -> list[Field]:
        """With those that the language keeps to itself."""
        return [
            *self.fields_in(*sections),
            *(self.printed.values() if "sheet" in sections else ()),
            *(stored for stored in self.private_fields if stored.section in sections),
        ]

    @cached_property
    def tallies(self) -> list[str]:
        """Those of one name are counted together, whichever routine they belong to."""
        declared = (name for routine in self.routines for name in routine.tallies)
        by_steps = (step.name for step in every_step(self) if isinstance(step, Tally))
        return list(dict.fromkeys([*declared, *by_steps]))

    @cached_property
    def handfuls(self) -> list[Handful]:
        """Of every roll."""
        rolls = (step for step in every_step(self) if isinstance(step, Roll))
        return [handful for roll in rolls for handful in roll.handfuls]

    @cached_property
    def refusals(self) -> frozenset[Place]:
        """A fault at one of these is the rules at work, and no slip in them."""
        return frozenset(step.place for step in every_step(self) if isinstance(step, Refuse))

    @cached_property
    def lasting_state(self) -> list[Field]:
        """What a character takes on into their next fight: at the table, on a phone and in odds."""
        return [field for field in self.portable_state if not field.resets]

    @cached_property
    def state_handed_on(self) -> list[Field]:
        """With the side, if that can change: it says whose shared state a character holds."""
        return [*self.lasting_state, *filter(None, [self.changing_side])]

    @property
    def changing_side(self) -> Field | None:
        return next((field for field in self.fields_in("state") if field.name == "side"), None)

    @cached_property
    def state_given_afresh(self) -> list[Field]:
        """What a sheet gives for each fight: traits, points, and waiting to be called in."""
        sets = (step for step in every_step(self) if isinstance(step, Set))
        cleared = {step.target.variable for step in sets if is_constant(step.value, False)}
        return [
            field
            for field in self.fields_in("state")
            if (field.is_a_trait and field.resets)
            or (field.pays_costs and field.resets == "fight")
            or (field is self.fight.has_left and field in cleared)
        ]

    @cached_property
    def portable_state(self) -> list[Field]:
        """What would mean anything in another fight, as a time, a place or a name would not."""
        fight = self.fight
        when_and_where = (fight.clock.due, fight.position and fight.position.at)
        of_one_fight = {
            formula.variable for formula in when_and_where if isinstance(formula, State)
        }
        return [
            field
            for field in self.fields_in("state")
            if not (field in of_one_fight or field is fight.has_left or field.names_someone)
            if not (field.hidden and field.resets)
        ]

    @cached_property
    def modified_formulas(self) -> list[NamedFormula]:
        """Those, and the sheet fields, that a condition or a power `adds` to or `sets`."""
        every = (self.in_play, self.formulas, self.formulas_with_arguments)
        return [named for kind in every for named in kind.values() if named.modifiers]

    @cached_property
    def stand_ins(self) -> list[tuple[Routine, Variable]]:
        """Each actor and target who only stands for a side, with the routine in which they do."""
        of_sides = (action for action in self.actions.values() if action.whole_sides)
        found = [(action, role) for action in of_sides for role in (ACTOR, TARGET)]
        for routine, role in found:
            for call in (step for step in walk(routine.steps) if isinstance(step, Do)):
                for passed, who in ((ACTOR, call.actor), (TARGET, call.target)):
                    if is_variable(who, role) and (call.routine, passed) not in found:
                        found.append((call.routine, passed))
        return found

    @cached_property
    def results_behind(self) -> dict[Variable, Field]:
        """For each name that a call's `as` makes, the result that it holds."""
        calls = (step for step in every_step(self) if isinstance(step, Do))
        return {output.variable: output.result for call in calls for output in call.outputs}

    @cached_property
    def givable(self) -> Names[Field]:
        """All that a character can give."""
        fields = (*self.fields_in("sheet", "state"), *self.printed.values())
        return Names((field.name, field) for field in fields)

    @property
    def main_action(self) -> Routine:
        return next(iter(self.actions.values()))

    @property
    def routines(self) -> list[Routine]:
        fight = self.fight
        lists = [fight.setup, fight.turn, fight.join, fight.alone]
        lists += (moment for moment in fight.moments if moment.steps)
        return [*self.actions.values(), *self.procedures.values(), *lists]

    @property
    def written_routines(self) -> list[Routine]:
        """With the steps that conditions and powers have to themselves."""
        effects: list[Condition | Power] = [*self.conditions.values(), *self.powers.values()]
        return [*self.routines, *(routine for effect in effects for routine in effect.routines)]

    @property
    def every_routine(self) -> list[Routine]:
        """With those that nobody wrote."""
        return [*self.written_routines, *self.private_routines]

    def condition_behind(self, part: Step | Routine) -> str | None:
        """The title for a log to give what happens inside it. None is as for the steps around."""
        match part:
            case Named(is_of_an_effect=True):
                found = self.conditions.get(part.name)
            case Routine() if self.procedures.get(part.name) is not part:
                holding = (each for each in self.conditions.values() if part in each.routines)
                found = next(holding, None)
            case Changed():
                found = None
            case _:
                return None
        return found.title if found and not found.hidden else ""


def every_step(program: Program) -> Iterator[Step]:
    return walk(step for routine in program.every_routine for step in routine.steps)
