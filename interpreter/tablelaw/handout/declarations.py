"""What a program declares, each thing described for a GM."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tablelaw.documents.blocks import Sentence, Wording, code, filled, joined
from tablelaw.formulas import tree
from tablelaw.formulas.printer import with_arguments, written
from tablelaw.formulas.tree import Formula, NamedFormula, Table, is_constant, is_variable
from tablelaw.formulas.types import DECIMAL, WHOLE, YES_NO, Basic, Entry, WordList, Words
from tablelaw.handout.authors import authors, path_of
from tablelaw.program.dice import FACE, Die
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine

ROUTINE_PARTS = ("options", "values", "results", "tallies")


@dataclass(frozen=True)
class Declared:
    name: str
    description: Sentence
    about: str = ""
    house_rules: tuple[str, ...] = ()


def declared_in(program: Program, section: str) -> list[Declared]:
    match section:
        case "formulas":
            formulas = (*program.formulas.values(), *program.formulas_with_arguments.values())
            return [_named_formula(it) for it in formulas]
        case "words":
            return [
                Declared(name, code(", ".join(it.words)), "", authors(program, section, name))
                for name, it in program.vocabulary.lists.items()
            ]
        case "tables":
            return [_table(program, it) for it in program.tables.values()]
        case "dice":
            return [_die(program, it) for it in program.dice.values()]
        case "fight":
            return list(_fight(program))
    return [_field(program, it) for it in program.fields_in(section)]


def declared_by(program: Program, routine: Routine, part: str) -> list[Declared]:
    if part != "tallies":
        return [_field(program, it) for it in routine.fields.values() if it.section == part]
    return [
        Declared(name, _formula(it), "", authors(program, *path_of(program, routine), part, name))
        for name, it in routine.tallies.items()
    ]


def layers(formula: NamedFormula) -> list[NamedFormula]:
    """The ruleset's formula, and then each house rule's that builds on the one before."""
    used = (it.formula for it in _parts(formula.body) if isinstance(it, tree.Derived))
    under = next((it for it in used if it.overridden_by and it.name == formula.name), None)
    return [*(layers(under) if under else []), formula]


def _parts(formula: Formula) -> Iterator[Formula]:
    yield formula
    for part in formula.parts:
        yield from _parts(part)


def _named_formula(formula: NamedFormula) -> Declared:
    stacked = layers(formula)
    description = joined((_formula(it.body) for it in stacked), ", and then ")
    rules = dict.fromkeys(rule for it in stacked for rule in it.house_rules)
    heading = with_arguments(formula.name, (it.name for it in formula.parameters))
    return Declared(heading, description, formula.about, tuple(rules))


def _field(program: Program, field: Field) -> Declared:
    return Declared(
        field.name, _phrases(_about_field(program, field)), field.about, field.house_rules
    )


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
    if field.deferred:
        yield filled("deferred ({})", code(field.deferred))


def _table(program: Program, table: Table) -> Declared:
    text = program.vocabulary.text
    rows = (f"{text(key, table.key_type)}: {text(it, table.value_type)}" for key, it in table.rows)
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
        *(filled(form, _formula(it)) for form, it in repeats.items() if not is_constant(it, False)),
        *(
            filled("takes {} ({})", code(it.name), _field(program, it).description)
            for it in die.inputs.values()
        ),
    ]
    return Declared(die.name, _phrases(phrases), "", die.house_rules)


def _fight(program: Program) -> Iterator[Declared]:
    fight, clock = program.fight, program.fight.clock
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
    return [filled("{} is {}", key, _formula(it)) for key, it in formulas.items() if it]


def _formula(formula: Formula) -> Sentence:
    return code(written(formula))


def _phrases(phrases: Iterable[Wording]) -> Sentence:
    return joined(phrases, ", ")
