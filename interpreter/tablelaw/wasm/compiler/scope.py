"""What the code can see at one point in a function."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from tablelaw.formulas.tree import SELF, Derived, Formula, Local, Variable
from tablelaw.formulas.types import CHARACTER
from tablelaw.wasm.compiler.layout import CHARACTER_BYTES, FIRST_CHARACTER, Slot, character_at
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.text import Code, FunctionText, Kind, Register, kind_of, lines

MOST_LETTERS_TWICE = 20_000


@dataclass(frozen=True, slots=True)
class CodeScope:
    module: ModuleText
    function: FunctionText
    takes_shortcuts: bool
    variables: dict[Variable, Register] = field(default_factory=dict)
    """Shared by the whole routine, since code is not always written in the order that it runs."""
    somebody: frozenset[Variable] = frozenset()
    """The characters that cannot be nobody here."""
    looks_ahead: bool = False
    is_about_a_member: bool = False
    """Whether this is worked out for each of a group in turn."""
    bound: Mapping[Variable, Register] = field(default_factory=dict)
    """What a formula names for itself: its parameters, or the member of a group."""

    @staticmethod
    def of(module: ModuleText, function: FunctionText) -> "CodeScope":
        return CodeScope(module, function, module.purpose.takes_shortcuts)

    def register(self, variable: Variable) -> Register:
        if variable in self.bound:
            return self.bound[variable]
        if variable not in self.variables:
            self.variables[variable] = self.function.register(kind_of(variable.type))
        return self.variables[variable]

    def binding(self, bound: Mapping[Variable, Register], *somebody: Variable) -> "CodeScope":
        known = self.somebody.difference(bound).union(somebody)
        return replace(self, bound={**self.bound, **bound}, somebody=known)

    def for_member(self, each: Variable, held: Register) -> "CodeScope":
        somebody = [each] * (each.type is CHARACTER)
        return replace(self.binding({each: held}, *somebody), is_about_a_member=True)

    def is_somebody(self, who: Formula) -> bool:
        return isinstance(who, Local) and who.variable in self.somebody

    def somebody_in(self, call: Derived) -> list[Variable]:
        """Who cannot be nobody inside a named formula."""
        given = zip(call.formula.parameters, call.arguments, strict=True)
        return [SELF] * bool(call.owner) + [it for it, who in given if self.is_somebody(who)]

    def slot(self, key: Hashable, kind: Kind, is_personal: bool) -> Slot:
        layout = self.module.layout
        return (layout.character if is_personal else layout.fight).slot(key, kind)

    def for_everyone(self, who: Register, body: Code) -> Code:
        if self.module.purpose.is_duel and len(body) <= MOST_LETTERS_TWICE:
            return lines(f"{who.set(character_at(index))} {body}" for index in (0, 1))
        again = self.function.label()
        following = who.tee(f"(i32.add {who} {CHARACTER_BYTES})")
        return (
            f"{who.set(FIRST_CHARACTER)}\n(loop {again} {body}\n"
            f"(br_if {again} (i32.ne {following} (global.get $after_last))))"
        )


WriteFormula: TypeAlias = Callable[[Formula, CodeScope], Code]
"""Gives code that leaves the formula's value. Parts of a formula come back through it."""
