"""Checks nodes against the JSON Schema of their kind of file."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import jsonschema
from referencing import Registry

from tablelaw.faults import Fault
from tablelaw.read.kinds import Kind, Schema, schema_of
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence
from tablelaw.read.structure_messages import Located, explain

_MOST_FAULTS = 200


class _Object(Located, dict[str, Located]):
    pass


class _Array(Located, list[Located]):
    pass


class _String(Located, str):
    pass


_TYPES = jsonschema.Draft7Validator.TYPE_CHECKER.redefine(
    "null", lambda _, instance: type(instance) is Located
)


def structural_faults(root: Mapping, kind: Kind) -> Iterator[Fault]:
    errors = _errors(_instance(root, None), schema_of(kind))
    return islice((fault for each in errors for fault in explain(each)), _MOST_FAULTS)


def _errors(root: Located, schema: Schema) -> Iterator[jsonschema.ValidationError]:
    """Each `$ref` joins a queue, so deep files need no deep stack and nothing is ever fetched.

    That is sound because the schemas never put a `$ref` inside a condition.
    """
    waiting = [(root, schema)]

    def follow_later(_validator: Any, reference: str, instance: Located, _schema: Any) -> None:
        waiting.append((instance, schema["definitions"][reference.rpartition("/")[2]]))

    validator = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
        jsonschema.Draft7Validator, {"$ref": follow_later}, type_checker=_TYPES
    )(schema, registry=Registry())
    for instance, part in waiting:
        yield from (
            validator.iter_errors(instance) if part is schema else validator.descend(instance, part)
        )


def _instance(node: Node, key: Scalar | None) -> Located:
    """The plain data that a validator expects, with each value still knowing its node."""
    instance: Located
    match node:
        case Mapping(entries):
            instance = _Object((name.text, _instance(value, name)) for name, value in entries)
        case Sequence(items):
            instance = _Array(_instance(item, key) for item in items)
        case Scalar(text, _, style):
            instance = _String(text) if text or style else Located()
    instance.node, instance.key = node, key
    return instance
