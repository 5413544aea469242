"""A fight that waits for people. The table's pages stand on this, and so could a chat bot."""

import secrets
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath
from typing import Self, TypeAlias, TypeVar

from tablelaw.api.arguments import names_given, one_or_more, run_options_given, whole_number_given
from tablelaw.api.encounter import Encounter
from tablelaw.engine.odds.exact import Odds, TooManyWorldsError, exact_odds
from tablelaw.engine.run.answers import ActionAnswer, Answers, ChoiceAnswer, RollAnswer
from tablelaw.engine.run.play import plan_move, state_of_everyone
from tablelaw.engine.simulation.estimates import Share
from tablelaw.faults import NOWHERE, Place, Source, TablelawError, argument_error, error
from tablelaw.language.formulas.types import SIDE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.model import every_step
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.steps import Ending
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.nodes import typed, typed_fields
from tablelaw.language.reading.scalars import argument
from tablelaw.names import Names, spoken
from tablelaw.session.board import Board, Fighter as Fighter, HealthBar as HealthBar, board_of
from tablelaw.session.correction_form import cautions_about, correction_form, correction_of
from tablelaw.session.differences import Differences, differences
from tablelaw.session.entries import Arrival, PassAnswer, RecordEntry, Reply, TurnAnswer
from tablelaw.session.forecast import (
    PastChances,
    advice,
    chances_now,
    chances_so_far,
    sampled_odds_now,
)
from tablelaw.session.forms import (
    WRITTEN_OUT as WRITTEN_OUT,
    FormField,
    Offer,
    latecomer_sheet,
    starting_facts,
)
from tablelaw.session.log import Passage, latest_passages, markdown_log, passages
from tablelaw.session.players_view import PlayersView, acting, players_view
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import (
    ActionOffer as ActionOffer,
    ActionPrompt,
    ActionQuestion as ActionQuestion,
    ChoicePrompt,
    ChoiceQuestion as ChoiceQuestion,
    Prompt,
    Question,
    RollPrompt,
    RollQuestion as RollQuestion,
    TurnPrompt,
    TurnQuestion as TurnQuestion,
    question_for,
    refuse_own_enemy,
)
from tablelaw.session.record import FightRecord, SavedEncounter, ScreenSettings, new_fight_id
from tablelaw.session.replies import AutoAnswers, Leave
from tablelaw.session.saves import resumed, save_text, write_save
from tablelaw.session.survivors import roster_text
from tablelaw.session.turn import OpenQuestion
from tablelaw.studies.advise import Advice

P = TypeVar("P", bound=Prompt)

_RULES = Place(Source("the rules", is_argument=True))

Values: TypeAlias = Mapping[str, "Plain | list[str] | tuple[str, ...] | Mapping[str, Plain]"]
"""Fields by name. A list is of words, and an inner mapping writes out a catalogue entry."""
TypedDice: TypeAlias = str | Sequence[int | str]


