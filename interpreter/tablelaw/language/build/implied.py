"""Declarations that follow from others, added to the merged rules before anything is checked.

A condition is state, a power is a word on the sheet, and `leave` needs to know who has left. Each
is declared only in rules that use it, so that it costs the others nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tablelaw.faults import Place, error, note
from tablelaw.language.build.fields import flag
from tablelaw.language.build.merge import value_names
from tablelaw.language.build.own_names import HAS_LEFT, OwnNames, later_names, names_in
from tablelaw.language.build.written_steps import (
    BLOCK_KEYS,
    EFFECT_SECTIONS,
    MOMENT_KEYS,
    changes_of_file,
    conditions_inside,
    effects_of_file,
    steps_of_file,
)
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.steps import VERBS
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, mapping_at
from tablelaw.language.reading.scalars import bare, number_in
from tablelaw.names import Names, fold, spoken
from tablelaw.shipped_files import is_shipped

NO_ACTION = "nothing"
"""Someone's `last_action` until they have taken one."""
_USUAL_LIST = "powers"
_WORDING = ("about", "title", "hidden")


class Implied:
    def __init__(
        self, merged: Mapping, files: Sequence[Mapping], tactics: Sequence[Mapping], own: OwnNames
    ) -> None:
        """The first file is the ruleset. `tactics` are those that an encounter writes out."""
        self.later_names = Names(entry for file in files for entry in later_names(file).items())
        self.merged = merged
        self.spelling = own.later_spelling
        """Of one of the language's names, in these rules."""
        self.added = Names[str]()
        """The values that it has declared."""
        self.files = files
        self._tactics = tactics
        self.defers = any(_settles(files[0]))
        """Whether giving and lifting a condition wait for `settle`."""
        self.has_left = self._leaving()
        self.uses = Names[str]()
        """The state that counts the uses of something."""
        for section in ("actions", "powers"):
            for name, node in self._entries(section):
                self._count_uses(section, name, as_mapping(node))
        self._powers()
        self._conditions()
        self._memory()

    @cached_property
    def written_steps(self) -> list[Mapping]:
        return [step for root in self.files for step in steps_of_file(root)]

    @cached_property
    def names_behind_health(self) -> set[str]:
        """All that `out` and the health that is left are worked out from, folded."""
        formulas = {fold(name.text): as_mapping(node) for name, node in self._entries("formulas")}
        found = ["out", *names_in(self.merged.mapping("fight").mapping("health").items("left"))]
        for name in found:
            layers = formulas[name].items("formula") if name in formulas else ()
            found += names_in(layers).difference(found)
        return set(found)

    def as_given(self, condition: str, key: str) -> Iterator[Node]:
        """Each value of this key with which a step gives it."""
        for step in self.written_steps:
            is_given = any(fold(bare(name)) == fold(condition) for name in step.scalars("give"))
            if is_given and (value := step.get(key)):
                yield value

    def can_last_no_turns(self, condition: str) -> bool:
        """Whether it is declared or given with `turns` of 0, or of a formula."""
        found = self.merged.mapping("conditions").named(condition)
        durations = (found and found[1].get("lasts"), *self.as_given(condition, "lasts"))
        turns = (lasts.optional("turns") for lasts in durations if isinstance(lasts, Mapping))
        return any((number_in(each) or 0) <= 0 for each in turns if each)

    # Leaving the fight, and changing side

    def _leaving(self) -> str | None:
        has_left = self.spelling(HAS_LEFT)
        if leave := _first_to_leave(self.written_steps, has_left):
            self._declare(
                "state", has_left, leave.place, default="no", about="Has left this fight."
            )
            self._out_once_gone(has_left, leave.place)
        if side := _first_to_set(self.written_steps, "side"):
            self._declare("state", "side", side.place, about="The side that they are on now.")
        return has_left if leave else None

    def _out_once_gone(self, has_left: str, place: Place) -> None:
        """Where `out` is state and not a formula, the `leave` step sets it."""
        if found := self.merged.mapping("formulas").named("out"):
            name, out = found
            layers = (*out.items("formula"), Scalar(f"out or {has_left}", place))
            self._put("formulas", name, out.with_entry("formula", _list(layers, place)))

    # Powers

    def _count_uses(self, section: str, name: Scalar, written: Mapping) -> None:
        """Its `uses` are one more cost, paid from state of their own."""
        if not (limits := written.mapping("uses").entries):
            return
        (per, most), *others = limits
        if others:
            raise error(others[0][0].place, "Give just one limit on its uses.")
        left = _uses_of(name)
        if self.is_declared(left):
            raise error(per.place, f"'uses' keeps its count in '{left}'. Rename yours.")
        resets = "any_turn" if per.text == "per_turn" else per.text.removeprefix("per_")
        title = f"{spoken(new_name(name))} uses left"
        self._declare(
            "state",
            left,
            per.place,
            title=title,
            type="number",
            default=most,
            min="0",
            resets=resets,
        )
        self.uses[left] = name.text
        costs = written.mapping("costs").with_entry(left, Scalar("1", per.place))
        self._put(section, name, written.with_entry("costs", costs))

    def _powers(self) -> None:
        for name, node in self.merged.mapping("powers").entries:
            power = self._with_its_giving(as_mapping(node))
            self._put("powers", name, power)
            self._who_has(name, power)
            if is_an_action(power):
                self._refuse_another("actions", name, "an action")
                self._put("actions", name, power)

    def _who_has(self, name: Scalar, power: Mapping) -> None:
        """A field or a formula of the power's name says so by itself."""
        test = power.optional("held_when")
        sheet_list = power.optional("listed_under")
        overriding = self._layers_that_build_on(name)
        is_taken = self.is_declared(name.text) and not overriding
        if test and is_taken:
            raise error(name.place, f"'{name.text}' is declared twice. Rename one of them.")
        if test is None and (sheet_list or not is_taken):
            sheet_list = sheet_list or Scalar(_USUAL_LIST, name.place)
            self._add_to_list(sheet_list, name)
            test = Scalar(f"has({new_name(sheet_list)}, {new_name(name)})", name.place)
        if test is None:
            return
        layers = _list([test], name.place)
        title = power.optional("title") or ""
        self._declare("formulas", name, name.place, formula=layers, hidden="yes", title=title)
        if overriding:
            key, declared = overriding
            layers = _list([test, *declared.items("formula")], name.place)
            self._put("formulas", key, declared.with_entry("formula", layers))
        if found := self.merged.mapping("sheet").named(name.text):  # Then either way counts.
            key, field = found
            self._put("sheet", key, field.with_entry("default", test))

    def _layers_that_build_on(self, power: Scalar) -> tuple[Scalar, Mapping] | None:
        """A formula of its name that starts from that name adds to who has it."""
        found = self.merged.mapping("formulas").named(power.text)
        first = found[1].items("formula")[:1] if found else ()
        return found if fold(power.text) in names_in(first) else None

    def _add_to_list(self, sheet_list: Scalar, word: Scalar) -> None:
        self._declare("sheet", sheet_list, word.place, list_of=word)
        if found := self.merged.mapping("sheet").named(sheet_list.text):
            name, field = found
            if words := field.items("list_of"):
                longer = _list([*words, word], word.place)
                return self._put("sheet", name, field.with_entry("list_of", longer))
        raise error(
            word.place,
            f"'{sheet_list.text}' is not a list of words in these rules. Give this power another "
            "list, as in 'listed_under: feats'.",
        )

    def _with_its_giving(self, power: Mapping) -> Mapping:
        """`gives` becomes the first of its steps."""
        for name, condition in conditions_inside(power):
            self._refuse_another("conditions", name, "a condition")
            self._put("conditions", name, condition)
        if (given := power.get("gives")) is None:
            if key := power.key("at_once"):
                raise error(key.place, "Here 'at_once' needs 'gives'. Or put it on a step.")
            return power
        holder = Scalar(self.spelling("holder"), given.place)
        to = power.optional("to")
        if not (to or power.get("steps")) and power.text("targets") not in ("", "nobody"):
            message = "This power has a target, but gives this to its own holder. Add 'to: target'."
            raise error(given.place, message)
        names = _list(conditions_given_by(power), given.place)
        step = mapping_at(given.place, give=names, to=to or holder)
        if at_once := power.get("at_once"):
            step = step.with_entry("at_once", at_once)
        elif to is None or fold(to.text) == fold(holder.text):
            step = step.with_entry("at_once", Scalar("yes", given.place))
        return power.with_entry("steps", _list([step, *power.items("steps")], given.place))

    def _refuse_another(self, section: str, name: Scalar, what: str) -> None:
        """The message stands at the one that a GM can rename."""
        if found := self.merged.mapping(section).named(name.text):
            other = found[0]
            own, theirs = (other, name) if is_shipped(name.place.source.path) else (name, other)
            message = f"Two things are called '{name.text}', and one is {what}. Rename one."
            raise error(own.place, message, note(theirs.place, "This is the other."))

    # Conditions

    def _conditions(self) -> None:
        for name, node in self.merged.mapping("conditions").entries:
            self._refuse_another("powers", name, "a power")
            condition = as_mapping(node)
            self._state_of(name, condition)
            if flag(condition, "skips_turn"):
                layers = _list([Scalar("no", name.place)], name.place)
                loses_turn = self.spelling("loses_turn")
                self._declare("formulas", loses_turn, name.place, formula=layers, hidden="yes")

    def _state_of(self, name: Scalar, condition: Mapping) -> None:
        """State of the same name, such as a ruleset's `prone`, becomes the condition."""
        stacks = condition.optional("stacks")
        holding: dict[str, str | Node] = {"default": "no"}
        if stacks:
            holding = {"type": "number", "min": "0", "max": stacks}
        elif any(self.as_given(name.text, "amount")):
            holding = {"type": "number", "min": "0"}
        if self.defers:
            holding["deferred"] = "last"
        durations = [condition.get("lasts"), *self.as_given(name.text, "lasts")]
        are_lasting = [_is_until_lifted(lasts) for lasts in durations]
        shown = {key: value for key in _WORDING if (value := condition.get(key))}
        if any(are_lasting) and not all(are_lasting):
            goes_on = until_lifted(new_name(name))
            self._declare("state", goes_on, name.place, **holding, hidden="yes")
            shown["default"] = Scalar(goes_on, name.place)
        if not all(are_lasting):
            holding["resets"] = "fight"
        self._declare("state", name, name.place, **(holding | shown))

    # What a character last did, and whose turn is still to come

    def _memory(self) -> None:
        """A tactic has a `last_target` of its own: the one that it last picked."""
        rules = (node for root in self.files for key, node in root.entries if key.text != "tactics")
        in_rules = names_in(rules)
        anywhere = in_rules | names_in([self.merged.mapping("tactics"), *self._tactics])
        place = self.merged.place
        kept = {"hidden": "yes", "resets": "fight"}
        if fold(last_target := self.spelling("last_target")) in in_rules:
            self._declare("state", last_target, place, type="character", **kept)
        if fold(last_action := self.spelling("last_action")) in anywhere:
            actions = (name for name, _ in self._entries("actions"))
            words = _list([Scalar(NO_ACTION, place), *actions], place)
            self._declare("state", last_action, place, one_of=words, **kept)
        if fold(last_hurt_by := self.spelling("last_hurt_by")) in anywhere:
            self._declare("state", last_hurt_by, place, type="character", **kept)
        in_own_turn = self.spelling("in_own_turn")
        conditions = (name.text for name, _ in self._entries("conditions"))
        if fold(in_own_turn) in anywhere or any(map(self.can_last_no_turns, conditions)):
            self._declare("state", in_own_turn, place, default="no", **kept)
        yet_to_act = self.spelling("yet_to_act")
        picks_turns = self.has_steps_at("whose_turn")
        puts_off = _first_step(self.written_steps, "put_off")
        if fold(yet_to_act) in anywhere or puts_off or picks_turns:
            self._declare("state", yet_to_act, place, default="no", **kept)
        if self.has_steps_at("between_fights"):
            self._declare("state", self.spelling("after_a_fight"), place, default="no", **kept)

    def has_steps_at(self, moment: str) -> bool:
        """Whether any file gives steps to this list of the fight, or changes it."""
        effects = [as_mapping(node) for each in EFFECT_SECTIONS for _, node in self._entries(each)]
        if moment == "start_of_turn" and any(effect.get("each_turn") for effect in effects):
            return True
        moment = self.spelling(moment)
        hooks = [*effects, *(change for root in self.files for change in changes_of_file(root))]
        targets = (name for hook in hooks for verb in VERBS for name in hook.scalars(verb))
        is_hooked = any(fold(name.text) == fold(moment) for name in targets)
        return is_hooked or bool(self.merged.mapping("fight").get(moment))

    # The merged rules

    def _entries(self, section: str) -> tuple[tuple[Scalar, Node], ...]:
        return self.merged.mapping(section).entries

    def is_declared(self, name: str) -> bool:
        return any(fold(declared.text) == fold(name) for _, declared in value_names(self.merged))

    def _declare(
        self, section: str, name: str | Scalar, place: Place, /, **keys: str | Node
    ) -> None:
        """Unless the rules have a value of that name."""
        name = Scalar(name, place) if isinstance(name, str) else name
        if not self.is_declared(name.text):
            self.added[name.text] = section
            self._put(section, name, mapping_at(place, **keys))

    def _put(self, section: str, name: Scalar, value: Node) -> None:
        entries = dict(self._entries(section)) | {name: value}
        whole = replace(self.merged.mapping(section), entries=tuple(entries.items()))
        self.merged = self.merged.with_entry(section, whole)


