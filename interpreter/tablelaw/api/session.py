"""A fight that waits for people. The table's pages stand on this, and so could a chat bot."""

import secrets
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath
from typing import Self

from tablelaw.api.arguments import names_given, whole_number_given
from tablelaw.api.encounter import Encounter
from tablelaw.api.session_arguments import (
    TypedDice,
    Values,
    action_given,
    choice_given,
    open_prompt,
    open_question,
    plain_refusals,
    roll_given,
    texts,
)
from tablelaw.api.session_view import SessionView
from tablelaw.faults import NOWHERE, argument_error, error
from tablelaw.formulas.types import SIDE
from tablelaw.names import spoken
from tablelaw.program.vocabulary import Plain
from tablelaw.session.auto_answers import AutoAnswers, Leave
from tablelaw.session.correction_form import cautions_about, correction_of
from tablelaw.session.differences import Differences, differences
from tablelaw.session.entries import Arrival, PassAnswer, RecordEntry, Reply, TurnAnswer
from tablelaw.session.form_fields import FormField, Offer, starting_facts
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt, RollPrompt, TurnPrompt
from tablelaw.session.record import FightRecord, ScreenSettings, new_fight_id
from tablelaw.session.saved_encounter import SavedEncounter
from tablelaw.session.saves import resumed, write_save


