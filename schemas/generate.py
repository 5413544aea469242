"""Writes the three schemas, by default beside this file: `python schemas/generate.py [FOLDER]`.

Each is self-contained, so that editors and stock validators work offline; what they share is
written once. They check structure only. A `title` is what tablelaw's messages call a thing.
"""

import json
import sys
from pathlib import Path

from dice import DIE_KEYS
from effects import COST_KEYS, USE_KEYS, effect_definitions
from players import FOR_PLAYERS, ON_CARD, TITLE
from shapes import (
    ABOUT,
    FIELDS,
    FORMULAS,
    SCALAR,
    SCALARS,
    STEPS,
    VALUES,
    Schema,
    key,
    list_of,
    named,
    or_scalar,
    record,
    ref,
)
from steps import BARE_STEP, CHANGE, STEP
from tactics import TACTIC_DEFINITIONS

FIELD_KEYS = {
    "type": key(
        "A kind of value, or the name of a word list or catalogue. Otherwise the default shows it.",
        examples="number decimal yes_no character side characters",
    ),
    "one_of": key("A list of words, in place of 'type'.", SCALARS),
    "list_of": key("Sheet only: words of which a character can have any number.", SCALARS),
    "default": key("The value when none is given.", ref("value")),
    "required": key("yes if the encounter must give it.", examples="yes no"),
    "min": key("The lowest value that people may type in."),
    "max": key("The highest value that people may type in."),
    "about": ABOUT,
    "deferred": key("State only: how changes merge while they wait.", examples="add max any last"),
    "resets": key(
        "State only: when it goes back to its default.", examples="fight round own_turn any_turn"
    ),
    "stands_in": key(
        "State only: yes if its entry's columns stand in for sheet fields.", examples="yes no"
    ),
    "shared_by": key("State only: a whole side holds one value.", examples="side"),
    "hidden": key(
        "yes for bookkeeping, which the table and players are not shown.", examples="yes no"
    ),
    **TITLE,
}

ACTION_KEYS = {
    "about": ABOUT,
    "targets": key("Whom it can target; by default an enemy.", examples="enemy ally anyone nobody"),
    "offered_when": key("A condition on the actor, for the table to offer this action."),
    **USE_KEYS,
    "whole_sides": key("yes if the actor and the target stand for their sides.", examples="yes no"),
    "options": key("Fields that the player sets.", FIELDS),
    "values": key("Working fields that its steps, and house rules, share.", FIELDS),
    "results": key("Fields that it reports.", FIELDS),
    "withdraw": key("Results that it no longer reports.", SCALARS),
    "tallies": key("What a simulation counts each time it runs.", FORMULAS),
    "steps": key("What happens.", STEPS),
    **TITLE,
    **FOR_PLAYERS,
}

CATALOGUE_KEYS = {
    "about": ABOUT,
    "fields": key("Its columns.", FIELDS),
    "empty_list": key("A name for no entries at all. With it, a character gives a list of them."),
    "entries": key("Each thing by name, with its columns.", named(VALUES)),
}

CLOCK_KEYS = {
    "unit": key("What time is counted in.", examples="round turn"),
    "now": key("A formula for the time. Its last value is the fight's length."),
    "due": key("When a character next acts. The table's screen draws it as a wheel."),
    "order": key("A formula that orders the characters on the table's screen, highest first."),
    "stops_for_effects": key("yes if time never skips what a condition does.", examples="yes no"),
}

OWN_TURN_KEYS = {
    "begins": key("The actor's turn begins as this procedure does."),
    "ends": key("It ends as this one does."),
}

POSITION_KEYS = {
    "at": key("A formula for where a character stands on a line."),
    "unit": key("What that is measured in.", examples="yd m"),
    "edge": key("A formula for how far either side of 0 the ground ends, or 0 if it does not."),
}

HEALTH_KEYS = {
    "left": key("A formula for the health that a character has left."),
    "full": key("A formula for a character's full health."),
    "tally": key("The tally that counts what conditions, powers and some actions take from it."),
}

DICE_FIELD_KEYS = {
    "dice": key("The field for the 2 in 2d8+4."),
    "sides": key("The field for the 8."),
    "bonus": key("The field for the 4."),
}
MORE_DICE = key(
    "Fields for each further kind of dice, as in 2d8+4 + 1d6.",
    {
        "items": record(
            "a kind of dice", {k: DICE_FIELD_KEYS[k] for k in ("dice", "sides")}, "dice sides"
        )
    },
)

