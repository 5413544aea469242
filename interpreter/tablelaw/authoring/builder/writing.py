"""Choices as the plain data of a house rule."""

import re
from collections.abc import Mapping

from tablelaw.authoring.builder.choices import (
    NUMBER,
    Amount,
    Comparison,
    Effect,
    Lasts,
    Part,
    Term,
    Test,
)
from tablelaw.language.reading.nodes import Written
from tablelaw.language.reading.yaml_writer import OneLine

UsualEffects = Mapping[str, Written]
"""Steps by their titles, with `who` and `amount` where those go."""


def written_part(part: Part, usual: UsualEffects) -> dict[str, Written]:
    verb, _, step = part.moment.partition(" ")
    steps = [written_effect(effect, usual) for effect in part.effects]
    test = written_test(part.test)
    costs = OneLine((cost.name, _term(cost.count)) for cost in part.costs)
    keys: dict[str, Written] = {}
    if part.section == "state":
        return OneLine(_filled({"default": part.start, "min": "0", "resets": part.resets}))
    if part.section == "changes":
        return _filled({verb: step, "when": test, "with" if verb == "replace" else "steps": steps})
    if part.section == "conditions":
        keys["lasts"] = _lasts(part.lasts)
        keys["skips_turn"] = part.skips_turn
    keys["held_when"] = part.is_everyones
    for kind in ("adds", "sets"):
        changed = (modifier for modifier in part.modifiers if modifier.verb == kind)
        keys[kind] = OneLine((each.target, each.word or _amount(each.amount)) for each in changed)
    if part.section == "conditions":
        return _filled(keys | {"each_turn": steps})
    if part.section == "powers" and not (steps or part.gives):
        return _filled(keys)
    if part.is_an_action:
        keys |= {"targets": part.role, "costs": costs, "use_when": part.is_used and (test or "yes")}
    else:
        keys |= {verb: step, "as": part.role, "when": test, "costs": costs}
        keys["use_when"] = part.is_used
    return _filled(keys | {"gives": part.gives, "steps": steps})


def written_effect(effect: Effect, usual: UsualEffects) -> Written:
    amount = _amount(effect.amount)
    match effect.verb:
        case "add" | "subtract" | "set":
            return {effect.verb: OneLine({effect.target: effect.word or amount})}
        case "give":
            given = {"give": effect.target, "to": effect.who, "lasts": _lasts(effect.lasts)}
            return OneLine(_filled(given))
        case "lift":
            return OneLine({"lift": effect.target, "from": effect.who})
        case "roll":
            kind = "sides" if effect.word.isdecimal() else "die"
            return OneLine({"roll": effect.target, "dice": amount, kind: effect.word})
        case "say":
            return {"say": effect.word}
        case "if":
            then = [written_effect(inner, usual) for inner in effect.effects]
            return {"if": written_test(effect.test), "then": then}
    step = filled_in(usual[effect.verb], effect.who, amount)
    return dict(step) if isinstance(step, dict) and len(step) == 1 else step


def filled_in(step: Written, who: str, amount: str) -> Written:
    if isinstance(step, list):
        return [filled_in(item, who, amount) for item in step]
    if isinstance(step, dict):
        return OneLine((_for(key, who), filled_in(held, who, amount)) for key, held in step.items())
    return amount if step == "amount" else _for(step, who)


def written_test(test: Test) -> str:
    return f" {test.joiner} ".join(map(_comparison, test.comparisons))


def _for(text: str, who: str) -> str:
    return re.sub(r"\bwho\b", who, text)


def _comparison(comparison: Comparison) -> str:
    if comparison.operator in ("is", "not"):
        return f"not {comparison.left}" if comparison.operator == "not" else comparison.left
    right = comparison.word or _amount(comparison.amount, is_exact=True)
    return f"{comparison.left} {comparison.operator} {right}"


def _amount(amount: Amount, is_exact: bool = False) -> str:
    text = " ".join(f"{term.sign} {_term(term, is_exact)}" for term in amount.terms)
    text = text[2:] if text.startswith("+") else f"-{text[2:]}"
    return f"max(0, {text})" if amount.at_least_0 else text


def _term(term: Term, is_exact: bool = False) -> str:
    """A half is rounded down, but not for a comparison: 3 is below half of 7."""
    if term.operand == NUMBER:
        return term.setting or term.number
    if term.scale == "half":
        return f"{term.operand} / 2" if is_exact else f"round_down({term.operand} / 2)"
    return f"2 * {term.operand}" if term.scale == "twice" else term.operand


def _lasts(lasts: Lasts) -> Written:
    is_counted = lasts.kind in ("turns", "time")
    return OneLine({lasts.kind: _term(lasts.count)}) if is_counted else lasts.kind


def _filled(keys: Mapping[str, Written]) -> dict[str, Written]:
    return {key: held for key, held in keys.items() if held}
