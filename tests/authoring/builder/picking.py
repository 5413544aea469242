"""Rules as a GM would pick them: each pick is a label, a value, and which of that label."""

STUN = [
    ("+ only if",),
    ("What is tested", "damage"),
    ("Number", "3", 0),
    ("What happens", "give the condition"),
    ("Name", "stunned"),
    ("Their turns", "lose their turns"),
]
CRITICAL_HEALS = [
    ("+ only if",),
    ("What is tested", "critical"),
    ("What happens", "heal"),
    ("Whom", "the actor"),
    ("Number", "2"),
]
ARMOR_WEARS = [
    ("What happens", "take off or spend"),
    ("What is changed", "the target's armor lethal"),
]
RAGE = [
    ("Remove",),
    ("Add a power",),
    ("Name", "rage"),
    ("Who has it", "everyone"),
    ("Condition that it gives", "a new condition…"),
    ("Name", "raging"),
    ("How long", "some rounds:"),
    ("How many", "3"),
    ("+ a change to a number",),
    ("Trait", "damage bonus"),
    ("Number", "2"),
    ("+ a cost",),
    ("What it costs", "new points…"),
    ("Name", "fury"),
]
BLOODIED = [
    ("When", "an attack is declared"),
    ("+ only if",),
    ("What is tested", "the actor's health left"),
    ("Comparison", "is less than"),
    ("What happens", "take off or spend"),
    ("What is changed", "pool"),
    ("Number", "2"),
    ("Amount", "the actor's health levels", 0),
    ("How much of it", "half of"),
]
BLOOD_SHIELD = [
    ("Remove",),
    ("Add a power",),
    ("Name", "blood shield"),
    ("Condition that it gives", "a new condition…"),
    ("Name", "hardened"),
    ("How long", "some rounds:"),
    ("+ a change to a number",),
    ("Trait", "defense"),
    ("Number", "2"),
    ("When it is used", "a side is about to defend"),
    ("Who uses it", "anyone on the target's side"),
    ("+ a cost",),
    ("What it costs", "new points…"),
    ("Name", "blood"),
]


def _less(*traits):
    return [
        pick
        for trait in traits
        for pick in [("Add a term",), ("Sign", "minus"), ("Amount", f"the target's {trait}")]
    ]


KNOCKBACK = [
    ("When", "knockback is worked out, in place of the usual way"),
    ("What happens", "set"),
    ("What is changed", "knockback"),
    ("Amount", "base dice"),
    *_less("strength", "Epic Strength"),
    ("Lowest", "but at least 0"),
    ("Add a when and then",),
    ("When", "knockback has been worked out"),
    ("+ only if",),
    ("What is tested", "damage type"),
    ("Comparison", "is not"),
    ("Value", "bashing"),
    ("What happens", "set"),
    ("What is changed", "knockback"),
    ("Amount", "knockback"),
    *_less("stamina", "Epic Stamina"),
    ("Lowest", "but at least 0"),
    ("Add a when and then",),
    ("When", "knockback has been worked out"),
    ("+ only if",),
    ("What is tested", "knockback"),
    ("Comparison", "is more than"),
    ("What happens", "set"),
    ("What is changed", "knocked down"),
    ("Amount", "the target's dexterity"),
    ("Add a term",),
    ("Amount", "the target's Epic Dexterity"),
]

# Each with its ruleset, and examples that are worked by hand.
RULES = {
    "knockback": ("scion", KNOCKBACK, """
  - name: Strength 5 and a flail's 4 or more, against Strength 2 and Dexterity 2
    actor: {strength: 5, weapon: {damage: 4, damage_type: bashing}}
    rolls: {attack: 4, damage: 0}
    expect: {knockback: 7, knocked_down: yes}
  - name: Stamina 3 and Epic Strength 2 count against a blade (9 - 2 - 2 - 3)
    actor: {strength: 5, weapon: {damage: 4, damage_type: lethal}}
    target: {stamina: 3, epic_strength: 2}
    rolls: {attack: 4, damage: 0}
    expect: {knockback: 2, knocked_down: no}
"""),
    "big-hit": ("scion", STUN, """
  - name: Three damage stuns
    rolls: {attack: 4, damage: 5, knockdown: 4}
    expect_state: {target: {stunned: yes, loses_turn: yes}}
  - name: Two do not
    rolls: {attack: 4, damage: 4, knockdown: 4}
    expect_state: {target: {stunned: no}}
"""),
    "thirst": ("d20", CRITICAL_HEALS, """
  - name: A critical hit heals 2
    actor: {damage_taken: 5}
    rolls: {attack: 20, damage: 4}
    expect_state: {actor: {damage_taken: 3}}
  - name: A plain hit does not
    actor: {damage_taken: 5}
    rolls: {attack: 19, damage: 4}
    expect_state: {actor: {damage_taken: 5}}
"""),
    "wear": ("scion", ARMOR_WEARS, """
  - name: Armor 2 is 1 after a hit
    target: {armor_lethal: 2}
    rolls: {attack: 4, damage: 0, knockdown: 4}
    expect_state: {target: {armor_lethal: 1}}
"""),
    "berserk": ("d20", RAGE, """
  - name: It costs one of two points
    action: rage
    expect_state: {actor: {fury: 1, raging: yes, damage_bonus: 2}}
"""),
    "bloodied": ("scion", BLOODIED, """
  - name: With 3 of 7 left, 11 dice less 2 for wounds less 2
    actor: {dexterity: 5, brawl: 5, bashing: 4}
    rolls: {attack: 0}
    expect: {pool: 7}
  - name: With 4 of 7 left, only the wounds count
    actor: {dexterity: 5, brawl: 5, bashing: 3}
    rolls: {attack: 0}
    expect: {pool: 10}
"""),
    "vitae": ("larp", BLOOD_SHIELD, """
  - name: Three damage less 2 Defense
    actor: {hp: 5, weapon: sword}
    target: {hp: 5, powers: [blood shield]}
    expect: {total_defense: 2, share: 1}
    expect_state: {target: {blood: 1}}
"""),
}  # fmt: skip
