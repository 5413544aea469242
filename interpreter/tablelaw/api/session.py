"""A fight that waits for people. The table's pages stand on this, and so could a chat bot."""

import secrets
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath
from typing import Self

from tablelaw.api.arguments import names_given, one_or_more, run_options_given, whole_number_given
from tablelaw.api.encounter import Encounter
from tablelaw.api.session_arguments import (
    ForWhom as ForWhom,
    TypedDice,
    Values,
    action_given,
    character_given,
    choice_given,
    condition_given,
    open_prompt,
    open_question,
    orders_with,
    plain_refusals,
    roll_given,
    texts,
)
from tablelaw.engine.dice.distributions import TooManyWorldsError
from tablelaw.engine.odds.exact import Odds, exact_odds
from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer
from tablelaw.engine.run.play import plan_move
from tablelaw.engine.simulation.estimates import Share
from tablelaw.faults import NOWHERE, argument_error, error
from tablelaw.language.formulas.types import SIDE
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.overwritten import overwritten_by_setup
from tablelaw.language.program.steps import Ending
from tablelaw.language.program.vocabulary import Plain
from tablelaw.language.program.wounds import wounds_in
from tablelaw.language.reading.nodes import typed, typed_fields
from tablelaw.language.reading.scalars import argument
from tablelaw.names import Names, fold, spoken
from tablelaw.session.board import Board, Fighter as Fighter, HealthBar as HealthBar
from tablelaw.session.correction_form import cautions_about, correction_form, correction_of
from tablelaw.session.corrections import check_latecomer
from tablelaw.session.differences import Differences, differences
from tablelaw.session.entries import (
    Arrival,
    ConditionChange,
    PassAnswer,
    RecordEntry,
    Reply,
    TurnAnswer,
)
from tablelaw.session.forecast import (
    PastChances,
    advice,
    chances_now,
    chances_so_far,
    sampled_odds_now,
)
from tablelaw.session.foresight import Glimpse
from tablelaw.session.forms import (
    WRITTEN_OUT as WRITTEN_OUT,
    FormField,
    Offer,
    latecomer_sheet,
    starting_facts,
)
from tablelaw.session.log import Passage, latest_passages, markdown_log, passages
from tablelaw.session.made_up import MadeUpLasts as MadeUpLasts
from tablelaw.session.orders import Always, AnswersUnderOrders, StandingOrders, sides_or_characters
from tablelaw.session.party import Party as Party, Traveller as Traveller, travellers
from tablelaw.session.players_view import PlayersView, acting, players_view
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import (
    ActionOffer as ActionOffer,
    ActionPrompt,
    ActionQuestion as ActionQuestion,
    ChoicePrompt,
    ChoiceQuestion as ChoiceQuestion,
    Question,
    RollPrompt,
    RollQuestion as RollQuestion,
    TurnPrompt,
    TurnQuestion as TurnQuestion,
    question_for,
)
from tablelaw.session.record import FightRecord, SavedEncounter, ScreenSettings, new_fight_id
from tablelaw.session.replies import AutoAnswers, Leave
from tablelaw.session.saves import resumed, save_text, write_save
from tablelaw.session.survivors import roster_text
from tablelaw.session.waiting import PlacedEntry
from tablelaw.studies.advise import Advice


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
        left_to_rules: Iterable[str] = (),
        asks_less: bool = False,
        party: Party | None = None,
    ) -> None:
        """With a `seed`, the same answers give the same fight. `absent` characters sit it out.

        A `party` comes from an earlier fight's method of that name.
        """
        checked = encounter.loaded.prepared.encounter
        left_out = {checked.character(name).name for name in names_given("absent", absent)}
        name = encounter_name(encounter)
        if party:
            saved = party.in_encounter(encounter.loaded, name, left_out)
        else:
            saved = SavedEncounter.of(checked.without(left_out), name)
        record = FightRecord(saved, rolls_dice=bool(rolls_dice))
        seed = None if seed is None else whole_number_given("seed", seed, 0)
        self.played = Playthrough.of(replace(record, seed=seed, title=title.strip() or name))
        """For the rest of the API. Front ends and scripts have no use for it."""
        orders = StandingOrders(asks_less=bool(asks_less))
        if party:
            orders = replace(orders, always=party.played.record.orders.always)
            side = party.side_in(encounter.loaded)
            self.set_screens(replace(party.played.record.screens, players=(side,)))
        orders = orders.leaving(self._sides_or_characters("left_to_rules", left_to_rules))
        first = self.played.open
        if first and orders != self.orders:
            self._give(orders, is_opening=True)
        elif first and self._auto().reply(first, self.played.now, was_typed=False):
            self._take(None)

    # What it is

    @property
    def title(self) -> str:
        return self.played.record.title

    @property
    def rolls_dice(self) -> bool:
        """Whether it rolls the dice itself. Otherwise each roll is a question."""
        return self.played.record.rolls_dice

    @rolls_dice.setter
    def rolls_dice(self, rolls_dice: bool) -> None:
        if bool(rolls_dice) != self.rolls_dice:
            record = replace(self.played.record, rolls_dice=bool(rolls_dice))
            self.played = replace(self.played, record=record)

    @property
    def rules(self) -> tuple[str, ...]:
        """The ruleset, and then its house rules."""
        program = self.played.now.prepared.program
        return program.name, *program.named_rules

    @property
    def sides(self) -> dict[str, tuple[str, ...]]:
        """Each side, with those who came into the fight on it."""
        return self.played.now.prepared.encounter.names_by_side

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
        return self.played.now.state_of_everyone()

    @property
    def board(self) -> Board:
        return self.played.board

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

    @property
    def orders(self) -> StandingOrders:
        """What is not asked."""
        return self.played.record.orders

    @property
    def conditions(self) -> list[Offer]:
        """Those that the rules declare."""
        declared = self.played.now.prepared.program.conditions.values()
        return [Offer(each.name, each.title, each.about) for each in declared if not each.hidden]

    def glimpse(
        self, action: str | None = None, target: str | None = None, options: Values | None = None
    ) -> Glimpse:
        """How an action taken now would begin, and what could be spent before its first roll."""
        plan = action_given(self.played, action, target, options)
        with plain_refusals(self.played):
            return self.played.glimpse_of(plan, self._auto())

    def odds(
        self,
        action: str | None = None,
        target: str | None = None,
        options: Values | None = None,
        spends: Iterable[str] = (),
    ) -> Odds:
        """Of an action taken now. Each choice inside it goes by the `orders`, or its default.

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
        choices, spent = self._spending(plan, spends)
        answers = AnswersUnderOrders(self.orders, now, choices, [each.key for each in spent])
        with plain_refusals(self.played):
            try:
                return exact_odds(prepared, move, answers, now.cells)
            except TooManyWorldsError:
                return sampled_odds_now(now, move)

    # How it may go

    def chances(
        self, fights: int | None = None, *, seed: int = 0, stop: threading.Event | None = None
    ) -> dict[str, Share]:
        """Each side's chance of winning, if everyone does the usual thing from here on."""
        with plain_refusals(self.played):
            return chances_now(self.played, run_options_given(fights, seed, stop=stop))

    def past_chances(self, *, stop: threading.Event | None = None) -> list[PastChances]:
        """The same, at up to a dozen earlier moments."""
        return chances_so_far(self.played, run_options_given(seed=0, stop=stop))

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
        run_options = run_options_given(fights, seed, stop=stop)
        who = played.now.prepared.encounter.index_of(argument("actor", actor)) if actor else None
        return advice(played, open_question(played), who, run_options)

    # What has happened

    @property
    def news(self) -> list[str]:
        """What has been said since the latest action began."""
        return [line.head for passage in self.latest for line in passage.lines]

    @property
    def latest(self) -> list[Passage]:
        """The same as passages, each with the `spending` that is still on offer."""
        return latest_passages(self.played)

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
        who = encounter.index_of(argument("like", like)) if like else None
        return latecomer_sheet(encounter, who, self._wounds_brought_by(like))

    def _wounds_brought_by(self, name: str | None) -> list[str]:
        """From an earlier fight. They are no part of the sheet that a latecomer copies."""
        record = self.played.record.encounter
        if not name or character_given(self.played, "like", name) not in record.homes:
            return []
        wounds = wounds_in(self.played.now.prepared.program)
        return [field.name for field in wounds if not field.is_shared]

    @property
    def lasting_state(self) -> dict[str, bool]:
        """The state that can be carried into another fight, and whether it is by default."""
        program = self.played.now.prepared.program
        overwritten = overwritten_by_setup(program)
        portable = (field for field in program.portable_state if field not in overwritten)
        return {field.name: field in program.lasting_state for field in portable}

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
        usual = (name for name, goes_on in self.lasting_state.items() if goes_on)
        wanted = usual if state is None else one_or_more(state)
        fields = [look_up(argument("state", name), lasting, "lasting state") for name in wanted]
        return roster_text(self.played, chosen, fields)

    def travellers(self, side: str | None = None) -> list[Traveller]:
        """Who would go on into another fight, and with what. By default, the players' side."""
        return list(travellers(self.played, self._side(side)))

    def party(
        self,
        side: str | None = None,
        *,
        characters: Iterable[str] | None = None,
        rested: Iterable[str] = (),
        values: Mapping[str, Values] | None = None,
        homes: Iterable[Encounter] = (),
    ) -> Party:
        """For the next fight's `party`. `values` heal or change those who have not `rested`.

        `homes` are the encounters that they first came from, so that their sheets are read afresh.
        """
        everyone = self.travellers(side)
        known = Names((each.name, each.name) for each in everyone)
        usual = [each.name for each in everyone if not each.was_won_over]

        def members(called: str, names: Iterable[str]) -> list[str]:
            return [look_up(name, known, "traveller") for name in names_given(called, names)]

        going = [*dict.fromkeys(members("characters", usual if characters is None else characters))]
        if not going:
            raise error(NOWHERE, "Nobody is going on. Pick at least one character.")
        changes = dict(
            zip(members("values", values or ()), map(texts, (values or {}).values()), strict=True)
        )
        read = {encounter_name(home): home.loaded.prepared.encounter for home in homes}
        return Party(self.played, self._side(side), going, read, members("rested", rested), changes)

    def _side(self, side: str | None) -> str:
        sides = Names((name, name) for name in self.sides)
        return look_up(argument("side", side or self.screens.players[0]), sides, "side")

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
        self,
        action: str | None = None,
        target: str | None = None,
        options: Values | None = None,
        *,
        spends: Iterable[str] = (),
        always: ForWhom | None = None,
    ) -> None:
        """What is left out falls to the rules' default. `spends` are among those of its glimpse."""
        plan = action_given(self.played, action, target, options)
        _, spent = self._spending(plan, spends)
        self._take(plan, always=always, ahead=spent)

    def pass_turn(self) -> None:
        self._take(PassAnswer(open_prompt(self.played, ActionPrompt).name))

    def choose(self, answer: Plain = None, *, always: ForWhom | None = None) -> None:
        self._take(choice_given(self.played, answer), always=always)

    def roll(self, score: int | str | None = None, *, faces: TypedDice | None = None) -> None:
        """With neither, the session rolls."""
        self._take(roll_given(self.played, score, faces) or self._own_reply(self.played))

    def go_on(self) -> None:
        """Starts the next turn, in rules with no `act` step."""
        self._take(TurnAnswer(open_prompt(self.played, TurnPrompt).name))

    def leave_question(self, *, always: ForWhom | None = None) -> None:
        """To the dice or the default."""
        self._take(self._own_reply(self.played), always=always)

    def leave_turn(self) -> None:
        """Takes the defaults and rolls the dice, to the end of this action."""
        self._take(self._own_reply(self.played), "turn")

    def play_out(self) -> None:
        """The same, to the end of the fight."""
        self._take(self._own_reply(self.played), "fight")

    # What is asked

    def leave_to_rules(self, names: Iterable[str]) -> None:
        """Nothing more is asked about these sides or characters."""
        self._give(self.orders.leaving(self._sides_or_characters("names", names)))

    def take_back(self, names: Iterable[str]) -> None:
        taken = self._sides_or_characters("names", names)
        self._give(self.orders.taking_back(taken, self.played.now))

    def ask_less(self, asks_less: bool = True) -> None:
        self._give(replace(self.orders, asks_less=bool(asks_less)))

    def ask_again(self, always: Always) -> None:
        """Takes back one of `orders.always`."""
        self._give(self.orders.without_always(always))

    # Breaking in

    def correct(self, character: str | None, values: Values) -> None:
        """With no character, the values are the fight's. An empty text is the field's default."""
        if not (typed := texts(values)):
            raise error(NOWHERE, "No value was changed.")
        correction = correction_of(self.played, character or "", typed)
        self._take(correction)
        self.played = self.played.remarking(*cautions_about(self.played, correction), *self.remarks)

    def give(
        self,
        character: str,
        condition: str,
        *,
        by: str | None = None,
        lasts: MadeUpLasts | None = None,
        amount: int | str | None = None,
    ) -> None:
        """A condition of the rules'. With `lasts`, one made up now, which changes no number."""
        self._take(condition_given(self.played, character, condition, by, lasts, amount))

    def lift(self, character: str, condition: str) -> None:
        holder = character_given(self.played, "character", character)
        fighter = next(each for each in self.board.fighters if each.name == holder)
        held = Names((each.name, each.name) for each in fighter.conditions if each.name)
        if condition not in held:
            raise argument_error("condition", condition, f"{holder} has no such condition.")
        self._take(ConditionChange(holder, held[condition], is_lifted=True))

    def join(
        self,
        name: str,
        side: str,
        sheet: Values | None = None,
        count: int = 1,
        *,
        like: str | None = None,
    ) -> None:
        """Brings in a latecomer by the rules' `join` steps. `like` names someone to copy."""
        if not self.has_begun:  # The set-up would count them in a second time.
            raise error(NOWHERE, "A latecomer can join once the fight has begun.")
        several = {} if count == 1 else {"count": str(count)}
        original = character_given(self.played, "like", like) if like else ""
        given = texts(sheet) | several
        wounds = self._wounds_brought_by(like)
        given |= {wound: "" for wound in wounds if fold(wound) not in map(fold, given)}
        arrival = Arrival(name.strip(), side, given, original)
        cautions = check_latecomer(self.played.now.prepared.encounter, arrival)
        self._take(arrival)
        self.played = self.played.remarking(*cautions, *self.remarks)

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
        always: ForWhom | None = None,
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
        reply = reply or self._own_reply(past, auto)
        auto = replace(auto, orders=orders_with(self.orders, past, reply, always))
        with plain_refusals(old):
            new = old.amended(number, reply, auto)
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
        return session

    def _take(
        self,
        entry: RecordEntry | None,
        leave: Leave | None = None,
        always: ForWhom | None = None,
        ahead: Sequence[PlacedEntry] = (),
    ) -> None:
        orders = orders_with(self.orders, self.played, entry, always)
        prompt = open_question(self.played).prompt
        auto = replace(self._auto(), leave=leave, left_from=prompt, orders=orders)
        with plain_refusals(self.played):
            self.played = self.played.after(entry, auto, ahead)

    def _give(self, orders: StandingOrders, is_opening: bool = False) -> None:
        open_question(self.played)
        if orders != self.orders:
            with plain_refusals(self.played):
                auto = replace(self._auto(), orders=orders)
                self.played = self.played.under_orders(auto, is_opening)

    def _spending(
        self, plan: ActionAnswer, spends: Iterable[str]
    ) -> tuple[Sequence[PlacedEntry], list[PlacedEntry]]:
        """The choices on the way, and for each that is spent a yes that waits for its question."""
        if not (wanted := names_given("spends", spends)):
            return (), []
        with plain_refusals(self.played):
            glimpse = self.played.glimpse_of(plan, self._auto())
        known = Names(glimpse.offers.items())
        chosen = (look_up(name, known, "way to spend") for name in wanted)
        spent = [replace(each, entry=ChoiceAnswer(each.entry.name, "yes")) for each in chosen]
        return glimpse.choices, spent

    def _sides_or_characters(self, called: str, names: Iterable[str]) -> list[str]:
        return sides_or_characters(names_given(called, names), self.played.now.prepared.encounter)

    def _auto(self, unless_seeded: str = "") -> AutoAnswers:
        seeds = unless_seeded or secrets.token_hex(), self.fight_id
        if (seed := self.played.record.seed) is not None:
            seeds = str(seed), str(seed)
        return AutoAnswers(self.rolls_dice, *seeds, orders=self.orders)

    def _own_reply(self, played: Playthrough, auto: AutoAnswers | None = None) -> Reply:
        return (auto or self._auto()).own_reply(open_question(played))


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