def texts(values: Values | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in (values or {}).items():
        if isinstance(value, Mapping):
            found |= {f"{name}.{column}": _text(held) for column, held in value.items()}
        elif isinstance(value, list | tuple):
            found[str(name)] = ", ".join(map(_text, value)) or "none"
        else:
            found[str(name)] = _text(value)
    return found


def open_question(played: Playthrough) -> OpenQuestion:
    if played.open is None:
        raise error(NOWHERE, "The fight is over. Undo its last step to change how it ended.")
    return played.open


def open_prompt(played: Playthrough, wanted: type[P]) -> P:
    prompt = open_question(played).prompt
    if not isinstance(prompt, wanted):
        asked = question_for(prompt, played.now, None).text
        raise error(NOWHERE, f"The fight is waiting for something else: {asked}")
    return prompt


def action_given(
    played: Playthrough, action: str | None, target: str | None, options: Values | None
) -> ActionAnswer:
    """Names are spelt as the rules spell them, since the log shows them."""
    prompt = open_prompt(played, ActionPrompt)
    prepared = played.now.prepared
    routine = prompt.usual_action
    if action:
        routine = look_up(argument("action", action), prepared.program.actions, "action")
    if target:
        target = prepared.vocabulary.characters[
            prepared.encounter.index_of(argument("target", target))
        ]
    known = Names((field.name, field) for field in routine.options)
    given = {}
    for name, text in texts(options).items():
        option = look_up(argument("options", name), known, "option")
        if text:
            value = prepared.vocabulary.read_field(argument("options", text), option)
            is_named = option.type is YES_NO or prepared.vocabulary.choices(option.type)
            given[option.name] = prepared.vocabulary.text(value, option.type) if is_named else text
    plan = ActionAnswer(prompt.name, routine.name if action else "", target or "", given)
    refuse_own_enemy(plan, prompt, played.now)
    return plan


def roll_given(
    played: Playthrough, score: int | str | None, faces: TypedDice | None
) -> RollAnswer | None:
    """None leaves it to the dice."""
    name = open_prompt(played, RollPrompt).name
    if score is not None and faces is not None:
        raise error(NOWHERE, "Type the faces or the score, not both.")
    if faces is not None:
        return RollAnswer(
            name, (faces if isinstance(faces, str) else " ".join(map(str, faces))).strip()
        )
    return None if score is None else RollAnswer(name, score=str(score).strip())


def choice_given(played: Playthrough, answer: Plain) -> ChoiceAnswer:
    return ChoiceAnswer(
        open_prompt(played, ChoicePrompt).name, "" if answer is None else _text(answer)
    )


@contextmanager
def plain_refusals(played: Playthrough) -> Iterator[None]:
    """A `refuse` step is the rules at work. Quoting its line would make it look like a slip."""
    try:
        yield
    except TablelawError as raised:
        every = every_step(played.now.prepared.program)
        refusals = {step.place for step in every if isinstance(step, steps.Refuse)}
        raised.faults = tuple(
            replace(fault, place=_RULES) if fault.place in refusals else fault
            for fault in raised.faults
        )
        raise


def _text(value: Plain) -> str:
    return (repr(value) if isinstance(value, float) else plain_text(value)).strip()


class Session:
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
        """For the rest of the API. Front ends and scripts have no use for it."""
        self.rolls_dice = record.rolls_dice
        """Whether it rolls the dice itself. Otherwise each roll is a question."""
        first = self.played.open
        if first and self._auto().reply(first.prompt, first.horizon.open, was_typed=False):
            self._take(None)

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
            side: tuple(
                character.name for character in encounter.characters if character.side == index
            )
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
        return tuple(str(placed) for placed in self.played.waiting)

    def odds(
        self, action: str | None = None, target: str | None = None, options: Values | None = None
    ) -> Odds:
        """Of an action taken now, with each choice inside it left to its default.

        They are exact unless it can go too many ways, and then `samples` says how many were tried.
        """
        now = self.played.now
        prompt = open_prompt(self.played, ActionPrompt)
        plan = action_given(self.played, action, target, options)
        prepared = now.prepared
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
            return chances_now(self.played, run_options_given(fights, seed, 1, None, stop))

    def past_chances(self, *, stop: threading.Event | None = None) -> list[PastChances]:
        """The same, at up to a dozen earlier moments."""
        return chances_so_far(self.played, run_options_given(None, 0, 1, None, stop))

    def advise(
        self,
        actor: str | None = None,
        fights: int | None = None,
        *,
        seed: int = 0,
        stop: threading.Event | None = None,
    ) -> Advice:
        """Each answer to the open choice, or else each thing to do with the next action."""
        played = self.played
        run_options = run_options_given(fights, seed, 1, None, stop)
        who = played.now.prepared.encounter.index_of(argument("actor", actor)) if actor else None
        return advice(played, open_question(played), who, run_options)

    # What has happened

    @property
    def news(self) -> list[str]:
        """What has been said since the latest action began."""
        return [line.head for passage in latest_passages(self.played) for line in passage.lines]

    def log(self, latest_first: bool = False) -> Iterator[Passage]:
        return passages(self.played, latest_first)

    def question_at(self, number: int) -> Question:
        """An earlier question, by its number in the log. Its `earlier` is what was answered."""
        past = self._rewound(number)
        entry = self.played.placed[number].entry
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
        return {field.name: field in program.lasting_state for field in program.portable_state}

    def survivors(
        self, characters: Iterable[str] | None = None, state: Iterable[str] | None = None
    ) -> str:
        """A YAML list for an encounter's `from`. By default it has all who stand."""
        now = self.played.now
        prepared = self.played.now.prepared
        chosen = [who for who in range(prepared.size) if not now.is_out(who)]
        if characters is not None:
            names = (argument("characters", name) for name in one_or_more(characters))
            chosen = list(dict.fromkeys(map(prepared.encounter.index_of, names)))
        if not chosen:
            raise error(NOWHERE, "There is nobody to save. Pick at least one character.")
        lasting = Names((field.name, field) for field in prepared.program.portable_state)
        usual = (field.name for field in prepared.program.lasting_state)
        wanted = usual if state is None else one_or_more(state)
        fields = [look_up(argument("state", name), lasting, "lasting state") for name in wanted]
        return roster_text(self.played, chosen, fields)

    def _rewound(self, number: int) -> Playthrough:
        placed = self.played.placed
        number = whole_number_given("number", number, 0)
        if (
            number >= len(placed)
            or placed[number].was_forced
            or not isinstance(placed[number].entry, Reply)
        ):
            raise argument_error("number", number, "No roll, choice or action has this number.")
        return self.played.rewound(number)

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
        old = self.played
        past = self._rewound(number)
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
        other = copy(self)
        record = self.played.record
        seed = record.seed if seed is None else whole_number_given("seed", seed, 0)
        record = replace(record, seed=seed, fight_id=new_fight_id())
        other.played = replace(self.played, record=record)
        return other

    def set_screens(self, screens: ScreenSettings) -> None:
        """This is no step of the fight, and leaves its revision as it is."""
        vocabulary = self.played.now.prepared.vocabulary
        sides = (
            vocabulary.read(scalar, SIDE, "A side")
            for scalar in names_given("players", screens.players)
        )
        screens = replace(screens, players=tuple(vocabulary.text(side, SIDE) for side in sides))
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
        session.played = played
        session.rolls_dice = played.record.rolls_dice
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
    offers = [
        (tactic.picks_target, Offer(tactic.name, spoken(tactic.name), tactic.about))
        for tactic in named
    ]
    return [offer for picks, offer in offers if picks], [
        offer for picks, offer in offers if not picks
    ]


def encounter_name(encounter: Encounter) -> str:
    """One that stands beside its ruleset is named for both, as in scion/duel."""
    loaded = encounter.loaded
    file = PurePath(loaded.document.source.name)
    ruleset = loaded.prepared.program.name
    is_beside_ruleset = file.parent.parent.name == ruleset
    return f"{ruleset}/{file.stem}" if is_beside_ruleset else file.stem
