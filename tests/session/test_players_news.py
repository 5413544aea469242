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
        (9, ["20", "1 1"], ("Al: attack on Ogre.", "Ogre is hurt.")),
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
    assert len([it for it in news if it in ("Brute is hurt.", "Brute is out.")]) == 1
    assert not any(sign in "?0123456789" for line in news for sign in line)


def test_a_line_ends_before_its_first_hidden_number():
    fight = begin("larp/ambush")
    fight.act()
    assert fight.players_view.news[-3:] == ("Kell strikes.", "Otto is hurt.", "Mina is hurt.")
