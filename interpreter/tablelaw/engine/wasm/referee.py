"""The rules as a module that plays one fight for a host, such as the pocket referee's scripts.

The host writes an encounter into memory and calls `prepare(characters, sides)`, which fills in each
field that is not marked as given. Each `advance()` then plays the set-up or a turn.
`value(number, character, target)` puts the value of one of the extra formulas in slot 0.
`settle()` makes every waiting change count, for a fight that is broken off in mid-turn.

The module calls the host, with values in its slots as `compiler/questions.py` has them:

- `say(step)`, for a line of the log. After the reason for a `refuse`, it traps.
- `ask(step)` gives 0 to leave the matter to the dice or the default, or the address of a reply.
- `side(sides, handful)` gives one throw of a die, from 0. The handful is -1 if nobody was asked.
- `calling(step)` and `returned()`, around each `do` and `act`.
- `fault(number)`, before it traps. A trap with no reason is a number or a roll that is too large.
"""

from collections.abc import Sequence

import wasmtime

from tablelaw.engine.wasm.compiler.exports import compile_program
from tablelaw.engine.wasm.compiler.module import CompileOptions, ModuleText
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.program.model import Program

_PREAMBLE_BYTES = 8


def referee_module(program: Program, formulas: Sequence[Formula]) -> tuple[ModuleText, bytes]:
    """Raises TooLargeToCompileError for rules far larger than any real ones."""
    module, code = compile_program(
        program, CompileOptions(takes_answers=True, is_referee=True), formulas
    )
    return module, _without_names(bytes(wasmtime.wat2wasm(code)))


def _without_names(binary: bytes) -> bytes:
    """The names of functions and variables, which come last, are a third of the whole."""
    at = _PREAMBLE_BYTES
    while at < len(binary) and binary[at] != 0:
        size = 0
        shift = 0
        at = at + 1
        while True:
            size = size | (binary[at] & 0x7F) << shift
            shift = shift + 7
            at = at + 1
            if binary[at - 1] < 0x80:
                break
        at += size
    return binary[:at]
