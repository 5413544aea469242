"""All that can be read from a session. `session.py` adds what changes one."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tablelaw.api.arguments import effort_given, one_or_more, whole_number_given
from tablelaw.api.session_arguments import (
    Values,
    action_given,
    open_prompt,
    open_question,
    plain_refusals,
)
from tablelaw.api.session_export import markdown_log
from tablelaw.faults import NOWHERE, argument_error, error
from tablelaw.names import Names
from tablelaw.odds.exact import Odds, TooManyWorldsError, exact_odds
from tablelaw.program.naming import look_up
from tablelaw.program.steps import Ending
from tablelaw.program.vocabulary import Plain
from tablelaw.read.arguments import argument
from tablelaw.read.nodes import typed, typed_fields
from tablelaw.run.answers import Answers
from tablelaw.run.play import plan_move, state_of_everyone
from tablelaw.session import outlook
from tablelaw.session.asking import question_for
from tablelaw.session.board import Board, board_of
from tablelaw.session.correction_form import correction_form
from tablelaw.session.entries import Reply
from tablelaw.session.form_fields import FormField, latecomer_sheet
from tablelaw.session.log import Passage, latest_passages, passages
from tablelaw.session.players_view import PlayersView, acting, players_view
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt
from tablelaw.session.questions import Question
from tablelaw.session.record import ScreenSettings
from tablelaw.session.sampled_now import sampled_odds_now
from tablelaw.session.saves import save_text
from tablelaw.session.survivors import roster_text, usually_carried
from tablelaw.simulation.estimates import Share
from tablelaw.studies.advice import Advice


class SessionView:
    played: Playthrough
    """For the rest of the API. Front ends and scripts have no use for it."""

    # What it is

    @property
    def title(self) -> str:
        return self.played.record.title

    @property
    def rules(self) -> tuple[str, ...]:
        """The ruleset, and then its house rules."""
        program = self.played.now.prepared.program
        return program.name, *(rule.name for rule in program.house_rules)

    @property
    def sides(self) -> dict[str, tuple[str, ...]]:
        """Each side, with those who came into the fight on it."""
        encounter = self.played.now.prepared.encounter
        return {
            side: tuple(it.name for it in encounter.characters if it.side == index)
            for index, side in enumerate(encounter.vocabulary.sides)
        }

    @property
    def fight_id(self) -> str:
        return self.played.record.fight_id

    @property
    def revision(self) -> int:
        """Goes up with every step, undo and redo."""
        return self.played.record.revision

    @property
    def screens(self) -> ScreenSettings:
        screens = self.played.record.screens
        return replace(screens, players=screens.players or tuple(self.sides)[:1])

    # How it stands

    @property
    def question(self) -> Question | None:
        """None when the fight is over."""
        played = self.played
        if played.open is None:
            return None
        return question_for(played.open.prompt, played.now, played.earlier_answer)

    @property
    def time(self) -> str:
        """Such as "Start" or "Round 3"."""
        return self.played.turns[-1].heading

    @property
    def acting(self) -> str:
        """The character or side whose turn it is, if it is anyone's."""
        return acting(self.played)

    @property
    def has_begun(self) -> bool:
        """Whether the set-up is over."""
        return len(self.played.turns) > 1

    @property
    def ending(self) -> Ending | None:
        return None if self.played.open else self.played.now.ending

    @property
    def winner(self) -> str | None:
        return None if self.played.open else self.played.now.winner

    @property
    def verdict(self) -> str:
        """Such as "Victory for heroes". Empty until the fight is over."""
        return self.played.verdict

    @property
    def state(self) -> dict[str, dict[str, Plain]]:
        return state_of_everyone(self.played.now.prepared, self.played.now.state)

    @property
    def board(self) -> Board:
        return board_of(self.played.now)

    @property
    def players_view(self) -> PlayersView:
        return players_view(self.played)

    @property
    def can_undo(self) -> bool:
        return self.played.can_undo

    @property
    def can_redo(self) -> bool:
        return self.played.record.done < len(self.played.record.steps)

    @property
    def last_step(self) -> str:
        """What an undo would take back, in words."""
        return self.played.last_step

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the GM should be told about the latest change."""
        return self.played.record.remarks

    @property
    def waiting(self) -> tuple[str, ...]:
        """What was answered before an undo or an amendment, and waits for its question."""
        return tuple(str(it) for it in self.played.waiting)

    def odds(
        self, action: str | None = None, target: str | None = None, options: Values | None = None
    ) -> Odds:
        """Of an action taken now, with each choice inside it left to its default.

        They are exact unless it can go too many ways, and then `samples` says how many were tried.
        """
        now, prompt = self.played.now, open_prompt(self.played, ActionPrompt)
        plan, prepared = action_given(self.played, action, target, options), now.prepared
        everyone = prepared.vocabulary.characters
        whom = plan.target or (everyone[prompt.usual_target] if prompt.usual_target >= 0 else "")
        named = typed(plan.action or prompt.usual_action.name), typed(plan.name)
        move = plan_move(prepared, *named, typed(whom) if whom else None)
        chosen = prepared.encounter.options_for(move.action, typed_fields(plan.options))
        move = replace(move, options=chosen)
        with plain_refusals(self.played):
            try:
                return exact_odds(prepared, move, Answers(prepared.program), now.cells)
            except TooManyWorldsError:
                return sampled_odds_now(now, move)

    # How it may go

    def chances(
        self, fights: int | None = None, *, seed: int = 0, stop: threading.Event | None = None
    ) -> dict[str, Share]:
        """Each side's chance of winning, if everyone does the usual thing from here on."""
        with plain_refusals(self.played):
            return outlook.chances_now(self.played, effort_given(fights, seed, 1, None, stop))

    def past_chances(self, *, stop: threading.Event | None = None) -> list[outlook.PastChances]:
        """The same, at up to a dozen earlier moments."""
        return outlook.chances_so_far(self.played, effort_given(None, 0, 1, None, stop))

    def advise(
        self,
        actor: str | None = None,
        fights: int | None = None,
        *,
        seed: int = 0,
        stop: threading.Event | None = None,
    ) -> Advice:
        """Each answer to the open choice, or else each thing to do with the next action."""
        played, effort = self.played, effort_given(fights, seed, 1, None, stop)
        who = played.now.prepared.encounter.index_of(argument("actor", actor)) if actor else None
        return outlook.advice(played, open_question(played), who, effort)

    # What has happened

    @property
    def news(self) -> list[str]:
        """What has been said since the latest action began."""
        return [line.head for it in latest_passages(self.played) for line in it.lines]

    def log(self, latest_first: bool = False) -> Iterator[Passage]:
        return passages(self.played, latest_first)

    def question_at(self, number: int) -> Question:
        """An earlier question, by its number in the log. Its `earlier` is what was answered."""
        past, entry = self._rewound(number), self.played.placed[number].entry
        assert past.open and isinstance(entry, Reply)
        return question_for(past.open.prompt, past.now, entry)

    def to_markdown(self, title: str = "") -> str:
        return markdown_log(title or self.title, self.played)

    def to_text(self) -> str:
        """The whole fight as the JSON of a save."""
        return save_text(self.played)

    # Forms

    def fields(self, character: str | None = None) -> list[FormField]:
        """What can be corrected: a character's state and sheet, or else the fight's."""
        return correction_form(self.played, character or "")

    def latecomer_fields(self, like: str | None = None) -> list[FormField]:
        encounter = self.played.now.prepared.encounter
        return latecomer_sheet(
            encounter, encounter.index_of(argument("like", like)) if like else None
        )

    @property
    def lasting_state(self) -> dict[str, bool]:
        """The state that can be carried into another fight, and whether it is by default."""
        program = self.played.now.prepared.program
        return {it.name: it in usually_carried(program) for it in program.lasting_state}

    def survivors(
        self, characters: Iterable[str] | None = None, state: Iterable[str] | None = None
    ) -> str:
        """A YAML list for an encounter's `from`. By default it has all who stand."""
        now, prepared = self.played.now, self.played.now.prepared
        chosen = [who for who in range(prepared.size) if not now.is_out(who)]
        if characters is not None:
            names = (argument("characters", name) for name in one_or_more(characters))
            chosen = list(dict.fromkeys(map(prepared.encounter.index_of, names)))
        if not chosen:
            raise error(NOWHERE, "There is nobody to save. Pick at least one character.")
        lasting = Names((it.name, it) for it in prepared.program.lasting_state)
        usual = (it.name for it in usually_carried(prepared.program))
        wanted = usual if state is None else one_or_more(state)
        fields = [look_up(argument("state", it), lasting, "lasting state") for it in wanted]
        return roster_text(self.played, chosen, fields)

    def _rewound(self, number: int) -> Playthrough:
        placed, number = self.played.placed, whole_number_given("number", number, 0)
        if (
            number >= len(placed)
            or placed[number].was_forced
            or not isinstance(placed[number].entry, Reply)
        ):
            raise argument_error("number", number, "No roll, choice or action has this number.")
        return self.played.rewound(number)
