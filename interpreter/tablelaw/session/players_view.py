"""What the players may see. A number that is kept from them is not in it at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.explain.trace import events_within
from tablelaw.language.program.fields import Field
from tablelaw.session.board import Board, Fighter, health_of
from tablelaw.session.log import Passage, latest_passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import ActionPrompt
from tablelaw.session.recorder import NoteEvent, SaidEvent, SaidPiece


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
    board = played.board
    players = board.sides if screens.shows_foes_numbers else screens.players or board.sides[:1]
    known = {*players, *(fighter.name for fighter in board.fighters if fighter.side in players)}

    def shown(fighter: Fighter) -> Fighter:
        if fighter.side in players:
            return fighter
        conditions = tuple(
            replace(condition, text=condition.title or condition.text, does="")
            for condition in fighter.conditions
            if not condition.is_a_number
        )
        return replace(fighter, health=None, conditions=conditions, powers=(), not_played=())

    unseen = _yet_to_enter(played)
    fighters, order = (
        tuple(shown(fighter) for fighter in listed if fighter.name not in unseen)
        for listed in (board.fighters, board.order)
    )
    sides = tuple(side for side in board.sides if any(each.side == side for each in fighters))
    news = _News(None if screens.shows_foes_numbers else known, unseen)
    return PlayersView(
        played.turns[-1].heading,
        len(played.turns) > 1,
        played.verdict,
        acting(played),
        tuple(news.lines(latest_passages(played))),
        replace(board, sides=sides, fighters=fighters, order=order),
    )


def acting(played: Playthrough) -> str:
    """Whose turn it is, even while the open question is put to someone else."""
    if played.open is None:
        return ""
    prompt = played.open.prompt
    return (
        played.open.horizon.open.owner if prompt.during or isinstance(prompt, ActionPrompt) else ""
    )


def _yet_to_enter(played: Playthrough) -> set[str]:
    """Those who have been away since the start, such as a reserve."""
    has_left = played.now.prepared.program.fight.has_left
    moments = [played.start.checkpoint, *(turn.now for turn in played.turns)]
    return {
        name
        for who, name in enumerate(played.now.prepared.vocabulary.characters)
        if isinstance(has_left, Field)
        if all(now.field(has_left, who, True) for now in moments if who < now.prepared.size)
    }


@dataclass(frozen=True)
class _News:
    """A line is shown whole, or in the rule's wording for players, or not at all.

    The rules do not say whose a number is, so one is shown only in a line about the players. In
    place of a line that is held back, they are told what the health of those it names shows.
    """

    players: set[str] | None
    """The names of their sides and characters. With None, no number is hidden."""
    unseen: set[str]

    def lines(self, passages: Sequence[Passage]) -> Iterator[str]:
        last_told: dict[str, Snapshot] = {}
        for passage in passages:
            heading = []
            if passage.begins_an_action or passage is passages[0]:
                before, last_told = passage.before, {}
                heading = [f"{passage.heading_without_options}."] if passage.heading else []
            for event in events_within(passage.events):
                if isinstance(event, NoteEvent) and event.after:
                    before, last_told = event.after, {}
                elif isinstance(event, NoteEvent) and event.name != "correction" and event.text:
                    if event.actor not in self.unseen:
                        yield event.text
                elif isinstance(event, SaidEvent) and self.unseen.isdisjoint(_names(event.pieces)):
                    line = self._wording(event)
                    yield from [line] if line else heading
                    heading = []
                    for name in _names(event.pieces):
                        if not line:
                            yield from _befallen(name, last_told.get(name, before), event.now)
                        if not line or event.for_players or _numbers(event.pieces):
                            last_told[name] = event.now

    def _wording(self, said: SaidEvent) -> str:
        """When a foe acts on them, they are told what befell them before how it was worked out."""
        is_their_doing = self.players is None or said.actors <= self.players
        wordings = (said.pieces, said.for_players)
        fit = (
            "".join(piece.text for piece in pieces)
            for pieces in (wordings if is_their_doing else wordings[::-1])
            if pieces and self._hides_nothing_in(pieces, said)
        )
        return next(fit, "")

    def _hides_nothing_in(self, pieces: Sequence[SaidPiece], said: SaidEvent) -> bool:
        numbers = _numbers(pieces)
        if self.players is None or not numbers:
            return True
        named = set(_names(pieces))
        is_about_them = bool(named) and named | said.targets <= self.players
        return is_about_them and all(
            number.whose is not None and number.whose <= self.players for number in numbers
        )


def _numbers(pieces: Sequence[SaidPiece]) -> list[SaidPiece]:
    return [piece for piece in pieces if piece.kind == "number"]


def _names(pieces: Sequence[SaidPiece]) -> list[str]:
    return list(dict.fromkeys(piece.text for piece in pieces if piece.kind == "name"))


def _befallen(name: str, before: Snapshot, now: Snapshot) -> Iterator[str]:
    if name not in (everyone := before.prepared.vocabulary.characters):
        return
    who = everyone.index(name)
    old, new = health_of(who, before), health_of(who, now)
    if now.is_out(who) and not before.is_out(who):
        yield f"{name} is out."
    elif old and new and new.coming != old.coming:
        yield f"{name} {'is hurt' if new.coming < old.coming else 'recovers'}."
