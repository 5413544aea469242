import pytest

from session.fights import begin, blow, duel, scores


def al_strikes(name, hp, *rolls):
    sides = f"{{party: [name: Al], foes: [{{name: '{name}', hp: {hp}}}, name: Imp]}}"
    fight = scores(begin(f"ruleset: d20\nsides: {sides}"), 20, 2, 1)
    fight.act()
    for face in rolls:
        fight.roll(faces=face)
    return fight.players_view.news


@pytest.mark.parametrize(
    "hp, rolls, news",
    [
        (9, ["15", "4"], ("Al hits Ogre.", "Ogre is hurt.")),
        (4, ["15", "4"], ("Al hits Ogre.", "Ogre is out.")),
        (9, ["1"], ("Al misses Ogre.",)),
        (9, ["20", "1 1"], ("Al lands a critical hit on Ogre.", "Ogre is hurt.")),
    ],
)
def test_a_line_about_a_foe_is_a_whole_sentence(hp, rolls, news):
    assert al_strikes("Ogre", hp, *rolls) == news


def test_a_name_is_never_cut():
    name = "No: 7, (spare) for 2"
    assert al_strikes(name, 9, "15", "4") == (f"Al hits {name}.", f"{name} is hurt.")


def test_a_wound_that_has_settled_is_told_once():
    news = blow(duel(), 9, 12, 5).players_view.news
    assert news[0] == "Ava hits Brute."
    assert news.count("Brute is hurt.") == news.count("Brute is out.") == 1
    assert not any(sign in "?0123456789" for line in news for sign in line)


def test_a_rule_gives_its_own_wording():
    fight = begin("larp/ambush")
    fight.act()
    assert fight.players_view.news[-3:] == ("Kell strikes.", "Otto is hurt.", "Mina is hurt.")


def saying(small_game, step):
    fight = small_game(f"[{step}]")
    fight.act()
    return fight.players_view.news


def test_a_line_with_a_hidden_number_is_never_cut(small_game):
    line = "say: '{target} needs {target.hp} more wounds and dies.'"
    assert saying(small_game, f"{{{line}}}") == ("Al: hit on Bo.",)
    worded = f"{{{line}, for_players: '{{target}} reels.'}}"
    assert saying(small_game, worded) == ("Bo reels.",)


def test_wording_for_players_cannot_give_a_foes_number_away(small_game):
    step = "{say: '{target} has {target.hp}.', for_players: '{target} is on {target.hp}.'}"
    assert saying(small_game, step) == ("Al: hit on Bo.",)


@pytest.mark.parametrize("wounds", [0, 5])
def test_a_correction_never_shows(wounds):
    fight = scores(begin("scion/duel"), 4, 2)
    fight.correct("Brute", {"bashing": 2})
    blow(fight, 9, 0, 5)
    before = fight.players_view.news
    fight.correct("Brute", {"bashing": wounds})
    assert fight.players_view.news == before
    assert not {"Brute is hurt.", "Brute recovers."} & set(before)


def test_what_befell_a_foe_comes_after_the_blow():
    news = blow(duel(), 9, 12, 0).players_view.news
    assert news[:3] == ("Ava hits Brute.", "Brute is hurt.", "Brute is knocked down.")


RESERVE = """
format: 1
house_rule: reserve
for: d20
changes:
  - before: open_round
    when: round == 1
    steps:
      - for_each: late
        in: everyone
        where: late.has_left
        steps: [{set: {late.has_left: no}}]
  - after: wound
    when: no
    steps: [{leave: target}]
"""


def test_nobody_is_shown_before_they_enter(workspace):
    workspace.disk.write("house-rules/reserve.yaml", RESERVE)
    sides = "{party: [name: Al], foes: [name: Imp, {name: Lurker, has_left: yes}]}"
    fight = begin(f"ruleset: d20\nsides: {sides}", "reserve", workspace=workspace)
    scores(fight, 20, 1)
    assert [each.name for each in fight.players_view.board.fighters] == ["Al", "Imp"]
    fight.pass_turn(), fight.pass_turn()
    assert "Lurker" in [each.name for each in fight.players_view.board.fighters]


def test_where_a_side_acts_as_one_its_name_heads_the_news(workspace):
    rule = "changes: [{before: strike, steps: [say: 'It adds {actor.potence}.']}]"
    workspace.disk.write("house-rules/mine.yaml", f"format: 1\nhouse_rule: mine\nfor: larp\n{rule}")
    sides = "{us: [{name: Al, hp: 5}], them: [{name: Bo, hp: 5}]}"
    fight = begin(
        f"ruleset: larp\nscene: {{first: them}}\nsides: {sides}", "mine", workspace=workspace
    )
    fight.act()
    assert fight.players_view.news[0] == "them: exchange on us."
