"""Small pieces of WebAssembly text: the kinds of value, local variables, and functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Literal, TypeAlias

from tablelaw.language.formulas.types import DECIMAL, WHOLE, Type

Code: TypeAlias = str
Kind: TypeAlias = Literal["i32", "i64", "v128"]
"""Whole numbers are i64, and a fraction is two of them in a v128. All else is an i32."""

TRAP = "(unreachable)"


def kind_of(value_type: Type) -> Kind:
    return "i64" if value_type is WHOLE else "v128" if value_type is DECIMAL else "i32"


def i32(number: int) -> Code:
    return f"(i32.const {number})"


def i64(number: int) -> Code:
    return f"(i64.const {number})"


def whole_constant(number: int, kind: Kind) -> Code:
    return f"(v128.const i64x2 {number} 1)" if kind == "v128" else f"({kind}.const {number})"


def widened(value: Code, kind: Kind, wanted: Kind) -> Code:
    if kind == wanted:
        return value
    whole = f"(i64.extend_i32_s {value})" if kind == "i32" else value
    return whole if wanted == "i64" else f"(i64x2.replace_lane 0 (v128.const i64x2 0 1) {whole})"


def when(test: Code, then: Code, otherwise: Code = "") -> Code:
    return f"(if {test} (then {then}){f' (else {otherwise})' if otherwise else ''})"


def either(test: Code, then: Code, otherwise: Code, kind: Kind) -> Code:
    """Works out only the one that is wanted."""
    return f"(if (result {kind}) {test} (then {then}) (else {otherwise}))"


def select(test: Code, then: Code, otherwise: Code) -> Code:
    """Works out both, and then the test, so that the processor has no branch to guess."""
    return f"(select {then} {otherwise} {test})"


def lines(codes: Iterable[Code]) -> Code:
    return "\n".join(filter(None, codes))


@dataclass(frozen=True, slots=True)
class Register:
    """A local variable of a function. As text, it is the code that reads it."""

    name: str
    kind: Kind

    def __str__(self) -> Code:
        return f"(local.get {self.name})"

    def set(self, value: Code) -> Code:
        return f"(local.set {self.name} {value})"

    def tee(self, value: Code) -> Code:
        return f"(local.tee {self.name} {value})"

    def add(self, value: Code) -> Code:
        return self.set(f"({self.kind}.add {self} {value})")


class FunctionText:
    """One function while it is being written."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.spent: Register | None = None
        """The steps that it has run and not yet taken off the budget, if it runs any."""
        self._parameters: list[Register] = []
        self._registers: list[Register] = []
        self._numbers = count()

    def parameter(self, kind: Kind) -> Register:
        self._parameters.append(Register(self.label(), kind))
        return self._parameters[-1]

    def register(self, kind: Kind) -> Register:
        self._registers.append(Register(self.label(), kind))
        return self._registers[-1]

    def label(self) -> str:
        return f"${next(self._numbers)}"

    def spend(self, steps: Code) -> Code:
        self.spent = self.spent or self.register("i32")
        return self.spent.add(steps)

    def finished(self, body: Code, results: Iterable[Kind] = ()) -> Code:
        header = [
            *(f"(param {parameter.name} {parameter.kind})" for parameter in self._parameters),
            *(f"(result {kind})" for kind in results),
            *(f"(local {register.name} {register.kind})" for register in self._registers),
        ]
        return f"(func ${self.name} {' '.join(header)}\n{body})"
