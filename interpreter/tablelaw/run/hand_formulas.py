"""The formulas that ask about a roll's kept dice one by one."""

from collections.abc import Callable

from tablelaw.columns import Column
from tablelaw.formulas.tree import Formula, NthDie, Showing
from tablelaw.run.context import Compiled, Context


def showing(formula: Showing, compiled: Callable[[Formula], Compiled]) -> Compiled:
    hands, lowest = compiled(formula.hand), compiled(formula.lowest)
    highest = compiled(formula.highest) if formula.highest else None

    def count(context: Context) -> Column:
        first = lowest(context)
        last = highest(context) if highest else first
        return context.worlds.hands.ask(
            hands(context), lambda table, hand: table.showing(hand, first, last)
        )

    return count


def nth_die(formula: NthDie, compiled: Callable[[Formula], Compiled]) -> Compiled:
    hands, rank_of = compiled(formula.hand), compiled(formula.rank)

    def shown(context: Context) -> Column:
        rank = rank_of(context)
        return context.worlds.hands.ask(
            hands(context), lambda table, hand: table.nth_die(hand, rank, formula.from_lowest)
        )

    return shown
