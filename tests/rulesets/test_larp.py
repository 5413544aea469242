import pytest

from tablelaw import Draft, Encounter, Rules, Session, TablelawError


def test_the_first_exchange_of_the_ambush():
    results = Encounter("larp/ambush").resolve().results
    assert results == {"total_damage": 10, "total_defense": 3, "share": 4, "victory": False}


def test_the_vampires_win_the_ambush_in_three_rounds():
    fight = Encounter("larp/ambush").fight()
    assert (fight.winner, fight.ending, fight.length) == ("vampires", "victory", 3)
    assert {name: (it["damage_taken"], it["out"]) for name, it in fight.state.items()} == {
        "Ines": (8, True),
        "Joss": (8, True),
        "Kell": (8, True),
        "Otto": (12, False),
        "Mina": (12, True),
    }


def test_the_hunters_win_the_ambush_if_the_first_fall_ends_it():
    fight = Encounter("larp/ambush", values={"ends_when": "first_falls"}).fight()
    assert (fight.winner, fight.length, fight.state["Ines"]["damage_taken"]) == ("hunters", 3, 6)


@pytest.mark.parametrize(
    ("sheet", "need"),
    [
        ({"range": "close"}, "melee needs reach"),
        ({"weapon": "handgun"}, "not proficient"),
        ({"weapon": "rifle", "proficient": True, "range": "beyond"}, "nothing at beyond range"),
    ],
)
def test_the_log_names_the_need_that_a_character_fails(encounter_of, log_of, sheet, need):
    sides = {"one": [{"name": "Ines", "hp": 6, **sheet}], "other": [{"name": "Otto", "hp": 6}]}
    assert need in log_of(encounter_of("larp", sides).resolve())[0]


def test_the_coin_is_fair(encounter_of):
    sides = {name: [{"name": name.title(), "hp": 2}] for name in ("heads", "tails")}
    fights = encounter_of("larp", sides).simulate(4_000, seed=1)
    assert fights.wins["heads"].share == pytest.approx(0.5, abs=0.03)


def test_a_third_side_is_refused(encounter_of):
    sides = {name: [{"name": name.title(), "hp": 2}] for name in ("red", "green", "blue")}
    with pytest.raises(TablelawError, match=r"(2|two) sides"):
        encounter_of("larp", sides)


def test_a_hundred_against_a_hundred(encounter_of):
    """Each takes 1 a round, so the side that goes first deals the fourth point first."""
    sides = {name: [{"name": name.title(), "hp": 3, "count": 100}] for name in ("red", "blue")}
    fight = encounter_of("larp", sides, first="blue").fight()
    assert (fight.winner, fight.length) == ("blue", 4)


AWE = """
format: 1
house_rule: awe
for: larp
sheet: {awesome: no, fiery: no, mark: {type: character}}
state: {burns: 0}
formulas:
  would_attack(foe): not foe.awesome
changes:
  - {before: strike, steps: [set: {lands_on: actor.mark, is_special: actor.fiery}]}
  - {after: take_share, steps: [add: {target.burns: special_damage}]}
"""


@pytest.fixture
def against_otto():
    """Ines strikes for 3 and Joss for 2. Otto and Mina each have 1 Defense."""

    def made(*shipped, **values):
        hunters = "[{name: Ines, hp: 9, weapon: sword}, {name: Joss, hp: 9, weapon: club}]"
        vampires = "[{name: Otto, hp: 9, defense: 1}, {name: Mina, hp: 9, defense: 1},"
        vampires += " {name: Rex, hp: 9}]"
        text = f"ruleset: larp\nsides: {{hunters: {hunters}, vampires: {vampires}}}"
        given = {name.replace("_", ".", 1): value for name, value in values.items()}
        rules = [Draft("awe.yaml", AWE), *shipped]
        return Encounter(Draft("fight.yaml", text), house_rules=rules, values=given)

    return made


@pytest.mark.parametrize(
    ("values", "choices", "taken"),
    [
        ({}, {}, [1, 1, 1]),
        ({"Ines_mark": "Mina"}, {}, [0, 2, 0]),
        ({"Otto_awesome": True}, {}, [0, 3, 0]),
        ({"Otto_awesome": True}, {"lands_on": ["Rex", "Mina"]}, [0, 1, 3]),
        ({"Otto_awesome": True, "Ines_mark": "Otto", "Joss_mark": "Rex"}, {}, [0, 2, 2]),
        ({"Otto_awesome": True, "Otto_damage_taken": 10}, {}, [10, 2, 2]),
        ({"Ines_mark": "Mina", "Mina_damage_taken": 10}, {}, [3, 10, 1]),
        ({"vampires_awesome": True}, {}, [0, 0, 0]),
    ],
)
def test_a_blow_at_one_character(against_otto, values, choices, taken):
    state = against_otto(**values).resolve(choices=choices).state
    assert [state[name]["damage_taken"] for name in ("Otto", "Mina", "Rex")] == taken


