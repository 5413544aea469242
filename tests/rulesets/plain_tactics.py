"""The named tactics in the plain Scion script, which shares no code with the interpreter."""

import random

from benchmarks.plain_scion import Fighter, roll


def _lowest_by_lot(enemies, measure):
    least = min(map(measure, enemies))
    return random.choice([it for it in enemies if measure(it) == least])


def _spread_out(fighter, enemies, allies):
    if fighter.on in enemies:
        return fighter.on
    return _lowest_by_lot(enemies, lambda enemy: sum(ally.on is enemy for ally in allies))


TARGETS = {
    "first_target": lambda _, enemies, __: enemies[0],
    "random_target": lambda _, enemies, __: random.choice(enemies),
    "weakest_target": lambda _, enemies, __: _lowest_by_lot(enemies, lambda e: e.health - e.wounds),
    "spread_out": _spread_out,
}


class Tactician(Fighter):
    def __init__(self, side, written, tactics):
        super().__init__(side, written)
        self.tactics = tactics
        self.pick = next((TARGETS[it] for it in tactics if it in TARGETS), TARGETS["first_target"])

    def start(self):
        super().start()
        self.on, self.aiming = None, False

    def act(self, standing):
        enemies = [it for it in standing if it.side != self.side]
        allies = [it for it in standing if it.side == self.side and it is not self]
        self.on, self.new_dv_penalty = self.pick(self, enemies, allies), 1
        if self.prone:
            self.stood = True
            self.next_tick += 5
        elif "aim_first" in self.tactics and not self.aiming:
            self.aiming = True
            self.next_tick += 3
        else:
            is_double = "always_double" in self.tactics
            pool = max(0, self.pool - self.wound_penalty + 3 * self.aiming - 4 * is_double)
            successes = roll(pool) + self.epic_dexterity
            for _ in range(1 + is_double):
                self.strike(self.on, pool, successes)
            self.aiming, self.new_dv_penalty = False, 1 + is_double
            self.next_tick += self.speed

    def strike(self, target, pool, successes):
        """For sheets with no poison."""
        dv = target.dv_against[self.damage_type] - target.dv_penalty - target.wound_penalty
        dv = max(0, dv - target.prone)
        dice = self.damage + successes - dv
        raw_damage = dice + self.epic_strength
        if 2 * pool <= dv or successes <= dv or raw_damage <= target.hardness:
            return
        target.new_wounds += max(0, roll(dice) + self.epic_strength - target.soak[self.damage_type])
        if raw_damage > target.toughness and roll(target.check_dice) + target.check_bonus < 2:
            target.floored = True
