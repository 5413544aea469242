"""What the players may see. A number that is kept from them is not in it at all."""

from dataclasses import dataclass, replace

from tablelaw.session.board import Board, Fighter, board_of
from tablelaw.session.players_news import players_news
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt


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
