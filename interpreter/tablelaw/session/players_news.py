"""The news without the foes' numbers, in whole sentences.

The rules do not say whose a number is, so one is shown only in a line about the players. Any other
line loses the clauses that hold its numbers, or else gives way to what can be seen to happen.
"""

import re
from collections.abc import Iterator

from tablelaw.run.snapshot import Snapshot
from tablelaw.run.trace_lines import heading_of
from tablelaw.session.board import health_of
from tablelaw.session.log import events_within, latest_passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.table_recorder import SaidEvent, SaidPiece

# While a line is cut, one private-use character stands for each name and number in it.
_FIRST_NAME, _FIRST_SHOWN, _FIRST_HIDDEN = 0xF0000, 0xF4000, 0xF8000
_NAME, _HIDDEN = "[\U000f0000-\U000f3fff]", "[\U000f8000-\U000fbfff]"
_NUMBER = "[\U000f4000-\U000fbfff]"
_CUTS = (
    # Workings: "Al hits Ogre[: 19 against armor class 17]."
    (rf" ?\([^()]*{_NUMBER}[^()]*\)|: [^:]*{_NUMBER}[^:]*?(?=\.?$)", ""),
    # A first clause: "Ogre [takes 6 and] is out."
    (rf"^({_NAME}) [\w ]*{_HIDDEN}[\w ]* (?:and|but) (?=\w+s\b(?!.*{_HIDDEN}))", r"\1 "),
    # An ending: "Al cuts Ogre[ for 6, leaving 53]."
    (rf"({_NAME}.+?)(?: (?:for|by|with|against|at) |[,;.] [^,;.]*){_HIDDEN}.*", r"\1."),
)


def players_news(played: Playthrough, players: set[str] | None) -> list[str]:
    """`players` holds the names of their sides and characters. With None, nothing is hidden."""
    passages, news, seen = latest_passages(played), list[str](), list[str]()
    for event in events_within(it for each in passages for it in each.events):
        if event.kind == "note" and event.name != "correction" and event.text:
            news.append(event.text)
        elif not isinstance(event, SaidEvent):
            continue
        elif line := event.text if players is None else _for_players(event, players):
            news += [] if line in seen else [line]
        else:
            first = passages[0]
            news += [f"{heading_of(first.events[0])}."] if first.heading and not news else []
            seen += _seen(event, first.before, played.now)
            news += [it for it in dict.fromkeys(seen) if it not in news]
    return news


def _for_players(said: SaidEvent, players: set[str]) -> str:
    """When a foe acts on them, they are told what befell them, but not how it was worked out."""
    named = {it.text for it in said.pieces if it.kind == "name"}
    is_about_them = bool(named) and named | said.targets <= players
    stands_for: dict[int, str] = {}

    def marked(piece: SaidPiece) -> str:
        if piece.kind == "words":
            return piece.text
        is_theirs = is_about_them and piece.whose is not None and piece.whose <= players
        number = _FIRST_SHOWN if is_theirs else _FIRST_HIDDEN
        mark = (_FIRST_NAME if piece.kind == "name" else number) + len(stands_for)
        stands_for[mark] = piece.text
        return chr(mark)

    line = "".join(map(marked, said.pieces))
    if is_about_them and said.actors <= players and not re.search(_HIDDEN, line):
        return said.text
    for pattern, kept in _CUTS:
        line = re.sub(pattern, kept, line)
    return "" if re.search(_HIDDEN, line) else line.translate(stands_for)


def _seen(said: SaidEvent, before: Snapshot, now: Snapshot) -> Iterator[str]:
    """What has befallen those whom a line names."""
    everyone = before.prepared.vocabulary.characters
    for name in (it.text for it in said.pieces if it.kind == "name" and it.text in everyone):
        who = everyone.index(name)
        old, new = health_of(who, before), health_of(who, now)
        if now.is_out(who) and not before.is_out(who):
            yield f"{name} is out."
        elif old and new and new.coming != old.coming:
            yield f"{name} {'is hurt' if new.coming < old.coming else 'recovers'}."