def until_lifted(condition: str) -> str:
    """The state that takes a condition into the next fight, if only some givings of it go on."""
    return f"{condition}_until_lifted"


def names_given_for(rule: Mapping) -> Iterator[str]:
    """All that an encounter may give for the sake of this file, declared or implied."""
    yield from (name.text for _, name in value_names(rule))
    yield from (name.text for name, _ in effects_of_file(rule))
    for section in ("actions", "powers"):
        for name, node in rule.mapping(section).entries:
            yield from [_uses_of(name)] if as_mapping(node).get("uses") else []
    for _, power in rule.mapping("powers").entries:
        yield as_mapping(power).text("listed_under") or _USUAL_LIST
    if _first_to_leave([*steps_of_file(rule)], HAS_LEFT):
        yield HAS_LEFT


def _first_step(steps: Sequence[Mapping], kind: str) -> Scalar | None:
    return next(filter(None, (step.key(kind) for step in steps)), None)


def _first_to_set(steps: Sequence[Mapping], field: str) -> Scalar | None:
    changed = (name for step in steps for name, _ in step.mapping("set").entries)
    return next((name for name in changed if fold(name.text).endswith(f".{fold(field)}")), None)


def _first_to_leave(steps: Sequence[Mapping], has_left: str) -> Scalar | None:
    return _first_step(steps, "leave") or _first_to_set(steps, has_left)


def _uses_of(name: Scalar) -> str:
    return f"{new_name(name)}_uses"


def is_an_action(power: Mapping) -> bool:
    """Using a power takes an action, unless it names a moment."""
    return bool(power.get("steps")) and not any(map(power.get, MOMENT_KEYS))


def conditions_given_by(power: Mapping) -> list[Scalar]:
    return [name for name, _ in conditions_inside(power)] or list(power.scalars("gives"))


def _settles(ruleset: Mapping) -> Iterator[Scalar]:
    holders = [as_mapping(node) for _, node in ruleset.mapping("procedures").entries]
    holders += (ruleset.mapping("fight"), *steps_of_file(ruleset))
    for holder in holders:
        for key in (*BLOCK_KEYS, "turn"):
            words = (step for step in holder.items(key) if isinstance(step, Scalar))
            yield from (word for word in words if fold(word.text) == "settle")


def _is_until_lifted(lasts: Node | None) -> bool:
    return isinstance(lasts, Scalar) and fold(lasts.text) == fold("until_lifted")


def _list(items: Iterable[Node], place: Place) -> nodes.Sequence:
    return nodes.Sequence(tuple(items), place)
