"""What the players may see. A number that is kept from them is not in it at all."""

import re
from dataclasses import dataclass, replace

from tablelaw.session.board import Board, Fighter, board_of
from tablelaw.session.log import events_within, latest_passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt
from tablelaw.session.table_recorder import HIDDEN_NUMBER, SaidEvent

# Workings mostly follow a colon or stand in brackets, and a line reads well without them.
_WORKINGS = re.compile(rf" ?\([^()]*{HIDDEN_NUMBER}[^()]*\)|: [^:]*{HIDDEN_NUMBER}[^:]*?(?=\.?$)")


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
            is_open = screens.shows_foes_numbers or (event.about and event.about <= known)
            hidden = _WORKINGS.sub("", event.numberless).replace(HIDDEN_NUMBER, "?")
            news.append(event.text if is_open else hidden)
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


def acting(played: Playthrough) -> str:
    """Whose turn it is, even while the open question is put to someone else."""
    if played.open is None:
        return ""
    prompt = played.open.prompt
    return (
        played.open.horizon.open.owner if prompt.during or isinstance(prompt, ActionPrompt) else ""
    )
