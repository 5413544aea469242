"""A formula written out with its values, so that a GM can check it by eye."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import assert_never

from tablelaw.columns import Column
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.faults import TablelawError
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.printer import AS_WRITTEN, FormulaPrinter, Precedence, written
from tablelaw.language.formulas.tree import SELF, Formula, NamedFormula
from tablelaw.language.formulas.types import CHARACTER, YES_NO, Entry
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.names import listed, spoken

_OPPOSITE: dict[tree.ComparisonOperator, tree.ComparisonOperator] = {
    "==": "!=",
    "!=": "==",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}
_READ_AS = {"==": "is", "!=": "is not"}
_MOST_LISTED = 8


@dataclass(frozen=True)
class Used:
    """A named formula that a working leans on, and where its own working starts."""

    label: str
    formula: tree.NamedFormula
    context: Context


@dataclass
class FormulaExplainer(FormulaPrinter):
    prepared: PreparedEncounter
    context: Context
    used: list[Used] = field(default_factory=list)
    house_rules: list[str] = field(default_factory=list)
    """Those that changed a table or a default that the formula reads."""

    def value(self, formula: Formula) -> Column:
        return self.prepared.evaluator.compiled(formula)(self.context)

    def shown(self, formula: Formula) -> str:
        return self.prepared.vocabulary.text(self.value(formula), formula.type)

    def text(self, formula: Formula) -> str:
        if formula.type is YES_NO and not isinstance(formula, tree.Constant | tree.Conditional):
            return self.reason(formula)
        match formula:
            case tree.Constant() | tree.Arithmetic() | tree.Call() | tree.SideNumbered():
                return super().text(formula)
            case tree.Conditional(test=test, then=then, otherwise=otherwise):
                taken = then if self.value(test) else otherwise
                joiner = " and" if isinstance(taken, tree.Conditional) else ", as"
                return f"{self.text(taken)}{joiner} {self.reason(test)}"
            case tree.Local(variable=variable) if variable in (ACTOR, TARGET, SELF):
                return self.shown(formula)
        return f"{self.label(formula)} {self.shown(formula)}"

    def definition(self, named: NamedFormula) -> str:
        """Its body, with only the conditions and powers that the character has."""
        named = self.as_it_stands(named)
        if named.unmodified is None:
            return "" if isinstance(named.body, tree.Constant) else self.text(named.body)
        in_force = self._in_force(named)
        sets = [modifier for modifier in in_force if modifier.verb == "sets"]
        for modifier in sets[-1:] or in_force:
            self.house_rules += modifier.house_rules
        if sets:
            return f"{self._amount(sets[-1])} from {sets[-1].title}"
        below = self.as_it_stands(named.unmodified)
        base = self.operand(below.body, Precedence.COMPARISON)
        base = f"({self.definition(below)})" if below.unmodified else base
        terms = (f"+ {self._amount(each)} from {each.title}" for each in in_force)
        total = " ".join([base, *terms]).replace("+ -", "- ")
        floor = named.least and min(self.value(named.least), self.value(below.body))
        is_at_its_least = self.value(named.body) == floor
        return f"{total}, at least {self.shown(named.body)}" if is_at_its_least else total

    def as_it_stands(self, named: NamedFormula) -> NamedFormula:
        if named.unmodified and not self._in_force(named):
            return self.as_it_stands(named.unmodified)
        return named

    def _in_force(self, named: NamedFormula) -> list[tree.Modifier]:
        return [modifier for modifier in named.modifiers if self.value(modifier.held)]

    def _amount(self, modifier: tree.Modifier) -> str:
        return self.operand(modifier.value, Precedence.SUM)

    def argument(self, formula: Formula) -> str:
        return self.operand(formula, Precedence.CONDITIONAL)

    def reason(self, test: Formula) -> str:
        """Why a test came out as it did, as a statement that is true."""
        holds = self.value(test)
        match test:
            case tree.Relation(operator=symbol, left=left, right=right):
                symbol = symbol if holds else _OPPOSITE[symbol]
                one, other = (self.argument(side) for side in (left, right))
                ends_in_its_value = not isinstance(left, tree.Arithmetic | tree.Conditional)
                if symbol == "==" and isinstance(right, tree.Constant) and ends_in_its_value:
                    one = one.removesuffix(f" {other}")
                return f"{one} {_READ_AS.get(symbol, symbol)} {other}"
            case tree.Logic(operator=operator, operands=operands):
                if holds == (operator == "or"):
                    return self.reason(
                        next(operand for operand in operands if self.value(operand) == holds)
                    )
                # Such as `not target.has_left`, in rules that let nobody leave.
                in_doubt = [operand for operand in operands if operand.reads] or operands
                return " and ".join(map(self.reason, in_doubt))
            case tree.Call(function=Function.NOT, arguments=(operand,)):
                return self.reason(operand)
            case tree.Constant(text=text) if text and text != self.shown(test):
                return f"{text}: {self.shown(test)}"
            case tree.Constant() | tree.Conditional():
                return self.text(test)
        return f"{self.label(test)}: {self.shown(test)}"

    def label(self, formula: Formula) -> str:
        match formula:
            case (
                tree.Trait(variable=variable, owner=owner)
                | tree.State(variable=variable, owner=owner)
            ):
                return self._whose(owner) + spoken(variable.name)
            case tree.Local(variable=variable) | tree.Fact(variable=variable):
                if isinstance(variable, Field) and isinstance(formula, tree.Fact):
                    self.house_rules += variable.house_rules
                return spoken(variable.name)
            case tree.Derived():
                return self._named_formula(formula)
            case tree.NamedByWord(word=word, fields=fields):
                return self.label(dict(fields)[self.value(word)])
            case tree.Lookup(table=table, key=key):
                self.house_rules += table.house_rules
                return f"{table.name}({self.text(key)})"
            case tree.Pending(inner=inner_formula):
                ahead = FormulaExplainer(
                    self.prepared, self.context.looking_ahead(), self.used, self.house_rules
                )
                return f"pending({ahead.label(inner_formula)})"
            case tree.Showing(hand=hand, lowest=lowest, highest=highest):
                faces = ", ".join(self.text(name) for name in (lowest, highest) if name)
                return f"showing({spoken(hand.variable.name)}, {faces})"
            case tree.NthDie(hand=hand, rank=rank, from_lowest=from_lowest):
                end = "lowest" if from_lowest else "highest"
                which = "" if (text := self.text(rank)) == "1" else f", {text}"
                return f"{end} die({spoken(hand.variable.name)}{which})"
            case tree.OverGroup():
                return f"({self._over_group(formula)})"
            case (
                tree.Constant()
                | tree.Arithmetic()
                | tree.Relation()
                | tree.Logic()
                | tree.Conditional()
                | tree.Call()
                | tree.SideNumbered()
            ):
                return f"({self.text(formula)})"
            case _:
                assert_never(formula)

    def _named_formula(self, formula: tree.Derived) -> str:
        named = formula.formula
        owner = formula.owner
        inner = self.context.binding(SELF, self.value(owner)) if owner else self.context
        for parameter, argument in zip(named.parameters, formula.arguments, strict=True):
            inner = inner.binding(parameter, self.value(argument))
        inside = replace(self, context=inner)
        body = inside.as_it_stands(named).body
        is_the_field = isinstance(body, tree.Trait) and body.variable.name == named.name
        passes_on = (
            named.parameters and isinstance(body, tree.Trait | tree.Derived) and _is_own(body)
        )
        if is_the_field or (passes_on and not named.house_rules):
            # It is only there to be overridden, so it adds nothing to say.
            return self._whose(owner) + inside.label(body)

        def name(printed: Callable[[Formula], str]) -> str:
            values = f"({', '.join(map(printed, formula.arguments))})" * bool(formula.arguments)
            before = f" before {named.overridden_by}" * bool(named.overridden_by)
            return spoken(named.name) + values + before

        whose = f"{self.shown(owner)}'s " if owner else ""
        if not named.is_built_in:
            self.used.append(Used(whose + name(self.shown), named, inner))
        return self._whose(owner) + name(self.text)

    def _whose(self, owner: Formula | None) -> str:
        if owner is None or tree.is_variable(owner, SELF):
            return ""
        if isinstance(owner.type, Entry):
            return f"{self.label(owner)} "
        return f"{self.shown(owner)}'s " if owner.type is CHARACTER else ""

    def _over_group(self, formula: tree.OverGroup) -> str:
        """Who was in it, and each one's value."""

        def value(part: Formula, member: int = 0) -> Column:
            return self.prepared.evaluator.compiled(part)(
                self.context.binding(formula.each, member)
            )

        shown = self.prepared.vocabulary.text
        try:
            candidates = range(self.prepared.size)
            if formula.numbers:
                candidates = range(value(formula.numbers[0]), value(formula.numbers[1]) + 1)
            members = [member for member in candidates if value(formula.included, member)]
            values = {
                shown(member, formula.each.type): shown(
                    value(formula.value, member), formula.value.type
                )
                for member in members[:_MOST_LISTED]
            }
        except TablelawError:  # It stands in a part of the formula that did not count.
            return written(formula)
        more = [f"{len(members) - len(values)} more"] if len(members) > len(values) else []
        nobody = f"no {AS_WRITTEN.members(formula)}"
        name = _name_of(formula.value)
        return formula.function.value.phrase.format(
            members=listed([*values, *more] or [nobody]),
            scores=listed([*map(": ".join, values.items()), *more] or [nobody]),
            value=name or "value",
            test=f"'{name}'" if name else "the test",
            number=next(iter(values.values()), written(formula.value)),
        )


def _is_own(part: Formula | None) -> bool:
    """Whether it is the character's own, or their weapon's, and not someone else's."""
    if not isinstance(part, tree.Trait | tree.State | tree.Derived):
        return False
    if part.owner and isinstance(part.owner.type, Entry):
        return _is_own(part.owner)
    return part.owner is None or tree.is_variable(part.owner, SELF)


def _name_of(formula: Formula) -> str:
    if isinstance(formula, tree.Trait | tree.State):
        return spoken(formula.variable.name)
    return spoken(formula.formula.name) if isinstance(formula, tree.Derived) else ""
