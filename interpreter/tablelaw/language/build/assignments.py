"""The steps that give a name its value, and the keys and texts that many kinds of step have."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tablelaw.faults import Faults, Place, error
from tablelaw.immutable import immutable
from tablelaw.language.build.fields import flag, widened
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import for_the_side
from tablelaw.language.build.synthetic import (
    arithmetic,
    at_least,
    both,
    nobody,
    number,
    pending,
    someone,
    yes,
)
from tablelaw.language.build.texts import build_template
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import check_group, is_a_group, require
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import CHARACTER, WHOLE, YES_NO, Basic, Type
from tablelaw.language.program.fields import ACTOR, Field
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.steps import (
    AnswerDisplay,
    Assigning,
    Branch,
    Choose,
    ForEach,
    Let,
    Lowered,
    Set,
    Step,
    Steps,
)
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_scalar
from tablelaw.names import fold, identifier, listed, spoken


@immutable
class _Respelt:
    """A key such as `Last Round`, spelt as a formula would have it."""

    written: Scalar

    @property
    def text(self) -> str:
        text = self.written.text
        return text if "(" in text else ".".join(map(identifier, text.split(".")))

    def place_at(self, offset: int) -> Place:
        return self.written.place_at(offset)


def build_let(step: Mapping, scope: Scope, faults: Faults) -> Iterator[Step]:
    for name, written in step.mapping("let").entries:
        with faults.collecting():
            spelling = new_name(name)
            if _declared_value(spelling, scope):
                faults.warn(
                    name.place,
                    f"'let' makes a private '{spelling}' and leaves the action's own unchanged. "
                    "To change that one, use 'set'.",
                )
            variable = None
            try:
                value = check_value(written, scope, None)
                variable = Variable(spelling, widened(value.type, scope.declarations.vocabulary))
            finally:
                scope.own[spelling] = variable
                scope.declarations.private[spelling] = name.place
            yield Let(name.place, variable, value)


def build_set(step: Mapping, verb: Assigning, scope: Scope, faults: Faults) -> Iterator[Step]:
    at_once = flag(step, "at_once")
    for name, written in step.mapping(verb).entries:
        with faults.collecting():
            target = scope.check(_Respelt(name))
            if isinstance(target, tree.Derived) and target.formula.contains:
                yield _change_a_set(target, written, verb, scope, at_once)
            elif isinstance(target, tree.NamedByWord):
                yield from _set_by_word(name, target, written, verb, scope, at_once)
            else:
                yield for_the_side(_set(name, target, written, verb, scope, at_once), scope)


def _set_by_word(
    name: Scalar,
    target: tree.NamedByWord,
    value: Node,
    verb: Assigning,
    scope: Scope,
    at_once: bool,
) -> Steps:
    otherwise: Steps = ()
    for code, field in reversed(target.fields):
        word = tree.Constant(target.word.type, name.place, code, "")
        is_named = tree.Relation(YES_NO, name.place, "==", target.word, word)
        change = _set(name, field, value, verb, scope, at_once)
        scope.expand(change.value.extent.size, name.place)
        as_written = replace(change.written, target=target)
        then = (for_the_side(change, scope),)
        otherwise = (Branch(name.place, is_named, then, otherwise, False, as_written),)
    return otherwise


def _change_a_set(
    target: tree.Derived, value: Node, verb: Assigning, scope: Scope, at_once: bool
) -> Step:
    assert target.owner is not None
    characters = scope.declarations.sets[target.formula]
    who = check_value(value, scope, CHARACTER)
    changed = characters.changed(target.owner, who, verb != "subtract", at_once)
    if verb == "set":
        emptied = (*characters.emptied(target.owner, at_once), *changed)
        return Lowered(target.place, emptied, wording=("Leave only ", who, " in ", target, "."))
    opening, joiner = ("Put ", " in ") if verb == "add" else ("Take ", " out of ")
    return Lowered(target.place, changed, wording=(opening, who, joiner, target, "."))


def check_value(written: Node, scope: Scope, wanted: Type | None) -> Formula:
    """A formula, or a word in any of its spellings, such as `Long Sword`."""
    text = as_scalar(written)
    word = scope.word(text.text, text.place, wanted) if wanted else None
    return word or scope.check(text, wanted)


def _set(
    name: Scalar, target: Formula, value: Node, verb: Assigning, scope: Scope, at_once: bool
) -> Set:
    if isinstance(target, tree.Derived) and (stored := scope.stored(target)) is not target:
        # Or `strength: strength - 1` would make a condition's bonus last for good.
        scope = replace(scope, overridden=target.formula.as_written) if verb == "set" else scope
        target = stored
    if not isinstance(target, tree.Local | tree.State) or target.variable is ACTOR:
        raise error(name.place, _why_fixed(target, name.text, scope))
    declarations = scope.declarations
    field = target.variable.name
    is_a_condition = field in declarations.givers and field in declarations.implied.added
    if is_a_condition and isinstance(target, tree.State) and verb != "subtract":
        has_an_amount = any(declarations.implied.as_given(field, "amount"))
        amount = f", amount: target.{field} + 1" if has_an_amount else ""
        raise error(
            name.place,
            f"'{field}' is a condition. Use a step such as {{give: {field}, to: target{amount}}} "
            f"or {{lift: {field}, from: target}}, so that it ends when it should.",
        )
    formula = check_value(value, scope, target.type)
    if verb == "set":
        return Set(name.place, target, formula, at_once)
    require(target, WHOLE)
    keeps_the_highest = isinstance(target.variable, Field) and target.variable.deferred == "max"
    if verb == "subtract" and keeps_the_highest and not at_once:
        message = f"Of the values that '{field}' is given at one time, the highest counts."
        declarations.faults.warn(name.place, f"{message} So this can be lost: add 'at_once: yes'.")
    new = arithmetic(target, "+", formula) if verb == "add" else _less(target, formula)
    return Set(name.place, target, new, at_once, verb=verb, amount=formula)


def _less(target: tree.Local | tree.State, amount: Formula) -> Formula:
    """It stops at the field's `min`, so that healing never goes past unhurt."""
    field = target.variable
    place = amount.place
    if not isinstance(field, Field) or field.minimum is None:
        return arithmetic(target, "-", amount)
    least = number(int(field.minimum), place)
    if field.deferred != "add":
        return at_least(int(field.minimum), arithmetic(target, "-", amount))
    room = arithmetic(pending(target), "-", least) if field.minimum else pending(target)
    return arithmetic(target, "-", tree.Call(WHOLE, place, Function.MIN, (amount, room)))


