"""Writes the three schemas beside this file: `python schemas/generate.py`.

Each is self-contained, so that editors and stock validators work offline; what they share is
written once, here. They check structure only. A `title` is what tablelaw's messages call a thing.
"""

import json
from pathlib import Path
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
AT_ONCE = key("yes changes deferred state now, without waiting for 'settle'.", examples="yes no")

STEP = one_kind_of(
    "step",
    variant({"let": key("Names values, for the rest of this list.", FORMULAS)}),
    variant({"set": key("Changes named values, results or state.", FORMULAS), "at_once": AT_ONCE}),
    variant({"add": key("Adds to numbers.", FORMULAS), "at_once": AT_ONCE}),
    variant(
        {
            "roll": key("Rolls dice under this name. rolled(name) is their score."),
            "by": key("Who rolls; by default the actor."),
            "dice": key("How many dice; by default 1."),
            "die": key("A declared die. Leave it out for a plain numbered one."),
            "sides": key("How many sides, if the die does not say."),
            "keep_highest": key("Only this many of the highest dice score."),
            "keep_lowest": key("Only this many of the lowest dice score."),
            "with": key("Values for the die's inputs.", FORMULAS),
        }
    ),
    variant(
        {
            "if": key("A condition that picks between 'then' and 'else'."),
            "then": key("Steps for when the condition holds.", STEPS),
            "else": key("Steps for when it does not.", STEPS),
        },
        required="then",
    ),
    variant({"say": key("A line of the log. Put formulas in braces and the text in quotes.")}),
    variant(
        {
            "for_each": key("Runs steps for each character of a group, under this name."),
            "in": key(
                "The group to go through.",
                examples="everyone actor.enemies actor.allies actor.side",
            ),
            "where": key("A condition that narrows the group, tested before the loop starts."),
            "highest_first": key("A formula that orders the characters, highest first."),
            "lowest_first": key("A formula that orders the characters, lowest first."),
            "steps": key("What happens for each character.", STEPS),
        },
        required="in steps",
    ),
    variant(
        {
            "repeat": key("Steps to run again and again. Give 'until', 'times' or both.", STEPS),
            "until": key("A condition that ends the loop, tested before each pass."),
            "times": key("At most this many passes."),
        }
    ),
    variant(
        {
            "choose": key("Asks a question, and gives the answer this name."),
            "by": key("Who chooses; by default the actor."),
            "ask": key("The question. Put formulas in braces and the text in quotes."),
            "default": key("The answer when nobody gives one. It shows what kind is wanted."),
            "from": key("The words that can be answered.", SCALARS),
            "min": key("The lowest number that can be answered."),
            "max": key("The highest number that can be answered."),
            "in": key("The group from which a character is picked."),
            "where": key("A condition that narrows that group."),
        }
    ),
    variant(
        {
            "do": key("Runs an action or a procedure."),
            "actor": key("Who acts in it; by default the same actor as here."),
            "target": key("Its target; by default the same target as here."),
            "with": key("Starting values for its options and values.", FORMULAS),
            "skip": key("Its named steps to leave out.", SCALARS),
            "same_roll": key("Rolls that are made once and shared with this action.", SCALARS),
            "at_once": key("Deferred state that changes at once during the call.", SCALARS),
            "as": key("A prefix for its results: 'as: counter' gives counter_hit."),
            "report": key("yes counts its results among this action's.", examples="yes no"),
        }
    ),
    variant(
        {
            "act": key("This character takes an action."),
            "action": key("What they do when nobody chooses; by default the first action."),
            "target": key("Their target when nobody chooses."),
        }
    ),
    variant(
        {
            "end": key("Ends the fight.", examples="victory draw stalemate"),
            "winner": key("The side that won."),
        }
    ),
    variant(
        {
            "step": key("Names a group of steps, so that house rules can hook onto it."),
            "title": key("What explanations call it."),
            "about": ABOUT,
            "when": key("A condition for the step, and for whatever is hooked onto it."),
            "steps": key("What happens.", STEPS),
        }
    ),
)
BARE_STEP = key(
    "A step. 'stop' leaves this action or procedure, and 'settle' makes deferred changes count.",
    {"type": ["object", "string"], "pattern": "^(stop|settle)$"},
    examples="stop settle",
)

