"""Odds found by playing an action once for every way that its dice can fall."""

from collections import Counter, defaultdict

from tablelaw.engine.run.answers import Answers
from tablelaw.engine.run.chance import ThrownDice
from tablelaw.engine.run.interpreter import Interpreter
from tablelaw.engine.run.observer import NullObserver
from tablelaw.engine.run.play import act_alone, plan_move
from tablelaw.engine.run.state import GridState
from tablelaw.engine.run.worlds import Worlds


class EveryThrow(ThrownDice):
    """Follows the given sides, and then notes every other side that a die could have shown."""

    def __init__(self, path, untried):
        self.path, self.untried, self.taken, self.chance = path, untried, [], 1.0

    def _side(self, sides):
        if len(self.taken) < len(self.path):
            side = self.path[len(self.taken)]
        else:
            side = 0
            self.untried += [[*self.taken, other] for other in range(1, sides)]
        self.taken.append(side)
        self.chance /= sides
        return side


def play_every_throw(encounter):
    prepared = encounter.loaded.prepared
    move, untried, found = plan_move(prepared, None, None, None), [[]], defaultdict(Counter)
    while untried:
        dice, worlds = EveryThrow(untried.pop(), untried), Worlds(1)
        state, answers = GridState(prepared.starting_cells), Answers(prepared.program)
        act_alone(Interpreter(prepared, state, dice, answers, NullObserver()), move, worlds)
        for result in move.action.results:
            found[result.name][worlds[result]] += dice.chance
    return found
