"""Checks nodes against the JSON Schema of their kind of file."""

from collections.abc import Iterator
from typing import Any

import jsonschema
from referencing import Registry

from tablelaw.faults import Fault
from tablelaw.read.kinds import Kind, Schema, schema_of
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence
from tablelaw.read.structure_messages import LocatedValue, explain


class _Object(LocatedValue, dict[str, LocatedValue]):
    pass


class _Array(LocatedValue, list[LocatedValue]):
    pass


class _String(LocatedValue, str):
    pass


_TYPES = jsonschema.Draft7Validator.TYPE_CHECKER.redefine(
    "null", lambda _, instance: type(instance) is LocatedValue
)


def structural_faults(root: Mapping, kind: Kind) -> Iterator[Fault]:
    errors = _errors(_instance(root, None), schema_of(kind))
    return (fault for each in errors for fault in explain(each))


def _errors(root: LocatedValue, whole: Schema) -> Iterator[jsonschema.ValidationError]:
    """Each `$ref` joins a queue, so deep files need no deep stack and nothing is ever fetched.

    That is sound because the schemas never put a `$ref` inside a condition.
    """
    waiting: list[tuple[LocatedValue, Schema]] = []
    validator_class = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
        jsonschema.Draft7Validator, type_checker=_TYPES
    )
    descend_now = validator_class.descend

    def descend(validator: Any, instance: LocatedValue, schema: Any, **where: Any) -> Any:
        if schema and "$ref" in schema:
            waiting.append((instance, whole["definitions"][schema["$ref"].rpartition("/")[2]]))
            return ()
        # Most values are text where any text will do, and descending is what takes the time.
        if schema and isinstance(instance, str) and _takes_any_text(schema):
            return ()
        return descend_now(validator, instance, schema, **where)

    validator_class.descend = descend
    validator = validator_class(whole, registry=Registry())
    yield from validator.iter_errors(root)
    for instance, definition in waiting:
        yield from validator.descend(instance, definition)


def _takes_any_text(schema: Schema) -> bool:
    return "string" in schema.get("type", ()) and "pattern" not in schema


def _instance(node: Node, key: Scalar | None) -> LocatedValue:
    """The plain data that a validator expects, with each value still knowing its node."""
    instance: LocatedValue
    match node:
        case Mapping(entries):
            instance = _Object((name.text, _instance(value, name)) for name, value in entries)
        case Sequence(items):
            instance = _Array(_instance(item, key) for item in items)
        case Scalar(text, _, style):
            instance = _String(text) if text or style else LocatedValue()
    instance.node, instance.key = node, key
    return instance
