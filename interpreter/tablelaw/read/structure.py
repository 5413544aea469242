"""Finds each place where nodes do not fit the JSON Schema of their kind of file."""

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


_STOCK = jsonschema.Draft7Validator.VALIDATORS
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
    waiting: list[tuple[LocatedValue, str]] = []

    def queue(_: Any, reference: str, instance: LocatedValue, __: Schema) -> None:
        waiting.append((instance, reference.rpartition("/")[2]))

    def needs_checking(instance: LocatedValue, schema: Any) -> bool:
        """Most values are text where any text will do, and visiting each is what takes the time."""
        if schema and "$ref" in schema:
            queue(None, schema["$ref"], instance, schema)
            return False
        return not (schema and isinstance(instance, str) and _takes_any_text(schema))

    def properties(validator: Any, keys: Schema, instance: Any, schema: Schema) -> Any:
        given = instance.items() if isinstance(instance, dict) else ()
        left = {
            key: keys[key] for key, it in given if key in keys and needs_checking(it, keys[key])
        }
        return _STOCK["properties"](validator, left, instance, schema)

    def other_properties(validator: Any, shape: Any, instance: Any, schema: Schema) -> Any:
        if shape and isinstance(instance, dict):
            own = schema.get("properties", ())
            instance = {
                k: it for k, it in instance.items() if k not in own and needs_checking(it, shape)
            }
        return _STOCK["additionalProperties"](validator, shape, instance, schema)

    keywords = {"$ref": queue, "properties": properties, "additionalProperties": other_properties}
    validator = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
        jsonschema.Draft7Validator, keywords, type_checker=_TYPES
    )(whole, registry=Registry())
    by_name = {name: validator.evolve(schema=it) for name, it in whole["definitions"].items()}
    yield from validator.iter_errors(root)
    for instance, name in waiting:
        yield from by_name[name].iter_errors(instance)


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