NOTE_KEYS = {
    "headings": key("Those that it is about.", SCALARS),
    "say": key("What a GM should know of them."),
}
IN_FILES_KEYS = {
    "not_played": key("Headings of attacks and abilities. Answers name those left out.", SCALARS),
    "notes": key(
        "Remarks on headings that are not read.",
        {"items": record("a note", NOTE_KEYS, "headings say")},
    ),
}

BUILDER_KEYS = {
    "moments": key(
        "Each by its title, as in 'a blow lands: {after: damage_roll}'.", named(named(SCALAR))
    ),
    "effects": key(
        "Steps by their titles, with 'who' and 'amount' where those go.", named({"type": "object"})
    ),
    "costs": key("What a new action costs at first.", named(SCALAR)),
}

CHECK_KEYS = {
    "about": ABOUT,
    "when": key("A formula about a character, which holds if something is amiss."),
    "warn": key("The text of a warning, with formulas in braces."),
    "refuse": key("In place of 'warn': the text of an error."),
}

ENCOUNTER_KEYS = {
    "house_rules": key("House rules in force, by name or path, in order.", SCALARS),
    "settings": key("Settings of the ruleset or of its house rules.", VALUES),
    "tactics": key(
        "For everyone, a side or a character: tactics, by name or written out.",
        named(list_of("given_tactic")),
    ),
    "scene": key("Facts of this fight that the ruleset asks for.", VALUES),
    "sides": key("Each side by name: its characters, or the path of a roster.", named(ref("side"))),
    "columns": key("Headings in your files, each with the field that it means.", named(SCALAR)),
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
        "from": key("A file of characters. With 'name', just that one is taken.", ref("value")),
    },
}

CHARACTER_DEFINITIONS = TACTIC_DEFINITIONS | {
    "value": VALUES | {"type": ["object", *SCALARS["type"]], "items": or_scalar(VALUES)},
    "character": CHARACTER,
    "side": {"items": ref("character"), "if": {"type": "object"}, "then": ref("character")},
}

RULE_DEFINITIONS = CHARACTER_DEFINITIONS | {
    "field": or_scalar(record("a field", FIELD_KEYS)),
    "steps": list_of("step"),
    "step": STEP | BARE_STEP,
    "action": record("an action", ACTION_KEYS),
    "procedure": record(
        "a procedure", {name: each for name, each in ACTION_KEYS.items() if name not in USE_KEYS}
    ),
    **effect_definitions(ACTION_KEYS),
    "example": record("an example", EXAMPLE_KEYS) | {"type": "object"},
}


