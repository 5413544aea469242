"""Checks nodes against the JSON Schema of their kind of file."""

from collections.abc import Iterator
from functools import cache

from jsonschema_rs import Draft7Validator

from tablelaw.faults import Fault
from tablelaw.read.kinds import Kind, schema_of
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence


def structural_faults(root: Mapping, kind: Kind) -> Iterator[Fault]:
    """Most files fit. The validator that can say where one does not is slow even to import."""
    if not fits_schema(root, kind):
        from tablelaw.read.structure_faults import located_faults

        yield from located_faults(root, kind)


def fits_schema(root: Mapping, kind: Kind) -> bool:
    try:
        return _quick_validator(kind).is_valid(_plain(root))
    except ValueError:  # Text that is not Unicode, or nesting deeper than it will follow.
        return False


@cache
def _quick_validator(kind: Kind) -> Draft7Validator:
    return Draft7Validator(schema_of(kind))


def _plain(node: Node) -> object:
    match node:
        case Mapping(entries):
            return {name.text: _plain(value) for name, value in entries}
        case Sequence(items):
            return [_plain(item) for item in items]
        case Scalar(text, _, style):
            return text if text or style else None
