"""Powers, and the moments that a power or a condition answers.

A power is had by name, as a condition is, and the two change numbers and answer moments alike. A
power can also be used: as an action, or at a moment, where its holder is asked.
"""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.faults import error
from tablelaw.language.build.aim import Aim, asks_about_health
from tablelaw.language.build.assignments import for_one_or_each, formula_at
from tablelaw.language.build.changes import Change, changes_in
from tablelaw.language.build.conditions import Conditions, DeclareSteps, routine_name
from tablelaw.language.build.costs import BuildBlock, Cost, Costs, needs_of_first_part
from tablelaw.language.build.fields import flag
from tablelaw.language.build.givers import goes_by_the_giver
from tablelaw.language.build.implied import conditions_given_by, is_an_action
from tablelaw.language.build.modifiers import is_held
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_left
from tablelaw.language.build.synthetic import (
    both,
    branch,
    compare,
    conditional,
    either,
    for_everyone,
    is_somebody,
    let,
    local,
    negated,
    number,
    pending,
    say,
    someone,
    state_of,
    unshown,
    value_of,
    yes,
)
from tablelaw.language.build.tactics import TacticsBuilder
from tablelaw.language.build.texts import build_template
from tablelaw.language.build.watch import Watch
from tablelaw.language.build.written_steps import EFFECT_SECTIONS, MOMENT_KEYS, steps_within
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import SELF, Formula, NamedFormula, Variable
from tablelaw.language.formulas.types import WHOLE, YES_NO, WordList
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Condition, Effect, Power, Trigger
from tablelaw.language.program.fields import Field, is_state
from tablelaw.language.program.house_rule import HouseRule, rule_at
from tablelaw.language.program.naming import new_name, short_text
from tablelaw.language.program.steps import HOOK_VERBS, Lowered, Step, Steps, Template
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping, mapping_at
from tablelaw.names import Names, fold, spoken, unprimed

_ONLY_FOR_A_USE = ("uses", "costs", "use_when", "when", "as", "to", "ask", "targets")
_MOMENTS_OF_THE_FALLEN = {*map(fold, ("goes_out", "between_fights"))}
_MOMENTS_OF_A_TURN = {*map(fold, ("whose_turn", "start_of_turn", "lost_turn", "end_of_turn"))}
_ONLY_FOR_A_MOMENT = ("when", "as", "ask")


def answers_to_moments(
    merged: Mapping, start_of_turn: str, files: list[HouseRule]
) -> Iterator[Change]:
    """Those of every condition and power. `files` has the ruleset too."""
    for section in EFFECT_SECTIONS:
        for name, node in merged.mapping(section).entries:
            effect = as_mapping(node)
            moments = list(map(as_mapping, effect.items("changes")))
            if any(map(effect.get, HOOK_VERBS)):
                moments.insert(0, effect)
            elif test := effect.get("as_soon_as"):
                own_moment = routine_name("as_soon_as", name, test.place)
                moments.insert(0, effect.with_entry("after", own_moment))
            if each_turn := effect.get("each_turn"):
                moments.append(mapping_at(each_turn.place, after=start_of_turn, steps=each_turn))
            for moment in moments:
                rule = rule_at(moment.place, files) or files[0]
                for change in changes_in(moment, rule):
                    yield replace(change, effect=name, written=moment)


