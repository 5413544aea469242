"""The pages for one encounter, each under the name of its file."""

from tablelaw.documents.html import html, rendered
from tablelaw.handout.players import players_rules
from tablelaw.publish.cards import cards
from tablelaw.publish.edition import Edition
from tablelaw.publish.referee import referee_page, script_called
from tablelaw.run.prepared import PreparedEncounter

REFEREE, RULES, CARDS = "index.html", "rules.html", "cards.html"


def pages(
    prepared: PreparedEncounter, address: str | None, with_cards: bool, with_sheets: bool
) -> dict[str, str]:
    edition = Edition.of(prepared.encounter)
    made = {
        REFEREE: referee_page(prepared, edition, with_sheets),
        "offline.js": script_called("offline"),
        RULES: rendered(__package__, RULES, edition=edition, rules=html(players_rules(prepared))),
    }
    if with_cards and prepared.size:
        made[CARDS] = rendered(__package__, CARDS, edition=edition, cards=cards(prepared, address))
    return made
