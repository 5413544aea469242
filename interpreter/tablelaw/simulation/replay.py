"""Any one fight of a simulation, played again by the interpreter so that it can be read."""

from dataclasses import replace

from tablelaw.run.answers import Answers
from tablelaw.run.outcomes import Fight, play_fight
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.wasm.generator import KeyedDice


def replay_fight(
    prepared: PreparedEncounter, answers: Answers, seed: int, number: int, detailed: bool
) -> Fight:
    dice = KeyedDice(seed, number, prepared.vocabulary.characters)
    return replace(play_fight(prepared, answers, seed, detailed, dice=dice)[0], replay=number)