class Powers:
    def __init__(
        self,
        scope: Scope,
        conditions: Conditions,
        costs: Costs,
        watch: Watch,
        tactics: TacticsBuilder,
        declare: DeclareSteps,
    ) -> None:
        self._declare_steps = declare
        self._conditions = conditions
        self._costs = costs
        self._watch = watch
        self._tactics = tactics
        self._declarations = declarations = scope.declarations
        self.declared = Names[Power]()
        self.actions = Names[Power]()
        for name, node in declarations.implied.merged.mapping("powers").entries:
            with declarations.faults.collecting(), declarations.declaring("condition", name):
                self._declare(name, as_mapping(node), scope)

    def _declare(self, name: Scalar, declared: Mapping, scope: Scope) -> None:
        how_much = scope.member(local(SELF, name.place), new_name(name), name.place)
        if how_much is None or how_much.type not in (WHOLE, YES_NO):
            raise error(name.place, f"These rules have another '{name.text}'. Rename one of them.")
        _require_a_use(declared)
        catalogues = self._declarations.vocabulary.catalogues
        lists = {
            read: catalogues[read.type.catalogue]
            for read in how_much.reads
            if isinstance(read, Field) and isinstance(read.type, WordList)
            if name.text in catalogues[read.type.catalogue].fields
        }
        power = Power(
            new_name(name),
            name.place,
            short_text(declared.optional("title")) or spoken(new_name(name)),
            declared.text("about"),
            flag(declared, "hidden"),
            self._declarations.authors(declared),
            NamedFormula(new_name(name), "", is_held(how_much), ()),
            next(iter(lists), None),
        )
        self.declared[power.name] = power
        for words in lists.values():
            words.add_title(power.name, power.title)
        self._count_uses_of(power)
        if written := declared.optional("as_soon_as"):
            power.as_soon_as = self._trigger(name, written)
        if is_an_action(declared):
            self.actions[power.name] = power

    def _trigger(self, power: Scalar, written: Scalar) -> Trigger:
        routine = self._declare_steps(power, "as_soon_as", None)
        scope = Scope(self._declarations, about_self=True)
        test = scope.about_an_effect(power, local(SELF, written.place)).check(written, YES_NO)
        return Trigger(test, routine)

    def _count_uses_of(self, power: Power) -> None:
        """Someone who can never have it has no uses of it to show."""
        if any(map(is_state, power.held.body.reads)):
            return
        for name, used in self._declarations.implied.uses.items():
            left = self._declarations.find(name, power.place)
            if fold(used) == fold(power.name) and isinstance(left, Field):
                left.default = conditional(power.held.body, left.default, number(0, power.place))
                power.uses = left

    def lacks_what_it_gives(self, written: Mapping, holder: Formula) -> list[Formula]:
        """So that nobody pays, turn after turn, for what they already have."""
        names = [] if written.get("to") else conditions_given_by(written)
        given = (self._conditions.declared.get(name.text) for name in names)
        conditions = list(filter(None, given))
        if plain := [each for each in conditions if each.state.maximum is None]:
            return [negated(pending(self._has_their_own(holder, each))) for each in plain]
        if conditions and all(each.lasts.kind in ("fight", "until_lifted") for each in conditions):
            return [either(*(_has_room(holder, stack) for stack in conditions))]
        return []  # Another would start the time afresh.

    def _has_their_own(self, holder: Formula, condition: Condition) -> Formula:
        """With one giver, anyone's counts."""
        if condition.has_several_givers:
            return Scope(self._declarations).has_from(holder, condition.name, holder)
        return value_of(holder, condition.held)

    def used(self, power: Effect, holder: Formula, on_whom: Template = ()) -> Iterator[Step]:
        if not power.hidden:
            is_a_power = isinstance(power, Power)
            does = f" uses {power.title}" if is_a_power else f" acts on the {power.title} condition"
            yield say(power.place, holder, does, *on_whom, ".")
            yield steps.Tally(power.place, power.name, holder, number(1, power.place))

    def answer(self, change: Change, scope: Scope, build: BuildBlock) -> Steps:
        """It is answered by whoever rolls or acts. Where nobody does, everyone standing may."""
        assert change.written is not None
        place = change.target.place
        roller = scope.value("roller", place) if change.verb.endswith("_roll") else None

        def answered_by(who: Formula, inside: Scope = scope) -> Steps:
            if isinstance(who, tree.Local) and fold(who.variable.name) not in _assigned(change):
                return (self._answered_by(who, who, change, inside, build),)
            holder = someone("holder", who.place)
            answered = self._answered_by(holder, who, change, inside, build)
            return steps.Let(who.place, holder.variable, who), answered

        if role := change.written.optional("as"):
            return tuple(for_one_or_each(role, scope, answered_by))
        if who := roller or scope.value("actor", place):
            return answered_by(who)

        def as_the_actor(actor: tree.Local) -> Iterator[Step]:
            answered = answered_by(actor, scope.inner(actor.variable))
            # An earlier holder's answer may have felled them.
            yield Lowered(place, (branch(scope.takes_turns(actor), answered),), answered)

        return (for_everyone(place, scope.takes_turns, as_the_actor, called="actor"),)

    def _answered_by(
        self, holder: Formula, role: Formula, change: Change, scope: Scope, build: BuildBlock
    ) -> Step:
        """`role` is what the moment itself calls the holder, such as `target`."""
        assert change.effect is not None and change.written is not None
        name = change.effect.text
        self._declarations.use("condition", name)
        effect = self.declared.get(name) or self._conditions.declared[name]
        if not isinstance(effect, Condition) or (
            effect.has_several_givers and not goes_by_the_giver(change.effect, change.written)
        ):
            scope = scope.about_an_effect(change.effect, holder)
            return self._answer_of(effect, holder, role, change, scope, build)
        place = change.target.place
        giver = someone("giver", place)
        scope = scope.about_an_effect(change.effect, holder, giver)
        answer = self._answer_of(effect, holder, role, change, scope, build)
        shown = answer.shown
        # Named first, since a step that lifts it forgets who gave it.
        answers: Steps = (let(giver.variable, state_of(holder, effect.doses[0].giver)), answer)
        if effect.has_several_givers:
            gave_it = scope.has_from(holder, effect.name, giver)
            unless_lifted = (branch(gave_it, (answer,)),)
            loop = steps.ForEach(place, giver.variable, gave_it, None, unless_lifted, tree.Group())
            answers = (loop,)
            shown += (Lowered(place, (), wording=("That is done for each giver.",)),)
        has_it = both(is_somebody(holder), _has(holder, effect, scope))
        return Lowered(place, (branch(has_it, answers),), shown)

    def _answer_of(
        self,
        effect: Effect,
        holder: Formula,
        role: Formula,
        change: Change,
        scope: Scope,
        build: BuildBlock,
    ) -> Lowered:
        assert change.written is not None
        written = change.written
        aim = Aim.of(change, holder, scope)
        inside = aim.scope if aim else scope
        price = written.mapping("costs")
        costs = self._costs.in_state(price, holder, inside)
        when = scope.check(change.when, YES_NO) if change.when and not aim else None
        tests = [_has(holder, effect, scope), *self.lacks_what_it_gives(written, holder)]
        tests += filter(None, [aim.has_a_target if aim else when])
        for cost in costs:
            if aim and aim.target in cost.amount.reads:
                raise error(cost.amount.place, "A cost is paid before its target is picked.")
            tests.append(cost.can_be_paid)
        body = build(change.steps, inside)
        has_a_price = any(
            name.text not in self._declarations.implied.uses for name, _ in price.entries
        )
        is_asked = aim or has_a_price or written.get("use_when") or written.get("ask")
        guards = [is_somebody(holder), negated(state_of(None, self._declarations.fight_is_over))]
        guards += needs_of_first_part(change.steps, holder, inside)
        begins_a_turn = fold(unprimed(change.target.text)) == fold("start_of_turn")
        if begins_a_turn and self._declarations.implied.has_left:  # They may just have run away.
            guards.append(negated(has_left(holder, scope)))
        is_a_power = isinstance(effect, Power)
        is_used = is_asked or (costs and not written.get("as_soon_as"))
        forbidding = self._conditions.forbidding(effect.name, costs, is_a_power and bool(is_used))
        asks = [when] if when else []
        if isinstance(effect, Power) and effect.as_soon_as and written.get("as_soon_as"):
            asks.append(effect.as_soon_as.test)
        is_allowed = [negated(_has(holder, each, scope)) for each in forbidding]
        if is_asked or costs:
            paid = tuple(self._costs.payment(costs, holder, scope))
            charged = self._costs.charges(price, holder, scope, build)
            on_whom: Template = (" on ", local(aim.target, written.place)) if aim else ()
            used = self.used(effect, holder, on_whom)
            body = (*used, *paid, *self._watch.after(paid), *charged, *body)
            # Before `when`, which may make no sense for someone who is out.
            tests[1:1] = _unless_out(holder, role, change, asks, body, scope) if is_a_power else []
        if is_asked:
            ask = written.optional("ask")
            question = build_template(ask, scope) if ask else _question(effect, costs)
            # Asked again, since a GM can change things while the table waits for the answer.
            if still_can := [*(cost.can_be_paid for cost in costs), *is_allowed]:
                body = (branch(both(*still_can), body),)
            if aim:
                picking = self._tactics.before_choice(aim.choice(effect, holder), scope)
                picked = ("In the rest of this, the target is whoever was picked.",)
                body = (picking, Lowered(written.place, (), wording=picked), *body)
            wants = aim.is_wanted if aim else formula_at(written, "use_when", scope, YES_NO)
            body = self._if_they_choose(
                effect, holder, question, wants or yes(written.place), body, scope
            )
        place = change.target.place
        is_open = both(*tests, *is_allowed)
        shown = steps.Named(place, effect.name, "", "", is_open, body, is_of_an_effect=True)
        # One that would have gone off by itself is missed, so the log says why it did not.
        why_not = () if is_asked else _told_why_not(holder, effect, forbidding, scope)
        missed = unshown([branch(both(*guards, *tests), why_not)] if why_not else [])
        return Lowered(place, (*missed, replace(shown, when=both(*guards, is_open))), (shown,))

    def _if_they_choose(
        self,
        effect: Effect,
        holder: Formula,
        question: Template,
        default: Formula,
        then: Steps,
        scope: Scope,
    ) -> Steps:
        place = default.place
        answer = Variable(effect.name, YES_NO)
        choose = steps.Choose(
            place,
            effect.name,
            answer,
            holder,
            question,
            default,
            yes(place),
            display=steps.AnswerDisplay(is_optional=True),
        )
        chosen = steps.Branch(place, local(answer, place), then)
        return self._tactics.before_choice(choose, scope), chosen


