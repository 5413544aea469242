"""Exact odds, by running the interpreter once over a table of weighted worlds.

Each row of the table is one way that the dice could have fallen, and each variable is a column. A
roll splits every row by its outcomes and multiplies the weights (`splitting.py`). At the end, a
result's distribution is its column's weights added up by value.

Left alone, the table would grow with the product of all the rolls. A liveness analysis finds the
formulas that may yet be read after each step (`lookahead.py`). Columns that none reads are dropped,
and rows that none can tell apart are merged (`distinctions.py`). A call runs once for all the rows
that look alike to it.

A pool that is read by its faces has too many outcomes to list. It is dealt one face at a time, by
the binomial number of dice that show it, and rows are merged after each face (`face_by_face.py`).
All of this work is charged to a budget (`workload.py`), past which the caller samples instead.
"""
