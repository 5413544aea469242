"""Text to syntax, by the grammar beside this file."""

import re
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.language.formulas import syntax
from tablelaw.language.formulas.syntax import Located, Syntax

KEYWORDS = frozenset({"if", "then", "else", "and", "or", "not", "for", "in", "where"})

# One character for one, so that offsets still point into the text as it was typed.
_AS_TYPED = str.maketrans("−–—×÷\"'“”‘’„İ", "---*/       i")
_PLAIN_OPERATORS = {"≤": "<=", "≥": ">=", "≠": "!="}

# Tried in order against the text before the trouble, then NUL, then the text from there on.
_HABITS = [
    (r"\0[\[\]{}]", "Write names without brackets around them, as in: actor.hp - 2"),
    (r"\0[?:]", "Write a choice of values in words: if a then b else c"),
    (r"\0&", "Write 'and' in words: a and b"),
    (r"\0\|", "Write 'or' in words: a or b"),
    (r"\0!(?!=)", "Write 'not' in words: not a"),
    (r"^\s*\0=(?!=)", "Leave out the '=' at the start: write just the formula."),
    (r"\0=>", "Write 'at least' as >="),
    (r"\0=<", "Write 'at most' as <="),
    (r"<\0>", "Write 'is not equal to' as !="),
    (r"==\0=|\0=(?!=)|\0is\b", "To compare two values, write two equals signs: a == b"),
    (r"\0\^|\*\0\*", "There is no operator for powers. Multiply instead: a * a"),
    (r"\0%", "There is no % operator. For a share, multiply: round_down(a * 0.25)"),
    (
        r"\d\0d\d|\0d\d+\b",
        "Dice cannot be rolled in a formula. Use a roll step, then rolled(NAME).",
    ),
    (r"\0x[\s\d]", "Write 'times' as *"),
    (r"^\s*\0[<>≤≥≠=!]", "A comparison needs a value on each side, as in: damage > 3"),
    (r"[<>≤≥=].*\0[<>≤≥≠=]", "Compare two values at a time: 1 < a and a < 5"),
    (r"\bif\s*\(.*\0,", "Write a choice of values in words: if a then b else c"),
    (r"\0if\b", "Put this in brackets, with the 'if' first: (if a then b else c)"),
    (r"\d\0,\d", "Write decimals with a point, and large numbers with no commas."),
    (r"\w \0s \w", "Put a dot between a character and their field, as in: target.hp"),
    (r"\0;", "Separate values with a comma: max(a, b)"),
]
_MISSING = {
    "THEN": "'then' should come here: if a then b else c",
    "ELSE": "'else' should come here, with the value for when the test fails: if a then b else c",
}
_TWO_NAMES = re.compile(r"([^\W\d]\w*)\s+\0([^\W\d]\w*)")


def parse(formula: Located) -> Syntax:
    if len(formula.text) > limits.FORMULA_CHARACTERS:
        raise error(
            formula.place_at(0),
            f"This formula is longer than the limit of {limits.FORMULA_CHARACTERS:,} characters. "
            "Split it into named parts.",
        )
    text = formula.text.translate(_AS_TYPED).lower().rstrip()
    try:
        parsed = _parse_text(text)
    except UnexpectedInput as problem:
        at_end = isinstance(problem, UnexpectedToken) and problem.token.type == "$END"
        expected = problem.expected if isinstance(problem, UnexpectedToken) else set()
        offset = len(text) if at_end else problem.pos_in_stream or 0
        raise error(formula.place_at(offset), describe_mistake(text, offset, expected)) from None
    if parsed.levels > limits.FORMULA_LEVELS:
        raise error(
            formula.place_at(0),
            f"This formula nests deeper than the limit of {limits.FORMULA_LEVELS} levels. "
            "Split it into named parts.",
        )
    return parsed


@lru_cache(maxsize=4096)
def _parse_text(text: str) -> Syntax:
    parsed: object = _parser().parse(text)
    assert isinstance(parsed, Syntax)
    return parsed


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    # The basic lexer reads whole words; Lark's default would split `a order` into `a or der`.
    return Lark(
        grammar, start="formula", parser="lalr", lexer="basic", transformer=_SyntaxBuilder()
    )


