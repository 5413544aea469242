"""The keys and values of one mapping: merged with `<<`, given twice, or split at a comma."""

import re
from collections.abc import Iterator

from tablelaw.faults import Fault, Faults, Place, note
from tablelaw.names import fold
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence

Entry = tuple[Scalar, Node]

_NEGATIVE_NUMBER = re.compile(r"[-\u2010-\u2015\u2212]\s*[\d.]")


def make_mapping(children: list[Node], place: Place, in_braces: bool, faults: Faults) -> Mapping:
    """`children` holds keys and values by turns."""
    written = list(_pairs(children, faults))
    if in_braces:
        written = _rejoined(written, faults)

    own: dict[str, Entry] = {}
    for key, value in written:
        identity = _identity(key)
        if identity in own:
            faults.add([_given_twice(own[identity][0], key)])
        else:
            own[identity] = (key, value)
    if "<<" not in own or own["<<"][0].style:
        return Mapping(tuple(own.values()), place)

    merged: dict[str, Entry] = {}
    for key, value in _entries_to_merge(*own.pop("<<"), faults):
        merged.setdefault(_identity(key), (key, value))
    return Mapping(tuple((merged | own).values()), place)


def _pairs(children: list[Node], faults: Faults) -> Iterator[Entry]:
    for key, value in zip(children[::2], children[1::2], strict=True):
        if isinstance(key, Scalar) and key.text.strip():
            yield key, value
        else:
            message = "A name belongs before the ':'. Put one that has brackets in quotes."
            faults.add([Fault(key.place, message)])


def _identity(key: Scalar) -> str:
    """Folding drops hyphens, but -1 and 1 are different rows of a table."""
    if _NEGATIVE_NUMBER.match(key.text):
        return "-" + fold(key.text[1:])
    return fold(key.text)


def _given_twice(first: Scalar, second: Scalar) -> Fault:
    spelling = "" if first.text == second.text else f" as '{first.text}'"
    return Fault(
        second.place,
        f"'{second.text}' is given twice: here, and{spelling} on line {first.place.line}. "
        "Keep one, or if a new item starts here, put '- ' before it.",
        related=(note(first.place, "It is first given here."),),
    )


def _entries_to_merge(key: Scalar, value: Node, faults: Faults) -> Iterator[Entry]:
    for each in value.items if isinstance(value, Sequence) else (value,):
        if isinstance(each, Mapping):
            yield from each.entries
        else:
            message = (
                "'<<' copies 'name: value' lines. Mark them '&goblin' and write '<<: *goblin'."
            )
            faults.add([Fault(key.place, message)])


def _rejoined(entries: list[Entry], faults: Faults) -> list[Entry]:
    """YAML reads `{a: max(0, x)}` as `a: max(0` and a key `x)`. Reports that as one fault."""
    groups: list[tuple[Entry, list[str]]] = []
    for entry in entries:
        if (
            groups
            and _has_no_colon(entry)
            and ":" not in entry[0].text
            and _is_plain(groups[-1][0])
        ):
            groups[-1][1].append(entry[0].text)
        else:
            groups.append((entry, []))
    for (key, value), pieces in groups:
        if pieces and isinstance(value, Scalar):
            faults.add([_split_at_comma(key, value, pieces)])
        elif ":" in key.text and _has_no_colon((key, value)):
            fixed = key.text.replace(":", ": ", 1)
            faults.add([Fault(key.place, f"Put a space after the ':', as in '{fixed}'.")])
    return [entry for entry, _ in groups]


def _is_plain(entry: Entry) -> bool:
    value = entry[1]
    return isinstance(value, Scalar) and bool(value.text) and not value.style


def _has_no_colon(entry: Entry) -> bool:
    key, value = entry
    if not isinstance(value, Scalar) or value.text or value.style or key.style:
        return False
    line = key.place.source.lines[key.place.line - 1]
    end = key.place.column - 1 + len(key.text)
    return not line[end : end + 20].lstrip().startswith(":")


def _split_at_comma(key: Scalar, value: Scalar, pieces: list[str]) -> Fault:
    whole = ", ".join([value.text, *pieces])
    return Fault(
        value.place,
        "Inside { }, YAML splits this value at the comma. Put it in quotes, or drop the braces "
        f"and give it an indented line of its own, as '{key.text}: {whole}'.",
    )
