"""Finds where nodes do not fit their JSON Schema, and says so in words that a GM follows."""

import re
from collections.abc import Iterator
from typing import Any

import jsonschema
from jsonschema import ValidationError
from referencing import Registry

from tablelaw.faults import Fault, Place
from tablelaw.language.reading.kinds import Kind, Schema, schema_of
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, Sequence, is_blank
from tablelaw.language.reading.yaml_errors import NO_SQUARE_BRACKETS, QUOTE_THE_BRACES
from tablelaw.names import listed, nearest, suggestion, surely_meant

_CONFUSED_WITH = {
    "steps": ("with", "then"),
    "with": ("steps",),
    "then": ("steps",),
    "for": ("ruleset",),
}


class LocatedValue:
    """A value under validation. A bare `LocatedValue` stands for an empty one."""

    node: Node
    key: Scalar | None
    """The key that it, or its list, stands under."""

    def __repr__(self) -> str:
        # The validator words a message of its own for each mismatch, even inside a condition.
        return "this"


def explain(failure: ValidationError) -> Iterator[Fault]:
    value: Any = failure.instance
    schema: Any = failure.schema
    if not isinstance(value, LocatedValue):
        return  # One key of a step of no known kind, which is reported as a whole.
    match failure.validator, value.node:
        case "additionalProperties", Mapping() as mapping:
            yield from _unknown_keys(mapping, schema)
        case "required", Mapping() as mapping:
            yield from _missing_keys(mapping, value.key, schema)
        case "not", Mapping() as mapping:
            yield _unknown_kind(mapping, schema["title"])
        case "pattern", Scalar() as word:
            yield _unknown_bare_step(word, schema["examples"])
        case "enum", node:
            yield Fault(node.place, "The format is not one that tablelaw knows. Write 'format: 1'.")
        case _:
            yield Fault(value.node.place, _wrong_shape(value, schema))


def _kinds(noun: str) -> dict[str, Schema]:
    """Each kind of step, or of change, by the key that starts it."""
    kinds: dict[str, Schema] = _definition(noun)["dependencies"]
    return kinds


def _definition(noun: str) -> Schema:
    definition: Schema = schema_of("house_rule")["definitions"][noun]
    return definition


def _unknown_keys(mapping: Mapping, schema: Schema) -> Iterator[Fault]:
    known = schema["properties"]
    title = schema["title"]
    noun = title.rpartition(" ")[2]
    kinds = _kinds(noun) if noun in ("step", "change") else {}
    heads = [key for key, _ in mapping.entries if key.text in kinds]
    if len(heads) > 1:
        for head in heads[1:]:
            message = f"'{head.text}' starts a {noun} of its own. Put '- ' before it"
            yield Fault(head.place, f"{message}, in line with the '-' above.")
        return

    unused = [name for name in known if not mapping.key(name)]
    left_open = above = None
    for key, value in mapping.entries:
        if key.text in known:
            takes_lines = "string" not in known[key.text].get("type", ())
            left_open = key if takes_lines and is_blank(value) else None
            above = (key, value)
            continue
        meant = surely_meant(key.text, unused)
        if missing := _stands_for(key.text, mapping, schema):
            advice = f" Did you mean '{missing}'?"
            meant = missing
        elif noun == "change" and key.text == "if":
            advice = " To test something first, write 'when'."
        elif noun == "power" and key.text in _definition("condition")["properties"]:
            advice = " It belongs in a condition, which a power can give with 'gives'."
            meant = ""
        elif above and _is_part_of_last_step(key, above[1]):
            advice = " If it is part of the step above, indent it further."
            meant = ""
        elif noun == "step" and key.text == "when":
            advice = " To test something first, put this step under '- if:' and 'then:'."
        elif (
            above and _is_like_those_under(value, above[1]) and not nearest(key.text, unused, 0.75)
        ):
            advice = f" If it belongs under '{above[0].text}', indent it further."
        elif left_open and not nearest(key.text, unused, 0.75):
            advice = f" If it belongs under '{left_open.text}', indent it further."
        elif longer := [f"'{name}'" for name in unused if name.endswith(f"_{key.text}")]:
            advice = f" Did you mean {listed(longer, 'or')}?"
        else:
            choices = (
                known if nearest(key.text, known) and not nearest(key.text, unused) else unused
            )
            advice = suggestion(key.text, choices) or " Remove it, or check its indent."
        message = f"'{key.text}' does not belong in {title}.{advice}"
        yield Fault(key.place, message, meant=meant)


def _is_part_of_last_step(stray: Scalar, above: Node) -> bool:
    last = above.items[-1] if isinstance(above, Sequence) and above.items else None
    heads = (key.text for key, _ in last.entries) if isinstance(last, Mapping) else ()
    kind = next(filter(None, map(_kinds("step").get, heads)), None)
    return kind is not None and stray.text in kind["properties"]


def _is_like_those_under(stray: Node, above: Node) -> bool:
    """Such as a list of characters, after the lists under `sides`."""
    if not isinstance(above, Mapping) or not above.entries:
        return False
    sibling = above.entries[-1][1]
    return not (isinstance(stray, Scalar) and not isinstance(sibling, Scalar))


def _stands_for(stray: str, mapping: Mapping, schema: Schema) -> str | None:
    """The missing key, if this is another word of the format that is easily used for it."""
    required = schema.get("required", ())
    confused = (name for name in required if stray in _CONFUSED_WITH.get(name, ()))
    return next((name for name in confused if not mapping.key(name)), None)


