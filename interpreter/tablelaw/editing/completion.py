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
from tablelaw.editing.glossary import BUILT_IN, Glossary, glossary_of, rules_under
from tablelaw.editing.layout import Route, layout_of, ways_down
from tablelaw.editing.schema_walk import shapes_at
from tablelaw.faults import Source, TablelawError
from tablelaw.names import CURSOR, CursorReachedError, Names, fold
from tablelaw.program.model import Program
from tablelaw.read.document import Document, StructureError, parse_document
from tablelaw.read.kinds import Kind, Schema, apparent_keys, kind_of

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


def completions(source: Source, offset: int, finder: Finder) -> list[Completion]:
    """Those that start with what has been typed come first, and then those that hold it."""
    text, kind = source.text, kind_of(apparent_keys(source.text))
    offset = max(0, min(offset, len(text)))
    before = _WORD_BEFORE.search(text, max(0, offset - 100), offset)
    after = _WORD_AFTER.match(text, offset)
    assert before and after
    attempts = (
        replace(source, text=it) for it in _ways_to_finish(text, before.start(), after.end())
    )
    offers = (_Cursor(it, kind, finder).offers() for it in attempts if kind)
    if not (found := next(filter(None, offers), None)):
        return []
    start = before.start() + min(it.start for it in found)
    typed, has_colon = fold(text[start:offset]), text[after.end() :].startswith(":")
    fitting: dict[str, Completion] = {}
    for each in (it for it in found if typed in fold(it.name)):
        fitting.setdefault(each.text, each)
    ranked = sorted(
        fitting.values(),
        key=lambda it: not any(fold(part).startswith(typed) for part in it.name.split(".")),
    )
    return [
        replace(it, text=it.name if has_colon else it.text, start=start, end=after.end())
        for it in ranked[:_MOST_OFFERED]
    ]


def _ways_to_finish(text: str, start: int, end: int) -> Iterator[str]:
    """A line that is being typed is seldom whole, and what follows may not be either."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end)
    line, rest_of_line = text[line_start:start], text[end:line_end]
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


class _Cursor:
    """In a text that YAML can read, with `CURSOR` somewhere in it."""

    def __init__(self, source: Source, kind: Kind, finder: Finder) -> None:
        self._source, self._kind, self._finder = source, kind, finder

    def offers(self) -> list[Completion]:
        """Each `start` counts back from the word at the cursor, for a name with hyphens."""
        top = layout_of(self._source.text)
        found = next((it for it in ways_down(top) if CURSOR in it[1].text), None) if top else None
        if top is None or found is None:
            return []
        route, _, is_key = found
        shapes, here = shapes_at(self._kind, top, route)
        if not is_key:
            listed = [it for shape in shapes for it in _examples(shape)]
            return self._names(route, "") or listed
        keys = [it for shape in shapes for it in _keys(shape)]
        if any(shape.get("additionalProperties") for shape in shapes):
            keys += self._declared(route) or self._names(route, ": ")
        elif route and isinstance(route[-1], int) and len(here.children) == 2:
            keys += (it for shape in shapes for it in _examples(shape))
        return [it for it in keys if here.position_of(it.name) is None]

    def _declared(self, route: Route) -> list[Completion]:
        """Under a key such as `settings`, any name will do, but the known ones override."""
        if self._kind != "house_rule" or len(route) != 1 or not (program := self._program()):
            return []
        known = glossary_of(program).get(str(route[0]), Names())
        return [Completion(name, str(route[0]), it, f"{name}: ") for name, it in known.items()]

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


def _declared_here(text: str) -> Iterator[tuple[str, str, str]]:
    """The file cannot be checked while it is half typed, but what it says of a name still holds."""
    top = layout_of(text)
    for section, names in top.entries if top and top.kind == "mapping" else ():
        for name, declared in names.entries if names.kind == "mapping" else ():
            about = declared.position_of("about")
            yield section.text, name.text, declared.children[about].text if about else ""


def _keys(shape: Schema) -> Iterator[Completion]:
    for name, it in shape.get("properties", {}).items():
        if isinstance(it, dict):
            yield Completion(name, "key", it.get("description", ""), f"{name}: ")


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
