"""What can be picked, found in the checked rules and called by their own titles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from tablelaw.explain.documents.blocks import capitalised
from tablelaw.language.formulas.tree import NamedFormula, State, Variable
from tablelaw.language.formulas.types import WHOLE, YES_NO, Type, Words
from tablelaw.language.program import steps
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Presentation, Program
from tablelaw.language.program.steps import Routine
from tablelaw.language.reading.nodes import Mapping, Node, Written, as_written
from tablelaw.names import spoken, unprimed

Member = TypeVar("Member", Field, NamedFormula)

ROLE_TITLES = {
    "actor": "the actor",
    "target": "the target",
    "holder": "the holder",
    "actor.side": "anyone on the actor's side",
    "target.side": "anyone on the target's side",
}
_TURN_MOMENTS = {"start_of_turn": "a turn begins", "end_of_turn": "a turn ends"}


class Choice(NamedTuple):
    value: str
    label: str
    group: str = ""


@dataclass(frozen=True)
class Operand:
    """Something that a formula can name."""

    choice: Choice
    type: Type
    can_change: bool


@dataclass(frozen=True)
class Moment:
    choice: Choice
    roles: tuple[str, ...]
    """Who can be named then."""
    routine: Routine | None = None
    used_up: frozenset[Variable] = frozenset()
    """The routine's values that it is too late to change."""
    rolls: tuple[str, ...] = ()
    """Those that have been made by then."""

    @property
    def holders(self) -> tuple[str, ...]:
        """Who can answer it with a power. Where nobody acts, that is everyone in turn."""
        is_for_sides = self.routine is not None and self.routine.whole_sides
        return ("actor.side", "target.side") if is_for_sides else self.roles[::-1]