def declarations(*, whole: bool) -> Schema:
    """What a ruleset declares. A house rule gives only the parts that it changes."""

    def part(title: str, keys: Schema, required: str) -> Schema:
        return record(title, keys, required if whole else "")

    table = {
        "about": ABOUT,
        "rows": key(
            "Numbers or words, each with its value or its columns.", named(or_scalar(FORMULAS))
        ),
    }
    formula = {
        "about": ABOUT,
        "formula": key("The formula."),
        "unless_declared": key(
            "yes uses it only if the ruleset has no such formula.", examples="yes no"
        ),
        **TITLE,
        **FOR_PLAYERS,
        **ON_CARD,
    }
    health = part("'health'", HEALTH_KEYS, "left full") | {"type": ["object", "null"]}
    fight = {
        "setup": key("Steps that run once.", STEPS),
        "turn": key("Steps that run again and again, until one is 'end'.", STEPS),
        "join": key("Steps for a latecomer, who is the actor.", STEPS),
        "alone": key("Steps for the actor, before an action resolved outside a fight.", STEPS),
        "own_turn": key(
            "The procedures that begin and end a character's turn; by default, each 'act' step.",
            part("'own_turn'", OWN_TURN_KEYS, "begins ends"),
        ),
        "whose_turn": key("Steps before each turn, which can set 'next_up'.", STEPS),
        "start_of_turn": key("Steps for the actor, as their turn begins.", STEPS),
        "lost_turn": key("Steps for the actor, in place of a turn that they lose.", STEPS),
        "end_of_turn": key("Steps for the actor, as their turn ends.", STEPS),
        "effect_at_work": key("Steps for when a cost is paid or a condition runs on.", STEPS),
        "is_hurt": key("Steps for the actor, who has just lost an 'amount' of health.", STEPS),
        "is_healed": key("Steps for the actor, who has just got back an 'amount' of it.", STEPS),
        "gets_up": key("Steps for the actor, who was out and no longer is.", STEPS),
        "goes_out": key("Steps for the actor, who has just been put out.", STEPS),
        "between_fights": key("Steps for the actor, who comes from an earlier fight.", STEPS),
        "sides": key("The number of sides, if the rules need an exact one."),
        "clock": key("How time is told.", part("'clock'", CLOCK_KEYS, "unit now")),
        "health": key("What the table's screen shows as health.", health),
        "position": key(
            "Where characters stand, for the table to draw.", record("'position'", POSITION_KEYS)
        ),
        "fates": key(
            "Ways for a character to end, each with its test. The first that holds is theirs.",
            FORMULAS,
        ),
    }
    return {
        "author": key("Who wrote it."),
        "version": key("Which version of it this is."),
        "license": key("On what terms others may use it."),
        "source": key("Where it comes from, such as a book or a web page."),
        "written_for": key(
            "The release of tablelaw whose names this file knows.", examples="1.2.0"
        ),
        "added_in": key(
            "For each release, the names that it added here. Older files keep theirs apart.",
            named(SCALARS),
        ),
        "settings": key("Numbers and switches that an encounter can change.", FIELDS),
        "scene": key("Facts of one fight.", FIELDS),
        "words": key("Named lists of words.", named(SCALARS)),
        "catalogues": key("Things with columns.", named(record("a catalogue", CATALOGUE_KEYS))),
        "tables": key("Values to look up.", named(part("a table", table, "rows"))),
        "dice": key("How dice score.", named(record("a die", DIE_KEYS))),
        "sheet": key("Each character's fixed fields.", FIELDS),
        "state": key("Each character's changing fields.", FIELDS),
        "other_names": key("For each field, what else people call it.", named(SCALARS)),
        "dice_fields": key(
            "Fields that hold dice such as 2d8+4, each with the number fields that it fills.",
            named(record("a dice field", DICE_FIELD_KEYS | {"more": MORE_DICE}, "dice sides")),
        ),
        "for_builder": key(
            "What the rule builder offers first.", record("the builder's lists", BUILDER_KEYS)
        ),
        "in_files": key("What people's files hold besides.", record("'in_files'", IN_FILES_KEYS)),
        "checks": key("What an encounter is held to.", named(record("a check", CHECK_KEYS))),
        "fight_state": key("Changing fields of the whole fight.", FIELDS),
        "formulas": key(
            "Named formulas. One can take values: raises(total, needed).",
            named(or_scalar(part("a named formula", formula, "formula"))),
        ),
        "actions": key("What a character can do; the first is the main one.", named(ref("action"))),
        "main_action": key("The main action, if it is not the first."),
        "tactics": key("Named ways to decide, for encounters to pick from.", named(ref("tactic"))),
        "procedures": key("Step lists for 'do', which nobody can choose.", named(ref("procedure"))),
        "conditions": key("What a character can be given for a while.", named(ref("condition"))),
        "powers": key("Knacks, feats and the like, which a character has.", named(ref("power"))),
        "costs": key("Kinds of cost, such as time.", named(record("a cost", COST_KEYS))),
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
        {
            "ruleset": key("The ruleset's name."),
            "first_fight": key("The encounter that a newcomer is offered, by name."),
            **declarations(whole=True),
        },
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
            "conflicts_with": key("Rules that cannot be in force with this one.", SCALARS),
            "comes_before": key(
                "Rules that this one goes ahead of, however they are listed.", SCALARS
            ),
            "comes_after": key("Rules that this one follows, however they are listed.", SCALARS),
            "changes": key("Changes to the ruleset's named steps.", list_of("change")),
            **declarations(whole=False),
        },
        "format house_rule for",
        RULE_DEFINITIONS | {"change": CHANGE},
    ),
    "encounter.schema.json": document(
        "an encounter",
        {
            "ruleset": key("The ruleset, by name or by a path from this file."),
            **ENCOUNTER_KEYS,
            "meant": key("For a house rule, those whose examples it may change.", named(SCALARS)),
        },
        "ruleset sides",
        CHARACTER_DEFINITIONS,
    ),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for name, schema in SCHEMAS.items():
        text = json.dumps(schema, indent=2) + "\n"
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
