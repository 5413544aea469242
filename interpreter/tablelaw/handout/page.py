"""The whole handout, or only what the house rules change."""

from collections.abc import Iterator
from dataclasses import dataclass

from tablelaw.build.changes import Changes
from tablelaw.build.merge import house_rules_in, merge_declarations
from tablelaw.faults import Faults
from tablelaw.handout import steps
from tablelaw.handout.markdown import code, house_ruled, sentence, table, text
from tablelaw.names import Names, spoken
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping

_DECLARATIONS = {
    "sheet": "The sheet",
    "state": "What changes in a fight",
    "formulas": "Worked out from the sheet",
    "words": "Words",
    "tables": "Tables",
    "dice": "Dice",
    "settings": "Settings",
    "scene": "Facts of the scene",
    "fight_state": "The state of the fight",
}
_FIGHT_LISTS = {
    "setup": "At the start",
    "turn": "Each turn",
    "join": "When a latecomer joins",
    "alone": "Before an action outside a fight",
}
_PHRASES = {
    "default": "by default {}",
    "type": "of the type {}",
    "one_of": "one of {}",
    "required": "required: {}",
    "min": "at least {}",
    "max": "at most {}",
    "deferred": "deferred ({})",
    "rows": "{}",
    "sides": "{} sides",
    "score": "scores {}",
    "explode": "explodes when {}",
    "reroll": "rerolled while {}",
    "reroll_once": "rerolled once when {}",
}
_INTRODUCTION = (
    "In the steps, `actor` is whoever acts and `target` is whom they act on. Each name in brackets "
    "after a bold title is a step that a house rule can replace, remove, or add to."
)


def handout(encounter: CheckedEncounter, only_changes: bool) -> str:
    page = _Page(encounter, only_changes)
    return "\n\n".join("\n".join(block) for block in page.blocks() if block) + "\n"


@dataclass
class _Page:
    encounter: CheckedEncounter
    only_changes: bool

    def __post_init__(self) -> None:
        program = self.encounter.program
        self._rules, root = program.house_rules, program.ruleset.root
        self._before = merge_declarations(root, (), Faults())
        self._after = merge_declarations(root, self._rules, Faults())
        self._changes = Changes(self._rules, Faults())

    def blocks(self) -> Iterator[list[str]]:
        program = self.encounter.program
        suffix = ": what the house rules change" if self.only_changes else ": the rules in force"
        yield [f"# {text(program.name)}{suffix}"]
        yield [text(program.ruleset.root.text("summary"))] * (not self.only_changes)
        yield [
            f"- **{text(rule.name)}.** {text(rule.document.root.text('summary'))}".rstrip()
            for rule in self._rules
        ] or ["No house rules are in force."]
        yield [_INTRODUCTION] * (not self.only_changes)
        for section, heading in (("actions", "Actions"), ("procedures", "Procedures")):
            yield from _headed(f"## {heading}", list(self._routines(section)))
            if section == "actions":
                yield from _headed("## The fight", list(self._fight()))
        if self.only_changes:
            yield from _headed("## Steps", [list(self._changed_steps())])
        for section, heading in _DECLARATIONS.items():
            yield from _headed(f"## {heading}", [list(self._entries(section))])
        for name, _ in self._after.mapping("catalogues").entries:
            yield from _headed(f"## Catalogue: {text(spoken(name.text))}", [self._catalogue(name)])

    def _routines(self, section: str) -> Iterator[list[str]]:
        for name, node in self._after.mapping(section).entries:
            routine, authors = as_mapping(node), self._authors(name)
            parts = [
                [f"{key.capitalize()}:", "", *fields]
                for key in ("options", "values", "results", "tallies")
                if (fields := list(self._entries(section, name.text, key)))
            ]
            if not self.only_changes or self._authors(routine.get("steps")):
                listed = list(steps.hooked(name, routine.items("steps"), self._changes))
                parts.insert(0, [sentence(text(routine.text("about")), house_ruled(authors))])
                parts.insert(1, listed)
            title = text(spoken(name.text).capitalize())
            yield from _headed(f"### {title} ({code(name)})", parts)

    def _fight(self) -> Iterator[list[str]]:
        fight = self._after.mapping("fight")
        yield [
            sentence(f"- {code(key)}: {code(value)}.", house_ruled(self._authors(value)))
            for key, value in fight.entries
            if key.text not in _FIGHT_LISTS and (self._authors(value) or not self.only_changes)
        ]
        for key, title in _FIGHT_LISTS.items():
            if (authors := self._authors(fight.get(key))) or not self.only_changes:
                listed = list(
                    steps.hooked(Scalar(key, fight.place), fight.items(key), self._changes)
                )
                yield from _headed(f"### {title} (`{key}`)", [[house_ruled(authors)], listed])

    def _changed_steps(self) -> Iterator[str]:
        for change in self._changes.not_yet_applied():
            yield from steps.changed(change, Changes((), Faults()))

    def _entries(self, *path: str) -> Iterator[str]:
        before = _under(self._before, path)
        for name, node in _under(self._after, path).items():
            authors, now = self._authors(node), _described(node)
            was = _described(before[name]) if authors and name in before else now
            if self.only_changes and not authors:
                continue
            about = text(node.text("about")) if isinstance(node, Mapping) else ""
            changed = f"Without it: {was}." if was != now else ""
            head = f"- {code(name)}: {now}." if now else f"- {code(name)}."
            yield sentence(head, about, self._set_here(path, name), house_ruled(authors), changed)

    def _set_here(self, path: tuple[str, ...], name: str) -> str:
        if path not in (("settings",), ("scene",)):
            return ""
        field = self.encounter.program.fields[name]
        value = self.encounter.vocabulary.text(self.encounter.facts[field], field.type)
        is_default = value == getattr(field.default, "text", value)
        return "" if is_default else f"**Here it is {code(value)}.**"

    def _catalogue(self, name: Scalar) -> list[str]:
        vocabulary = self.encounter.vocabulary
        catalogue = vocabulary.catalogues[name.text]
        written = _under(self._after, ("catalogues", name.text, "entries"))
        columns = self._authors(*_under(self._after, ("catalogues", name.text, "fields")).values())
        rows = [
            [
                sentence(code(entry), house_ruled(self._authors(written[entry]) or columns)),
                *(
                    text(vocabulary.text(catalogue.rows[row][it], it.type))
                    for it in catalogue.fields.values()
                ),
            ]
            for entry, row in catalogue.named.items()
            if self._authors(written[entry]) or columns or not self.only_changes
        ]
        return (
            table([text(spoken(it)) for it in (name.text, *catalogue.fields)], rows) if rows else []
        )

    def _authors(self, *nodes: Node | None) -> list[str]:
        found = (name for node in nodes if node for name in house_rules_in(node, self._rules))
        return list(dict.fromkeys(found))


def _headed(heading: str, blocks: list[list[str]]) -> Iterator[list[str]]:
    if filled := [block for block in blocks if any(block)]:
        yield from ([heading], *filled)


def _under(root: Mapping, path: tuple[str, ...]) -> Names[Node]:
    found = Names((key.text, value) for key, value in root.entries)
    for step in path:
        inner = as_mapping(found[step]).entries if step in found else ()
        found = Names((key.text, value) for key, value in inner)
    return found


def _described(node: Node) -> str:
    if not isinstance(node, Mapping):
        return code(node)
    if layers := node.items("formula"):
        return ", and then ".join(map(code, layers))
    return ", ".join(
        form.format(code(node.get(key))) for key, form in _PHRASES.items() if node.get(key)
    )
