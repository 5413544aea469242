"""A fight that waits for people, kept as an event log.

All that is saved is the record: the encounter, and the entries that were made, in steps that can be
undone (`record.py`). An entry is an answer, a correction or an arrival. The state of the fight is
always found by replaying them, and a `Playthrough` is the immutable result.

The interpreter cannot pause. At a question with no answer the turn is abandoned, and once there is
one it is replayed from the checkpoint at its start (`turn.py`). Finished turns are reused, so a
long fight is as quick as a short one. The dice that the session rolls are entries too.

An undo or an amendment takes later entries back. Each has a key that names its question, and waits
under that key until the question comes up again (`waiting.py`).
"""
