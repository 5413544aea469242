"""Steps as a nested list of sentences."""

from collections.abc import Iterable, Iterator

from tablelaw.build.changes import Change, Changes
from tablelaw.build.fields import flag
from tablelaw.handout.markdown import code, house_ruled, sentence, text
from tablelaw.names import fold, spoken
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, is_blank
from tablelaw.read.scalars import bare

# Each phrase is used if the step has its key, and the first key says what kind of step it is.
_PHRASES: list[dict[str, str]] = [
    {
        "roll": "Roll {}",
        "by": " for {}",
        "dice": " with {} dice",
        "die": " of the kind {}",
        "sides": " of {} sides",
        "with": " ({})",
        "keep_highest": ", keeping the highest {}",
        "keep_lowest": ", keeping the lowest {}",
    },
    {"if": "If {}"},
    {
        "for_each": "For each {}",
        "in": " in {}",
        "where": " where {}",
        "highest_first": ", highest {} first",
        "lowest_first": ", lowest {} first",
    },
    {"repeat": "Repeat", "until": " until {}", "times": " up to {} times"},
    {
        "choose": "Ask for {}",
        "by": " from {}",
        "from": ", one of {}",
        "in": ", in {}",
        "where": " where {}",
        "min": ", at least {}",
        "max": ", at most {}",
        "default": ". Without an answer it is {}",
    },
    {
        "do": "Do {}",
        "actor": " as {}",
        "target": " against {}",
        "with": " with {}",
        "skip": ", leaving out {}",
        "same_roll": ", rolling {} only once",
        "same_options": ", with the same options",
        "at_once": ", with {} counting at once",
        "as": ", and call it {}",
    },
    {"redo": "Do {} over again"},
    {"refuse": "This is not allowed: {}"},
    {"act": "{} takes an action", "action": ", usually {}", "target": " against {}"},
    {"end": "The fight ends in a {}", "winner": " for {}"},
]
_ASSIGNMENTS = {"let": "Let {} be {}.", "set": "{} becomes {}.", "add": "Add {1} to {0}."}
_ONE_WORD = {"stop": "Stop here.", "settle": "Every change that was waiting now counts."}
_VERBS = {"before": "Before", "after": "After", "replace": "In place of", "remove": "Removes"}


def hooked(name: Scalar, own: tuple[Node, ...], changes: Changes) -> Iterator[str]:
    hooks = changes.at(name, own)
    for change in hooks.before:
        yield from changed(change, changes)
    yield from changed(hooks.instead, changes) if hooks.instead else listing(own, changes)
    for change in hooks.after:
        yield from changed(change, changes)


def changed(change: Change, changes: Changes) -> Iterator[str]:
    what = f"{_VERBS[change.verb]} {code(change.target)}{':' if change.steps else '.'}"
    yield from _item(
        sentence(house_ruled([change.rule.name]), what), listing(change.steps, changes)
    )


def listing(steps: Iterable[Node], changes: Changes) -> Iterator[str]:
    for node in steps:
        if not isinstance(node, Scalar):
            yield from _step(as_mapping(node), changes)
        elif not is_blank(node):
            yield f"- {_ONE_WORD[fold(bare(node))]}"


def _step(step: Mapping, changes: Changes) -> Iterator[str]:
    if name := step.optional("step"):
        title = text(step.text("title") or spoken(name.text).capitalize())
        when = f"Only when {code(step.get('when'))}." if step.get("when") else ""
        heading = sentence(f"**{title}** ({code(name)}).", text(step.text("about")), when)
        yield from _item(heading, hooked(name, step.items("steps"), changes))
    if step.get("say"):
        yield f"- Announce: *{text(step.text('say'))}*"
    for key, form in _ASSIGNMENTS.items():
        for target, value in step.mapping(key).entries:
            at_once = "This counts at once." if flag(step, "at_once") else ""
            yield sentence("-", form.format(code(target), code(value)), at_once)
    for phrases in _PHRASES:
        if step.key(next(iter(phrases))):
            said = "".join(
                it.format(code(step.get(key))) for key, it in phrases.items() if step.get(key)
            )
            inner = (*step.items("then"), *step.items("steps"), *step.items("repeat"))
            yield from _item(said + (":" if inner else "."), listing(inner, changes))
    if step.get("else"):
        yield from _item("Otherwise:", listing(step.items("else"), changes))


def _item(line: str, under: Iterable[str]) -> Iterator[str]:
    yield f"- {line}"
    yield from (f"  {inner}" for inner in under)