CHANGE = one_kind_of(
    "change",
    variant(
        {
            "replace": key("The named step to replace. It keeps its name, title and 'when'."),
            "with": key("The steps that take its place.", STEPS),
        },
        required="with",
    ),
    variant({"remove": key("The named step, or steps, to leave out.", SCALARS)}),
    variant(
        {"before": key("The named step to go before."), "steps": key("The new steps.", STEPS)},
        required="steps",
    ),
    variant(
        {"after": key("The named step to go after."), "steps": key("The new steps.", STEPS)},
        required="steps",
    ),
)

FIELD_KEYS = {
    "type": key(
        "A kind of value, or the name of a word list or catalogue. Otherwise the default shows it.",
        examples="number decimal yes_no character side",
    ),
    "one_of": key("A list of words, in place of 'type'.", SCALARS),
    "default": key("The value when none is given.", ref("value")),
    "required": key("yes if the encounter must give it.", examples="yes no"),
    "min": key("The lowest value that people may type in."),
    "max": key("The highest value that people may type in."),
    "about": ABOUT,
    "deferred": key("State only: how changes merge while they wait.", examples="add max any"),
    "hidden": key("State only: yes keeps it off the table's screen.", examples="yes no"),
}

DIE_KEYS = {
    "about": ABOUT,
    "sides": key("How many sides it has."),
    "inputs": key("Values for its formulas, which a roll can change by 'with'.", FIELDS),
    "score": key("What a face scores; by default the face itself."),
    "explode": key("Roll again and add, for as long as this holds."),
    "reroll_once": key("If this holds, roll again and keep the second face."),
    "reroll": key("Roll again until this no longer holds."),
}

ACTION_KEYS = {
    "about": ABOUT,
    "targets": key("Whom it can target; by default an enemy.", examples="enemy ally anyone nobody"),
    "options": key("Fields that the player sets.", FIELDS),
    "values": key("Working fields that its steps, and house rules, share.", FIELDS),
    "results": key("Fields that it reports.", FIELDS),
    "tallies": key("What a simulation counts each time it runs.", FORMULAS),
    "steps": key("What happens.", STEPS),
}

CATALOGUE_KEYS = {
    "about": ABOUT,
    "fields": key("Its columns.", FIELDS),
    "entries": key("Each thing by name, with its columns.", named(VALUES)),
}

CLOCK_KEYS = {
    "unit": key("What time is counted in.", examples="round turn"),
    "now": key("A formula for the time. Its last value is the fight's length."),
    "due": key("When a character next acts. The table's screen draws it as a wheel."),
    "order": key("A formula that orders the characters on the table's screen, highest first."),
}

HEALTH_KEYS = {
    "left": key("A formula for the health that a character has left."),
    "full": key("A formula for a character's full health."),
}

ENCOUNTER_KEYS = {
    "house_rules": key("House rules in force, by name or path, in order.", SCALARS),
    "settings": key("Settings of the ruleset or of its house rules.", VALUES),
    "scene": key("Facts of this fight that the ruleset asks for.", VALUES),
    "sides": key("Each side by name: its characters, or the path of a roster.", named(ref("side"))),
}

EXAMPLE_KEYS = {
    "name": key("What the example shows."),
    "actor": key("The actor's sheet, or with 'sides' their name.", or_scalar(VALUES)),
    "target": key("The target's sheet, or with 'sides' their name.", or_scalar(VALUES)),
    "action": key("The action to resolve; by default the main one."),
    "options": key("The action's options.", VALUES),
    "fight": key("yes plays a whole fight in place of one action.", examples="yes no"),
    **ENCOUNTER_KEYS,
    "rolls": key("What each roll scored; a list if it comes up more than once.", named(SCALARS)),
    "faces": key(
        "Each roll die by die, or a list of such lists.", named(SCALARS | {"items": SCALARS})
    ),
    "choices": key("Each choice's answer; a list if it comes up more than once.", named(SCALARS)),
    "expect": key("Results; for a fight, winner, ending and length.", FORMULAS),
    "expect_state": key("For each character by name, their fields afterwards.", named(VALUES)),
}

CHARACTER = VALUES | {
    "title": "a character",
    "type": "object",
    "properties": {
        "name": key("What the character is called."),
        "count": key("This many alike, numbered from 1."),
    },
}

