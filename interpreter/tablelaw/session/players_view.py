"""What the players may see. A number that is kept from them is not in it at all."""

import re
from dataclasses import dataclass, replace
from itertools import count

from tablelaw.session.board import Board, Fighter, board_of
from tablelaw.session.log import events_within, latest_passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt
from tablelaw.session.table_recorder import SaidEvent, SaidPiece

_NUMBER = "\N{OBJECT REPLACEMENT CHARACTER}"
# Workings mostly follow a colon or stand in brackets, and a line reads well without them.
_WORKINGS = re.compile(rf" ?\([^()]*{_NUMBER}[^()]*\)|: [^:]*{_NUMBER}[^:]*?(?=\.?$)")

_MARK = re.compile(rf"{_NUMBER}(\d+){_NUMBER}")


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
    screens, board = played.record.screens, board_of(played.now)
    players = board.sides if screens.shows_foes_numbers else screens.players or board.sides[:1]
    known = {*players, *(it.name for it in board.fighters if it.side in players)}

    def shown(fighter: Fighter) -> Fighter:
        if fighter.side in players:
            return fighter
        conditions = tuple(it for it in fighter.conditions if not it.is_a_number)
        return replace(fighter, health=None, conditions=conditions)

    news = []
    for event in events_within(it for each in latest_passages(played) for it in each.events):
        if isinstance(event, SaidEvent):
            news.append(event.text if screens.shows_foes_numbers else _for_players(event, known))
        elif event.kind == "note" and event.name != "correction" and event.text:
            news.append(event.text)
    fighters, order = (tuple(map(shown, each)) for each in (board.fighters, board.order))
    return PlayersView(
        played.turns[-1].heading,
        len(played.turns) > 1,
        played.verdict,
        acting(played),
        tuple(news),
        replace(board, fighters=fighters, order=order),
    )


def _for_players(said: SaidEvent, players: set[str]) -> str:
    """The rules do not say whose a number is, so it is shown only in a line about the players.

    When a foe acts on them, they are told what befell them, but not how it was worked out.
    """
    named = {it.text for it in said.pieces if it.kind == "name"}
    is_about_them = bool(named) and named | said.targets <= players

    def is_hidden(piece: SaidPiece) -> bool:
        is_theirs = is_about_them and piece.whose is not None and piece.whose <= players
        return piece.kind == "number" and not is_theirs

    if is_about_them and said.actors <= players and not any(map(is_hidden, said.pieces)):
        return said.text
    # Each number is marked, so that it can be found again once the workings are cut.
    numbers = ["?" if is_hidden(it) else it.text for it in said.pieces if it.kind == "number"]
    marks = (f"{_NUMBER}{index}{_NUMBER}" for index in count())
    text = "".join(
        next(marks) if it.kind == "number" else it.text.replace(_NUMBER, "") for it in said.pieces
    )
    return _MARK.sub(lambda mark: numbers[int(mark[1])], _WORKINGS.sub("", text))


def acting(played: Playthrough) -> str:
    """Whose turn it is, even while the open question is put to someone else."""
    if played.open is None:
        return ""
    prompt = played.open.prompt
    return (
        played.open.horizon.open.owner if prompt.during or isinstance(prompt, ActionPrompt) else ""
    )
