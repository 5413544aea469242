"""What players call each thing in the rules, and the values of the settings that they play with."""

from contextlib import suppress

from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.tree import (
    SELF,
    Derived,
    Formula,
    NamedFormula,
    Reference,
    Value,
    Variable,
)
from tablelaw.language.formulas.types import CHARACTER, SIDE, Type
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import every_step
from tablelaw.language.program.steps import Routine, Template
from tablelaw.names import spoken

_DENIALS = {
    "is": "is not",
    "was": "was not",
    "has": "has not",
    "can": "cannot",
    "may": "may not",
    "would": "would not",
}
_ADJECTIVE_ENDINGS = (
    "ed",
    "ing",
    "ient",
    "ible",
    "able",
    "ical",
    "ous",
    "ful",
    "less",
    "ive",
    "en",
)
_ADJECTIVES = ("out", "down", "up", "prone", "dead", "asleep", "awake", "blind", "ready", "hurt")
_PARTICLES = {"down", "out", "up", "back", "aside", "over"}
_OUTCOMES = {"hit", "miss", "success", "failure", "botch", "fumble", "victory", "draw", "tie"}
_PREPOSITIONS = {"against", "to", "of", "for", "with", "from", "on", "by", "at"}


class Terms:
    def __init__(self, prepared: PreparedEncounter) -> None:
        self._prepared = prepared
        self.program = program = prepared.program
        self._phrases: dict[Variable, str] = {SELF: "the character"}
        for roll in program.rolls.values():
            self._phrases |= _parts_of(roll)
        for call in (do for do in every_step(program) if isinstance(do, steps.Do)):
            source = quoted(self.label(call.routine))
            for output in (output for output in call.outputs if output.is_new):
                self._phrases[output.variable] = f"the {self.label(output.result)} from {source}"

    def label(self, part: Variable | NamedFormula | Routine | steps.Named) -> str:
        return self.program.for_players.of(part).title or spoken(part.name)

    def label_of(self, formula: Formula) -> str:
        """Nothing, unless the formula is just one name."""
        if isinstance(formula, Reference) and formula.variable not in self._phrases:
            return self.label(formula.variable)
        return self.label(formula.formula) if isinstance(formula, Derived) else ""

    def phrase(self, variable: Variable) -> str:
        return self._phrases.get(variable) or f"the {self.label(variable)}"

    def value(self, value: Value, of_type: Type) -> str:
        return spoken(self._prepared.vocabulary.text(value, of_type))

    def settled(self, formula: Formula) -> Value | None:
        """Its value, if the settings alone decide it."""
        is_fixed = all(
            isinstance(variable, Field) and variable.section == "settings"
            for variable in formula.reads
        )
        if is_fixed and not formula.group_depth and formula.type not in (CHARACTER, SIDE):
            with suppress(TablelawError):  # It may be in a branch that is never taken.
                found: Value = self._prepared.evaluator.outside_a_fight(formula, {})
                return found
        return None

    def own_sentence(self, part: NamedFormula | Routine | steps.Named | steps.Changed) -> str:
        return self.filled_in(self.program.for_players.of(part).in_words)

    def filled_in(self, sentence: Template) -> str:
        work_out = self._prepared.evaluator.outside_a_fight
        return "".join(
            piece if isinstance(piece, str) else self.value(work_out(piece, {}), piece.type)
            for piece in sentence
        )


def _parts_of(roll: RollName) -> dict[Variable, str]:
    name = spoken(roll.name)
    phrases = dict.fromkeys(roll.variables, f"the {name} dice")
    for faces, count in roll.counts.items():
        if isinstance(faces, range):
            ends = " to ".join(map(str, sorted({faces[0], faces[-1]})))
            phrases[count] = f"the number of {name} dice showing {ends}"
        else:  # One side can have a symbol twice.
            phrases[count] = f"the number of {spoken(faces)} symbols in the {name} roll"
    return phrases | {roll.score: f"the {name} roll"}


def statement(subject: str, label: str, holds: bool) -> str:
    """A yes-or-no name as a clause. The subject may be empty."""
    if natural := natural_statement(subject, label, holds):
        return natural
    if subject:
        return f"{subject} {_is(holds)} marked {quoted(label)}"
    return f"{quoted(label)} {'applies' if holds else 'does not apply'}"


def natural_statement(subject: str, label: str, holds: bool) -> str | None:
    """`the target` and `can parry` make `the target can parry`. None if its words are unknown."""
    words = label.split()
    verb = next((index for index, word in enumerate(words) if word in _DENIALS), None)
    if verb is not None:
        if not holds:
            owns = words[verb] == "has" and not words[-1].endswith(("ed", "left"))
            words[verb] = "does not have" if owns else _DENIALS[words[verb]]
        owner = possessive(subject) if subject else "the"
        return " ".join([owner if verb else subject or "it", *words])
    if _is_adjective(words[0]) and set(words[1:]) <= _PARTICLES:
        return f"{subject or 'it'} {_is(holds)} {label}"
    if not subject and words[-1] in _OUTCOMES:
        return f"it {_is(holds)} {'an' if label[0] in 'aeiou' else 'a'} {label}"
    return None


def _is(holds: bool) -> str:
    return "is" if holds else "is not"


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or (len(word) > 5 and word.endswith(_ADJECTIVE_ENDINGS))


def is_plural(label: str) -> bool:
    """By its main word, which in `seconds to react` is the one before the preposition."""
    words = label.split()
    end = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    main = words[end - 1]
    return main == "dice" or (main.endswith("s") and not main.endswith(("ss", "us", "is", "ics")))


def applied_to(label: str, what: str) -> str:
    """A formula with its arguments, as in `defense against the attacker`."""
    words = label.split()
    takes_it_directly = words[-1] in _PREPOSITIONS or words[0] in ("can", "may", "would")
    return f"{label} {what}" if takes_it_directly else f"{label} for {what}"


def face_called(written: object) -> str:
    return spoken(str(written)).replace("+", " + ")


def possessive(owner: str) -> str:
    return f"{owner}'s"


def quoted(name: str) -> str:
    return f"“{name}”"


def unhyphenated(name: str) -> str:
    """For the name of a file, such as a ruleset or a house rule."""
    return name.replace("-", " ").replace("_", " ")