def _why_fixed(target: Formula, written: str, scope: Scope) -> str:
    match target:
        case (
            tree.Trait(variable=Field(section="sheet", name=name))
            | tree.Derived(formula=tree.NamedFormula(name=name))
        ) if scope.declarations.members.get(name) == "sheet":
            return (
                f"'{name}' is on the sheet, which never changes in a fight. "
                f"{_how_health_changes(name, scope)}"
                "Declare it under 'state' to let rules change it, or for a while give a condition "
                "that 'adds' to it."
            )
        case tree.Derived(formula=formula):
            advice = _how_health_changes(formula.name, scope) or "Change what that formula uses."
            return f"'{formula.name}' is worked out by a formula. {advice.strip()}"
        case tree.Local():
            return f"'{written}' cannot change. To act with someone else, use a 'do' step."
    return f"'{written}' cannot change. Only values, results and state can."


def _how_health_changes(name: str, scope: Scope) -> str:
    behind = scope.declarations.implied.names_behind_health
    members = scope.declarations.members.items()
    harm = [f"'{each}'" for each, section in members if section == "state" and fold(each) in behind]
    if not harm or fold(name) not in behind:
        return ""
    return f"To hurt someone, add to {listed(harm, 'or')}, and to heal them, subtract. "


def _declared_value(name: str, scope: Scope) -> Field | None:
    while scope.outer and name not in scope.own:
        scope = scope.outer
    found = scope.own.get(name)
    return found if isinstance(found, Field) else None


