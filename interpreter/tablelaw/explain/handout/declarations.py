"""What a program declares, each thing described for a GM."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from tablelaw.explain.documents.blocks import Sentence, Wording, code, filled, joined
from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.printer import with_arguments, written
from tablelaw.language.formulas.tree import (
    Formula,
    NamedFormula,
    Table,
    is_constant,
    is_variable,
    walk,
)
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO, Basic, Entry, WordList, Words
from tablelaw.language.program import steps
from tablelaw.language.program.dice import FACE, Die
from tablelaw.language.program.fields import Field, Resets
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.language.reading.nodes import Mapping, Node, is_blank
from tablelaw.names import fold

ROUTINE_PARTS = ("options", "values", "results", "tallies")


@dataclass(frozen=True)
class Declared:
    name: str
    description: Sentence
    about: str = ""
    house_rules: tuple[str, ...] = ()
    field: Field | None = None


def declared_in(program: Program, section: str) -> list[Declared]:
    match section:
        case "formulas":
            formulas = (*program.formulas.values(), *program.formulas_with_arguments.values())
            return [_named_formula(formula) for formula in formulas]
        case "words":
            return [
                Declared(name, code(", ".join(words.words)), "", authors(program, section, name))
                for name, words in program.vocabulary.lists.items()
            ]
        case "tables":
            return [_table(program, table) for table in program.tables.values()]
        case "dice":
            return [_die(program, die) for die in program.dice.values()]
        case "fight":
            return list(_fight(program))
    # Where a condition is told, so is how long it lasts. Its state would give only half of that.
    conditions = program.conditions.values()
    of_conditions = {each.state for each in conditions if each.state.place == each.place}
    of_conditions.update(each.goes_on for each in conditions if each.goes_on)
    fields = (field for field in program.fields_in(section) if field not in of_conditions)
    return [_field(program, field) for field in fields]


def declared_by(program: Program, routine: Routine, part: str) -> list[Declared]:
    if part != "tallies":
        return [
            _field(program, field) for field in routine.fields.values() if field.section == part
        ]
    return [
        Declared(
            name, _formula(formula), "", authors(program, *path_of(program, routine), part, name)
        )
        for name, formula in routine.tallies.items()
    ]


def layers(formula: NamedFormula) -> list[NamedFormula]:
    """The ruleset's formula, and then each house rule's that builds on the one before."""
    formula = replace(formula, body=formula.as_written.body)
    used = (part.formula for part in walk(formula.body) if isinstance(part, tree.Derived))
    under = next(
        (named for named in used if named.overridden_by and named.name == formula.name), None
    )
    return [*(layers(under) if under else []), formula]


def resets_of_a_set(size: NamedFormula) -> set[Resets]:
    """Empty if it never does."""
    return {read.resets for read in size.body.reads if isinstance(read, Field) and read.resets}


def _named_formula(formula: NamedFormula) -> Declared:
    if formula.contains:
        resets = [filled("resets ({})", code(when)) for when in resets_of_a_set(formula)]
        description = joined(["a set of characters", *resets], ", ")
        return Declared(formula.name, description, formula.about, formula.house_rules)
    stacked = layers(formula)
    description = joined((_formula(layer.body) for layer in stacked), ", and then ")
    rules = dict.fromkeys(rule for layer in stacked for rule in layer.house_rules)
    heading = with_arguments(formula.name, (parameter.name for parameter in formula.parameters))
    return Declared(heading, description, formula.about, tuple(rules))


def _field(program: Program, field: Field) -> Declared:
    description = _phrases(_about_field(program, field))
    return Declared(field.name, description, field.about, field.house_rules, field)


def _about_field(program: Program, field: Field) -> Iterator[Wording]:
    if field.required:
        yield "required"
    elif field.default.place != field.place:  # Otherwise none was written.
        yield filled("by default {}", _formula(field.default))
    match field.type:
        case Words(words=words):
            yield filled("one of {}", code(", ".join(words)))
        case WordList(catalogue=name):
            yield filled("any of {}", code(", ".join(program.vocabulary.catalogues[name].fields)))
        case Entry(catalogue=name):
            yield filled("from the catalogue {}", code(name))
        case Basic() if field.type not in (WHOLE, YES_NO):
            yield "a decimal" if field.type is DECIMAL else str(field.type)
    for form, bound in (("at least {}", field.minimum), ("at most {}", field.maximum)):
        if bound is not None:
            yield filled(form, code(program.vocabulary.text(bound, field.type)))
    if field.is_shared:
        yield "shared by the side"
    if field.resets:
        yield filled("resets ({})", code(field.resets))
    if field.deferred:
        yield filled("deferred ({})", code(field.deferred))


def _table(program: Program, table: Table) -> Declared:
    text = program.vocabulary.text
    rows = (
        f"{text(key, table.key_type)}: {text(row, table.value_type)}" for key, row in table.rows
    )
    return Declared(table.name, code(", ".join(rows)), table.about, table.house_rules)


def _die(program: Program, die: Die) -> Declared:
    repeats = {
        "explodes when {}": die.explode,
        "rerolled while {}": die.reroll,
        "rerolled once when {}": die.reroll_once,
    }
    faces = ", ".join(str(face.written) for face in die.faces)
    phrases = [
        filled("{} sides", _formula(die.sides)) if die.sides else "",
        filled("showing {}", code(faces)) if faces else "",
        "" if is_variable(die.score, FACE) else filled("scores {}", _formula(die.score)),
        *(
            filled(form, _formula(formula))
            for form, formula in repeats.items()
            if not is_constant(formula, False)
        ),
        *(
            filled("takes {} ({})", code(field.name), _field(program, field).description)
            for field in die.inputs.values()
        ),
    ]
    return Declared(die.name, _phrases(phrases), "", die.house_rules)


def _fight(program: Program) -> Iterator[Declared]:
    fight = program.fight
    clock = program.fight.clock
    parts = {
        "sides": code(str(fight.sides or "")),
        "clock": _phrases(
            [
                filled("counted by the {}", code(clock.unit)),
                *_keyed(now=clock.now, due=clock.due, order=clock.order),
            ]
        ),
        "health": _phrases(
            _keyed(left=fight.health.left, full=fight.health.full) if fight.health else ()
        ),
    }
    parts["fates"] = _phrases(_keyed(**fight.fates) if len(fight.fates) > 2 else ())
    for name, description in parts.items():
        if description:
            yield Declared(name, description, "", authors(program, "fight", name))


def _keyed(**formulas: Formula | None) -> list[Sentence]:
    return [
        filled("{} is {}", key, _formula(formula)) for key, formula in formulas.items() if formula
    ]


def _formula(formula: Formula) -> Sentence:
    return code(written(formula))


def _phrases(phrases: Iterable[Wording]) -> Sentence:
    return joined(phrases, ", ")


def authors(program: Program, *path: str) -> tuple[str, ...]:
    """The house rules that declare anything at a path such as `catalogues, weapon, entries`."""
    return tuple(rule.name for rule in program.house_rules if _has(rule.document.root, path))


def _has(node: Node, path: tuple[str, ...]) -> bool:
    if not path:
        return not is_blank(node)
    entries = node.entries if isinstance(node, Mapping) else ()
    return any(fold(key.text) == fold(path[0]) and _has(item, path[1:]) for key, item in entries)


def path_of(program: Program, routine: Routine) -> tuple[str, str]:
    if routine.name in program.actions:
        return "actions", routine.name
    return "procedures" if routine.name in program.procedures else "fight", routine.name


def authors_of_steps(program: Program, routine: Routine) -> tuple[str, ...]:
    """Those that wrote the routine's whole list of steps, and did not just hook onto it."""
    section, name = path_of(program, routine)
    if section == "actions" and name in program.powers:
        return program.powers[name].house_rules
    return authors(program, section, name, *([] if section == "fight" else ["steps"]))


def changes_by(rule: str, changes: Steps) -> Steps:
    def is_its_own(change: Step) -> bool:
        inside = steps.walk([change])
        return any(isinstance(step, steps.Changed) and step.house_rule == rule for step in inside)

    return tuple(filter(is_its_own, changes))


def changes_in(block: Steps, also: Callable[[Step], bool] = lambda _: False) -> Steps:
    """Only the outermost of the house rules' changes, and of whatever else is wanted `also`."""
    found: dict[Place, Step] = {}  # A hook on rolls stands at each of them, but is given once.
    for step in block:
        match step:
            case _ if isinstance(step, steps.Changed) or also(step):
                found[step.place] = step
            case steps.Branch(then=(steps.Changed(),)):  # A replacement that has a `when`.
                found[step.place] = replace(step, otherwise=changes_in(step.otherwise, also))
            case steps.Lowered():
                found |= {change.place: change for change in changes_in(step.shown, also)}
            case _ if not isinstance(step, steps.Redo):
                inner = (
                    change for each in steps.blocks_in(step) for change in changes_in(each, also)
                )
                found |= {step.place: step for step in inner}
    return tuple(found.values())
