"""An unattended `scion` fight as a plain script, which shares no code with the interpreter.

It is written as a careful programmer would write it: what depends only on the sheet is worked out
once, nothing is logged, and each die is one call of `random`.
"""

import random
from collections import Counter
from pathlib import Path

import yaml

EPIC = (0, 1, 2, 4, 7, 11, 16, 22, 29, 37, 46)
SUCCESSES = (None, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2)
WOUND_PENALTY = (0, 0, 1, 1, 2, 2, 4)
LAST_TICK = 600

ANY_WEAPON = {
    "accuracy": 0, "damage": 0, "damage_type": "bashing", "defense": 0, "speed": 5,
    "ability": "melee", "poison": 0, "toxicity": 0,
}  # fmt: skip
WEAPONS = {
    "unarmed_light": {"accuracy": 1, "defense": 1, "speed": 4, "ability": "brawl"},
    "unarmed_heavy": {"accuracy": -1, "damage": 3, "defense": -2, "ability": "brawl"},
    "xiphos": {"accuracy": 1, "damage": 3, "damage_type": "lethal", "defense": 1, "speed": 4},
    "flail": {"damage": 6},
    "labrys": {"damage": 8, "damage_type": "lethal", "speed": 6},
}


def roll(dice):
    successes, chance = 0, random.random
    for _ in range(dice):
        successes += SUCCESSES[1 + int(10 * chance())]
    return successes


class Fighter:
    def __init__(self, side, written):
        sheet = Counter({"strength": 2, "dexterity": 2, "stamina": 2, "wits": 2} | written)
        weapon = written.get("weapon", "unarmed_light")
        weapon = ANY_WEAPON | (WEAPONS[weapon] if isinstance(weapon, str) else weapon)
        dexterity, stamina, skill = sheet["dexterity"], sheet["stamina"], sheet[weapon["ability"]]
        self.side = side
        self.epic_strength = EPIC[sheet["epic_strength"]]
        self.epic_dexterity = EPIC[sheet["epic_dexterity"]]
        self.epic_stamina = EPIC[sheet["epic_stamina"]]
        self.join_dice = sheet["wits"] + sheet["awareness"]
        self.epic_wits = EPIC[sheet["epic_wits"]]
        self.pool = dexterity + skill + weapon["accuracy"]
        self.damage = sheet["strength"] + weapon["damage"]
        self.damage_type, self.speed = weapon["damage_type"], weapon["speed"]
        self.poison, self.toxicity = weapon["poison"], weapon["toxicity"]
        self.hardness, self.toughness = sheet["hardness"], stamina + sheet["fortitude"]
        self.health = 7 + (self.epic_stamina if sheet["epic_stamina"] >= 4 else 0)
        self.soak = {
            "bashing": stamina + self.epic_stamina + sheet["armor_bashing"],
            "lethal": (stamina + 1) // 2 + self.epic_stamina + sheet["armor_lethal"],
            "aggravated": sheet["epic_stamina"] + sheet["armor_lethal"],
        }
        dodge = (dexterity + sheet["athletics"] + sheet["legend"] + 1) // 2
        parry = (dexterity + skill + weapon["defense"] + 1) // 2
        usual = {"dodge": dodge, "parry": parry}.get(sheet["defense"], max(dodge, parry))
        against_blades = dodge if weapon["ability"] == "brawl" else usual
        self.dv_against = {
            kind: (usual if kind == "bashing" else against_blades)
            + self.epic_dexterity
            + sheet["cover"]
            for kind in self.soak
        }
        checks = (
            (dexterity + sheet["athletics"], self.epic_dexterity),
            (self.toughness, self.epic_stamina),
        )
        self.check_dice, self.check_bonus = max(checks, key=lambda it: it[0] / 2 + it[1])

    def start(self):
        self.wounds = self.wound_penalty = self.dv_penalty = self.doses = self.dose_toxicity = 0
        self.new_wounds = self.new_dv_penalty = 0
        self.prone = self.floored = self.stood = False
        self.new_poison = None

    def attack(self, target):
        pool = max(0, self.pool - self.wound_penalty)
        dv = target.dv_against[self.damage_type] - target.dv_penalty - target.wound_penalty
        dv = max(0, dv - target.prone)
        if 2 * pool <= dv:
            return
        extra = roll(pool) + self.epic_dexterity - dv
        if extra < 1:
            return
        dice = max(0, self.damage + extra)
        raw_damage = dice + self.epic_strength
        if raw_damage <= target.hardness:
            return
        damage = max(0, roll(dice) + self.epic_strength - target.soak[self.damage_type])
        target.new_wounds += damage
        if damage and self.poison and self.poison >= target.doses:
            target.new_poison = (self.poison, self.toxicity)
        if raw_damage > target.toughness and roll(target.check_dice) + target.check_bonus < 2:
            target.floored = True

    def act(self, standing):
        if self.doses:
            self.doses -= 1
            self.new_wounds += roll(self.toughness) + self.epic_stamina < self.dose_toxicity
        self.new_dv_penalty = 1
        if self.prone:
            self.stood = True
            self.next_tick += 5
            return
        for other in standing:
            if other.side != self.side:
                self.attack(other)
                break
        self.next_tick += self.speed

    def close_tick(self):
        if self.new_wounds:
            self.wounds += self.new_wounds
            self.wound_penalty = max(0, WOUND_PENALTY[min(self.wounds, 6)] - self.epic_stamina)
        if self.new_dv_penalty:
            self.dv_penalty = self.new_dv_penalty
        if self.new_poison:
            self.doses, self.dose_toxicity = self.new_poison
        self.prone = self.floored or (self.prone and not self.stood)
        self.new_wounds = self.new_dv_penalty = 0
        self.floored = self.stood = False
        self.new_poison = None


def fight(everyone):
    """The winning side, or 'draw' or 'stalemate', and the last tick played."""
    results = [roll(it.join_dice) + it.epic_wits for it in everyone]
    best = max(results)
    for fighter, result in zip(everyone, results, strict=True):
        fighter.start()
        fighter.next_tick = min(6, best - result)
    standing, tick = everyone, 0
    while (coming := min([it.next_tick for it in standing])) <= LAST_TICK:
        tick = coming
        due = [it for it in standing if it.next_tick == tick]
        for fighter in due:
            fighter.dv_penalty = 0
        for fighter in due:
            fighter.act(standing)
        for fighter in standing:
            fighter.close_tick()
        standing = [it for it in standing if it.wounds < it.health]
        sides = {it.side for it in standing}
        if len(sides) < 2:
            return sides.pop() if sides else "draw", tick
    return "stalemate", tick


def fighters_in(path):
    sides = yaml.safe_load(Path(path).read_text(encoding="utf-8"))["sides"]
    return [
        Fighter(side, sheet)
        for side, sheets in sides.items()
        for sheet in sheets
        for _ in range(sheet.get("count", 1))
    ]


def simulate(everyone, fights, seed):
    """How often each side won, and the mean length."""
    random.seed(seed)
    endings, ticks = Counter(), 0
    for _ in range(fights):
        ending, length = fight(everyone)
        endings[ending] += 1
        ticks += length
    return {ending: count / fights for ending, count in endings.items()}, ticks / fights