def _assigned(change: Change) -> set[str]:
    """Steps that turn a blow on another `target` still have the same holder."""
    inside = list(steps_within(change.steps))
    names = [name.text for step in inside for name, _ in step.mapping("set").entries]
    return {*map(fold, names), *(fold(step.text("choose")) for step in inside)}


def _has(holder: Formula, effect: Effect, scope: Scope) -> Formula:
    """Spelt out, so that the rules' pages show one that is a number as a number."""
    return is_held(scope.known(holder, effect.name))


def _told_why_not(
    holder: Formula, effect: Effect, forbidding: list[Condition], scope: Scope
) -> Steps:
    told: Steps = ()
    for condition in (each for each in forbidding if not (each.hidden or effect.hidden)):
        line = say(effect.place, holder, f" cannot use {effect.title}: {condition.title}.")
        told = (branch(_has(holder, condition, scope), (line,), told),)
    return told


def _has_room(holder: Formula, stack: Condition) -> Formula:
    most = number(int(stack.state.maximum or 0), holder.place)
    return compare(pending(state_of(holder, stack.state)), "<", most)


def _unless_out(
    holder: Formula, role: Formula, change: Change, asks: list[Formula], body: Steps, scope: Scope
) -> list[Formula]:
    """The fallen use no powers, but for those that are meant for them."""
    out = scope.known(holder, "out")
    moment = fold(unprimed(change.target.text))
    if moment in _MOMENTS_OF_THE_FALLEN:
        return []
    names = [SELF, *(who.variable for who in (holder, role) if isinstance(who, tree.Local))]
    needed = (each for test in asks for each in tree.needed_by(test))
    about_their_health = [
        part
        for test in needed
        if not _asks_for_the_standing(test)
        for part in tree.walk(test)
        if isinstance(part, tree.State | tree.Derived) and tree.is_variable(part.owner, *names)
        if asks_about_health(part, out)
    ]
    changed = {
        step.target.variable
        for step in steps.walk(body)
        if isinstance(step, steps.Set) and not _is_leaving(step, scope)
    }
    can_save_them = moment not in _MOMENTS_OF_A_TURN and any(map(is_state, changed & out.reads))
    is_for_them = any(can_save_them or _is_named_out(part) for part in about_their_health)
    return [] if is_for_them else [negated(out)]


