"""The chances of an action that has too many ways to go for exact odds."""

from collections import Counter, defaultdict

import numpy as np

from tablelaw.odds.exact import Chances, Odds
from tablelaw.program.fields import Field
from tablelaw.run.answers import Answers
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Deaf
from tablelaw.run.play import Move, act_alone
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState
from tablelaw.run.worlds import Worlds
from tablelaw.simulation.batch import batches
from tablelaw.simulation.sampling import SampledDice


def sampled_odds(
    prepared: PreparedEncounter, move: Move, answers: Answers, samples: int, seed: int
) -> Odds:
    counts: dict[Field, Counter[int]] = defaultdict(Counter)
    for batch in batches([prepared], samples, seed):
        worlds, state = Worlds(batch.fights), GridState(prepared.starting_cells(), batch.fights)
        dice = SampledDice(prepared, seed, batch.number)
        act_alone(Interpreter(prepared, state, dice, answers, Deaf()), move, worlds)
        for result in move.action.results:
            counts[result].update(np.broadcast_to(worlds[result], worlds.size).tolist())
    results = {
        result.name: Chances.of(result, sorted(times.items()), prepared)
        for result, times in counts.items()
    }
    return Odds(results, *move.names(prepared), samples=samples, warnings=answers.finish())
