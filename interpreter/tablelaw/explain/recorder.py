"""Writes down what happens in a single world, as a tree of events."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.run.chance import RollResult
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.observer import Observer
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.explain.trace import Event, EventKind
from tablelaw.explain.workings import FormulaExplainer
from tablelaw.faults import TablelawError
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import CHARACTER, NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.bookkeeping import is_bookkeeping, tests_bookkeeping
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.steps import Routine, Step
from tablelaw.names import spoken

_DEEPEST_WORKING = 6


class Recorder(Observer):
    """Without `detailed` it keeps the rolls, the choices and the log, but no workings."""

    def __init__(self, prepared: PreparedEncounter, detailed: bool) -> None:
        self.prepared = prepared
        self._detailed = detailed
        self._open = [Event("turn", "")]
        self._explained: set[tuple[tree.NamedFormula, str, str]] = set()

    def take_events(self) -> list[Event]:
        """All that has happened since the last time, even if a step is still under way."""
        events = self._open[0].steps
        self._open = [Event("turn", "")]
        return events

    def starting(self, step: Step, context: Context) -> None:
        if isinstance(step, steps.Say):
            self._add(Event("say", "", self.text(step.text, context)))
        elif self._detailed:
            self._explain(step, context)

    def entering(self, part: Step | Routine, context: Context) -> None:
        match part:
            case steps.Named():
                event = Event("step", part.name, part.title)
            case steps.Changed(verb=verb, target=target, house_rule=rule):
                event = Event("house_rule", target, verb, house_rules=(rule,))
            case Routine(name=name):
                is_action = name in self.prepared.program.actions
                actor = self._name(context.worlds[ACTOR])
                target_name = self._name(context.worlds[TARGET])
                kind: EventKind = "action" if is_action else "procedure"
                event = Event(kind, name, spoken(name), actor=actor, target=target_name)
                if is_action:
                    self._explained.clear()
        event.condition = self.prepared.program.condition_behind(part)
        self._add(event)
        self._open.append(event)
        if isinstance(part, Routine) and self._detailed:
            self._explain_defaults(part, context)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        event = self._open.pop()
        is_removal = event.kind == "house_rule" and event.text in ("remove", "replace")
        if not event.steps and event.kind != "action" and not (is_removal and self._detailed):
            self._open[-1].steps.pop()

    def rolled(
        self, step: steps.Roll, pools: Sequence[Pool], rolled: RollResult, context: Context
    ) -> None:
        if step.by_the_rules:
            return
        event = Event("roll", step.name.name)
        counts = [
            handful.dice for handful in step.handfuls if not isinstance(handful.dice, tree.Constant)
        ]
        if self._detailed and counts:
            worked = [self._worked("roll", event.name, count, context) for count in counts]
            event.text = "; ".join(event.text for event in worked)
            event.steps = [under for event in worked for under in event.steps]
            event.house_rules = tuple(rule for event in worked for rule in event.house_rules)
        how = "as given" if rolled.faces is None else " ".join(map(str, rolled.faces)) or "no dice"
        event.text = f"{pools[0]}{f' ({event.text})' if event.text else ''}: {how}"
        event.value = rolled.outcome[0]
        event.dice = pools[0].dice
        event.faces = rolled.faces
        event.actor = self._name(self.prepared.evaluator.compiled(step.by)(context))
        dice = [handful.die for handful in step.handfuls]
        settings = (read for die in dice for read in die.score.reads if isinstance(read, Field))
        of_dice = [rule for die in dice for rule in die.house_rules]
        of_dice += (rule for setting in settings for rule in setting.house_rules)
        event.house_rules = tuple(dict.fromkeys((*event.house_rules, *of_dice)))
        self._add(event)

    def chose(self, step: steps.Choose, was_given: bool, context: Context) -> None:
        who = self._name(self.prepared.evaluator.compiled(step.by)(context))
        answer = self.prepared.vocabulary.plain(context.worlds[step.answer], step.answer.type)
        how = "chosen" if was_given else "the default"
        text = f"{how} for {who}" if who else how
        self._add(Event("choice", step.name, text, answer, actor=who))

    def text(self, template: steps.Template, context: Context) -> str:
        return self.prepared.evaluator.text(template, context.unlimited())

    def _explain(self, step: Step, context: Context) -> None:
        program = self.prepared.program
        match step:
            case steps.Let(variable=variable, value=value, explained=True):
                self._add(self._worked("value", spoken(variable.name), value, context))
            case steps.Score(name=roll, value=value):
                self._add(self._worked("value", f"{spoken(roll.name)}, not rolled", value, context))
            case steps.Set(explained=False):
                pass
            case steps.Set(target=target) if is_bookkeeping(step, target.variable, program):
                pass
            case steps.Set(target=tree.Local(variable=variable), value=value):
                self._add(self._worked("value", spoken(variable.name), value, context))
            case steps.Set(target=target):
                label = self._working(context).label(target)
                self._add(self._worked("change", label, self._new_value(step, context), context))
            case steps.Branch(test=test, explained=True) if not isinstance(test, tree.Local):
                if not tests_bookkeeping(step, program) or self._working(context).value(test):
                    self._add(self._worked("test", "if", test, context))
            case steps.Named(name=name, title=title, when=when) if title and when:
                working = self._working(context)
                if not working.value(when):
                    self._add(Event("skipped", name, f"{title}: skipped ({working.reason(when)})"))
            case steps.Do(inputs=inputs, explained=True):
                for given, value in inputs:
                    is_idle = is_bookkeeping(step, given, program)
                    is_a_quantity = given.type is not CHARACTER
                    if not is_idle or (is_a_quantity and self._working(context).value(value)):
                        self._add(self._worked("value", spoken(given.name), value, context))
            case (
                steps.Named()
                | steps.Do()
                | steps.Branch()
                | steps.Changed()
                | steps.Stoppable()
                | steps.ForEach()
                | steps.Repeat()
                | steps.Redo()
                | steps.HookedRoll()
                | steps.Lowered()
            ):
                pass  # The steps inside it speak for it.
            case (
                steps.Roll()
                | steps.Let()
                | steps.Choose()
                | steps.Act()
                | steps.Say()
                | steps.Stop()
                | steps.Refuse()
                | steps.Settle()
                | steps.Tally()
                | steps.End()
            ):
                pass  # It has an event of its own, or no working.
            case _:
                assert_never(step)

    def _new_value(self, change: steps.Set, context: Context) -> Formula:
        """Counting earlier changes that still wait, as a first blow's wounds do for a second."""
        match change.target.variable, change.value:
            case Field(deferred="add"), tree.Arithmetic(first=now) as value if now is change.target:
                coming = tree.Pending(now.type, now.place, now)
                working = self._working(context)
                if not change.at_once and working.value(coming) != working.value(now):
                    return replace(value, first=coming)
        return change.value

    def _explain_defaults(self, routine: Routine, context: Context) -> None:
        for each in routine.fields.values():
            if isinstance(each.default, tree.Constant | tree.Reference):
                continue
            with suppress(TablelawError):  # A default that the caller replaced may not even work.
                if self._working(context).value(each.default) == context.worlds[each]:
                    self._add(self._worked("value", spoken(each.name), each.default, context))

    def _worked(self, kind: EventKind, name: str, formula: Formula, context: Context) -> Event:
        return self._defined(kind, tree.NamedFormula(name, "", formula, ()), name, context, 0)

    def _defined(
        self, kind: EventKind, named: tree.NamedFormula, name: str, context: Context, depth: int
    ) -> Event:
        working = self._working(context)
        value = self.prepared.vocabulary.plain(working.value(named.body), named.body.type)
        text = working.definition(named)
        event = Event(
            kind, name, text, value, house_rules=tuple(dict.fromkeys(working.house_rules))
        )
        for used in working.used if depth < _DEEPEST_WORKING else ():
            body = used.formula.body
            seen = (used.formula, used.label, self._working(used.context).shown(body))
            if seen not in self._explained:
                self._explained.add(seen)
                under = self._defined("value", used.formula, used.label, used.context, depth + 1)
                under.house_rules = tuple(
                    dict.fromkeys(used.formula.house_rules + under.house_rules)
                )
                event.steps.append(under)
        return event

    def _working(self, context: Context) -> FormulaExplainer:
        return FormulaExplainer(self.prepared, context.unlimited())

    def _name(self, who: int) -> str | None:
        return None if who == NOBODY else self.prepared.vocabulary.characters[who]

    def _add(self, event: Event) -> None:
        self._open[-1].steps.append(event)
