"""A checked program to WebAssembly text. `entries.py` is where it starts.

Each file writes the code for one part of the language, as its namesake in `run/` interprets it.
A fault needs no message: the code traps, and the interpreter plays that fight to say why.
"""
