"""A part of a rule to YAML, and back. One that would not be written back the same is left alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tablelaw.authoring.builder.choices import (
    NUMBER,
    Amount,
    Comparison,
    Cost,
    Effect,
    Lasts,
    Part,
    Section,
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


WORDING = ("title", "about", "in_words")
"""Keys that change no play. They are left as they stand."""

_ASSIGNING = ("set", "add", "subtract")
_SCALED = re.compile(r"round_down\((?P<half>.+) / 2\)|(?P<exact>.+) / 2|2 \* (?P<twice>.+)")
_COMPARED = re.compile(r"(\S+) (>=|<=|==|!=|>|<) (.+)")
_ROLES = ("actor", "target", "holder")


@dataclass(frozen=True)
class PartReader:
    numbers: Mapping[str, str]
    """The file's own settings that are plain numbers."""
    words: frozenset[str]
    usual: UsualEffects

    def part(self, section: Section, name: str, data: Written) -> Part | None:
        try:
            part = self._part(section, name, data)
            is_whole = _meaning(written_part(part, self.usual)) == _meaning(data)
        except (AttributeError, LookupError, TypeError, StopIteration, ValueError):
            return None
        return part if is_whole else None

    def _part(self, section: Section, name: str, data: Any) -> Part:
        part = Part(section, name)
        if section == "state":
            part.start, part.resets = str(int(data["default"])), data.get("resets", "")
            return part
        verbs = (verb for verb in ("before", "after", "replace") if verb in data)
        part.moment = next((f"{verb} {data[verb].strip()}" for verb in verbs), "")
        part.role = data.get("as") or data.get("targets", "")
        test = data.get("when") or data.get("use_when", "")
        part.test = self._test("" if test == "yes" else test)
        part.is_used = "yes" if "use_when" in data else ""
        part.effects = self._effects(data.get("steps") or data.get("with") or data.get("each_turn"))
        part.modifiers = [
            self._assignment(verb, target, value)
            for verb in ("adds", "sets")
            for target, value in data.get(verb, {}).items()
        ]
        costs = data.get("costs", {}).items()
        part.costs = [Cost(paid, self._term("+", count)) for paid, count in costs]
        part.gives = data.get("gives", "").strip()
        part.lasts = self._lasts(data.get("lasts", ""))
        part.skips_turn = data.get("skips_turn", "")
        part.is_everyones = data.get("held_when", "")
        return part

    def _effects(self, steps: Any) -> list[Effect]:
        return [self._effect(step) for step in _one_change_each(steps or [])]

    def _effect(self, step: Any) -> Effect:
        if usual := next(self._as_usual(step), None):
            return usual
        verb = next(
            key for key in step if key in (*_ASSIGNING, "give", "lift", "roll", "say", "if")
        )
        if verb in _ASSIGNING:
            return self._assignment(verb, *next(iter(step[verb].items())))
        if verb == "if":
            return Effect(verb, test=self._test(step[verb]), effects=self._effects(step["then"]))
        if verb == "say":
            return Effect(verb, word=step[verb].strip())
        if verb == "roll":
            die = step.get("die") or step["sides"]
            return Effect(verb, step[verb], amount=self._amount(step["dice"]), word=die)
        who = step.get("to") or step["from"]
        return Effect(verb, step[verb].strip(), who, lasts=self._lasts(step.get("lasts", "")))

    def _as_usual(self, step: Written) -> Iterator[Effect]:
        amounts = _texts(step)
        for title, usual in self.usual.items():
            for who, amount in ((who, amount) for who in _ROLES for amount in amounts):
                if _meaning(filled_in(usual, who, amount)) == _meaning(step):
                    has_an_amount = "amount" in _texts(usual)
                    yield Effect(title, "", who, self._amount(amount if has_an_amount else "1"))

    def _assignment(self, verb: str, target: str, value: str) -> Effect:
        if value in self.words:
            return Effect(verb, target, word=value)
        return Effect(verb, target, amount=self._amount(value))

    def _test(self, text: str) -> Test:
        text = " ".join(text.split())
        joiner = "or" if " or " in text else "and"
        return Test([self._comparison(each) for each in text.split(f" {joiner} ") if each], joiner)

    def _comparison(self, text: str) -> Comparison:
        if not (found := _COMPARED.fullmatch(text)):
            name = text.removeprefix("not ")
            return Comparison(name, "is" if name == text else "not")
        left, operator, right = found.groups()
        if right in self.words:
            return Comparison(left, operator, word=right)
        return Comparison(left, operator, self._amount(right))

    def _amount(self, text: str) -> Amount:
        text = " ".join(text.split())
        floored = re.fullmatch(r"max\(0, (.+)\)", text)
        text = floored[1] if floored else text
        signed = f" - {text[1:]}" if text.startswith("-") else f" + {text}"
        _, *pieces = re.split(r" ([+-]) ", signed)
        terms = map(self._term, pieces[::2], pieces[1::2])
        return Amount(list(terms), "yes" if floored else "")

    def _term(self, sign: str, text: str) -> Term:
        if text.isdecimal():
            return Term(sign=sign, number=text)
        if text in self.numbers:
            return Term(sign=sign, number=self.numbers[text], setting=text)
        if scaled := _SCALED.fullmatch(text):
            operand = scaled["twice"] or scaled["half"] or scaled["exact"]
            return Term(operand, sign, "twice" if scaled["twice"] else "half")
        return Term(text, sign)

    def _lasts(self, data: Any) -> Lasts:
        if isinstance(data, str):
            return Lasts(data)
        ((kind, count),) = data.items()
        return Lasts(kind, self._term("+", count))


def _one_change_each(steps: Any) -> Iterator[Any]:
    """A `set` of several things does them in order, as several steps would."""
    for step in steps:
        verb = next(iter(step), "") if isinstance(step, dict) and len(step) == 1 else ""
        if verb in _ASSIGNING:
            yield from ({verb: {target: value}} for target, value in step[verb].items())
        else:
            yield step


def _texts(data: Written) -> list[str]:
    if isinstance(data, str):
        return [data]
    items = data.values() if isinstance(data, dict) else data
    return [text for item in items for text in _texts(item)]


def _meaning(data: Written) -> object:
    if isinstance(data, dict):
        return {key: _meaning(held) for key, held in data.items() if key not in WORDING} or ""
    if isinstance(data, list):
        return [_meaning(item) for item in _one_change_each(data)]
    return " ".join(data.split())
