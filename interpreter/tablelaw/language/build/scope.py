"""What each name means at one point in the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field, replace
from itertools import chain
from typing import Literal

from tablelaw.faults import Faults, Place, TablelawError, error
from tablelaw.immutable import immutable
from tablelaw.language.build.declarations import Declarations, Layer, parameters_in
from tablelaw.language.build.fields import widened
from tablelaw.language.build.givers import GIVEN_BY, names_the_giver
from tablelaw.language.build.merge import MAIN_ACTION
from tablelaw.language.build.modifiers import WrittenModifier, is_held, with_modifiers
from tablelaw.language.build.own_names import HAS_LEFT
from tablelaw.language.build.synthetic import (
    arithmetic,
    both,
    can_take,
    compare,
    either,
    local,
    negated,
    no,
    over_everyone,
    someone,
    state_of,
)
from tablelaw.language.formulas import printer, tree
from tablelaw.language.formulas.check import AN_ACTION, check_formula, require
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.syntax import Located
from tablelaw.language.formulas.tree import SELF, Formula, Modifier, NamedFormula, Table, Variable
from tablelaw.language.formulas.types import (
    CHARACTER,
    DECIMAL,
    SIDE,
    WHOLE,
    YES_NO,
    Entry,
    Type,
    Words,
)
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import Field
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.steps import Routine
from tablelaw.language.reading.nodes import Scalar, as_mapping
from tablelaw.names import Names, fold, listed, nearest, spoken, suggestion, unprimed

THIS_ROLL = "this_roll"
CAN_TAKE = "can_take"

_ON_EVERY_SHEET = Names(
    (variable.name, variable) for variable in (tree.OWN_SIDE, tree.LIST_POSITION, tree.GROUP)
)
_STARTING_SIDE = "starting_side"
_ROLE_CALLED = {
    **dict.fromkeys(("attacker", "me", "my", "self"), "actor"),
    **dict.fromkeys(("defender", "victim", "enemy", "opponent"), "target"),
}


class RollsOfRoutine:
    """Makes sure that an action asks only about rolls that it makes."""

    def __init__(self, all_rolls: Names[RollName]) -> None:
        self._all = all_rolls
        self.made = Names[RollName]()
        self._asked: list[tuple[str, Place]] = []

    def make(self, name: Scalar) -> RollName:
        return self.made.setdefault(name.text, self._named(new_name(name)))

    def read(self, name: str, faces: range | str | None, place: Place) -> Variable:
        self._asked.append((name, place))
        roll = self._named(name)
        if faces is None:
            return roll.score
        ends = [faces] if isinstance(faces, str) else sorted({faces[0], faces[-1]})
        label = f"showing({', '.join(map(str, (roll.name, *ends)))})"
        return roll.counts.setdefault(faces, Variable(label, WHOLE))

    def hand(self, name: str, place: Place) -> Variable:
        self._asked.append((name, place))
        roll = self._named(name)
        roll.hand = roll.hand or Variable(roll.name, WHOLE)
        return roll.hand

    def variables(self) -> set[Variable]:
        return {variable for roll in self._all.values() for variable in roll.variables}

    def report_unmade(self, faults: Faults) -> None:
        for name, place in self._asked:
            if name not in self.made:
                advice = suggestion(name, self.made)
                faults.add(error(place, f"These steps make no roll '{name}'.{advice}").faults)

    def _named(self, name: str) -> RollName:
        score = Variable(f"rolled({name})", WHOLE)
        made = Variable(f"made({name})", YES_NO)
        return self._all.setdefault(name, RollName(name, score, made))


@immutable
class Scope:
    declarations: Declarations
    about_self: bool = False
    """Whether a bare field is the character's own, as in a named formula."""
    overridden: NamedFormula | None = None
    inside: Layer | None = None
    """The formula with arguments that this is the text of."""
    rolls: RollsOfRoutine | None = None
    hooked_roll: str = ""
    """The roll that `this_roll` means, inside a hook on a roll."""
    aside: Literal["before", "after"] | None = None
    """Inside a hook, unless a `stop` keeps what it is hooked onto from running its course."""
    extra_member: Field | None = None
    """State that only these formulas can see."""
    roles: Names[Formula] = field(default_factory=Names)
    """`holder` and `giver`, inside a condition or a power."""
    effect: str = ""
    """The name of that condition or power."""
    outer: Scope | None = None
    own: Names[Variable | None] = field(default_factory=Names)
    """None marks a name whose own formula had a fault."""
    unnamed: tuple[Variable, ...] = ()
    """Values that last here though no name reaches them, so that `redo` can still use them."""

    def inner(self, *variables: Variable) -> Scope:
        return replace(self, outer=self, own=Names((each.name, each) for each in variables))

    def about_an_effect(
        self, effect: Scalar, holder: Formula, giver: Formula | None = None
    ) -> Scope:
        roles = Names([("holder", holder), *([("giver", giver)] if giver else [])])
        return replace(self, roles=roles, effect=new_name(effect))

    def has_from(self, holder: Formula, condition: str, giver: Formula) -> Formula:
        """Whether they have the condition from this giver."""
        own, other = local(SELF, holder.place), someone("giver", holder.place)
        is_from_them = either(
            *(
                slot.is_held(own, compare(state_of(own, slot.giver), "==", other))
                for slot in self.declarations.givers[condition]
            )
        )
        body = both(is_held(self.known(own, condition)), is_from_them)
        named = NamedFormula(
            condition + GIVEN_BY, "", body, (), (other.variable,), is_built_in=True
        )
        return tree.Derived(YES_NO, holder.place, named, holder, (giver,))

    def known(self, who: Formula, name: str) -> Formula:
        """A member that all rules have, such as `side` or `out`."""
        if (found := self.member(who, name, who.place)) is None:
            raise TablelawError  # The rules have been told that they need it.
        return found

    def stored(self, read: Formula) -> Formula:
        """The state behind a trait, which reads as conditions make it. Anything else is itself."""
        if isinstance(read, tree.Derived) and read.formula in self.declarations.in_play.values():
            plain = read.formula.as_written.body
            if isinstance(plain, tree.State):
                return replace(plain, place=read.place, owner=read.owner)
        return read

    def name_of(self, action: Routine, place: Place) -> Formula:
        word = self.word(action.name, place, self.declarations.actions)
        assert word is not None
        return word

    def is_picked_in_vain(self, action: Routine, picked: Formula, who: Formula) -> Formula:
        """Whether this is the action that is picked, and they cannot take it."""
        is_picked = compare(picked, "==", self.name_of(action, picked.place))
        return both(is_picked, negated(can_take(who, action)))

    def loses_turn(self, who: Formula) -> Formula | None:
        """None if nobody ever does."""
        loses = self.member(who, self.declarations.implied.spelling("loses_turn"), who.place)
        is_never = isinstance(loses, tree.Derived) and tree.is_constant(loses.formula.body, False)
        return None if is_never or loses is None or loses.type is not YES_NO else loses

    def takes_turns(self, who: Formula) -> Formula:
        """Whoever is not out does, unless the rules have a formula for it."""
        own = self.member(who, self.declarations.implied.spelling("takes_turns"), who.place)
        return own if own and own.type is YES_NO else negated(self.known(who, "out"))

    def is_in_own_turn(self, who: Formula) -> Formula:
        field = self.declarations.implied_state("in_own_turn")
        return state_of(who, field) if field else no(who.place)

    def check(self, text: Located, wanted: Type | None = None) -> Formula:
        return check_formula(text, self, wanted)

    def value(self, name: str, place: Place) -> Formula | None:
        for scope in self._chain():
            if name in scope.own:
                if (variable := scope.own[name]) is None:
                    raise TablelawError  # Its own fault has been reported.
                is_the_score = self.hooked_roll and fold(name) == "score"
                return tree.Local(variable.type, place, variable, "score" if is_the_score else "")
        own_self = tree.Local(CHARACTER, place, SELF) if self.about_self else None
        if own_self and (name == "self" or fold(name) in ("side", "listposition")):
            return own_self if name == "self" else self.member(own_self, name, place)
        is_field = self.declarations.members.get(name) in ("sheet", "state")
        if is_field and not own_self and name in self.declarations.vocabulary.words:
            return None  # With no character to own the field, the name can only be the word.
        return self._declared(name, place, own_self) or self._unless_taken(name, place, own_self)

    def member(self, owner: Formula, name: str, place: Place) -> Formula | None:
        if isinstance(owner.type, Entry):
            column = self.declarations.vocabulary.catalogues[owner.type.catalogue].fields.get(name)
            return tree.Trait(column.type, place, column, owner) if column else None
        if owner.type is SIDE:
            return self._shared_by(owner, name, place)
        if self.extra_member and fold(unprimed(name)) == fold(self.extra_member.name):
            return tree.State(self.extra_member.type, place, self.extra_member, owner)
        if name in self.declarations.members:
            return self._declared(name, place, owner)
        if fold(unprimed(name)) == fold(HAS_LEFT):  # It is state only where someone can leave.
            return tree.Constant(YES_NO, place, False, f"{printer.written(owner)}.{HAS_LEFT}")
        if fold(unprimed(name)) == fold(_STARTING_SIDE):
            listed_side = tree.Trait(SIDE, place, tree.OWN_SIDE, local(SELF, place))
            named = NamedFormula(_STARTING_SIDE, "", listed_side, (), is_built_in=True)
            return tree.Derived(SIDE, place, named, owner)
        built_in = _ON_EVERY_SHEET.get(unprimed(name))
        return tree.Trait(built_in.type, place, built_in, owner) if built_in else None

    def word(self, name: str, place: Place, wanted: Type | None) -> tree.Constant | None:
        vocabulary = self.declarations.vocabulary
        entries = (entry for entry in vocabulary.holders.get(name, []) if isinstance(entry, Entry))
        candidates: list[Type] = [wanted] if wanted else [*entries]
        if name in vocabulary.words and not wanted:
            candidates.insert(0, Words((vocabulary.words.spelling(name),)))
        for candidate in candidates:
            if (code := vocabulary.code(name, candidate)) is not None:
                text = vocabulary.text(code, candidate) or name
                found = Words((text,)) if isinstance(candidate, Words) else candidate
                return tree.Constant(found, place, code, text)
        return None

    def parameters(self, name: str) -> tuple[str, ...] | None:
        self.declarations.use("table", name)
        if layer := self._layer(name):
            return layer.parameters
        if name in self.declarations.tables:
            return None
        if name.endswith(GIVEN_BY) and name.removesuffix(GIVEN_BY) in self.declarations.givers:
            return ("giver",)
        return AN_ACTION if unprimed(name) == CAN_TAKE else None

    def call(
        self, name: str, owner: Formula | None, arguments: tuple[Formula, ...], place: Place
    ) -> Formula:
        owner = owner or (tree.Local(CHARACTER, place, SELF) if self.about_self else None)
        if (layer := self._layer(name)) is None:
            who = _whose(f"{name}(...)", owner, place)
            if name.endswith(GIVEN_BY):
                return self.has_from(
                    who, name.removesuffix(GIVEN_BY), require(arguments[0], CHARACTER)
                )
            return self._can_take(who, *arguments)
        declarations = self.declarations
        body = Scope(declarations, about_self=True, inside=layer)
        types = tuple(widened(argument.type, declarations.vocabulary) for argument in arguments)
        named = declarations.called.checked(
            layer, types, place, lambda given: body.inner(*given).check(layer.text)
        )
        if self.inside and layer is self.inside.below:
            named = replace(named, overridden_by=listed(self.inside.house_rules))
        else:
            named = self._modified(named, layer)
        whose = _whose(f"{name}(...)", owner, place) if named.is_about_a_character else None
        return tree.Derived(named.body.type, place, named, whose, arguments)

    def table(self, name: str) -> Table | None:
        self.declarations.use("table", name)
        return self.declarations.tables.get(name)

    def roll(self, name: str, faces: range | str | None, place: Place) -> Variable:
        return self._rolls(place).read(self._roll_called(name), faces, place)

    def hand(self, name: str, place: Place) -> Variable:
        return self._rolls(place).hand(self._roll_called(name), place)

    def symbols(self) -> Names[str]:
        return self.declarations.symbols

    def expand(self, parts: int, place: Place) -> None:
        self.declarations.expansions.spend(parts, place)

    def unknown_value(self, name: str, wanted: Type | None) -> str:
        vocabulary = self.declarations.vocabulary
        if name in ("actor", "target"):
            instead = " Use its fields bare, or 'self'." if self.about_self else ""
            return f"There is no '{name}' in this part of the rules.{instead}"
        if name in ("holder", "giver"):
            if self.effect in self.declarations.givers:
                return f"There is no one 'giver' here, since several can give '{self.effect}'."
            whose = "a condition" if name == "giver" else "a condition or a power"
            return f"There is a '{name}' only inside {whose}, and not in its 'as'."
        if name == "everyone":
            return "'everyone' is a group. Use it as in: count(fighter in everyone)"
        if parameters := self.parameters(name):
            return f"'{name}' takes values, as in: {name}({', '.join(parameters)})"
        if name in self.declarations.tables:
            return f"'{name}' is a table. Say what to look up, as in: {name}(3)"
        if name[0] == "d" and name[1:].isdigit():
            return "Dice cannot be rolled in a formula. Use a roll step, then rolled(NAME)."
        if (role := _ROLE_CALLED.get(name)) and any(role in scope.own for scope in self._chain()):
            return f"Nothing here is called '{name}'. Did you mean '{role}'?"
        if self.rolls and name in self.rolls.made:
            return f"'{name}' is a roll. For what it scored, write rolled({name})."
        if made_at := self.declarations.private.get(name):
            return (
                f"'{name}' is private to the steps where 'let' makes it ({made_at}). To share it, "
                "declare it under the action's 'values' and use 'set'."
            )
        if self.rolls and (owner := self._routine_with(name)):
            return (
                f"'{name}' belongs to '{owner}', and cannot be seen from here. Hook onto a step of "
                f"'{owner}'."
            )
        choices = vocabulary.choices(wanted) if wanted else ()
        known = [
            *choices,
            *(each for scope in self._chain() for each in scope.own),
            *self.declarations.written,
            *vocabulary.words,
        ]
        advice = suggestion(name, known if nearest(name, known, cutoff=0.7) else choices)
        advice = advice or " Check its spelling, or name it first in a 'let' step or 'settings'."
        return f"Nothing here is called '{name}'.{advice}"

    def _routine_with(self, field: str) -> str | None:
        merged = self.declarations.implied.merged
        routines = (*merged.mapping("actions").entries, *merged.mapping("procedures").entries)
        for name, node in routines:
            sections = map(as_mapping(node).mapping, ("options", "values", "results"))
            if any(fold(key.text) == fold(field) for each in sections for key, _ in each.entries):
                return name.text
        return None

    def member_names(self, owner: Type) -> Iterable[str]:
        if isinstance(owner, Entry):
            return self.declarations.vocabulary.catalogues[owner.catalogue].fields
        return [*self.declarations.members, *_ON_EVERY_SHEET, _STARTING_SIDE, "enemies", "allies"]

    def callable_names(self) -> Iterable[str]:
        return [*self.declarations.tables, *self.declarations.called.top_layers]

    def variables(self) -> set[Variable | None]:
        named = (variable for scope in self._chain() for variable in scope.own.values())
        return {*named, *self.unnamed}

    def _unless_taken(self, name: str, place: Place, own_self: Formula | None) -> Formula | None:
        """The built-in names that give way to a GM's own, even to a word."""
        if self.word(name, place, None):
            return None
        if unprimed(name) in self.roles:
            return self.roles[unprimed(name)]
        actions = self.declarations.actions
        if fold(unprimed(name)) == fold(MAIN_ACTION) and actions.words:
            main = self.word(actions.words[0], place, actions)
            # A house rule can make it any of them, so it can be compared with any.
            return main and replace(main, type=actions, text=MAIN_ACTION)
        return self.member(own_self, name, place) if own_self else None

    def _can_take(self, who: Formula, action: Formula) -> Formula:
        if self.rolls is None:
            raise error(who.place, f"Only a step, or its 'when', can ask '{CAN_TAKE}'.")
        actions = self.declarations.action_routines
        if not isinstance(action, tree.Constant) or action.text not in actions:
            raise error(action.place, f"Name an action here, as in: actor.{CAN_TAKE}(attack)")
        body = can_take(local(SELF, who.place), actions[action.text])
        which = (Variable("action", action.type),)
        named = NamedFormula(CAN_TAKE, "", body, (), which, is_built_in=True)
        return tree.Derived(YES_NO, who.place, named, who, (action,))

    def _shared_by(self, side: Formula, name: str, place: Place) -> Formula | None:
        shared = self.declarations.find(name, place)
        if not (isinstance(shared, Field) and shared.is_shared):
            return None
        if isinstance(side, tree.Trait | tree.State) and side.variable.name == "side":
            return tree.State(shared.type, place, shared, side.owner)
        first = over_everyone(
            GroupFunction.FIRST, place, lambda who: compare(self.known(who, "side"), "==", side)
        )
        return tree.State(shared.type, place, shared, first)

    def _modified(self, plain: NamedFormula, layer: Layer) -> NamedFormula:
        """A formula with arguments, as conditions and powers leave it."""
        known = self.declarations.called.modified
        if plain not in known:
            modifiers = self.declarations.modifiers_of(layer.name, takes_values=True)
            scopes = [(each, self._of_a_modifier(each, plain, layer)) for each in modifiers]
            known[plain] = modified(plain, scopes)
        return known[plain]

    def _of_a_modifier(self, modifier: WrittenModifier, plain: NamedFormula, top: Layer) -> Scope:
        names = parameters_in(modifier.heading) if modifier.names_its_values else top.parameters
        if len(names) != len(top.parameters):
            heading = printer.with_arguments(top.name, top.parameters)
            raise error(modifier.heading.place, f"Name as many values as it takes: {heading}")
        layer = Layer(top.name, "", names, modifier.value, (modifier.effect.text,), top)
        own = Names[Variable | None](zip(names, plain.parameters, strict=True))
        return Scope(self.declarations, about_self=True, inside=layer, own=own)

    def _rolls(self, place: Place) -> RollsOfRoutine:
        if self.rolls is None:
            raise error(place, "Only a step can ask about a roll.")
        return self.rolls

    def _roll_called(self, name: str) -> str:
        return self.hooked_roll if self.hooked_roll and fold(name) == fold(THIS_ROLL) else name

    def _layer(self, name: str) -> Layer | None:
        if self.inside and fold(self.inside.name) == fold(name):
            return self.inside.below or (None if name in self.declarations.tables else self.inside)
        return self.declarations.called.top_layers.get(name)

    def _chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def _declared(self, name: str, place: Place, owner: Formula | None) -> Formula | None:
        found: Field | NamedFormula | None = self.overridden
        if found is None or fold(found.name) != fold(name):
            found = self.declarations.find(name, place)
        if found is None:
            return None
        if isinstance(found, Field):
            found = self.declarations.in_play.get(found, found)
        if isinstance(found, NamedFormula):
            whose = _whose(found.name, owner, place) if found.is_about_a_character else None
            return tree.Derived(found.body.type, place, found, whose)
        if found.section == "sheet":
            return tree.Trait(found.type, place, found, _whose(found.name, owner, place))
        if found.section == "state":
            return tree.State(found.type, place, found, _whose(found.name, owner, place))
        if found.section == "fight_state":
            return tree.State(found.type, place, found, None)
        return tree.Fact(found.type, place, found)


