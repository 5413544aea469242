"""The schema of a declared die, and of the step that rolls dice."""

from shapes import ABOUT, FIELDS, FORMULAS, SCALARS, key, record, variant

DIE_KEYS = {
    "about": ABOUT,
    "sides": key("How many sides it has."),
    "faces": key(
        "What is on each side: a number, a symbol, or a list of them. By default 1, 2, 3 ...",
        {"type": ["array", "null"], "items": SCALARS},
    ),
    "inputs": key("Values for its formulas, which a roll can change by 'with'.", FIELDS),
    "score": key("What a face scores; by default the face itself."),
    "explode": key("Roll again and add, for as long as this holds."),
    "reroll_once": key("If this holds, roll again and keep the second face."),
    "reroll": key("Roll again until this no longer holds."),
}

HANDFUL_KEYS = {
    "dice": key("How many dice; by default 1."),
    "die": key("A declared die. Leave it out for a plain numbered one."),
    "sides": key("How many sides, if the die does not say."),
    "with": key("Values for the die's inputs.", FORMULAS),
}

ROLL = variant(
    {
        "roll": key("Rolls dice under this name. rolled(name) is their score."),
        "by": key("Who rolls; by default the actor."),
        **HANDFUL_KEYS,
        "pool": key(
            "Several kinds of dice to roll together, each with its own dice, die, sides and with.",
            {"type": ["array", "null"], "items": record("these dice", HANDFUL_KEYS)},
        ),
        "keep_highest": key("Only this many of the highest dice score."),
        "keep_lowest": key("Only this many of the lowest dice score."),
    }
)