def build_choose(step: Mapping, scope: Scope, by: Formula) -> Iterator[Step]:
    name = new_name(step.scalar("choose"))
    place = step.place
    vocabulary = scope.declarations.vocabulary
    declared = _declared_value(name, scope)
    wanted = declared.type if declared else CHARACTER if step.get("in") else None
    if words := step.scalars("from"):
        wanted = vocabulary.learn([new_name(word) for word in words])
    ask = step.optional("ask")
    answer = None
    try:
        question = build_template(ask, scope) if ask else (f"{spoken(name).capitalize()}?",)
        default = check_value(step.scalar("default"), scope, wanted)
        answer = Variable(name, wanted or widened(default.type, vocabulary))
        minimum, maximum = (formula_at(step, key, scope, WHOLE) for key in ("min", "max"))
    finally:
        if not declared:
            scope.own[name] = answer
    given = tree.Local(answer.type, place, answer)
    is_included, group = included(step, scope, answer)
    tests = [is_included]
    ends: dict[tree.ComparisonOperator, Formula | None] = {">=": minimum, "<=": maximum}
    for operator, bound in ends.items():
        if bound:
            tests.append(tree.Relation(YES_NO, place, operator, require(given, WHOLE), bound))
    allowed = tree.Logic(YES_NO, place, "and", tuple(tests))
    display = _display(step, scope.inner(answer))
    yield Choose(
        place, name, answer, by, question, default, allowed, minimum, maximum, group, display
    )
    if declared:
        kept_in = tree.Local(declared.type, place, declared)
        yield Set(place, kept_in, require(given, declared.type), verb="choose")


def _display(step: Mapping, with_answer: Scope) -> AnswerDisplay:
    hint = step.optional("hint")
    return AnswerDisplay(
        formula_at(step, "offered_when", with_answer, YES_NO),
        build_template(hint, with_answer) if hint else (),
        flag(step, "optional"),
    )


def included(step: Mapping, scope: Scope, each: Variable) -> tuple[Formula, tree.Group]:
    """Whether `each` is `in` the step's group and passes its `where`, and both as written."""
    tests: list[Formula] = [yes(step.place)]
    group = tree.Group()
    if members := step.optional("in"):
        tests[0], group = check_group(members, scope, each)
    if where := formula_at(step, "where", scope.inner(each), YES_NO):
        tests.append(where)
        group = replace(group, where=where)
    return tree.Logic(YES_NO, step.place, "and", tuple(tests)), group


def for_one_or_each(
    written: Scalar,
    scope: Scope,
    steps_for: Callable[[Formula], Iterable[Step]],
    with_the_fallen: bool = False,
) -> Iterator[Step]:
    """For the character that this names, or for each of a group who is still taking turns."""
    if not is_a_group(written, scope):
        return iter(steps_for(scope.check(written, CHARACTER)))
    each = someone("character", written.place)
    is_included, group = check_group(written, scope, each.variable)
    if not with_the_fallen:
        is_included = both(is_included, scope.takes_turns(each))
        group = replace(group, where=both(*filter(None, [group.where]), scope.takes_turns(each)))
    loop = ForEach(written.place, each.variable, is_included, None, tuple(steps_for(each)), group)
    return iter([loop])


def formula_at(step: Mapping, key: str, scope: Scope, wanted: Type) -> Formula | None:
    written = step.optional(key)
    return check_value(written, scope, wanted) if written else None


def character_at(step: Mapping, key: str, scope: Scope, usually: str = "actor") -> Formula:
    """The character given, or else the one who goes by the usual name here, or else nobody."""
    found = formula_at(step, key, scope, CHARACTER) or scope.value(usually, step.place)
    return found if found and found.type in (CHARACTER, Basic.NOBODY) else nobody(step.place)


def whoever_does(step: Mapping, scope: Scope) -> Formula:
    """Who rolls, chooses or gives. Inside a condition or a power, that is usually its holder."""
    holder = None if step.get("by") else scope.roles.get("holder")
    return holder or character_at(step, "by", scope)


def check_tally(written: Node, scope: Scope) -> Formula:
    tally = scope.check(as_scalar(written))
    if tally.type not in (WHOLE, YES_NO):
        raise error(tally.place, "A tally counts a whole number, or a yes or no.")
    return tally