class Session(SessionView):
    """Each call that changes it is one step, which can be undone. If it raises, nothing changes."""

    def __init__(
        self,
        encounter: Encounter,
        *,
        rolls_dice: bool = True,
        seed: int | None = None,
        title: str = "",
        absent: Iterable[str] = (),
    ) -> None:
        """With a `seed`, the same answers give the same fight. `absent` characters sit it out."""
        checked = encounter.loaded.prepared.encounter
        left_out = {checked.index_of(name) for name in names_given("absent", absent)}
        name = encounter_name(encounter)
        record = FightRecord(
            SavedEncounter.of(checked, name, left_out), rolls_dice=bool(rolls_dice)
        )
        seed = None if seed is None else whole_number_given("seed", seed, 0)
        self.played = Playthrough.of(replace(record, seed=seed, title=title.strip() or name))
        self.rolls_dice = record.rolls_dice
        """Whether it rolls the dice itself. Otherwise each roll is a question."""
        first = self.played.open
        if first and self._auto().reply(first.prompt, first.horizon.open, was_typed=False):
            self._take(None)

    # Answers

    def act(
        self, action: str | None = None, target: str | None = None, options: Values | None = None
    ) -> None:
        """What is left out falls to the rules' default."""
        self._take(action_given(self.played, action, target, options))

    def pass_turn(self) -> None:
        self._take(PassAnswer(open_prompt(self.played, ActionPrompt).name))

    def choose(self, answer: Plain = None) -> None:
        self._take(choice_given(self.played, answer))

    def roll(self, score: int | str | None = None, *, faces: TypedDice | None = None) -> None:
        """With neither, the session rolls."""
        self._take(roll_given(self.played, score, faces) or self._own_reply(self.played))

    def go_on(self) -> None:
        """Starts the next turn, in rules with no `act` step."""
        self._take(TurnAnswer(open_prompt(self.played, TurnPrompt).name))

    def leave_question(self) -> None:
        """To the dice or the default."""
        self._take(self._own_reply(self.played))

    def leave_turn(self) -> None:
        """Takes the defaults and rolls the dice, to the end of this action."""
        self._take(self._own_reply(self.played), "turn")

    def play_out(self) -> None:
        """The same, to the end of the fight."""
        self._take(self._own_reply(self.played), "fight")

    # Breaking in

    def correct(self, character: str | None, values: Values) -> None:
        """With no character, the values are the fight's. An empty text is the field's default."""
        if not values:
            raise error(NOWHERE, "No value was changed.")
        correction = correction_of(self.played, character or "", texts(values))
        self._take(correction)
        self.played = self.played.remarking(*cautions_about(self.played, correction), *self.remarks)

    def join(self, name: str, side: str, sheet: Values | None = None, count: int = 1) -> None:
        """Brings in a latecomer by the rules' `join` steps."""
        if not self.has_begun:  # The set-up would count them in a second time.
            raise error(NOWHERE, "A latecomer can join once the fight has begun.")
        several = {} if count == 1 else {"count": str(count)}
        self._take(Arrival(name.strip(), side, texts(sheet) | several))

    # Putting mistakes right

    def undo(self) -> None:
        self.played = self.played.undone()

    def redo(self) -> None:
        self.played = self.played.redone()

    def amend(
        self,
        number: int,
        answer: Plain = None,
        *,
        faces: TypedDice | None = None,
        target: str | None = None,
        options: Values | None = None,
        passes: bool = False,
        preview: bool = False,
    ) -> Differences:
        """Gives an earlier question another `answer`: a score, a choice or an action.

        Later answers are kept wherever their question still comes up. A `preview` changes nothing.
        """
        old, past = self.played, self._rewound(number)
        # The same dice for a preview and for the amendment that follows it.
        auto = self._auto(unless_seeded=f"{self.fight_id} {self.revision}")
        reply: Reply | None = None
        match open_question(past).prompt:
            case ActionPrompt(name=name) if passes:
                reply = PassAnswer(name)
            case ActionPrompt():
                reply = action_given(past, None if answer is None else str(answer), target, options)
            case RollPrompt():
                reply = roll_given(past, None if answer is None else str(answer), faces)
            case ChoicePrompt():
                reply = choice_given(past, answer)
        with plain_refusals(old):
            new = old.amended(number, reply or self._own_reply(past, auto), auto)
        self.played = old if preview else new
        return differences(old, new, number)

    def use_waiting(self) -> None:
        """Uses each waiting answer as its question comes up, without asking."""
        if not self.waiting:
            raise error(NOWHERE, "No answers are waiting.")
        self._take(None)

    def drop_waiting(self) -> None:
        self.played = self.played.without_kept()

    # Copies and saves

    def fork(self, seed: int | None = None) -> Self:
        """Another fight from this moment. It keeps this one's seed unless it is given its own."""
        other, record = copy(self), self.played.record
        seed = record.seed if seed is None else whole_number_given("seed", seed, 0)
        record = replace(record, seed=seed, fight_id=new_fight_id())
        other.played = replace(self.played, record=record)
        return other

    def set_screens(self, screens: ScreenSettings) -> None:
        """This is no step of the fight, and leaves its revision as it is."""
        vocabulary = self.played.now.prepared.vocabulary
        sides = (
            vocabulary.read(it, SIDE, "A side") for it in names_given("players", screens.players)
        )
        screens = replace(screens, players=tuple(vocabulary.text(it, SIDE) for it in sides))
        self.played = replace(self.played, record=replace(self.played.record, screens=screens))

    def save(self, path: str | PathLike[str]) -> None:
        write_save(Path(path), self.played)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls.resuming(resumed(Path(path).read_bytes(), str(path)))
        except OSError as failure:
            raise argument_error(
                "path", path, f"This cannot be opened: {failure.strerror}."
            ) from None

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls.resuming(resumed(text.encode(errors="replace"), "text"))

    @classmethod
    def resuming(cls, played: Playthrough) -> Self:
        """For the rest of the API."""
        session = cls.__new__(cls)
        session.played, session.rolls_dice = played, played.record.rolls_dice
        return session

    def _take(self, entry: RecordEntry | None, leave: Leave | None = None) -> None:
        auto = replace(self._auto(), leave=leave, left_from=open_question(self.played).prompt)
        with plain_refusals(self.played):
            self.played = self.played.after(entry, auto)

    def _auto(self, unless_seeded: str = "") -> AutoAnswers:
        if (seed := self.played.record.seed) is not None:
            return AutoAnswers(bool(self.rolls_dice), str(seed), str(seed))
        return AutoAnswers(
            bool(self.rolls_dice), unless_seeded or secrets.token_hex(), self.fight_id
        )

    def _own_reply(self, played: Playthrough, auto: AutoAnswers | None = None) -> Reply:
        question = open_question(played)
        return (auto or self._auto()).own_reply(question.prompt, question.horizon.open)


def starting_fields(encounter: Encounter) -> list[FormField]:
    """Its scene facts and settings, which `values` can change."""
    return starting_facts(encounter.loaded.prepared.encounter)


def starting_tactics(encounter: Encounter) -> tuple[list[Offer], list[Offer]]:
    """The named tactics that only pick a target, and the others."""
    named = encounter.loaded.prepared.program.tactics.named.values()
    offers = [(it.picks_target, Offer(it.name, spoken(it.name), it.about)) for it in named]
    return [it for picks, it in offers if picks], [it for picks, it in offers if not picks]


def encounter_name(encounter: Encounter) -> str:
    """One that stands beside its ruleset is named for both, as in scion/duel."""
    loaded = encounter.loaded
    file, ruleset = PurePath(loaded.document.source.name), loaded.prepared.program.name
    is_beside_ruleset = file.parent.parent.name == ruleset
    return f"{ruleset}/{file.stem}" if is_beside_ruleset else file.stem
