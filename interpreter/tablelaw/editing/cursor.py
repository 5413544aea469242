"""What can be written at a cursor.

The format's own keys come from the schemas. For names, a word that means nothing is put at the
cursor and the file is checked. Wherever the checker meets an unknown name it weighs the names that
would have been right, to suggest one. For this word, `names.nearest` hands them over instead.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from tablelaw.build.finder import Finder
from tablelaw.checking.files import check_document
from tablelaw.editing.edits import with_key_renamed, with_value
from tablelaw.editing.glossary import BUILT_IN, Glossary, glossary_of, rules_under
from tablelaw.editing.layout import Route, child_at, children_of, layout_of, ways_down
from tablelaw.editing.schema_walk import shapes_at, what_key_holds
from tablelaw.faults import Source, TablelawError
from tablelaw.handout.declarations import declared_in
from tablelaw.names import CURSOR, CursorReachedError, Names
from tablelaw.program.model import Program
from tablelaw.read.document import Document, StructureError, parse_document
from tablelaw.read.kinds import Kind, Schema
from tablelaw.read.nodes import Mapping, Node, Scalar
from tablelaw.read.writing import on_one_line

_WITH_ARGUMENTS = re.compile(r"([\w -]+)\((.*)\)")
_NEVER_CHANGED_BY_A_STEP = ("settings", "scene", "sheet", "formulas", "word", "actions")


@dataclass(frozen=True)
class Completion:
    name: str
    kind: str
    help: str
    text: str
    """What takes the place of the characters from `start` up to `end`."""
    start: int = 0
    end: int = 0


class Cursor:
    """In a text that YAML can read, with `CURSOR` somewhere in it."""

    def __init__(self, source: Source, kind: Kind, finder: Finder) -> None:
        self._source, self._kind, self._finder = source, kind, finder

    def offers(self) -> list[Completion]:
        """Each `start` counts back from the word at the cursor, for a name with hyphens."""
        top = layout_of(self._source.text)
        found = next((it for it in ways_down(top) if CURSOR in it[1].text), None) if top else None
        if top is None or found is None:
            return []
        route, key, is_key = found
        shapes, here = shapes_at(self._kind, top, route)
        if not is_key:
            listed = [it for shape in shapes for it in _examples(shape)]
            return self._names(route, "") or self._in_uncalled_formula(route) or listed
        indent = None if here.has_brackets else self._indent_under(key)
        keys = [it for shape in shapes for it in _keys(shape, indent)]
        if any(shape.get("additionalProperties") for shape in shapes):
            names = self._declared(top, route) or self._names(route, ": ")
            barred = _NEVER_CHANGED_BY_A_STEP if _is_changed_by_a_step(route) else ()
            keys += (it for it in names if it.kind not in barred)
        elif route and isinstance(route[-1], int) and len(children_of(here)) == 2:
            keys += (it for shape in shapes for it in _examples(shape))
        return [it for it in keys if child_at(here, it.name) is None]

    def _indent_under(self, key: Node) -> str:
        return " " * (key.start - self._source.text.rfind("\n", 0, key.start) + 1)

    def _in_uncalled_formula(self, route: Route) -> list[Completion]:
        """One with arguments is checked only where it is used, so a plain one stands in for it."""
        heading = _WITH_ARGUMENTS.fullmatch(str(route[1])) if len(route) > 1 else None
        if not heading or route[0] != "formulas":
            return []
        has_owner = f".{CURSOR}" in self._source.text
        text = with_value(self._source.text, route[:2], "self." * has_owner + CURSOR)
        plain = replace(self._source, text=with_key_renamed(text, route[:2], heading[1]))
        arguments = [] if has_owner else re.findall(r"\w+", heading[2])
        return [
            *(Completion(it, "argument", f"Given to {heading[0]}.", it) for it in arguments),
            *Cursor(plain, self._kind, self._finder).offers(),
        ]

    def _declared(self, top: Node, route: Route) -> list[Completion]:
        """Under a key such as `settings`, any name will do, but the known ones override."""
        if (self._kind, route) == ("encounter", ("tactics",)):
            return list(_who_can_have_tactics(top))
        if self._kind != "house_rule" or len(route) != 1 or not (program := self._program()):
            return []
        section = str(route[0])
        known = glossary_of(program).get(section, Names())
        declared = declared_in(program, section) if section == "formulas" else ()
        in_full = Names((it.name.partition("(")[0], it.name) for it in declared)
        return [
            Completion(name, section, about, f"{in_full.get(name, name)}: ")
            for name, about in known.items()
        ]

    def _names(self, route: Route, ending: str) -> list[Completion]:
        if (reached := self._reach(CURSOR)) is None:
            return []
        program = self._program()
        glossary = glossary_of(program) if program else {}
        for section, name, about in _declared_here(self._source.text):
            if section in glossary and (about or name not in glossary[section]):
                glossary[section][name] = about
        names, back = list(reached.known), -len(reached.asked.partition(CURSOR)[0])
        is_bare = f".{CURSOR}" not in self._source.text
        called = self._reach(f"{CURSOR}(1)") if not ending else None
        is_formula = called is not None and called.known != reached.known
        functions = called.known if called and is_formula else []
        has_owner = "actor" in names or any(isinstance(step, int) for step in route)
        if program and is_bare and has_owner and (is_formula or "actor" in names):
            names = list(_with_owners(names, program))
        return [
            *(Completion(*it, it[0] + ending, back) for it in _explained(names, glossary)),
            *(Completion(*it, f"{it[0]}(", back) for it in _explained(functions, glossary, True)),
        ]

    def _reach(self, written: str) -> CursorReachedError | None:
        try:
            if document := self._document(self._source.text.replace(CURSOR, written)):
                check_document(document, self._finder)
        except CursorReachedError as reached:
            return reached
        return None

    def _program(self) -> Program | None:
        lines = (line for line in self._source.text.split("\n") if CURSOR not in line)
        for text in (self._source.text, "\n".join(lines)):
            with suppress(TablelawError, CursorReachedError):
                if document := self._document(text):
                    return rules_under(document, self._finder)
        return None

    def _document(self, text: str) -> Document | None:
        try:
            return parse_document(replace(self._source, text=text))
        except StructureError as raised:  # Such as an `if` whose `then` is still to come.
            return raised.document
        except TablelawError:
            return None


def _is_changed_by_a_step(route: Route) -> bool:
    return len(route) > 1 and route[-1] in ("set", "add") and route[0] != "examples"


def _who_can_have_tactics(encounter: Node) -> Iterator[Completion]:
    yield Completion("everyone", "", "Whoever is given no other tactic.", "everyone: ")
    for route, it, is_key in ways_down(encounter):
        if is_key and route == ("sides",):
            yield Completion(it.text, "side", "", f"{on_one_line(it.text)}: ")
        elif not is_key and route[:1] == ("sides",) and route[-1] == "name":
            yield Completion(it.text, "character", "", f"{on_one_line(it.text)}: ")


def _declared_here(text: str) -> Iterator[tuple[str, str, str]]:
    """The file cannot be checked while it is half typed, but what it says of a name still holds."""
    top = layout_of(text)
    for section, names in top.entries if top and isinstance(top, Mapping) else ():
        for name, declared in names.entries if isinstance(names, Mapping) else ():
            about = declared.get("about") if isinstance(declared, Mapping) else None
            yield section.text, name.text, about.text if isinstance(about, Scalar) else ""


def _keys(shape: Schema, indent: str | None) -> Iterator[Completion]:
    """Outside brackets, a key comes with the start of the line that goes under it."""
    endings = {"list": f"\n{indent}- ", "keys": f"\n{indent}"} if indent else {}
    for name, it in shape.get("properties", {}).items():
        if isinstance(it, dict):
            ending = endings.get(what_key_holds(shape, name), " ")
            yield Completion(name, "key", it.get("description", ""), f"{name}:{ending}")


def _examples(shape: Schema) -> Iterator[Completion]:
    for word in map(str, shape.get("examples", ())):
        yield Completion(word, "word", shape.get("description", ""), word)


def _with_owners(names: list[str], program: Program) -> Iterator[str]:
    """The checker weighs a character's fields too, but a step has to say whose they are."""
    owned = {it.name for it in program.fields_in("sheet", "state")}
    owned |= {name for name, it in program.formulas.items() if it.is_about_a_character}
    times = Counter(names)  # One that comes twice is also a word, or a value of the action.
    yield from (name for name in times if name not in owned or times[name] > 1)
    for name in (it for it in times if it in owned):
        yield from (f"{owner}.{name}" for owner in ("actor", "target") if owner in times)


def _explained(
    names: list[str], glossary: Glossary, are_called: bool = False
) -> Iterator[tuple[str, str, str]]:
    """A name may be a step, a roll and a result. It is taken for whichever its fellows are."""
    offered = {name.rpartition(".")[2] for name in names}
    counts = {kind: sum(name in known for name in offered) for kind, known in glossary.items()}
    # Steps and rolls are never offered among other names.
    kinds = [it for it in counts if it not in ("steps", "rolls") or counts[it] == len(offered)]
    kinds.sort(key=lambda it: (counts[it] < len(glossary[it]), -counts[it]))
    for name in names:
        owner, _, field = name.rpartition(".")
        among = ["sheet", "state", "formulas"] if owner else kinds
        among = ["tables", "formulas"] if are_called else among
        if kind := next((it for it in among if field in glossary.get(it, ())), None):
            yield name, kind, glossary[kind][field]
        else:
            yield name, "function" if are_called else "", BUILT_IN.get(name, "")
