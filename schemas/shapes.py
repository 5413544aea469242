"""The small vocabulary in which the schemas are written."""

from typing import Any

Schema = dict[str, Any]

# Other YAML readers turn `007`, `No` and `Null` into these types, where tablelaw keeps the text.
SCALAR_TYPES = ["string", "number", "boolean", "null"]
SCALAR: Schema = {"type": SCALAR_TYPES}
SCALARS: Schema = {"type": ["array", *SCALAR_TYPES], "items": SCALAR}


def ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def key(description: str, shape: Schema = SCALAR, examples: str = "") -> Schema:
    return {"description": description, **shape} | (
        {"examples": examples.split()} if examples else {}
    )


def named(shape: Schema) -> Schema:
    """Names that the author makes up, each with a value of this shape."""
    return {"type": ["object", "null"], "additionalProperties": shape}


def record(title: str, keys: Schema, required: str = "") -> Schema:
    """The format's own keys, and no others."""
    return {
        "title": title,
        "type": "object" if required else ["object", "null"],
        "properties": keys,
        "additionalProperties": False,
    } | ({"required": required.split()} if required else {})


def or_scalar(shape: Schema) -> Schema:
    return shape | {"type": ["object", *SCALAR_TYPES]}


def list_of(name: str) -> Schema:
    """One item may stand without its list."""
    return {"if": {"type": ["array", "null"]}, "then": {"items": ref(name)}, "else": ref(name)}


def variant(keys: Schema, required: str = "") -> Schema:
    return {"keys": keys, "required": required}


def one_kind_of(noun: str, *variants: Schema) -> Schema:
    """The first key of each variant says which it is. `oneOf` would be slow and say too little."""
    by_head = {next(iter(each["keys"])): each for each in variants}
    return {
        "title": noun,
        "type": "object",
        "properties": {
            head: {"description": each["keys"][head]["description"]}
            for head, each in by_head.items()
        },
        "dependencies": {
            head: record(f"this '{head}' {noun}", each["keys"], each["required"])
            for head, each in by_head.items()
        },
        # With none of those keys it is refused; listing them improves a stock validator's message.
        "if": {"type": "object", "properties": dict.fromkeys(by_head, False)},
        "then": {"title": noun, "propertyNames": {"enum": list(by_head)}, "not": {}},
    }


STEPS, FIELDS, FORMULAS = ref("steps"), named(ref("field")), named(SCALAR)
VALUES = named(ref("value"))
ABOUT = key("What it means, in your own words.")
