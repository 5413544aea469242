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
from typing import Literal, get_args

from tablelaw.authoring.check import check_document
from tablelaw.authoring.glossary import BUILT_IN, Glossary, glossary_of, rules_under
from tablelaw.authoring.yaml_edits import (
    Route,
    child_at,
    layout_of,
    ways_down,
    with_key_renamed,
    with_value,
)
from tablelaw.explain.handout.declarations import declared_in
from tablelaw.faults import Source, TablelawError
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Assigning
from tablelaw.language.reading.document import Document, StructureError, parse_document
from tablelaw.language.reading.kinds import Kind, Schema, apparent_keys, kind_of, schema_of
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, children_of
from tablelaw.language.reading.yaml_writer import on_one_line
from tablelaw.loading.finder import Finder
from tablelaw.names import CURSOR, CursorReachedError, Names, fold

_WITH_ARGUMENTS = re.compile(r"([\w -]+)\((.*)\)")
_NEVER_CHANGED_BY_A_STEP = ("settings", "scene", "sheet", "formulas", "word", "actions")

_WORD_BEFORE = re.compile(r"\w{0,100}\Z")
_WORD_AFTER = re.compile(r"\w*")
_WHERE_A_KEY_STARTS = re.compile(r"\s*(-\s+)*[\w.]*|.*[{,]\s*[\w.]*")
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
_MOST_OFFERED = 400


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
        self._source = source
        self._kind = kind
        self._finder = finder

    def offers(self) -> list[Completion]:
        """Each `start` counts back from the word at the cursor, for a name with hyphens."""
        top = layout_of(self._source.text)
        found = (
            next((way for way in ways_down(top) if CURSOR in way[1].text), None) if top else None
        )
        if top is None or found is None:
            return []
        route, key, is_key = found
        shapes, here = shapes_at(self._kind, top, route)
        if not is_key:
            listed = [example for shape in shapes for example in _examples(shape)]
            return self._names(route, "") or self._in_uncalled_formula(route) or listed
        indent = None if here.has_brackets else self._indent_under(key)
        keys = [completion for shape in shapes for completion in _keys(shape, indent)]
        if any(shape.get("additionalProperties") for shape in shapes):
            names = self._declared(top, route) or self._names(route, ": ")
            barred = _NEVER_CHANGED_BY_A_STEP if _is_changed_by_a_step(route) else ()
            keys += (name for name in names if name.kind not in barred)
        elif route and isinstance(route[-1], int) and len(children_of(here)) == 2:
            keys += (example for shape in shapes for example in _examples(shape))
        return [completion for completion in keys if child_at(here, completion.name) is None]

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
            *(
                Completion(argument, "argument", f"Given to {heading[0]}.", argument)
                for argument in arguments
            ),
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
        in_full = Names(
            (declaration.name.partition("(")[0], declaration.name) for declaration in declared
        )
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
        names = list(reached.known)
        back = -len(reached.asked.partition(CURSOR)[0])
        is_bare = f".{CURSOR}" not in self._source.text
        called = self._reach(f"{CURSOR}(1)") if not ending else None
        is_formula = called is not None and called.known != reached.known
        functions = called.known if called and is_formula else []
        has_owner = "actor" in names or any(isinstance(step, int) for step in route)
        if program and is_bare and has_owner and (is_formula or "actor" in names):
            names = list(_with_owners(names, program))
        return [
            *(Completion(*offer, offer[0] + ending, back) for offer in _explained(names, glossary)),
            *(
                Completion(*offer, f"{offer[0]}(", back)
                for offer in _explained(functions, glossary, True)
            ),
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
    return len(route) > 1 and route[-1] in get_args(Assigning) and route[0] != "examples"


def _who_can_have_tactics(encounter: Node) -> Iterator[Completion]:
    yield Completion("everyone", "", "Whoever is given no other tactic.", "everyone: ")
    for route, scalar, is_key in ways_down(encounter):
        if is_key and route == ("sides",):
            yield Completion(scalar.text, "side", "", f"{on_one_line(scalar.text)}: ")
        elif not is_key and route[:1] == ("sides",) and route[-1] == "name":
            yield Completion(scalar.text, "character", "", f"{on_one_line(scalar.text)}: ")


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
    for name, key_shape in shape.get("properties", {}).items():
        if isinstance(key_shape, dict):
            ending = endings.get(what_key_holds(shape, name), " ")
            yield Completion(name, "key", key_shape.get("description", ""), f"{name}:{ending}")


def _examples(shape: Schema) -> Iterator[Completion]:
    for word in map(str, shape.get("examples", ())):
        yield Completion(word, "word", shape.get("description", ""), word)


def _with_owners(names: list[str], program: Program) -> Iterator[str]:
    """The checker weighs a character's fields too, but a step has to say whose they are."""
    owned = {field.name for field in program.fields_in("sheet", "state")}
    owned |= {name for name, named in program.formulas.items() if named.is_about_a_character}
    times = Counter(names)  # One that comes twice is also a word, or a value of the action.
    yield from (name for name in times if name not in owned or times[name] > 1)
    for name in (time for time in times if time in owned):
        yield from (f"{owner}.{name}" for owner in ("actor", "target") if owner in times)


def _explained(
    names: list[str], glossary: Glossary, are_called: bool = False
) -> Iterator[tuple[str, str, str]]:
    """A name may be a step, a roll and a result. It is taken for whichever its fellows are."""
    offered = {name.rpartition(".")[2] for name in names}
    counts = {kind: sum(name in known for name in offered) for kind, known in glossary.items()}
    # Steps and rolls are never offered among other names.
    kinds = [
        count
        for count in counts
        if count not in ("steps", "rolls") or counts[count] == len(offered)
    ]
    kinds.sort(key=lambda kind: (counts[kind] < len(glossary[kind]), -counts[kind]))
    for name in names:
        owner, _, field = name.rpartition(".")
        among = ["sheet", "state", "formulas"] if owner else kinds
        among = ["tables", "formulas"] if are_called else among
        if kind := next((section for section in among if field in glossary.get(section, ())), None):
            yield name, kind, glossary[kind][field]
        else:
            yield name, "function" if are_called else "", BUILT_IN.get(name, "")


def completions(source: Source, offset: int, finder: Finder) -> list[Completion]:
    """Those that start with what has been typed come first, and then those that hold it."""
    text = source.text
    kind = kind_of(apparent_keys(source.text))
    offset = max(0, min(offset, len(text)))
    before = _WORD_BEFORE.search(text, max(0, offset - 100), offset)
    after = _WORD_AFTER.match(text, offset)
    assert before and after
    attempts = (
        replace(source, text=attempt)
        for attempt in _ways_to_finish(text, before.start(), after.end())
    )
    offers = (Cursor(attempt, kind, finder).offers() for attempt in attempts if kind)
    if not (found := next(filter(None, offers), None)):
        return []
    start = before.start() + min(completion.start for completion in found)
    typed = fold(text[start:offset])
    has_colon = text[after.end() :].startswith(":")
    fitting: dict[str, Completion] = {}
    for each in (completion for completion in found if typed in fold(completion.name)):
        fitting.setdefault(each.text, each)
    ranked = sorted(
        fitting.values(),
        key=lambda completion: (
            not any(fold(part).startswith(typed) for part in completion.name.split("."))
        ),
    )
    return [
        replace(
            completion,
            text=completion.name if has_colon else completion.text,
            start=start,
            end=after.end(),
        )
        for completion in ranked[:_MOST_OFFERED]
    ]


def _ways_to_finish(text: str, start: int, end: int) -> Iterator[str]:
    """A line that is being typed is seldom whole, and what follows may not be either."""
    line_start = text.rfind("\n", 0, start) + 1
    line_end = f"{text}\n".index("\n", end)
    line = text[line_start:start]
    rest_of_line = text[end:line_end]
    closers = _closers_for(line)
    endings = [rest_of_line, closers]
    if _WHERE_A_KEY_STARTS.fullmatch(line[-200:]) and not rest_of_line.lstrip().startswith(":"):
        endings = [f": 0{rest_of_line}", f": 0{closers}", *endings]
    if choosing := re.search(r"\bif (.* then )?(?!.* else )", line[-200:]):
        endings.append(f"{'' if choosing[1] else ' then 0'} else 0{closers}")
    is_readable = False
    for below in (text[line_end:], "\n"):
        for ending in dict.fromkeys(endings if not is_readable else ()):
            if layout_of(attempt := text[:start] + CURSOR + ending + below):
                is_readable = True
                yield attempt


def _closers_for(line: str) -> str:
    waiting: list[str] = []
    for sign in line:
        if waiting and sign == waiting[-1]:
            waiting.pop()
        elif sign in _CLOSERS:
            waiting.append(_CLOSERS[sign])
    return "".join(reversed(waiting))


def shapes_at(kind: Kind, top: Node, route: Route) -> tuple[list[Schema], Node]:
    """Every part of the schema that bears on the value at the end of the route, and that value."""
    whole = schema_of(kind)
    here = top
    shapes = list(_unfolded(whole, top, whole))
    for step in route:
        found = child_at(here, step)
        assert found is not None
        here = found[1]
        below = (inner for shape in shapes if isinstance(inner := _below(shape, step), dict))
        shapes = [each for part in below for each in _unfolded(part, here, whole)]
    return shapes, here


def what_key_holds(shape: Schema, key: str) -> Literal["list", "keys", "value"]:
    held = shape.get("dependencies", {}).get(key, shape)["properties"][key]
    if held.get("$ref", "").endswith("/steps") or "items" in held.get("then", {}):
        return "list"
    return "keys" if held.get("type") in ("object", ["object", "null"]) else "value"


def _below(shape: Schema, step: str | int) -> object:
    if isinstance(step, int):
        return shape.get("items")
    return shape.get("properties", {}).get(step, shape.get("additionalProperties"))


def _unfolded(shape: Schema, value: Node, whole: Schema) -> Iterator[Schema]:
    """Once the first key of a step has said which kind it is, only that kind's keys count."""
    kinds = shape.get("dependencies", {}).items()
    chosen = [kind_shape for head, kind_shape in kinds if child_at(value, head) is not None]
    yield from chosen[:1] or [shape]
    parts = [shape[key] for key in ("then", "else") if key in shape]
    if "$ref" in shape:
        parts.append(whole["definitions"][shape["$ref"].rpartition("/")[2]])
    for part in parts:
        yield from _unfolded(part, value, whole)
