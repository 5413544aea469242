"""`adds` and `sets`: what conditions and powers make of a sheet field or a named formula.

The value is wrapped once, where it is declared, so everything that reads it sees the change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from tablelaw.immutable import immutable
from tablelaw.language.build import synthetic
from tablelaw.language.build.fields import flag
from tablelaw.language.build.implied import Implied
from tablelaw.language.build.written_steps import EFFECT_SECTIONS
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import require
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import Formula, Modifier, NamedFormula
from tablelaw.language.formulas.types import WHOLE, YES_NO, common
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping, as_scalar

_VERBS: tuple[Literal["adds", "sets"], ...] = ("adds", "sets")


@immutable
class WrittenModifier:
    effect: Scalar
    declared: Mapping
    """The whole condition or power."""
    verb: Literal["adds", "sets"]
    heading: Scalar
    value: Scalar

    @property
    def name(self) -> str:
        return self.heading.text.partition("(")[0].strip()

    @property
    def names_its_values(self) -> bool:
        return "(" in self.heading.text


def written_modifiers(implied: Implied) -> Iterator[WrittenModifier]:
    for section in EFFECT_SECTIONS:
        for effect, node in implied.merged.mapping(section).entries:
            declared = as_mapping(node)
            for verb in _VERBS:
                for heading, value in declared.mapping(verb).entries:
                    yield WrittenModifier(effect, declared, verb, heading, as_scalar(value))
            if flag(declared, "skips_turn"):
                loses_turn = Scalar(implied.spelling("loses_turn"), effect.place)
                skips = Scalar("yes", effect.place)
                yield WrittenModifier(effect, declared, "sets", loses_turn, skips)
    takes_turns = implied.spelling("takes_turns")
    if implied.has_left and implied.is_declared(takes_turns):
        # Last, so that no rule gives turns to someone who is gone.
        place = implied.merged.place
        gone, name, no = (Scalar(text, place) for text in (implied.has_left, takes_turns, "no"))
        yield WrittenModifier(gone, Mapping((), place), "sets", name, no)


def with_modifiers(plain: NamedFormula, modifiers: Sequence[Modifier]) -> NamedFormula:
    if not modifiers:
        return plain
    body = plain.body
    if terms := tuple(("+", _added(each)) for each in modifiers if each.verb == "adds"):
        body = tree.Arithmetic(body.type, body.place, body, terms)  # type: ignore[arg-type]
        if plain.least:
            # Rules can take it below its `min`, and then no condition brings it up.
            floor = tree.Call(plain.body.type, body.place, Function.MIN, (plain.least, plain.body))
            body = tree.Call(body.type, body.place, Function.MAX, (floor, body))
    for modifier in (each for each in modifiers if each.verb == "sets"):
        of_type = common(body.type, modifier.value.type)
        if of_type is None:
            require(modifier.value, body.type)
        body = tree.Conditional(
            of_type or body.type, body.place, modifier.held, modifier.value, body
        )
    return replace(plain, body=body, modifiers=tuple(modifiers), unmodified=plain)


def _added(modifier: Modifier) -> Formula:
    nothing = synthetic.number(0, modifier.value.place)
    return replace(
        synthetic.conditional(modifier.held, modifier.value, nothing), type=modifier.value.type
    )


def is_held(how_much: Formula) -> Formula:
    """Of the value that has an effect's name. A number is a level, and 0 is none."""
    if how_much.type is WHOLE:
        return synthetic.compare(how_much, ">", synthetic.number(0, how_much.place))
    return require(how_much, YES_NO)
