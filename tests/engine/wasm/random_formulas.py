"""Seeded formulas of each type, for `random_rules.py`."""

from dataclasses import dataclass, replace
from random import Random


@dataclass(frozen=True)
class Formulas:
    """What is at hand at one point in the rules. Each method writes a formula of its type."""

    random: Random
    characters: tuple[str, ...] = ()
    wholes: tuple[str, ...] = ()
    decimals: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    """Named formulas about a character that give a whole number."""
    rolls: tuple[str, ...] = ()
    depth: int = 3
    groups: int = 2

    def having(self, **more):
        return replace(self, **{key: (*getattr(self, key), it) for key, it in more.items()})

    def whole(self):
        pick, less = self.random.choice, self._less
        leaves = [str(self.random.randint(-2, 6)), "round", "bonus", "pot", *self.wholes]
        if self.characters:
            leaves += (
                f"{self.who()}.{pick(('might', 'reach', 'hp', 'hurt', 'worst', 'latest'))}"
                for _ in range(4)
            )
            leaves += [f"{self.who()}.tool.weight", f"{self.who()}.list_position"]
        leaves += (f"rolled({it})" for it in self.rolls)
        ways = [
            lambda: f"({less.whole()} {pick('+-')} {less.whole()} {pick('+-')} {less.whole()})",
            lambda: f"({less.whole()} * {less.whole()})",
            lambda: f"(-{less.whole()})",
            lambda: f"abs({less.whole()})",
            lambda: f"{pick(('min', 'max'))}({less.whole()}, {less.whole()}, {less.whole()})",
            lambda: f"{self._rounding()}({less.decimal()})",
            lambda: f"{self._rounding()}({less.whole()} * 3 / {less._divisor(less.whole())})",
            lambda: f"(if {less.test()} then {less.whole()} else {less.whole()})",
            lambda: f"{pick(('near', 'far'))}(max(-1, {less.whole()}))",
            lambda: f"worth({less.word()})",
            lambda: f"pending({less.whole()})",
        ]
        if self.characters:
            ways.append(lambda: f"{self.who()}.({less.word()})")
            ways += (lambda it=it: f"{self.who()}.{it.format(less.decimal())}" for it in self.named)
        if self.rolls:
            ways += [
                lambda: f"showing({pick(self.rolls)}, {pick(('1', '2, 4', 'skull'))})",
                lambda: f"showing({pick(self.rolls[-1:])}, {less.whole()}{pick(('', ', 5'))})",
                lambda: f"{pick(('highest', 'lowest'))}_die({self.rolls[-1]}, {less.whole()})",
            ]
        if self.groups:
            ways += [
                lambda: self._over("count", None, pick((True, False))),
                lambda: self._over(
                    pick(("sum", "highest", "lowest")), "whole", pick((True, False))
                ),
                lambda: self._picked(numbers=True),
                lambda: f"place_of({self._picked(numbers=False)})",
            ]
        return self._one_of(leaves, ways)

    def decimal(self):
        pick, less = self.random.choice, self._less
        leaves = [
            "0.5",
            "-2.25",
            "ratio",
            *self.decimals,
            *(f"{it}.luck" for it in self.characters),
        ]
        ways = [
            less.whole,
            lambda: f"({less.decimal()} {pick('+-*')} {less.decimal()})",
            lambda: f"({less.whole()} * 2 / {less._divisor(less.decimal())} * {less.whole()})",
            lambda: f"abs(-{less.decimal()})",
            lambda: f"{pick(('min', 'max'))}({less.decimal()}, {less.whole()})",
            lambda: f"(if {less.test()} then {less.decimal()} else {less.whole()})",
            lambda: f"parts(abs({less.whole()}))",
        ]
        if self.groups:
            ways.append(lambda: self._over(pick(("sum", "highest", "lowest")), "decimal", False))
        return self._one_of(leaves, ways)

    def test(self):
        pick, less = self.random.choice, self._less
        compare = pick(("==", "!=", "<", "<=", ">", ">="))
        leaves = ["windy", f"(round {compare} 2)"]
        leaves += (f"{it}.{pick(('out', 'dazed', 'out'))}" for it in self.characters)
        ways = [
            lambda: f"({less.whole()} {compare} {less.whole()})",
            lambda: f"({less.decimal()} {compare} {less.decimal()})",
            lambda: f"({less.test()} {pick(('and', 'or'))} {less.test()})",
            lambda: f"(not {less.test()})",
            lambda: f"pending({less.test()})",
        ]
        if self.characters:
            ways += [
                lambda: f"({self.who()}.side == side({pick('12')}))",
                lambda: "({0}.rival != nobody and {0}.rival.reach > 2)".format(self.who()),
            ]
        if self.groups:
            ways.append(lambda: self._over(pick(("any", "all")), "test", pick((True, False))))
        return self._one_of(leaves, ways)

    def word(self):
        leaves = ["usual", *(f"{it}.mood" for it in self.characters)]
        less = self._less
        return self._one_of(leaves, [lambda: f"(if {less.test()} then usual else {less.word()})"])

    def who(self):
        return self.random.choice(self.characters)

    def maybe_nobody(self):
        return self._less._picked(numbers=False)

    def group(self):
        groups = ["everyone", "side(2)"]
        groups += (
            f"{it}.{self.random.choice(('enemies', 'allies', 'side'))}" for it in self.characters
        )
        return self.random.choice(groups)

    @property
    def _less(self):
        return replace(self, depth=self.depth - 1)

    def _one_of(self, leaves, ways):
        is_leaf = self.depth <= 0 or self.random.random() < 0.15
        return self.random.choice(leaves) if is_leaf else self.random.choice(ways)()

    def _rounding(self):
        return self.random.choice(("round", "round_down", "round_up"))

    def _divisor(self, number):
        """Seldom one that can be 0, so that a few fights meet a fault."""
        chance = self.random.random()
        return (
            number
            if chance < 0.01
            else f"(abs({number}) + 1)"
            if chance < 0.6
            else f"(-2 - abs({number}))"
        )

    def _picked(self, numbers):
        function = self.random.choice(("first", "nth", "with_highest", "with_lowest"))
        value = {"first": None, "nth": "whole"}.get(
            function, self.random.choice(("whole", "decimal"))
        )
        return self._over(function, value, numbers)

    def _over(self, function, value, numbers):
        each = f"each{self.groups}"
        inside = replace(self._less, groups=self.groups - 1)
        inside = inside.having(**{"wholes" if numbers else "characters": each})
        group = self.group()
        if numbers:
            group = (
                f"{self.random.randint(-2, 2)} to min(4, {replace(self._less, groups=0).whole()})"
            )
        where = f" where {inside.test()}" * (self.random.random() < 0.7)
        value = f"{getattr(inside, value)()} for " if value else ""
        return f"{function}({value}{each} in {group}{where})"