CHARACTER_DEFINITIONS = {
    "value": or_scalar(VALUES),
    "character": CHARACTER,
    "side": {"items": ref("character"), "if": {"type": "object"}, "then": ref("character")},
}

RULE_DEFINITIONS = CHARACTER_DEFINITIONS | {
    "field": or_scalar(record("a field", FIELD_KEYS)),
    "steps": list_of("step"),
    "step": STEP | BARE_STEP,
    "action": record("an action", ACTION_KEYS),
    "example": record("an example", EXAMPLE_KEYS) | {"type": "object"},
}


def declarations(*, whole: bool) -> Schema:
    """What a ruleset declares. A house rule gives only the parts that it changes."""

    def part(title: str, keys: Schema, required: str) -> Schema:
        return record(title, keys, required if whole else "")

    table = {"about": ABOUT, "rows": key("Numbers or words, each with its value.", FORMULAS)}
    formula = {"about": ABOUT, "formula": key("The formula.")}
    health = part("'health'", HEALTH_KEYS, "left full") | {"type": ["object", "null"]}
    fight = {
        "setup": key("Steps that run once.", STEPS),
        "turn": key("Steps that run again and again, until one is 'end'.", STEPS),
        "join": key("Steps for a latecomer, who is the actor.", STEPS),
        "alone": key("Steps for the actor, before an action resolved outside a fight.", STEPS),
        "sides": key("The number of sides, if the rules need an exact one."),
        "clock": key("How time is told.", part("'clock'", CLOCK_KEYS, "unit now")),
        "health": key("What the table's screen shows as health.", health),
    }
    return {
        "settings": key("Numbers and switches that an encounter can change.", FIELDS),
        "scene": key("Facts of one fight.", FIELDS),
        "words": key("Named lists of words.", named(SCALARS)),
        "catalogues": key("Things with columns.", named(record("a catalogue", CATALOGUE_KEYS))),
        "tables": key("Values to look up.", named(part("a table", table, "rows"))),
        "dice": key("How dice score.", named(record("a die", DIE_KEYS))),
        "sheet": key("Each character's fixed fields.", FIELDS),
        "state": key("Each character's changing fields.", FIELDS),
        "fight_state": key("Changing fields of the whole fight.", FIELDS),
        "formulas": key(
            "Named formulas.", named(or_scalar(part("a named formula", formula, "formula")))
        ),
        "actions": key("What a character can do; the first is the main one.", named(ref("action"))),
        "procedures": key("Step lists for 'do', which nobody can choose.", named(ref("action"))),
        "fight": key("How a fight runs.", part("'fight'", fight, "turn clock")),
        "examples": key("Checks of the rules, which 'tablelaw check' runs.", list_of("example")),
    }


def document(title: str, keys: Schema, required: str, definitions: Schema) -> Schema:
    version: Schema = {"enum": [1, "1"]}
    if "format" not in required:
        version = {"if": {"type": "null"}, "else": version}
    common = {
        "format": key("The version of the file format.", version),
        "summary": key("One line about this file."),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Written by generate.py.",
        **record(title, common | keys, required),
        "definitions": definitions,
    }


SCHEMAS = {
    "ruleset.schema.json": document(
        "a ruleset",
        {"ruleset": key("The ruleset's name."), **declarations(whole=True)},
        "format ruleset actions fight",
        RULE_DEFINITIONS,
    ),
    "house-rule.schema.json": document(
        "a house rule",
        {
            "house_rule": key("The house rule's name."),
            "for": key("The ruleset that it changes."),
            "alternative": key("A group of rules of which only one can be in force."),
            "requires": key("Rules that must be in force too.", SCALARS),
            "overrides": key("Rules that give way where both change the same thing.", SCALARS),
            "changes": key("Changes to the ruleset's named steps.", list_of("change")),
            **declarations(whole=False),
        },
        "format house_rule for",
        RULE_DEFINITIONS | {"change": CHANGE},
    ),
    "encounter.schema.json": document(
        "an encounter",
        {"ruleset": key("The ruleset, by name or by a path from this file."), **ENCOUNTER_KEYS},
        "ruleset sides",
        CHARACTER_DEFINITIONS,
    ),
}

if __name__ == "__main__":
    for name, schema in SCHEMAS.items():
        text = json.dumps(schema, indent=2) + "\n"
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
