"""Short ways to start a fight and to play it, for the tests of the table."""

from tablelaw.build.finder import Finder
from tablelaw.faults import Source
from tablelaw.loading import load_encounter
from tablelaw.read.document import parse_document
from tablelaw.run.play import state_of_everyone
from tablelaw.session import chronicle
from tablelaw.session.entries import Acted, Chose, Rolled, typed
from tablelaw.session.opening import Opening
from tablelaw.session.sitting import Sitting
from tablelaw.session.stand_in import StandIn

TYPING = StandIn(rolls_dice=False)


def begin(encounter, *house_rules, stand_in=TYPING, finder=None):
    """`encounter` is a name, or the text of a file."""
    finder = finder or Finder()
    if "\n" in encounter:
        document = parse_document(Source("encounter", encounter))
    else:
        document = finder.encounter(typed(encounter))
    prepared = load_encounter(document, finder, list(map(typed, house_rules))).prepared
    return Sitting.begin(Opening.of(prepared.encounter, document), stand_in)


def play(sitting, *entries):
    for entry in entries:
        sitting = sitting.after(entry, TYPING)
    return sitting


def score(roll, number):
    return Rolled(roll, score=str(number))


def duel(*house_rules):
    """Ava is about to act on tick 0, and the Brute on tick 2."""
    return play(begin("scion/duel", *house_rules), score("join_battle", 4), score("join_battle", 2))


def blow(actor, attack, damage):
    return Acted(actor), Chose("defense"), score("attack", attack), score("damage", damage)


def state(sitting):
    return state_of_everyone(sitting.now.prepared, sitting.now.state)


def everything(sitting):
    """All that must be the same after an undo or a resume."""
    fields = sitting.now.prepared.program.fields_in("sheet", "state")
    values = [
        sitting.now.field(field, who, ahead)
        for field in fields
        for who in range(sitting.now.prepared.size)
        for ahead in (False, True)
    ]
    asked = sitting.question and (sitting.question.kind, sitting.question.name)
    return values, asked, [turn.event.to_json() for turn in sitting.turns]


def said(sitting):
    return [line.head.strip() for passage in chronicle.in_order(sitting) for line in passage.said]
