"""What a ruleset says about how its parts are shown to players. None of it changes a fight."""

from dataclasses import dataclass, field

from tablelaw.faults import Place
from tablelaw.formulas.tree import Formula, NamedFormula, Variable
from tablelaw.program.fields import Field
from tablelaw.program.steps import Changed, Named, Routine, Template


@dataclass(frozen=True)
class Presentation:
    title: str = ""
    in_words: Template = ()
    """The ruleset's own sentence. Its formulas read nothing but settings."""
    hidden: bool = False
    on_card: Formula | None = None
    """Of a character: whether their card shows it."""


@dataclass(frozen=True)
class ForPlayers:
    by_name: dict[Place | str, Presentation] = field(default_factory=dict)
    """A formula is found by its name, and anything else by the place where it is named."""

    def of(self, part: Variable | NamedFormula | Routine | Named | Changed) -> Presentation:
        if isinstance(part, NamedFormula):
            return self.by_name.get(part.name, Presentation())
        if isinstance(part, Field | Routine | Named | Changed):
            return self.by_name.get(part.place, Presentation())
        return Presentation()
