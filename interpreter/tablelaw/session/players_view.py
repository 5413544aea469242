"""What the players may see. A number that is kept from them is not in it at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tablelaw.engine.run.fight import Snapshot
from tablelaw.explain.trace import heading_of
from tablelaw.session.board import Board, Fighter, board_of, health_of
from tablelaw.session.log import events_within, latest_passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import ActionPrompt
from tablelaw.session.recorder import SaidEvent, SaidPiece

# While a line is cut, one private-use character stands for each name and number in it.
_FIRST_NAME = 0xF0000
_FIRST_SHOWN = 0xF4000
_FIRST_HIDDEN = 0xF8000
_NAME = "[\U000f0000-\U000f3fff]"
_HIDDEN = "[\U000f8000-\U000fbfff]"
_NUMBER = "[\U000f4000-\U000fbfff]"
_CUTS = (
    # Workings: "Al hits Ogre[: 19 against armor class 17]."
    (rf" ?\([^()]*{_NUMBER}[^()]*\)|: [^:]*{_NUMBER}[^:]*?(?=\.?$)", ""),
    # A first clause: "Ogre [takes 6 and] is out."
    (rf"^({_NAME}) [\w ]*{_HIDDEN}[\w ]* (?:and|but) (?=\w+s\b(?!.*{_HIDDEN}))", r"\1 "),
    # An ending: "Al cuts Ogre[ for 6, leaving 53]."
    (rf"({_NAME}.+?)(?: (?:for|by|with|against|at) |[,;.] [^,;.]*){_HIDDEN}.*", r"\1."),
)


@dataclass(frozen=True)
class PlayersView:
    time: str
    has_begun: bool
    verdict: str
    acting: str
    """The character or side whose turn it is."""
    news: tuple[str, ...]
    board: Board


def players_view(played: Playthrough) -> PlayersView:
    screens = played.record.screens
    board = board_of(played.now)
    players = board.sides if screens.shows_foes_numbers else screens.players or board.sides[:1]
    known = {*players, *(fighter.name for fighter in board.fighters if fighter.side in players)}

    def shown(fighter: Fighter) -> Fighter:
        if fighter.side in players:
            return fighter
        conditions = tuple(
            condition for condition in fighter.conditions if not condition.is_a_number
        )
        return replace(fighter, health=None, conditions=conditions, powers=(), not_played=())

    fighters, order = (tuple(map(shown, each)) for each in (board.fighters, board.order))
    return PlayersView(
        played.turns[-1].heading,
        len(played.turns) > 1,
        played.verdict,
        acting(played),
        tuple(players_news(played, None if screens.shows_foes_numbers else known)),
        replace(board, fighters=fighters, order=order),
    )


def acting(played: Playthrough) -> str:
    """Whose turn it is, even while the open question is put to someone else."""
    if played.open is None:
        return ""
    prompt = played.open.prompt
    return (
        played.open.horizon.open.owner if prompt.during or isinstance(prompt, ActionPrompt) else ""
    )


# The news without the foes' numbers, in whole sentences.
#
# The rules do not say whose a number is, so one is shown only in a line about the players. Any
# other line loses the clauses that hold its numbers, or else gives way to what can be seen.


def players_news(played: Playthrough, players: set[str] | None) -> list[str]:
    """`players` holds the names of their sides and characters. With None, nothing is hidden."""
    passages = latest_passages(played)
    news = list[str]()
    seen = list[str]()
    for event in events_within(event for each in passages for event in each.events):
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
            news += [fromkey for fromkey in dict.fromkeys(seen) if fromkey not in news]
    return news


def _for_players(said: SaidEvent, players: set[str]) -> str:
    """When a foe acts on them, they are told what befell them, but not how it was worked out."""
    named = {said_piece.text for said_piece in said.pieces if said_piece.kind == "name"}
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
    for name in (
        piece.text for piece in said.pieces if piece.kind == "name" and piece.text in everyone
    ):
        who = everyone.index(name)
        old = health_of(who, before)
        new = health_of(who, now)
        if now.is_out(who) and not before.is_out(who):
            yield f"{name} is out."
        elif old and new and new.coming != old.coming:
            yield f"{name} {'is hurt' if new.coming < old.coming else 'recovers'}."
