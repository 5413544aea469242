"""The schema of a step, and of a house rule's change to the steps."""

from dice import ROLL
from players import FOR_PLAYERS
from shapes import ABOUT, FORMULAS, SCALARS, STEPS, key, one_kind_of, or_scalar, record, variant

AT_ONCE = key("yes changes deferred state now, without waiting for 'settle'.", examples="yes no")
OF_A_CHANGE = {
    "at_once": AT_ONCE,
    "by": key("Whom a wound is credited to, as 'last_hurt_by'; by default the holder or actor."),
}
LASTS = key(
    "How long it lasts.",
    or_scalar(
        record(
            "'lasts'",
            {
                "turns": key("Until the end of this many of the holder's turns."),
                "time": key("For this many rounds or ticks."),
            },
        )
    ),
    examples="fight until_next_turn until_lifted",
)

STEP = one_kind_of(
    "step",
    variant({"let": key("Names values, for the rest of this list.", FORMULAS)}),
    variant({"set": key("Changes named values, results or state.", FORMULAS), **OF_A_CHANGE}),
    variant({"add": key("Adds to numbers.", FORMULAS), **OF_A_CHANGE}),
    variant({"subtract": key("Takes from numbers, down to their 'min'.", FORMULAS), **OF_A_CHANGE}),
    variant(
        {
            "give": key("Gives a condition, or renews it.", SCALARS),
            "to": key("Who gets it: a character, or a group."),
            "times": key("For one that stacks: how many are added."),
            "amount": key("A number for it to carry, which its name then stands for."),
            "by": key("Its giver; by default the actor."),
            "lasts": LASTS,
            "at_once": AT_ONCE,
        },
        required="to",
    ),
    variant(
        {
            "lift": key("Ends a condition.", SCALARS),
            "from": key("Who loses it: a character, or a group."),
            "by": key("Lifts it only if this character gave it."),
            "at_once": AT_ONCE,
        },
        required="from",
    ),
    ROLL,
    variant(
        {
            "if": key("A condition that picks between 'then' and 'else'."),
            "then": key("Steps for when the condition holds.", STEPS),
            "else": key("Steps for when it does not.", STEPS),
        },
        required="then",
    ),
    variant(
        {
            "say": key("A line of the log. Put formulas in braces and the text in quotes."),
            "for_players": key("What the players' screen says if it cannot show these numbers."),
        }
    ),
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
            "offered_when": key("A condition on each answer, for the table to offer it."),
            "hint": key("What the table shows beside each answer. Put formulas in braces."),
            "optional": key("yes lets the table go on without asking.", examples="yes no"),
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
            "same_options": key("yes gives this action its options too.", examples="yes no"),
            "at_once": key("Deferred state that changes at once during the call.", SCALARS),
            "as": key("A prefix for its results: 'as: counter' gives counter_hit."),
            "report": key("yes counts its results among this action's.", examples="yes no"),
        }
    ),
    variant({"redo": key("Runs earlier named steps of this action again.", SCALARS)}),
    variant({"refuse": key("Stops with this message, and the action changes nothing.")}),
    variant(
        {
            "act": key("This character takes an action."),
            "action": key("What they do when nobody chooses; by default the first action."),
            "target": key("Their target when nobody chooses."),
        }
    ),
    variant(
        {
            "tally": key("Adds to what a simulation counts.", FORMULAS),
            "for": key("Whose tally it is; by default the actor's."),
        }
    ),
    variant(
        {
            "put_off": key("This character's turn comes after everyone else's."),
            "by": key("Where each is due at a time of their own: how much later it comes."),
        }
    ),
    variant({"leave": key("This character leaves the fight unhurt, and counts as out.")}),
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
            **FOR_PLAYERS,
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

WHEN = key("A condition. Where it does not hold, this change does nothing.")
NEW_STEPS = key("The new steps.", STEPS)
ROLLS = "Names of rolls or of dice."

CHANGE = one_kind_of(
    "change",
    variant(
        {
            "replace": key("The named step to replace. It keeps its own name, title and 'when'."),
            "when": WHEN,
            "with": key("The steps that take its place.", STEPS),
            **FOR_PLAYERS,
        },
        required="with",
    ),
    variant({"remove": key("The named step, or steps, to leave out.", SCALARS), "when": WHEN}),
    variant(
        {
            "before": key("The named step, or steps, to go before.", SCALARS),
            "when": WHEN,
            "steps": NEW_STEPS,
            **FOR_PLAYERS,
        },
        required="steps",
    ),
    variant(
        {
            "after": key("The named step, or steps, to go after.", SCALARS),
            "when": WHEN,
            "steps": NEW_STEPS,
            **FOR_PLAYERS,
        },
        required="steps",
    ),
    variant(
        {
            "before_roll": key(f"{ROLLS} The steps see 'roller', and can change 'dice'.", SCALARS),
            "when": WHEN,
            "steps": NEW_STEPS,
            **FOR_PLAYERS,
        },
        required="steps",
    ),
    variant(
        {
            "after_roll": key(
                f"{ROLLS} The steps can change 'score', or 'redo: this_roll'.", SCALARS
            ),
            "when": WHEN,
            "steps": NEW_STEPS,
            **FOR_PLAYERS,
        },
        required="steps",
    ),
    variant(
        {
            "replace_roll": key(f"{ROLLS} No dice are thrown for them.", SCALARS),
            "when": WHEN,
            "with": key("A formula for the score. It can use 'roller' and 'dice'."),
        },
        required="with",
    ),
)
