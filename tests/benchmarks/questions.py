"""The long questions, each as a whole command, beside the plain script's 40,000 skirmishes."""

import random
from pathlib import Path

KNOCKBACK = [f"knockback-{it}" for it in ("diceless", "scaled", "by-type", "after-roll")]
EPICS = "+".join(f"everyone.epic_{it}" for it in ("strength", "dexterity", "stamina"))
LONGEST_SWEEP = [
    "compare",
    "scion/duel",
    "--vary",
    "Ava.melee=1..40",
    "--vary",
    "Brute.melee=1..50",
]
BUILDS = [
    *("--set", "seconds_to_react=60", "--vary", "hp=4..8", "--vary", "potence=0..4"),
    *("--vary", "celerity=0..3", "--vary", "defense=0..4"),
]
MOST_BUILDS = [
    "builds",
    "larp/ambush",
    "--like",
    "Mina",
    *BUILDS,
    "--vary",
    "physical_ability=3..6",
]
SWEEP = ["--vary", "Ava.melee=0..9", "--vary", "Brute.strength=1..20"]
# Each with a `simulate` of as many fights in all, and the most times as long that it may take.
BESIDE_SIMULATE = {
    "compare, 200 variants": (
        ["compare", "scion/duel", *SWEEP, "--fights", 1000],
        ["simulate", "scion/duel", "--fights", 200_000],
        3,
    ),
    "worth, 18 traits": (
        ["worth", "scion/skirmish", "--for", "heroes", "--fights", 10_000],
        ["simulate", "scion/skirmish", "--fights", 190_000],
        2,
    ),
}
WEAPONS = ("none", "knife", "sword", "great_axe")


def commands(folder):
    """Each with the most that it may take, as a part of the script's time."""
    return {
        "knockback, ten tiers": (
            ["compare", "scion/duel", *KNOCKBACK, "--vary", f"{EPICS}=1..10", "--fights", 2000],
            1 / 3,
        ),
        "balance, 60 thralls": (
            ["balance", "scion/skirmish", "--vary", "Thrall.count=1..60", "--goal", "heroes=50%"],
            1 / 3,
        ),
        "matchups, 30 in larp": (["matchups", thirty_for_larp(folder)], 1 / 3),
        "advise, skirmish": (["advise", "scion/skirmish", "--actor", "Ava"], 1 / 12),
        "builds, 500 in larp": (["builds", "larp/ambush", "--like", "Mina", *BUILDS], 1 / 4),
    }


def thirty_for_larp(folder):
    pick = random.Random(1)
    lines = ["ruleset: larp", "sides:"]
    for number in range(30):
        lines += [f"  side_{number}:"] * (number % 15 == 0)
        lines.append(
            f"    - {{name: No. {number}, hp: {pick.randint(5, 18)}, potence: {number % 4}, "
            f"celerity: {number % 3}, physical_ability: {pick.randint(3, 9)}, "
            f"defense: {pick.randint(0, 2)}, weapon: {pick.choice(WEAPONS)}}}"
        )
    path = Path(folder, "thirty.yaml")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
