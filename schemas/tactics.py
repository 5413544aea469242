"""The schema of a tactic, which a ruleset names or an encounter writes out."""

from shapes import ABOUT, FORMULAS, SCALAR_TYPES, key, list_of, record

ENTRY_KEYS = {
    "action": key("The action to take."),
    "when": key("A condition on actor and target. Without it, always."),
    "target": key("A target for just this action."),
}

TACTIC_KEYS = {
    "about": ABOUT,
    "target": key("A formula for whom to attack."),
    "ties": key(
        "Who is picked among equals; by default the first listed.", examples="first random"
    ),
    "keep_target": key(
        "yes stays on one target until they are out; a formula, while it holds.", examples="yes no"
    ),
    "stands_for": key("The formula by which fighters pick a target when nothing is said."),
    "actions": key(
        "What to do: the first that holds, or else the usual action.", list_of("planned_action")
    ),
    "choices": key("For each choice, the answer or a formula for it.", FORMULAS),
}

TACTIC_DEFINITIONS = {
    "planned_action": record("a tactic's action", ENTRY_KEYS, "action"),
    "tactic": record("a tactic", TACTIC_KEYS),
    "given_tactic": record("a tactic", TACTIC_KEYS) | {"type": ["object", *SCALAR_TYPES]},
}
