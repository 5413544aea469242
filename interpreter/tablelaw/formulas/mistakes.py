"""What to say when a formula does not parse: most often, how its idea is spelt here."""

import re
from collections.abc import Collection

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


def describe_mistake(text: str, offset: int, expected: Collection[str]) -> str:
    before, rest = text[:offset].replace("\0", " "), text[offset:]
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
