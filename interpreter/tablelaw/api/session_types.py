"""What a session gives back: its questions, its board, its log and its forms."""

from tablelaw.session.board import Board, Fighter, HealthBar
from tablelaw.session.differences import Differences
from tablelaw.session.form_fields import WRITTEN_OUT, FormField, Offer
from tablelaw.session.log import Passage
from tablelaw.session.players_view import PlayersView
from tablelaw.session.questions import (
    ActionOffer,
    ActionQuestion,
    ChoiceQuestion,
    Question,
    RollQuestion,
    TurnQuestion,
)
from tablelaw.session.record import ScreenSettings

__all__ = [
    "WRITTEN_OUT",
    "ActionOffer",
    "ActionQuestion",
    "Board",
    "ChoiceQuestion",
    "Differences",
    "Fighter",
    "FormField",
    "HealthBar",
    "Offer",
    "Passage",
    "PlayersView",
    "Question",
    "RollQuestion",
    "ScreenSettings",
    "TurnQuestion",
]
