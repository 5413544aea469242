"""Every legal variation of one character against every other.

`field.py` finds the builds, `tournament.py` plays them, and `ranking.py` says what came of it.
"""
