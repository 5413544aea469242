"""Short ways to start a fight and to play it, for the tests of the table."""

from tablelaw import Draft, Encounter, Session


def begin(encounter, *house_rules, workspace=None, rolls_dice=False, title="duel", **more):
    """`encounter` is a name, or the text of a file."""
    given = Draft("encounter.yaml", encounter) if "\n" in encounter else encounter
    opened = (workspace.encounter if workspace else Encounter)(given, house_rules=house_rules)
    return Session(opened, rolls_dice=rolls_dice, title=title, **more)


def scores(fight, *numbers):
    for number in numbers:
        fight.roll(number)
    return fight


def duel(*house_rules, **more):
    """Ava is about to act on tick 0, and the Brute on tick 2."""
    return scores(begin("scion/duel", *house_rules, **more), 4, 2)


def blow(fight, *rolls):
    """The usual attack against the usual defense."""
    fight.act()
    fight.choose()
    return scores(fight, *rolls)


def everything(fight):
    """All that must be the same after an undo or a resume."""
    names = [None, *fight.state]
    values = [(it.name, it.value) for name in names for it in fight.fields(name)]
    log = [(it.time, it.heading, it.lines, it.explanation) for it in fight.log()]
    return fight.state, values, fight.question and fight.question.text, log


def said(fight):
    return [line.head for passage in fight.log() for line in passage.lines]


def logged(fight, name, nth=0):
    """The number of a roll, a choice or an action in the log."""
    return [it.number for each in fight.log() for it in each.answers if it.name == name][nth]