def _missing_keys(mapping: Mapping, under: Scalar | None, schema: Schema) -> Iterator[Fault]:
    known = schema["properties"]
    title = schema["title"]
    unused = [name for name in known if not mapping.key(name)]
    strays = [key.text for key, _ in mapping.entries if key.text not in known][: len(known)]
    misspelt = {_stands_for(stray, mapping, schema) or nearest(stray, unused) for stray in strays}
    place = mapping.place if under is None or title.startswith("this") else under.place
    for name in schema["required"]:
        if name not in unused or name in misspelt:
            continue
        if name == "format":
            yield Fault(place, "Add 'format: 1' as the first line of this file.")
        else:
            subject = title[0].upper() + title[1:]
            meaning = known[name]["description"]
            yield Fault(place, f"{subject} needs '{name}': {meaning[0].lower()}{meaning[1:]}")


def _unknown_kind(mapping: Mapping, noun: str) -> Fault:
    kinds = _kinds(noun)
    choices = f"A {noun} starts with {listed(kinds, 'or')}."
    if not mapping.entries:
        return Fault(mapping.place, f"This {noun} is empty. {choices}")
    key = mapping.entries[0][0]
    owners = [f"'{head}'" for head, kind in kinds.items() if key.text in kind["properties"]]
    match = nearest(key.text, kinds)
    if key.text.startswith("-"):
        message = "Put a space after the '-' that starts an item."
    elif noun == "step" and key.text in ("stop", "settle"):
        message = f"Write '- {key.text}' alone, with no ':'."
    elif owners:
        message = (
            f"'{key.text}' is part of a {noun} that starts with {listed(owners, 'or')}. "
            "If that is just above, remove the '-' here."
        )
    else:
        advice = f"Did you mean '{match}'?" if match else choices
        if noun == "step" and not match:
            advice += (
                f" To change a value, write '- set:' with '{key.text}: ...' indented under it."
            )
        message = f"'{key.text}' is not a kind of {noun}. {advice}"
        return Fault(key.place, message, meant=surely_meant(key.text, kinds))
    return Fault(key.place, message)


def _unknown_bare_step(word: Scalar, bare_steps: list[str]) -> Fault:
    kinds = _kinds("step")
    first, _, rest = word.text.replace(":", " ", 1).partition(" ")
    if first in kinds:
        message = (
            f"Put a ':' and a space after '{first}', as in '{first}: {rest.strip() or '...'}'."
        )
    elif match := nearest(word.text, bare_steps):
        message = f"'{word.text}' is not a step. Did you mean '{match}'?"
    else:
        message = (
            f"'{word.text}' is not a step. A step is {listed(bare_steps, 'or')}, "
            f"or starts with {listed(kinds, 'or')} and a ':'."
        )
    return Fault(word.place, message)


def _wrong_shape(value: LocatedValue, schema: Schema) -> str:
    node = value.node
    types = schema["type"]
    name = f"'{value.key.text}'" if value.key else "This"
    if schema.get("title") == "step":
        return "A step belongs here, such as '- say: Hello'. Write one, or remove this."
    if schema.get("title") == "a character" and isinstance(node, Scalar):
        return (
            "A character is 'name: value' lines, starting like '- name: Ava'. "
            "For a file of characters, write '- from:' before its name."
        )
    if isinstance(node, Sequence) and "string" in types:
        if _opens_with(node.place, "[") and len(node.items) == 1:
            return NO_SQUARE_BRACKETS
        return f"{name} takes a single value here, not a list."
    if isinstance(node, Mapping):
        if _opens_with(node.place, "{") and all(is_blank(each) for _, each in node.entries):
            return QUOTE_THE_BRACES
        wanted = "a value or a list of values" if "array" in types else "a single value"
        return (
            f"{name} takes {wanted}, not 'name: value' lines. Check their indent, or if this is "
            "text with a ':' in it, put it in quotes."
        )
    keys = list(schema.get("properties", ()))
    lines = "'name: value' lines" + (f", such as '{keys[0]}: ...'" if keys else "")
    if isinstance(node, Sequence) and value.key and value.key.text in keys:
        return f"{name} belongs under a name. Indent it further."
    if isinstance(node, Sequence):
        return f"This is a list, but {name} takes {lines}. Remove each '-', or the [ ]."
    if is_blank(node):
        return f"This is empty. Fill it in with {lines}, or remove it."
    if assignment := re.match(r"([\w.]+) *= *(.+)", node.text):
        line = f"{assignment[1]}: {assignment[2]}"
        return f"Use ':' for '=', on an indented line of its own under {name}, as '{line}'."
    return f"'{node.text}' is a single value, but {name} takes {lines}, with a space after the ':'."


def _opens_with(place: Place, bracket: str) -> bool:
    return place.source.lines[place.line - 1].startswith(bracket, place.column - 1)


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
            key: keys[key]
            for key, member in given
            if key in keys and needs_checking(member, keys[key])
        }
        return _STOCK["properties"](validator, left, instance, schema)

    def other_properties(validator: Any, shape: Any, instance: Any, schema: Schema) -> Any:
        if shape and isinstance(instance, dict):
            own = schema.get("properties", ())
            instance = {
                k: member
                for k, member in instance.items()
                if k not in own and needs_checking(member, shape)
            }
        return _STOCK["additionalProperties"](validator, shape, instance, schema)

    keywords = {"$ref": queue, "properties": properties, "additionalProperties": other_properties}
    validator = jsonschema.validators.extend(  # type: ignore[no-untyped-call]
        jsonschema.Draft7Validator, keywords, type_checker=_TYPES
    )(whole, registry=Registry())
    by_name = {
        name: validator.evolve(schema=definition)
        for name, definition in whole["definitions"].items()
    }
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
    instance.node = node
    instance.key = key
    return instance
