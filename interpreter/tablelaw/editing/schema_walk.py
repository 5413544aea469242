"""What the schemas say of one place in a file."""

from collections.abc import Iterator
from typing import Literal

from tablelaw.editing.layout import Route, child_at
from tablelaw.read.kinds import Kind, Schema, schema_of
from tablelaw.read.nodes import Node


def shapes_at(kind: Kind, top: Node, route: Route) -> tuple[list[Schema], Node]:
    """Every part of the schema that bears on the value at the end of the route, and that value."""
    whole = schema_of(kind)
    here, shapes = top, list(_unfolded(whole, top, whole))
    for step in route:
        found = child_at(here, step)
        assert found is not None
        here = found[1]
        below = (it for shape in shapes if isinstance(it := _below(shape, step), dict))
        shapes = [each for it in below for each in _unfolded(it, here, whole)]
    return shapes, here


def what_key_holds(shape: Schema, key: str) -> Literal["list", "keys", "value"]:
    held = shape.get("dependencies", {}).get(key, shape)["properties"][key]
    if held.get("$ref", "").endswith("/steps") or "items" in held.get("then", {}):
        return "list"
    return "keys" if held.get("type") in ("object", ["object", "null"]) else "value"


def _below(shape: Schema, step: str | int) -> object:
    if isinstance(step, int):
        return shape.get("items")
    return shape.get("properties", {}).get(step, shape.get("additionalProperties"))


def _unfolded(shape: Schema, value: Node, whole: Schema) -> Iterator[Schema]:
    """Once the first key of a step has said which kind it is, only that kind's keys count."""
    kinds = shape.get("dependencies", {}).items()
    chosen = [it for head, it in kinds if child_at(value, head) is not None]
    yield from chosen[:1] or [shape]
    parts = [shape[key] for key in ("then", "else") if key in shape]
    if "$ref" in shape:
        parts.append(whole["definitions"][shape["$ref"].rpartition("/")[2]])
    for part in parts:
        yield from _unfolded(part, value, whole)
