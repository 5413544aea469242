"""A condition or a power in sentences, made only from what it declares."""

from collections.abc import Iterator

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Modifier, NamedFormula
from tablelaw.language.program.effects import EVERY_POWER, Condition, Effect, Power
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Template
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import fold, listed, spoken, unprimed


def what_it_does(effect: Effect, program: Program) -> Iterator[Template]:
    """What it does at a moment is told at that moment, among the steps."""
    if isinstance(effect, Power) and effect.listed_under:
        yield (f"A character lists it under {spoken(effect.listed_under.name)}.",)
    elif isinstance(effect, Power) and tree.is_constant(_who_has(effect), True):
        yield ("Everyone has it.",)
    elif isinstance(effect, Power):
        yield ("A character has it when ", _who_has(effect), ".")
    yield from each_change_once(effect, program)
    if isinstance(effect, Condition):
        if effect.forbids:
            yield (f"They cannot use {listed(map(_forbidden, effect.forbids), 'or')}.",)
        yield from _its_end(effect, program)


def changes_made(
    effect: Effect, program: Program
) -> Iterator[tuple[NamedFormula, Modifier, Template]]:
    """One that names the giver comes once for each giver that there can be."""
    for named in program.modified_formulas:
        for modifier in named.modifiers:
            if modifier.declared_at == effect.place:
                yield named, modifier, _change(named, modifier, program)


def each_change_once(effect: Effect, program: Program) -> list[Template]:
    made = changes_made(effect, program)
    return [*{(named, modifier.verb): sentence for named, modifier, sentence in made}.values()]


def _forbidden(name: Scalar) -> str:
    if fold(name.text) == EVERY_POWER:
        return "any power that is an action, has a cost or a limit, or is a choice"
    return spoken(name.text)


def _who_has(power: Power) -> tree.Formula:
    held = power.held.body
    return held.formula.body if isinstance(held, tree.Derived) else held


def _change(named: NamedFormula, modifier: Modifier, program: Program) -> Template:
    if unprimed(named.name) == "loses_turn" and tree.is_constant(modifier.value, True):
        return ("They lose their turns.",)
    if unprimed(named.name) == "takes_turns" and tree.is_constant(modifier.value, True):
        return ("Their turns come round even while they are out.",)
    field = program.fields.get(named.name)
    name = program.for_players.of(field or named).title or spoken(named.name)
    name = " ".join([name, *(spoken(parameter.name) for parameter in named.parameters)])
    if modifier.verb == "adds":
        return ("It adds ", modifier.value, f" to their {name}.")
    wins = any(other.verb == "adds" for other in named.modifiers)
    return (f"It sets their {name} to ", modifier.value, ", whatever adds to it." if wins else ".")


def _its_end(condition: Condition, program: Program) -> Iterator[Template]:
    how_long = condition.lasts.wording(program.fight.clock.unit, condition.counted_by_giver)
    varies = any(giving.lasts is not condition.lasts for giving in condition.givings)
    may_end_sooner = condition.is_lifted and condition.lasts.kind != "until_lifted"
    limits = ["given for another time"] * varies + ["lifted"] * may_end_sooner
    opening = f"Unless it is {listed(limits, 'or')}, it" if limits else "It"
    yield (f"{opening} lasts ", *how_long, ".")
    if condition.ends_when:
        yield ("It ends as soon as ", condition.ends_when, ".")
    if condition.state.maximum is not None:
        yield (f"It stacks, up to {condition.state.maximum}, and all end with the latest.",)
    if condition.has_several_givers:
        givers = len(condition.doses)
        yield (f"Up to {givers} can give it to one character, and each giver's ends by itself.",)
        yield ("What names the giver counts for each of them.",)
    if condition.one_per_giver:
        yield ("It ends when its giver gives it to someone else.",)
