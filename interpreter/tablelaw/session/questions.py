"""What a fight can be waiting for, with all that a person needs in order to answer."""

from dataclasses import dataclass
from typing import ClassVar

from tablelaw.run.answers import ActionAnswer, ChoiceAnswer, RollAnswer
from tablelaw.session.form_fields import FormField, Offer


@dataclass(frozen=True, kw_only=True)
class Question:
    kind: ClassVar[str]
    name: str
    """That of the roll or the choice, or of the character who acts."""
    who: str | None
    """The character who is asked, or the side if it acts as one."""
    text: str
    during: str
    """The heading of the action that is under way, if one is."""


@dataclass(frozen=True)
class ActionOffer:
    name: str
    about: str
    targets: tuple[Offer, ...]
    """The rules' own pick comes first. Empty if there is nothing to pick."""
    options: tuple[FormField, ...]
    results: tuple[str, ...]
    """What its odds describe."""


@dataclass(frozen=True, kw_only=True)
class ActionQuestion(Question):
    kind = "action"
    actions: tuple[ActionOffer, ...]
    usual_action: str
    earlier: ActionAnswer | None
    """What was answered before an undo or an amendment. The others have this too."""


@dataclass(frozen=True, kw_only=True)
class RollQuestion(Question):
    kind = "roll"
    dice: str
    """Such as "8d10"."""
    advice: str
    """How to type the faces."""
    is_numbered: bool
    needs_faces: bool
    """Whether the rules look at single faces, so that a score is not exact."""
    earlier: RollAnswer | None


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    kind = "choice"
    answers: tuple[Offer, ...]
    """Empty when the answer is a number."""
    default: str
    minimum: int | None
    maximum: int | None
    earlier: ChoiceAnswer | None


@dataclass(frozen=True, kw_only=True)
class TurnQuestion(Question):
    """Rules with no `act` step wait before each turn."""

    kind = "turn"
