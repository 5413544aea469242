"""Every shipped house rule: exact odds against brute force, icepool and sampling."""

from collections import Counter, defaultdict

import icepool
import pytest

import tablelaw
from engine.odds.agreement import assert_close_to_sample, assert_exact, sample_of
from engine.odds.icepool_models import d20_attack, scion_attack
from tablelaw.engine.run.chance import Chance, RollResult
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.observer import Observer
from tablelaw.engine.run.play import Request, act_alone
from tablelaw.engine.run.state import GridState
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.reading.scalars import argument
from tablelaw.shipped_files import RULESETS

ENCOUNTERS = {"scion": "scion/duel", "larp": "larp/ambush", "d20": "d20/horde"}
RULES = [(game, None) for game in ENCOUNTERS] + [
    (path.parent.parent.name, path.stem) for path in sorted(RULESETS.glob("*/house-rules/*.yaml"))
]
SCION_RULES = [rule for game, rule in RULES if game == "scion"]
RETALIATES = {"Ava.retaliation": True, "Ava.legend_points": 6}
WEAKLINGS = {
    f"{name}.{field}": value
    for name in ("Ava", "Brute")
    for field, value in {
        "strength": 1, "dexterity": 1, "stamina": 1, "athletics": 0, "fortitude": 0, "legend": 0,
        "brawl": 0, "epic_dexterity": 0, "epic_stamina": 0, "armor_bashing": 0, "lethal": 4,
        "weapon": "unarmed_light", "epic_strength": 1,
    }.items()
} | {"Ava.brawl": 2, "Brute.brawl": 2}  # fmt: skip


def encounter_with(game, *rules, values=None):
    rules = [rule for rule in rules if rule]
    values = (values or {}) | (RETALIATES if "counterattack" in rules else {})
    return tablelaw.Encounter(ENCOUNTERS[game], house_rules=rules, values=values)


class OnePath(Chance):
    """Follows the given outcomes, and then notes every other way that a roll could have gone."""

    def __init__(self, prepared, path, untried):
        self.prepared, self.path, self.untried = prepared, path, untried
        self.taken, self.chance = [], 1.0

    def roll(self, step, worlds, pools, which):
        outcomes, chances = self.prepared.dice.distributions.of(pools[0])
        if len(self.taken) < len(self.path):
            pick = self.path[len(self.taken)]
        else:
            pick = 0
            self.untried += [[*self.taken, other] for other in range(1, len(chances))]
        self.taken.append(pick)
        self.chance *= chances[pick]
        return RollResult(outcomes[pick].tolist())


def play_every_path(prepared, request):
    """One world at a time, as at the table: nothing is split, merged, dropped or shared."""
    move, untried, found = request.move(prepared), [[]], defaultdict(Counter)
    while untried:
        dice, worlds = OnePath(prepared, untried.pop(), untried), Worlds(1)
        state, answers = GridState(prepared.starting_cells), request.answers(prepared.program)
        act_alone(Interpreter(prepared, state, dice, answers, Observer()), move, worlds)
        for result in move.action.results:
            found[result.name][prepared.vocabulary.plain(worlds[result], result.type)] += (
                dice.chance
            )
    return found


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(("game", "rule"), [it for it in RULES if it[1] != "counterattack"])
def test_odds_match_playing_every_path(game, rule):
    values = {"scion": WEAKLINGS, "d20": {"Barbarian.damage_dice": 1, "critical_from": 21}}.get(
        game
    )
    if rule == "exploding-weapon-dice":
        values = values | {"Barbarian.damage_sides": 3, "Barbarian.attack_bonus": -5}
    encounter = encounter_with(game, rule, values=values)
    odds = encounter.odds()
    for name, expected in play_every_path(encounter._prepared, Request()).items():
        assert_exact(odds.results[name], expected)


@pytest.mark.usefixtures("either_way")
def test_a_counterattack_matches_playing_every_path():
    values = WEAKLINGS | {"Ava.brawl": 1, "Brute.brawl": 1, "Ava.strength": 0, "Brute.lethal": 5}
    encounter = encounter_with("scion", "counterattack", values=values)
    expected = play_every_path(encounter._prepared, Request(actor=argument("actor", "Brute")))
    assert 0 < expected["hit"][True] < 1
    for name, chances in encounter.odds(actor="Brute").results.items():
        assert_exact(chances, expected[name])


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("rule", SCION_RULES)
def test_scion_odds_match_icepool(rule):
    nothing_to_spend = (
        {"Brute.legend_points": 0, "Ava.legend_points": 0} if rule == "legend-spending" else {}
    )
    odds = encounter_with("scion", rule, values=nothing_to_spend).odds(actor="Brute")
    for name, expected in scion_attack(rule).items():
        assert_exact(odds.results[name], expected)


@pytest.mark.parametrize("rule", [rule for game, rule in RULES if game == "d20"])
@pytest.mark.parametrize("edge", [None, "advantage", "disadvantage"])
def test_d20_odds_match_icepool(rule, edge):
    values = {edge: True} if edge else {}
    odds = tablelaw.Encounter("d20/duel", house_rules=filter(None, [rule]), values=values).odds()
    for name, expected in d20_attack(rule, edge).items():
        assert_exact(odds.results[name], expected)


CASES = [(game, [rule], None) for game, rule in RULES]
CASES += [("scion", [rule], "double_attack") for rule in SCION_RULES]
CASES += [("scion", ["counterattack", "harsh-botches", "wound-bands"], "double_attack")]


@pytest.mark.parametrize(("game", "rules", "action"), CASES, ids=str)
def test_odds_match_sampling(game, rules, action):
    encounter, actor = encounter_with(game, *rules), "Brute" if game == "scion" else None
    request = Request(action and argument("action", action), actor and argument("actor", actor))
    sample = sample_of(encounter, request, seed=2)
    assert_close_to_sample(encounter.odds(action, actor=actor), sample)


def test_a_double_attack_of_forty_dice_is_exact():
    encounter = encounter_with(
        "scion", "counterattack", "harsh-botches", values={"Brute.melee": 35}
    )
    odds = encounter.odds("double_attack", actor="Brute")
    # Ava's 8 dice cannot touch his parry of 20, so her counters only lower her own DV.
    die = icepool.Die(
        [icepool.Vector(it) for it in [(0, 1)] + [(0, 0)] * 5 + [(1, 0)] * 3 + [(2, 0)]]
    )
    hit = (36 @ die).map(lambda roll: roll[0] > 6 and roll[1] <= roll[0], star=False)
    assert_exact(odds.results["hit"], hit)
    assert_exact(odds.results["second_hit"], hit)
