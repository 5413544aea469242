"""A one-pass compiler from a checked program to WebAssembly text. It starts in `exports.py`.

The machine has one linear memory (`layout.py`): a record for the fight, one for each character, and
the rows of each catalogue. Sheets, settings and tactics are data there, so one module plays any
encounter under its rules. A character is the address of their record, a whole number is an i64, and
a fraction is two of them in a v128.

A routine becomes a function, specialised for each signature with which it is called (`steps.py`),
and its values are locals. A formula becomes an expression (`formulas.py`). Functions are written on
demand from a work list (`module.py`), and linked with the parts of `runtime/*.wat` that they name.

Compiled code has no messages. It traps at a fault, at a limit, and in code that was left out as
dead (`dead_code.py`) or sped up on an assumption (`shortcuts.py`). The host then plays that one
fight again with the same dice: first without shortcuts, and then in the interpreter.

`CompileOptions` picks what a module is for: many fights, one action many times, or a referee that
stops to ask its host each question (`questions.py`).
"""
