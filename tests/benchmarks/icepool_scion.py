"""The odds of a `scion` attack by the book, worked out by icepool."""

import icepool


def attack_odds(pool, actor, target):
    """Every result that dice decide, for two `plain_scion.Fighter`s. All caches start cold."""
    d10 = icepool.Die([0, 0, 0, 0, 0, 0, 1, 1, 1, 2])
    dv, soak = target.dv_against[actor.damage_type], target.soak[actor.damage_type]
    fails_check = target.check_dice @ d10 + target.check_bonus < 2

    def raw_damage(extra):
        return actor.damage + extra + actor.epic_strength if extra >= 1 else 0

    def damage(raw):
        if raw <= target.hardness:
            return 0
        successes = (raw - actor.epic_strength) @ d10 + actor.epic_strength
        return successes.map(lambda it: max(0, it - soak))

    def if_floored(raw, then, otherwise):
        is_enough = raw > max(target.hardness, target.toughness)
        return fails_check.if_else(then, otherwise) if is_enough else otherwise

    extra = pool @ d10 + (actor.epic_dexterity - dv)
    raw = extra.map(raw_damage)
    return {
        "hit": extra >= 1,
        "extra_successes": extra,
        "raw_damage": raw,
        "damage": raw.map(damage),
        "knockback": raw.map(lambda it: if_floored(it, it // 3, 0)),
        "knocked_down": raw.map(lambda it: if_floored(it, True, False)),
    }