class Lists:
    """`base` is without the rule that is being built, whose own changes would move its moments."""

    def __init__(self, base: Program, program: Program) -> None:
        self._base = base
        self.program = program
        files = (base.ruleset, *(rule.document for rule in base.house_rules))
        self._declared = [file.root.mapping("for_builder") for file in files]
        self._kinds_of_cost = [file.root.mapping("costs") for file in files]

    @cached_property
    def usual_effects(self) -> dict[str, Written]:
        return {title: as_written(step) for title, step in self._usual("effects")}

    @cached_property
    def usual_costs(self) -> dict[str, str]:
        return {name: str(as_written(count)) for name, count in self._usual("costs")}

    @cached_property
    def moments(self) -> dict[str, Moment]:
        every = {moment.choice.value: moment for moment in self._every_moment()}
        usual = {}
        for title, written in self._usual("moments"):
            for verb, step in written.entries if isinstance(written, Mapping) else ():
                if found := every.get(value := f"{verb.text} {as_written(step)}"):
                    usual[value] = replace(found, choice=Choice(value, title, "Usual"))
        shown = (value for value, moment in every.items() if moment.choice.label)
        return usual | {value: every[value] for value in shown if value not in usual}

    @property
    def conditions(self) -> list[Choice]:
        declared = self.program.conditions.values()
        return [Choice(each.name, each.title) for each in declared if _is_nameable(each.name)]

    @property
    def costs(self) -> list[Choice]:
        health = self.program.fight.health
        harm = health.left.reads if health else frozenset()
        kinds = [key.text for declared in self._kinds_of_cost for key, _ in declared.entries]
        pools = (
            Choice(field.name, self._title(field))
            for field in self._shown(*self.program.fields_in("state"))
            if field.type is WHOLE and field.name not in self.program.conditions
            if not field.deferred and field not in harm and field.name not in kinds
        )
        return [*pools, *(Choice(kind, spoken(kind)) for kind in kinds)]

    @property
    def dice(self) -> list[Choice]:
        sized = (die for die in self.program.dice.values() if die.sides or die.faces)
        plain = (Choice(str(sides), f"plain d{sides}") for sides in (6, 4, 8, 10, 12, 20, 100))
        return [*(Choice(die.name, spoken(die.name)) for die in sized), *plain]

    @cached_property
    def traits(self) -> list[Operand]:
        """What a condition or a power can add to or set."""
        program = self.program
        members: list[Field | NamedFormula] = [
            *self._shown(*program.fields_in("sheet")),
            *self._ratings,
        ]
        return [
            Operand(Choice(member.name, self._title(member)), _type_of(member), True)
            for member in members
            if member.name not in program.powers
        ]

    def operands(self, roles: tuple[str, ...], moment: Moment | None) -> Iterator[Operand]:
        program = self.program
        if moment and moment.routine:
            group = f"In the {spoken(moment.routine.name)}"
            for field in self._shown(*moment.routine.fields.values()):
                choice = Choice(field.name, self._title(field), group)
                yield Operand(choice, field.type, field not in moment.used_up)
            for roll in moment.rolls:
                choice = Choice(f"rolled({roll})", f"the {spoken(roll)} dice alone", group)
                yield Operand(choice, WHOLE, False)
        members: list[Field | NamedFormula] = [
            *self._shown(*program.fields_in("state", "sheet")),
            *self._ratings,
        ]
        for role in roles:
            whose = f"{ROLE_TITLES[role]}'s"
            for member in members:
                label = f"{whose} {self._title(member)}"
                choice = Choice(f"{role}.{member.name}", label, capitalised(whose))
                is_stored = isinstance(member, Field) and member.name not in program.conditions
                yield Operand(choice, _type_of(member), is_stored)
        for field in self._shown(*program.fields_in("fight_state", "scene")):
            yield Operand(Choice(field.name, self._title(field), "The fight"), field.type, False)

    def who(self, roles: Iterable[str], moment: Moment | None) -> list[Choice]:
        routine = moment.routine if moment else None
        titles = ROLE_TITLES | {
            role.name: f"whoever is listed first on the {role.name}'s side"
            for each, role in self._base.stand_ins
            if each is routine
        }
        return [Choice(role, titles[role]) for role in roles]

    def words_for(self, of_type: Type) -> list[Choice]:
        words = ("yes", "no") if of_type is YES_NO else self.program.vocabulary.choices(of_type)
        return [Choice(word, spoken(word)) for word in words]

    @cached_property
    def words(self) -> frozenset[str]:
        """Those that are not also the name of a value that stands by itself."""
        program = self.program
        taken = {name for routine in program.routines for name in routine.fields}
        taken |= {field.name for field in program.fields_in("settings", "scene", "fight_state")}
        return frozenset({"yes", "no", *program.vocabulary.words} - taken)

    @cached_property
    def _ratings(self) -> list[NamedFormula]:
        formulas = self._shown(*self.program.formulas.values())
        return [formula for formula in formulas if formula.is_about_a_character]

    def _usual(self, key: str) -> Iterator[tuple[str, Node]]:
        for declared in self._declared:
            yield from ((title.text, held) for title, held in declared.mapping(key).entries)

    def _every_moment(self) -> Iterator[Moment]:
        """One that is hidden has no label. It is offered only if the rules name it as usual."""
        base = self._base
        for name, label in _TURN_MOMENTS.items():
            yield Moment(Choice(f"after {name}", label, "Turns"), ("actor",))
        for routine in (*base.actions.values(), *base.procedures.values()):
            group = capitalised(self._title(routine))
            roles = _roles_in(routine, routine.name in base.actions)
            named = dict.fromkeys(each for each in steps.walk(routine.steps) if _is_named(each))
            for part in (routine, *named):
                assert isinstance(part, Routine | steps.Named)
                is_hidden = any(base.for_players.of(each).hidden for each in (routine, part))
                verbs = {"after": "after", "before": "before"}
                if isinstance(part, steps.Named) and _leaves_no_gap(part, routine):
                    verbs["replace"] = "in place of"
                for verb, said in verbs.items() if _is_nameable(part.name) else ():
                    label = "" if is_hidden else f"{said} {self._title(part)}"
                    earlier, later = _around(verb, part, routine)
                    rolls = (each.name.name for each in earlier if isinstance(each, steps.Roll))
                    yield Moment(
                        Choice(f"{verb} {part.name}", label, group),
                        roles,
                        routine,
                        _used_up(earlier, later, routine, routine.name in base.actions),
                        tuple(dict.fromkeys(filter(_is_nameable, rolls))),
                    )

    def _shown(self, *parts: Member) -> list[Member]:
        return [
            part
            for part in parts
            if _is_nameable(part.name) and not self._wording(part).hidden
            if not (isinstance(part, Field) and part.hidden)
            if _type_of(part) in (WHOLE, YES_NO) or isinstance(_type_of(part), Words)
        ]

    def _wording(self, part: Field | NamedFormula | Routine | steps.Named) -> Presentation:
        return self.program.for_players.of(part)

    def _title(self, part: Field | NamedFormula | Routine | steps.Named) -> str:
        own = part.title if isinstance(part, steps.Named) else ""
        return own or self._wording(part).title or spoken(part.name)