def test_blows_that_are_never_shared_make_no_stalemate_and_count_as_hurting(against_otto):
    """Mina takes 3 a round and falls in round 4, where Joss's 2 go to Rex. He falls in round 6."""
    values = {"Otto_awesome": True, "vampires_unarmed_damage": 0}
    fight = against_otto(**values).fight()
    assert (fight.ending, fight.length) == ("stalemate", 7)
    fights = against_otto(**values).simulate(10, seed=1).to_json()
    assert fights["tallies"]["exchanges_that_hurt"]["mean"] == 6


def test_the_table_asks_whom_to_attack(against_otto):
    table = Session(against_otto(Otto_awesome=True, Ines_celerity=1))
    table.act("exchange")
    assert table.question.text == "Whom does Ines attack?"
    assert [option.value for option in table.question.answers] == ["Mina", "Rex"]


def test_a_standing_answer_that_is_no_longer_allowed_leaves_the_odds_to_the_default(against_otto):
    """Rex falls to 3 and 2. Next, Ines and Joss turn on Mina, and nothing is shared."""
    table = Session(against_otto(Otto_awesome=True, Ines_celerity=1, Rex_hp=4))
    table.act()
    table.choose("Rex", always="everyone")
    table.act()
    assert table.state["Rex"]["out"]
    results = table.odds().results
    assert (results["total_damage"].mean, results["share"].mean) == (3 + 2, 0)


def test_a_blow_that_defense_stops_takes_nothing_off_another(against_otto):
    values = {"Ines_mark": "Otto", "Joss_mark": "Rex", "Otto_defense": 5}
    fights = against_otto(**values, vampires_unarmed_damage=0).simulate(10, seed=1).to_json()
    # Joss fells Rex in five rounds, and then picks Otto too.
    assert fights["tallies"]["exchanges_that_hurt"]["mean"] == 5


def test_the_pool_is_told_after_blows_at_one_character(against_otto, log_of):
    blows = against_otto("pooled-hp", Otto_awesome=True).resolve()
    assert "That leaves 24 of 27 hp in the pool." in log_of(blows)


@pytest.mark.parametrize(
    ("values", "burns"),
    [
        ({"Ines_potence": 6}, [0, 0, 0]),
        ({"Ines_potence": 6, "Joss_fiery": True}, [1, 1, 1]),
        ({"Ines_potence": 6, "Ines_fiery": True}, [3, 3, 3]),
        ({"Ines_potence": 6, "Ines_fiery": True, "Rex_defense": 3}, [2, 2, 2]),
        ({"Ines_fiery": True, "Ines_mark": "Mina", "Joss_potence": 3}, [0, 2, 0]),
    ],
)
def test_each_share_knows_its_special_part(against_otto, values, burns):
    state = against_otto(**values).resolve().state
    assert [state[name]["burns"] for name in ("Otto", "Mina", "Rex")] == burns


def test_players_are_told_what_a_rule_does_to_a_hidden_value():
    assert "Lands on" in Rules("larp", house_rules=[Draft("awe.yaml", AWE)]).for_players()
    assert "Lands on" not in Rules("larp").for_players()


def test_an_explanation_tells_of_a_hidden_value_only_where_it_matters(against_otto):
    plain = str(Encounter("larp/ambush").resolve().trace)
    for bookkeeping in ("lands on", "special damage", "damage announced", "has struck"):
        assert bookkeeping not in plain
    assert "Otto's damage taken" in plain
    assert "lands on" in str(against_otto(Ines_mark="Mina").resolve().trace)


def test_a_hook_before_the_exchange_can_supply_its_target():
    rule = """
    format: 1
    house_rule: free-blow
    for: larp
    changes:
      - {before: exchange, when: target == nobody, steps: [set: {target: defender}]}
      - {after: decide_initiative, steps: [{do: exchange, actor: attacker, target: nobody}]}
    """
    fight = Encounter("larp/ambush", house_rules=[Draft("free.yaml", rule)]).fight()
    assert (fight.winner, fight.length) == ("hunters", 3)
