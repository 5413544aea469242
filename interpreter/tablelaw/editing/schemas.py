"""The shipped schemas with one ruleset's names added, for an outside editor to complete.

They only suggest. A folder may hold files for other rules too, and those must still pass.
"""

import copy
import json

from tablelaw.editing.glossary import glossary_of
from tablelaw.names import Names
from tablelaw.program.model import Program
from tablelaw.read.kinds import Kind, Schema, schema_of


def schema_text(kind: Kind, program: Program) -> str:
    schema, glossary = copy.deepcopy(schema_of(kind)), glossary_of(program)
    definitions = schema["definitions"]
    sheet = Names([*glossary["sheet"].items(), *glossary["state"].items()])
    _offer_keys(definitions["character"], sheet, program)
    if kind == "encounter":
        for section in ("settings", "scene"):
            _offer_keys(schema["properties"][section], glossary[section], program)
    if kind == "house_rule":
        for key, shape in schema["properties"].items():
            if key in glossary:
                _offer_keys(shape, glossary[key], program)
        rolls = Names([*glossary["rolls"].items(), *glossary["dice"].items()])
        for verb, shape in definitions["change"]["dependencies"].items():
            names = rolls if verb.endswith("_roll") else glossary["steps"]
            for holder in (shape, definitions["change"]):
                holder["properties"][verb]["examples"] = list(names)
        example = definitions["example"]["properties"]
        for key, names in (("actor", sheet), ("target", sheet), ("expect", glossary["results"])):
            _offer_keys(example[key], names, program)
        _offer_keys(example["rolls"], glossary["rolls"], program)
    return json.dumps(schema, indent=2) + "\n"


def _offer_keys(shape: Schema, names: Names[str], program: Program) -> None:
    """Each keeps the shape that any other name has there."""
    for name, about in names.items():
        offered: Schema = {"description": about, "allOf": [shape["additionalProperties"]]}
        if (field := program.fields.get(name)) and program.vocabulary.choices(field.type):
            offered["examples"] = list(program.vocabulary.choices(field.type))
        shape.setdefault("properties", {}).setdefault(name, offered)
