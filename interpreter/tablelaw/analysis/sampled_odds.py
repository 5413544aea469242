"""The chances of an action that has too many ways to go for exact odds."""

from collections import Counter, defaultdict

import numpy as np

from tablelaw.analysis.batch import batches
from tablelaw.analysis.odds import Chances, Odds
from tablelaw.analysis.sampling import SampledDice
from tablelaw.rules.program import Field
from tablelaw.run.answers import Answers
from tablelaw.run.cast import Cast
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Deaf
from tablelaw.run.play import Move, act_alone
from tablelaw.run.state import FightStates
from tablelaw.run.worlds import Worlds


def sampled_odds(cast: Cast, move: Move, answers: Answers, samples: int, seed: int) -> Odds:
    counts: dict[Field, Counter[int]] = defaultdict(Counter)
    for batch in batches([cast], samples, seed):
        worlds, state = Worlds(batch.fights), FightStates(cast.starting_cells(), batch.fights)
        dice = SampledDice(cast, seed, batch.number)
        act_alone(Interpreter(cast, state, dice, answers, Deaf()), move, worlds)
        for result in move.action.results:
            counts[result].update(np.broadcast_to(worlds[result], worlds.size).tolist())
    results = {
        result.name: Chances.of(result, sorted(times.items()), cast)
        for result, times in counts.items()
    }
    return Odds(results, *move.names(cast), samples=samples, warnings=answers.finish())
