"""A module while it is being written: its functions, its memory, and what its host must know."""

import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from tablelaw.engine.wasm.compiler.layout import (
    CHARACTER_BYTES,
    FIRST_CHARACTER,
    PAGE_BYTES,
    STOP_FLAG,
    Layout,
    Slot,
    character_at,
)
from tablelaw.engine.wasm.compiler.text import (
    TRAP,
    Code,
    FunctionText,
    Kind,
    Register,
    i32,
    kind_of,
    lines,
    when,
)
from tablelaw.faults import Fault, Place
from tablelaw.language.formulas.tree import SELF, Derived, Formula, Variable, is_variable
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Act, Choose, Do, Refuse, Roll, Routine, Say, Step

_RUNTIME = Path(__file__).parents[1] / "runtime"
_MOST_LETTERS = 3_000_000
_NAME = re.compile(r"\$([a-z]\w*)")
_DEFINITION = re.compile(r"^\((?:func|global) \$(\w+).*?(?=^\S|\Z)", re.MULTILINE | re.DOTALL)

SpokenStep: TypeAlias = Say | Refuse | Roll | Choose | Act | Do

Span: TypeAlias = tuple[Code, Code]
"""The address of one character, and the address after that of the same or a later one."""

MOST_LETTERS_TWICE = 20_000


class TooLargeToCompileError(Exception):
    """The interpreter has to play these rules."""


@dataclass(frozen=True)
class CompileOptions:
    """What a module is built for. The usual one plays many whole fights."""

    takes_shortcuts: bool = False
    """It is then faster, but may trap in a fight that has no fault: see `shortcuts.py`."""
    unused_values: frozenset[tuple[Variable, int]] = frozenset()
    """What these fields never hold: see `dead_code.py`."""
    is_duel: bool = False
    """With just one on each of two sides, a loop through everyone costs more than what is in it."""
    takes_answers: bool = False
    has_own_starts: bool = False
    """Each fight starts from a copy of the state that the host has written for it."""
    hands_on: bool = False
    """It also records the state that goes on into another fight."""
    is_referee: bool = False
    """It plays one fight for a host, who hears its log, answers it and throws its dice."""
    action: Routine | None = None
    """It takes this one action many times."""
    condition: Formula | None = None
    """Worked out from the results of that action."""


class ModuleText:
    def __init__(self, program: Program, options: CompileOptions) -> None:
        self.program = program
        self.options = options
        self.layout = Layout()
        self.spoken_steps: dict[SpokenStep, int] = {}
        """Those that the host hears of, each with its number."""
        self.faults: dict[Fault, int] = {}
        self.counted_steps: list[Sequence[Step]] = []
        """For each counter, the steps that always run together."""
        self.steps_inlined = 0
        self.too_long_to_inline: set[Hashable] = set()
        self._names: dict[Hashable, str] = {}
        self._unwritten: deque[tuple[str, Callable[[FunctionText], Code]]] = deque()
        self._written: list[Code] = []

    def function(self, key: Hashable, stem: str, write: Callable[[FunctionText], Code]) -> str:
        """The name of a function, which is written once for each key, and later."""
        if key not in self._names:
            self._names[key] = f"{stem}_{len(self._names)}"
            self._unwritten.append((self._names[key], write))
        return self._names[key]

    def write_functions(self) -> None:
        """Those that have been asked for, and any that they ask for."""
        letters = 0
        while self._unwritten:
            name, write = self._unwritten.popleft()
            self._written.append(write(FunctionText(name)))
            if (letters := letters + len(self._written[-1])) > _MOST_LETTERS:
                raise TooLargeToCompileError

    def export(self, name: str, write: Callable[[FunctionText], Code]) -> None:
        self._unwritten.append((name, write))
        self._written.append(f'(export "{name}" (func ${name}))')
        self.write_functions()

    def finish(self, function: FunctionText, body: Code, results: Iterable[Kind] = ()) -> Code:
        """The whole function, which takes what it spent off the budget as it returns."""
        return function.finished(lines([body, self.pay(function)]), results)

    def pay(self, function: FunctionText) -> Code:
        if not function.spent:
            return ""
        paid = f"(global.set $budget (i32.sub (global.get $budget) {function.spent}))"
        return lines([self.check_budget(function), paid])

    def check_budget(self, function: FunctionText) -> Code:
        left = f"(i32.sub (global.get $budget) {function.spent or i32(0)})"
        return self.fail_if(
            f"(i32.lt_s (i32.or {left} (i32.load {i32(STOP_FLAG)})) (i32.const 0))",
            self.program.fight.turn.place,
            "This turn runs on far past any real rule. Look for loops that never end.",
        )

    def fail_if(self, test: Code, place: Place, message: str) -> Code:
        if not self.options.is_referee:
            return when(test, TRAP)
        number = self.faults.setdefault(Fault(place, message), len(self.faults))
        return when(test, f"(call $fault {i32(number)}) {TRAP}")

    def number_of(self, step: SpokenStep) -> Code:
        return i32(self.spoken_steps.setdefault(step, len(self.spoken_steps)))

    def count(self, steps: Sequence[Step]) -> Code:
        """Code that notes one more run of these steps. Reports ask only about a house rule's."""
        if self.options.takes_shortcuts:
            steps = [step for step in steps if rule_at(step.place, self.program.house_rules)]
        if self.options.is_referee or not steps:
            return ""
        counter = f"offset={8 * len(self.counted_steps)} (global.get $counters)"
        self.counted_steps.append(steps)
        self.layout.counters += 1
        return f"(i64.store {counter} (i64.add (i64.load {counter}) (i64.const 1)))"

    def text(self, imports: dict[str, str]) -> Code:
        """`imports` has the signature of each function that the host supplies."""
        layout = self.layout
        code = lines(self._written)
        numbers = layout.regions() | {"character_bytes": layout.character.size}
        constants = "".join(f"\\{byte:02x}" for byte in layout.constants)
        parts = [
            *(
                f'(import "host" "{name}" (func ${name} {signature}))'
                for name, signature in imports.items()
            ),
            f'(memory (export "memory") {numbers["free"] // PAGE_BYTES + 1})',
            *(f"(global ${name} i32 {i32(number)})" for name, number in numbers.items()),
            f'(data (i32.const 0) "{constants}")',
            *_runtime_for(code, without=imports),
            code,
        ]
        return f"(module\n{lines(parts)})"