def _asks_for_the_standing(test: Formula) -> bool:
    """`not holder.out` is no sign that a power is meant for the fallen."""
    if not (isinstance(test, tree.Call) and test.function is Function.NOT):
        return False
    (denied,) = test.parts
    return _is_named_out(denied.parts[0] if isinstance(denied, tree.Pending) else denied)


def _is_leaving(change: steps.Set, scope: Scope) -> bool:
    names = ("out", scope.declarations.implied.has_left)
    return change.target.variable.name in names and tree.is_constant(change.value, True)


def _is_named_out(part: Formula) -> bool:
    match part:
        case (
            tree.Derived(formula=NamedFormula(name="out")) | tree.State(variable=Field(name="out"))
        ):
            return True
    return False


def _question(effect: Effect, costs: list[Cost]) -> Template:
    price: list[str | Formula] = []
    for cost in costs:
        price += (" and " if price else ", for ", *cost.wording)
    return (f"Use {effect.title}", *price, "?")


def _require_a_use(power: Mapping) -> None:
    """A key that belongs to a use would otherwise be passed over in silence."""
    has_a_moment = any(map(power.get, MOMENT_KEYS))
    for key in filter(None, map(power.key, (*HOOK_VERBS, "as") if power.get("as_soon_as") else ())):
        message = f"'as_soon_as' is the holder's own moment, so '{key.text}' cannot go with it."
        raise error(key.place, f"{message} To add a test, use 'when'.")
    if not power.get("steps"):
        for key in filter(None, map(power.key, (*_ONLY_FOR_A_USE, *MOMENT_KEYS))):
            raise error(
                key.place,
                f"'{key.text}' is about using this power, but it has no 'gives' or 'steps' to say "
                "what using it does. Its own 'adds' and 'sets' always hold.",
            )
    for key in filter(None, map(power.key, () if has_a_moment else _ONLY_FOR_A_MOMENT)):
        raise error(
            key.place,
            f"'{key.text}' needs a moment, such as 'after: start_of_turn'. With none, using this "
            "power is an action, which takes 'offered_when' and 'use_when'.",
        )