def _is_named(step: steps.Step) -> bool:
    return isinstance(step, steps.Named)


def _type_of(part: Field | NamedFormula) -> Type:
    return part.type if isinstance(part, Field) else part.body.type


def _is_nameable(name: str) -> bool:
    return name.isidentifier() and name == unprimed(name)


def _roles_in(routine: Routine, is_an_action: bool) -> tuple[str, ...]:
    """A procedure may be called with nobody in a role that it never reads."""
    if routine.whole_sides:
        return ()
    if is_an_action:
        return ("actor",) if routine.targets == "nobody" else ("target", "actor")
    own = (step for step in steps.walk(routine.steps) if not isinstance(step, steps.Do))
    read = {variable for step in own for formula in step.formulas for variable in formula.reads}
    return tuple(role.name for role in (TARGET, ACTOR) if role in read)


def _around(
    verb: str, part: Routine | steps.Named, routine: Routine
) -> tuple[list[steps.Step], list[steps.Step]]:
    """The steps that come before a moment and after it, without those that only speak."""
    every = list(steps.walk(routine.steps))
    start = 0 if isinstance(part, Routine) else every.index(part)
    end = len(every) if isinstance(part, Routine) else start + len([*steps.walk([part])])
    earlier, later = (
        every[: end if verb == "after" else start],
        every[start if verb == "before" else end :],
    )
    return [step for step in earlier if not step.only_speaks], [
        step for step in later if not step.only_speaks
    ]


def _used_up(
    earlier: list[steps.Step], later: list[steps.Step], routine: Routine, is_an_action: bool
) -> frozenset[Variable]:
    """A change to one of these would show in the odds, and yet do nothing to anyone."""

    def read_by(some: Iterable[steps.Step]) -> frozenset[Variable]:
        formulas = (formula for step in some for formula in steps.formulas_read_by(step))
        return frozenset(variable for formula in formulas for variable in formula.reads)

    def has_an_effect(step: steps.Step) -> bool:
        sets_state = isinstance(step, steps.Set) and isinstance(step.target, State)
        return sets_state or isinstance(step, steps.Do)

    done_with = (read_by(earlier) - read_by(later)).difference(
        () if is_an_action else routine.results
    )
    return done_with | read_by(filter(has_an_effect, earlier))


def _leaves_no_gap(step: steps.Named, routine: Routine) -> bool:
    """Whether the steps after it can do without the rolls and names that it makes."""
    inside = set(steps.walk([step]))
    made: set[Variable] = {
        variable
        for inner in inside
        for variable in steps.values_written_by(inner)
        if not isinstance(variable, Field)
    }
    outside = (other for other in steps.walk(routine.steps) if other not in inside)
    return all(made.isdisjoint(formula.reads) for other in outside for formula in other.formulas)
