"""A part of a rule as it was picked. Every value is text, as a form holds it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Section: TypeAlias = Literal["changes", "conditions", "powers", "actions", "state"]

NUMBER = "(number)"
"""The operand that is typed in. No name has brackets."""


@dataclass
class Term:
    operand: str = NUMBER
    sign: str = "+"
    scale: str = ""
    number: str = "1"
    setting: str = ""
    """That which holds the number, once it has one."""


@dataclass
class Amount:
    terms: list[Term] = field(default_factory=lambda: [Term()])
    at_least_0: str = ""


@dataclass
class Comparison:
    left: str = ""
    operator: str = ">="
    """For a yes or no, it is `is` or `not`."""
    amount: Amount = field(default_factory=Amount)
    word: str = ""


@dataclass
class Test:
    comparisons: list[Comparison] = field(default_factory=list)
    joiner: str = "and"


@dataclass
class Lasts:
    kind: str = ""
    count: Term = field(default_factory=Term)


@dataclass
class Effect:
    """Which of its fields count depends on the verb."""

    verb: str = ""
    target: str = ""
    """What is changed, given or lifted, or the name of the roll."""
    who: str = ""
    amount: Amount = field(default_factory=Amount)
    word: str = ""
    """A value that is no number, the kind of die, or what is said."""
    lasts: Lasts = field(default_factory=Lasts)
    test: Test = field(default_factory=Test)
    effects: list["Effect"] = field(default_factory=list)


@dataclass
class Cost:
    name: str = ""
    count: Term = field(default_factory=Term)


@dataclass
class Part:
    """Which of its fields count depends on the section."""

    section: Section
    name: str = ""
    moment: str = ""
    """Such as `after roll_damage`. A power with none is an action."""
    role: str = ""
    """Whose power it is at that moment, or whom an action targets."""
    test: Test = field(default_factory=Test)
    effects: list[Effect] = field(default_factory=list)
    modifiers: list[Effect] = field(default_factory=list)
    """With the verb `adds` or `sets`."""
    costs: list[Cost] = field(default_factory=list)
    gives: str = ""
    lasts: Lasts = field(default_factory=Lasts)
    skips_turn: str = ""
    is_everyones: str = ""
    is_used: str = ""
    """Whether a simulated fighter takes it as an action."""
    start: str = "2"
    resets: str = ""

    @property
    def is_an_action(self) -> bool:
        return self.section == "actions" or (self.section == "powers" and not self.moment)
