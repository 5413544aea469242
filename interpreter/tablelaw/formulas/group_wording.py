"""A function over a group in words, for explanations: "the highest hp among everyone"."""

import re

from tablelaw.formulas import syntax
from tablelaw.formulas.group_functions import GroupFunction
from tablelaw.names import spoken

_PHRASES = {
    GroupFunction.COUNT: "how many there are among {group}",
    GroupFunction.FIRST: "the first among {group}",
    GroupFunction.NTH: "number {value} among {group}",
    GroupFunction.SUM: "the sum of {value} over {group}",
    GroupFunction.HIGHEST: "the highest {value} among {group}",
    GroupFunction.LOWEST: "the lowest {value} among {group}",
    GroupFunction.WITH_HIGHEST: "the one with the highest {value} among {group}",
    GroupFunction.WITH_LOWEST: "the one with the lowest {value} among {group}",
    GroupFunction.ANY: "{value} for any among {group}",
    GroupFunction.ALL: "{value} for all among {group}",
}
_DOT = re.compile(r"(?<=[^\W\d])\.(?=[^\W\d])")


def group_in_words(function: GroupFunction, call: syntax.GroupCall, source: str) -> str:
    before, after = (
        source[call.offset : call.each.offset],
        _up_to_bracket(source[call.each.offset :]),
    )
    value = before.partition("(")[2].rstrip()[: -len("for")]
    group = re.sub(r"^\w+\s*in\b", "", after, flags=re.IGNORECASE)
    if isinstance(call.group, syntax.NumberRange):
        group = f"{call.each.name} from {group}"
    phrase = _PHRASES[function].format(value=value, group=group)
    own_fields = re.sub(rf"\b{call.each.name}\.(?!\()", "", phrase, flags=re.IGNORECASE)
    return " ".join(spoken(_DOT.sub("'s ", own_fields)).split())


def _up_to_bracket(text: str) -> str:
    """As far as the bracket that closes the call."""
    depth = 1
    for index, character in enumerate(text):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth == 0:
            return text[:index]
    return text