def _start(token: Token) -> int:
    return token.start_pos or 0


def _levels(*parts: syntax.SyntaxNode | None) -> int:
    return max(part.levels for part in parts if part)


@v_args(inline=True)
class _SyntaxBuilder(Transformer[Token, Syntax]):
    """Runs as the parser goes, so no formula is too long for Python's stack."""

    def number(self, digits: Token) -> Syntax:
        return syntax.Number(_start(digits), 0, Fraction(digits), str(digits))

    def name(self, word: Token) -> syntax.Name:
        return syntax.Name(_start(word), 0, _PLAIN_OPERATORS.get(word, str(word)))

    def brackets(self, inner: Syntax) -> Syntax:
        return replace(inner, levels=inner.levels + 1)

    def member(self, owner: Syntax, field: Token) -> Syntax:
        levels = owner.levels + (not isinstance(owner, syntax.Name))
        return syntax.Member(owner.offset, levels, owner, self.name(field))

    def member_named_by(self, owner: Syntax, word: Syntax) -> Syntax:
        return syntax.MemberNamedBy(owner.offset, _levels(owner, word) + 1, owner, word)

    def prefix(self, operator: Token, operand: Syntax) -> Syntax:
        levels = operand.levels + isinstance(operand, syntax.Prefix)
        return syntax.Prefix(_start(operator), levels, str(operator), operand)

    def conditional(self, keyword: Token, test: Syntax, then: Syntax, otherwise: Syntax) -> Syntax:
        levels = _levels(test, then, otherwise) + 1
        return syntax.IfThenElse(_start(keyword), levels, test, then, otherwise)

    def call(self, function: Token, *arguments: Syntax) -> Syntax:
        return syntax.FunctionCall(
            _start(function), _levels(*arguments) + 1, str(function), arguments
        )

    def member_call(self, owner: Syntax, function: Token, *arguments: Syntax) -> Syntax:
        levels = _levels(owner, *arguments) + 1
        return syntax.FunctionCall(owner.offset, levels, str(function), arguments, owner)

    def numbers(self, first: Syntax, word: Token, last: Syntax) -> syntax.NumberRange:
        return syntax.NumberRange(first.offset, _levels(first, last), first, self.name(word), last)

    def over_group(
        self,
        name: Token,
        value: Syntax | None,
        each: Token,
        group: Syntax | syntax.NumberRange,
        where: Syntax | None,
    ) -> Syntax:
        levels = _levels(value, group, where) + 1
        each_name = self.name(each)
        return syntax.GroupCall(_start(name), levels, str(name), value, each_name, group, where)

    def chain(self, *parts: Syntax | Token) -> Syntax:
        operands = tuple(part for part in parts if isinstance(part, Syntax))
        operators = tuple(self.name(part) for part in parts if isinstance(part, Token))
        return syntax.Chain(operands[0].offset, _levels(*operands), operands, operators)

    either = both = comparison = sum = product = chain


def describe_mistake(text: str, offset: int, expected: Collection[str]) -> str:
    before = text[:offset].replace("\0", " ")
    rest = text[offset:]
    marked = f"{before[-200:]}\0{rest[:40]}"
    for pattern, advice in _HABITS:
        if re.search(pattern, marked):
            return advice
    if not text.strip():
        return "A formula is missing here."
    if "NUMBER" in expected:
        return "A number or a name should come here." if rest else "The formula ends too soon."
    if rest.startswith(")") and before.count("(") <= before.count(")"):
        return "This ')' has no '(' before it."
    if not rest and before.count("(") > before.count(")"):
        return "A ')' is missing at the end of this formula."
    if not expected:
        return f"'{rest[0]}' cannot be used in a formula."
    if before.rstrip().endswith("."):
        return "The name of a field should follow the dot."
    for keyword, advice in _MISSING.items():
        word = keyword.lower()
        if len(re.findall(r"\bif\b", text)) > len(re.findall(rf"\b{word}\b", text)):
            return advice
    if names := _TWO_NAMES.search(marked):
        return (
            f"Something is missing between '{names[1]}' and '{names[2]}'. Add an operator such "
            f"as + or 'and', or if this is one name, write it as {names[1]}_{names[2]}."
        )
    return "An operator such as + or * should come here." if rest else "The formula ends too soon."