def _runtime_for(code: Code, without: Iterable[str]) -> list[Code]:
    """Just the parts that this code needs, since each takes time to compile."""
    left = {name: definition for name, definition in _runtime().items() if name not in without}
    needed = [code]
    for text in needed:
        needed += (left.pop(name) for name in _NAME.findall(text) if name in left)
    return needed[1:]


@cache
def _runtime() -> dict[str, Code]:
    """The functions and globals in `runtime/`, by name."""
    sources = (path.read_text("utf-8") for path in _RUNTIME.glob("*.wat"))
    return {found[1]: found[0] for source in sources for found in _DEFINITION.finditer(source)}


def duellists_in(span: Span | None) -> list[Code]:
    return [span[0]] if span else [character_at(0), character_at(1)]


@dataclass(frozen=True, slots=True)
class CodeScope:
    module: ModuleText
    function: FunctionText
    takes_shortcuts: bool
    variables: dict[Variable, Register] = field(default_factory=dict)
    """Shared by the whole routine, since code is not always written in the order that it runs."""
    somebody: frozenset[Variable] = frozenset()
    """The characters that cannot be nobody here."""
    looks_ahead: bool = False
    is_about_a_member: bool = False
    """Whether this is worked out for each of a group in turn."""
    bound: Mapping[Variable, Register] = field(default_factory=dict)
    """What a formula names for itself: its parameters, or the member of a group."""

    @staticmethod
    def of(module: ModuleText, function: FunctionText) -> "CodeScope":
        return CodeScope(module, function, module.options.takes_shortcuts)

    def register(self, variable: Variable) -> Register:
        if variable in self.bound:
            return self.bound[variable]
        if variable not in self.variables:
            self.variables[variable] = self.function.register(kind_of(variable.type))
        return self.variables[variable]

    def binding(self, bound: Mapping[Variable, Register], *somebody: Variable) -> "CodeScope":
        known = self.somebody.difference(bound).union(somebody)
        return replace(self, bound={**self.bound, **bound}, somebody=known)

    def for_member(self, each: Variable, held: Register) -> "CodeScope":
        somebody = [each] * (each.type is CHARACTER)
        return replace(self.binding({each: held}, *somebody), is_about_a_member=True)

    def is_somebody(self, who: Formula) -> bool:
        return is_variable(who, *self.somebody)

    def somebody_in(self, call: Derived) -> list[Variable]:
        """Who cannot be nobody inside a named formula."""
        return [SELF] * bool(call.owner) + call.passed_in(*self.somebody)

    def slot(self, key: Hashable, kind: Kind, is_personal: bool) -> Slot:
        layout = self.module.layout
        return (layout.character if is_personal else layout.fight).slot(key, kind)

    def for_everyone(self, who: Register, body: Code, span: Span | None = None) -> Code:
        if self.module.options.is_duel and len(body) <= MOST_LETTERS_TWICE:
            return lines(f"{who.set(member)} {body}" for member in duellists_in(span))
        again = self.function.label()
        first, after_last = span or (FIRST_CHARACTER, "(global.get $after_last)")
        following = who.tee(f"(i32.add {who} {CHARACTER_BYTES})")
        goes_on = f"(br_if {again} (i32.ne {following} {after_last}))"
        return f"{who.set(first)}\n(loop {again} {body}\n{goes_on})"


WriteFormula: TypeAlias = Callable[[Formula, CodeScope], Code]
"""Gives code that leaves the formula's value. Parts of a formula come back through it."""
