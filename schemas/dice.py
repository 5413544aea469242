"""The schema of a declared die, and of the step that rolls dice."""

from shapes import ABOUT, FIELDS, FORMULAS, key, variant

DIE_KEYS = {
    "about": ABOUT,
    "sides": key("How many sides it has."),
    "inputs": key("Values for its formulas, which a roll can change by 'with'.", FIELDS),
    "score": key("What a face scores; by default the face itself."),
    "explode": key("Roll again and add, for as long as this holds."),
    "reroll_once": key("If this holds, roll again and keep the second face."),
    "reroll": key("Roll again until this no longer holds."),
}

ROLL = variant(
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
)