def _whose(name: str, owner: Formula | None, place: Place) -> Formula:
    if owner is None:
        raise error(place, f"Whose {name}? Write actor.{name} or target.{name}.")
    return owner


def modified(plain: NamedFormula, written: Sequence[tuple[WrittenModifier, Scope]]) -> NamedFormula:
    """Each modifier comes with the scope of its value, in which the name means `plain`."""
    each = (_modifiers(modifier, plain, scope) for modifier, scope in written)
    return with_modifiers(plain, [*chain.from_iterable(each)])


def _modifiers(written: WrittenModifier, plain: NamedFormula, scope: Scope) -> Iterator[Modifier]:
    """One that names the giver counts for each giver, and any other once."""
    effect = written.effect
    holder = local(SELF, effect.place)
    if written.verb == "adds" and plain.body.type not in (WHOLE, DECIMAL):
        message = f"'{plain.name}' is {plain.body.type}, so nothing can be added to it. Use 'sets'."
        raise error(written.heading.place, message)
    has_it = is_held(scope.known(holder, new_name(effect)))
    slots = scope.declarations.givers.get(effect.text, ()) if names_the_giver(written.value) else ()
    for slot in slots:
        inside = scope.about_an_effect(effect, holder, state_of(holder, slot.giver))
        yield _modifier(written, plain, inside, slot.is_held(holder, has_it))
    if not slots:
        yield _modifier(written, plain, scope.about_an_effect(effect, holder), has_it)


def _is_their_own(part: Formula, named: NamedFormula) -> bool:
    if not (isinstance(part, tree.Derived) and part.formula.name == named.name):
        return False
    return part.owner is None or tree.is_variable(part.owner, SELF)


def _modifier(
    written: WrittenModifier, plain: NamedFormula, scope: Scope, held: Formula
) -> Modifier:
    effect = written.effect
    of_type = plain.body.type
    value = scope.check(written.value, None if isinstance(of_type, Words) else of_type)
    if written.verb == "adds" and written.declared.get("stacks"):
        times = scope.known(local(SELF, effect.place), new_name(effect))
        value = replace(arithmetic(value, "*", times), type=value.type)
    if of_type is YES_NO and any(_is_their_own(part, plain) for part in tree.walk(value)):
        # Or a rule about one foe would undo another's about the next.
        held = both(held, compare(value, "!=", plain.body))
    title = written.declared.text("title") or spoken(new_name(effect))
    authors = scope.declarations.authors(written.value)
    return Modifier(title, effect.place, written.verb, held, value, authors)
