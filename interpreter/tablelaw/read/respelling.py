"""Puts right the slips whose meaning is sure, so that `check` can look at what lies beyond them."""

from collections.abc import Iterable
from dataclasses import replace

from tablelaw.faults import Fault, Place
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, as_mapping


def respelt(root: Mapping, faults: Iterable[Fault]) -> Mapping | None:
    """None if this file has no such slip."""
    own = (fault for fault in faults if fault.place.source is root.place.source)
    meant = {fault.place: fault.meant for fault in own if fault.meant}
    return as_mapping(_with(root, meant)) if meant else None


def _with(node: Node, meant: dict[Place, str]) -> Node:
    match node:
        case Mapping(entries, place):
            return Mapping(tuple((_word(k, meant), _with(v, meant)) for k, v in entries), place)
        case Sequence(items, place):
            return Sequence(tuple(_with(item, meant) for item in items), place)
        case Scalar():
            return _word(node, meant)


def _word(scalar: Scalar, meant: dict[Place, str]) -> Scalar:
    return replace(scalar, text=meant[scalar.place]) if scalar.place in meant else scalar
