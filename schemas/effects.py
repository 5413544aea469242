"""The schemas of conditions, powers and costs."""

from players import FOR_PLAYERS, TITLE
from shapes import (
    ABOUT,
    FORMULAS,
    SCALARS,
    STEPS,
    Schema,
    key,
    list_of,
    named,
    one_kind_of,
    record,
    ref,
    variant,
)
from steps import AT_ONCE, LASTS

PRICE_KEYS = {
    "costs": key("What it costs: state to pay from, or the ruleset's own costs.", FORMULAS),
    "use_when": key("When it is used if nobody chooses."),
}
_LIMITS = {
    "per_fight": key("How often it can be used in one fight."),
    "per_round": key("How often in one round."),
    "per_turn": key("How often in any one character's turn."),
    "per_own_turn": key("How often from the start of one of their own turns to the next."),
}
USE_KEYS = {**PRICE_KEYS, "uses": key("How often it can be used.", record("its uses", _LIMITS))}

MOMENTS = {
    "before": key("The named step, or steps, to go before.", SCALARS),
    "after": key("The named step, or steps, to go after.", SCALARS),
    "before_roll": key("The rolls or dice to go before.", SCALARS),
    "after_roll": key("The rolls or dice to go after.", SCALARS),
}

AT_A_MOMENT = {
    "as": key("Whose it must be, or a group. By default whoever acts or rolls.", examples="target"),
    "when": key("A condition. Where it does not hold, nothing happens."),
    "ask": key("The question for its holder. Put formulas in braces and the text in quotes."),
    "targets": key("The holder picks a 'target' of this kind.", examples="enemy ally anyone"),
    **PRICE_KEYS,
    "steps": key("What happens. 'holder' is whoever has it.", STEPS),
    **FOR_PLAYERS,
}

EFFECT_KEYS = {
    "about": ABOUT,
    **TITLE,
    "hidden": key("yes keeps it out of the log and off the pages.", examples="yes no"),
    "adds": key("What it adds to the holder's sheet fields and formulas.", FORMULAS),
    "sets": key("What it makes of the holder's sheet fields and formulas.", FORMULAS),
    "each_turn": key("Steps for the holder, as each of their turns begins.", STEPS),
    "changes": key("Moments that it answers.", list_of("moment")),
}

_EVERY = record(
    "'every'",
    {"time": key("How many rounds or ticks apart."), "steps": key("What happens.", STEPS)},
    required="time steps",
)
CONDITION_KEYS = {
    **EFFECT_KEYS,
    "lasts": LASTS,
    "counted_by": key("Whose turns it counts.", examples="holder giver"),
    "ends_when": key("A formula of the holder. It ends as soon as this holds."),
    "on_end": key("Steps for the holder, as it ends or is lifted.", STEPS),
    "every": key("Steps for the holder, again and again by the clock.", _EVERY),
    "givers": key("How many can give it to one character at once; by default 1."),
    "one_per_giver": key("yes if giving it lifts it from the giver's last.", examples="yes no"),
    "forbids": key("Actions, powers or state that the holder cannot use; or 'powers'.", SCALARS),
    "skips_turn": key("yes if the holder loses their turns.", examples="yes no"),
    "stacks": key("How many times over it can be had. Each time, 'adds' counts again."),
}

COST_KEYS = {
    "about": ABOUT,
    **TITLE,
    "paid_from": key("State that must each cover it, and each lose that much.", SCALARS),
    "steps": key("How the actor pays an 'amount' of it.", STEPS),
}


def effect_definitions(action_keys: Schema) -> Schema:
    gives = SCALARS | named(ref("condition")) | {"type": ["object", *SCALARS["type"]]}
    power = {
        **action_keys,
        **MOMENTS,
        **AT_A_MOMENT,
        "targets": action_keys["targets"],
        **EFFECT_KEYS,
        "listed_under": key("The list on the sheet that has it; by default 'powers'."),
        "held_when": key("In place of a list: a formula for who has it."),
        "as_soon_as": key("A formula of the holder. It is used each time that this comes true."),
        "gives": key("Conditions that using it gives, by name or written out.", gives),
        "to": key("Who gets those; by default the holder."),
        "at_once": AT_ONCE,
    }
    moments = (variant({verb: head, **AT_A_MOMENT}, "steps") for verb, head in MOMENTS.items())
    return {
        "condition": record("a condition", CONDITION_KEYS),
        "power": record("a power", power),
        "moment": one_kind_of("moment", *moments),
    }
