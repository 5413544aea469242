"""Putting a house rule together from lists, with no YAML typed.

The file's text stays the one truth. Each part of it that has a known shape is read into choices
(`choices.py`, `parts.py`) and set out as a sentence of lists and boxes (`sentences.py`), whose
entries come from the checked rules (`lists.py`). A pick changes the choices, and that part alone is
written back (`editor.py`).
"""
