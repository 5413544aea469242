"""The shipped duels' attacks in icepool, written from the games' rules and not from the YAML."""

from functools import cache

import icepool

D10 = icepool.Die([0, 0, 0, 0, 0, 0, 1, 1, 1, 2])
SCION_RESULTS = ("hit", "raw_damage", "damage", "knockback", "knocked_down")


@cache
def scion_attack(rule):
    """Brute on Ava: 10 dice against DV 6, for 11 damage dice and 2 successes against soak 6."""
    damage_die = D10.map({2: 1}) if rule == "plain-damage-tens" else D10

    @cache
    def blow(extra):
        if extra < 1:
            return (False, 0, 0, 0, False)
        raw = 11 + extra + 2

        def outcome(rolled):
            damage = min(max(0, rolled + 2 - 6), 1 if rule == "wound-bands" else 99)
            return _knockback(rule, raw, rolled + 2).map(
                lambda it: (True, raw, damage, *it), star=False
            )

        return ((11 + extra) @ damage_die).map(outcome)

    blows = _extra_successes(rule).map(blow, star=False)
    return {name: blows.marginals[index] for index, name in enumerate(SCION_RESULTS)}


def _extra_successes(rule):
    match rule:
        case "dodge-without-legend":  # Her dodge falls to 5, and her parry is 5 too.
            return 10 @ D10 - 5
        case "rolled-defense":
            return 10 @ D10 - (7 @ D10 + 1)
        case "harsh-botches":
            faces = [(0, 1)] + [(0, 0)] * 5 + [(1, 0)] * 3 + [(2, 0)]
            pool = 10 @ icepool.Die([icepool.Vector(it) for it in faces])
            return pool.map(lambda it: 0 if it[1] > it[0] else it[0] - 6, star=False)
        case "counterattack":
            # 8 dice and 1 success against DV 5; 6 damage dice and 1 success against soak 5.
            extra = 8 @ D10 + 1 - 5
            is_felled = extra.map(lambda it: it >= 1 and (6 + it) @ D10 + 1 - 5 >= 7)
            return is_felled.if_else(0, 10 @ D10 - 6)
    return 10 @ D10 - 6


def _knockback(rule, raw, successes):
    """Yards, and whether she falls. Her check is 7 dice and 1 success; every hit triggers it."""
    match rule:
        case "knockback-diceless":
            return icepool.Die([(11 - (3 + 1), True)])
        case "knockback-by-type":
            return icepool.Die([(raw // 3, True)])
        case "knockback-after-roll":
            return icepool.Die([(max(0, successes - 1), successes > 1)])
    difficulty = raw // 2 if rule == "knockback-scaled" else 2
    return (7 @ D10 + 1).map(lambda it: (raw // 3, True) if it < difficulty else (0, False))


def d20_attack(rule, edge):
    """+5 against armor class 15, for 1d8 + 3."""
    d8, d20 = icepool.d8, icepool.d20
    natural = {"advantage": d20.highest(2), "disadvantage": d20.lowest(2), None: d20}[edge]
    if rule == "exploding-weapon-dice":
        d8 = d8.explode(depth=18)
    elif rule == "reroll-low-damage":
        d8 = d8.reroll([1, 2], depth=1)
    damage = natural.map(lambda it: 0 if it + 5 < 15 else (2 if it == 20 else 1) @ d8 + 3)
    return {"hit": natural + 5 >= 15, "critical": natural == 20, "damage": damage}
