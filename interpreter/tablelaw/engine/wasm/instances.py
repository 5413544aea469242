"""Compiled modules, and running them with `wasmtime`. Each instance is for one thread at a time."""

import atexit
import sys
import threading
import time
import weakref
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from typing import Any

import wasmtime

from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.wasm.compiler.exports import compile_program
from tablelaw.engine.wasm.compiler.layout import FIGHT_UNDER_WAY, MOVE, ROWS_BYTES, STOP_FLAG
from tablelaw.engine.wasm.compiler.module import CompileOptions, TooLargeToCompileError
from tablelaw.engine.wasm.generator import seed_key
from tablelaw.engine.wasm.memory import ModuleMemory, Replies
from tablelaw.engine.wasm.records import Records
from tablelaw.engine.wasm.scenario import Scenario, Starts
from tablelaw.language.formulas.types import CHARACTER, NOBODY
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Act, Choose, Roll, Step

_MOST_MODULES_KEPT = 24
_MOST_IDLE_INSTANCES = 2

_compiling = threading.Lock()
"""So that threads that want one module compile it once."""
_instantiating = threading.Lock()


class TrappedError(Exception):
    """Compiled code cannot finish this fight, though it finished those before."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


class CompiledRules:
    def __init__(self, program: Program, options: CompileOptions) -> None:
        self.text, code = compile_program(program, options)
        self.module = wasmtime.Module(engine(), code)
        self._idle = deque[RulesInstance](maxlen=_MOST_IDLE_INSTANCES)

    @contextmanager
    def instance(self) -> Iterator["RulesInstance"]:
        with _instantiating:
            instance = self._idle.pop() if self._idle else RulesInstance(self)
        try:
            yield instance
        finally:
            self._idle.append(instance)


def compiled(program: Program, options: CompileOptions) -> CompiledRules | None:
    """None for rules too large or too deep to compile, such as 50,000 values in one routine."""
    with _compiling:
        return _compiled(program, options)


@lru_cache(maxsize=_MOST_MODULES_KEPT)
def _compiled(program: Program, options: CompileOptions) -> CompiledRules | None:
    try:
        return CompiledRules(program, options)
    except (TooLargeToCompileError, RecursionError, wasmtime.WasmtimeError):
        return None


# A store calls back into Python as it is freed, which crashes once Python has begun to shut down.
atexit.register(_compiled.cache_clear)


@cache
def engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # A module is too small to gain from it.
    if sys.platform != "win32":
        import resource

        # An instance usually reserves 4 GB of addresses, which spares it a test at each load.
        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            config.memory_reservation = config.memory_guard_size = 0
            config.memory_reservation_for_growth = 1 << 24
    return wasmtime.Engine(config)


class RulesInstance:
    def __init__(self, rules: CompiledRules) -> None:
        self._text = rules.text
        self._store = wasmtime.Store(engine())
        self._steps = list(rules.text.spoken_steps)
        self._loaded: tuple[Scenario, Replies] | None = None
        word = wasmtime.ValType.i32()
        signature = wasmtime.FuncType([word, word], [word])
        # wasmtime keeps a callback as long as its store, so a strong one would keep both for ever.
        read_answer = partial(RulesInstance._read_answer, weakref.proxy(self))
        imports = [wasmtime.Func(self._store, signature, read_answer) for _ in rules.module.imports]
        exports: Any = wasmtime.Instance(self._store, rules.module, imports).exports(self._store)
        self._prepare = exports["prepare"]
        self._play = exports["play"]
        self.memory = ModuleMemory(self._store, exports["memory"], rules.text.layout)

    def play(
        self,
        scenario: Scenario,
        seed: int,
        fights: range,
        cancellation: Cancellation,
        starts: Starts | None = None,
    ) -> Records:
        """As many of the fights as its memory has room for."""
        memory = self.memory
        rows = scenario.rows
        count = min(len(fights), ROWS_BYTES // (8 * len(rows)))
        memory.numbers(STOP_FLAG, 1)[:] = 0
        memory.numbers(FIGHT_UNDER_WAY, 1)[:] = fights.start
        try:
            with cancellation.on_cancel(lambda: memory.numbers(STOP_FLAG, 1).fill(-1)):
                replies = self._load(scenario)
                if starts:
                    count = memory.write_starts(starts.of(fights[:count]), scenario.prepared.size)
                if not count:
                    raise TrappedError(fights.start)
                replies.forget_uses()
                memory.numbers(memory.regions["counters"], memory.layout.counters)[:] = 0
                started = time.perf_counter()
                self._play(self._store, seed_key(seed), fights.start, count)
        except (wasmtime.Trap, OverflowError):
            cancellation.check()
            raise TrappedError(memory.numbers(FIGHT_UNDER_WAY, 1).item()) from None
        seconds = time.perf_counter() - started
        table = memory.numbers(memory.regions["rows"], count * len(rows)).reshape(-1, count).copy()
        for row, result in enumerate(scenario.move.action.results if scenario.move else (), 1):
            if result.type is CHARACTER:
                table[row] = memory.character_at(table[row])
        warnings = tuple(replies.answers.warnings)
        return Records(
            fights.start, rows, table, self._steps_run(), replies.used(), warnings, seconds
        )

    def _load(self, scenario: Scenario) -> Replies:
        if self._loaded and self._loaded[0] is scenario:
            return self._loaded[1]
        self._loaded = None
        memory = self.memory
        prepared = scenario.prepared
        move = scenario.move
        roles: dict[Hashable, int] = {}
        for role, who in zip(MOVE, (move.actor, move.target) if move else (), strict=False):
            roles[role] = NOBODY if who == NOBODY else memory.address_of(who)
        memory.write_start(scenario.start, roles)
        memory.write_options(memory.regions["options"], prepared.encounter.options)
        if scenario.fractions is not None:
            memory.list_throws(scenario.fractions)
        replies = Replies(scenario, memory)
        sides = len(prepared.vocabulary.sides)
        self._prepare(self._store, prepared.size, sides, replies.address, len(scenario.answers))
        self._loaded = scenario, replies
        return replies

    def _read_answer(self, step_number: int, answer_number: int) -> int:
        step = self._steps[step_number]
        assert self._loaded and isinstance(step, Roll | Choose | Act)
        with self._loaded[0].interpreting:
            return self._loaded[1].read(step, answer_number)

    def _steps_run(self) -> Counter[Step]:
        memory = self.memory
        steps_run = Counter[Step]()
        counts = memory.numbers(memory.regions["counters"], memory.layout.counters).tolist()
        for steps, times in zip(self._text.counted_steps, counts, strict=True):
            for step in steps if times else ():
                steps_run[step] = steps_run.get(step, 0) + times
        return steps_run
