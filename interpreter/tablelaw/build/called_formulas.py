"""Named formulas that take values, such as `raises(total, needed)`.

Their values have no declared types, which would mean little to a GM. A formula is checked
instead for the kinds of value that each call gives it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tablelaw.build.merge import HeadedFormula
from tablelaw.faults import Fault, Place, TablelawError, error, note
from tablelaw.formulas.parse import parse
from tablelaw.formulas.tree import Formula, NamedFormula, Variable
from tablelaw.formulas.types import Type
from tablelaw.names import Names, listed
from tablelaw.program.allowance import Allowance
from tablelaw.program.naming import new_name
from tablelaw.read.nodes import Mapping, Node, Scalar

_HEADING = re.compile(r"[^()]+\(([^()]+)\)\s*")
_PARAMETER = re.compile(r"[^,\s][^,]*")


@dataclass(frozen=True, eq=False)
class Layer:
    """One file's version of a formula. Inside it, its own name means the layer below."""

    name: str
    about: str
    parameters: tuple[str, ...]
    text: Scalar
    house_rules: tuple[str, ...]
    below: "Layer | None"


class CalledFormulas:
    def __init__(self, expansions: Allowance) -> None:
        self.top_layers = Names[Layer]()
        self._expansions = expansions
        self._checked: dict[tuple[Layer, tuple[Type, ...]], NamedFormula] = {}
        self._under_way: list[Layer] = []

    def declare(
        self, name: Scalar, declared: Mapping, authors: Callable[[Node], tuple[str, ...]]
    ) -> None:
        layer = None
        for text in declared.scalars("formula"):
            assert isinstance(text, HeadedFormula)
            parameters = _parameters(text.heading)
            parse(text)
            layer = Layer(
                new_name(name), declared.text("about"), parameters, text, authors(text), layer
            )
        if layer is None:
            raise error(name.place, f"'{name.text}' needs its formula.")
        self.top_layers[layer.name] = layer

    def checked(
        self,
        layer: Layer,
        types: tuple[Type, ...],
        called_at: Place,
        check_body: Callable[[tuple[Variable, ...]], Formula],
    ) -> NamedFormula:
        if layer in self._under_way:
            circle = (it.name for it in (*self._under_way[self._under_way.index(layer) :], layer))
            raise error(
                called_at, f"These go round in a cycle: {' needs '.join(circle)}. Break the cycle."
            )
        if (layer, types) not in self._checked:
            self._expansions.spend(1, called_at)
            parameters = tuple(map(Variable, layer.parameters, types))
            self._under_way.append(layer)
            try:
                body = check_body(parameters)
            except TablelawError as raised:
                raise TablelawError(*_with_the_call(raised, layer, parameters, called_at)) from None
            finally:
                self._under_way.pop()
            self._checked[layer, types] = NamedFormula(
                layer.name, layer.about, body, layer.house_rules, parameters
            )
        return self._checked[layer, types]

    def as_first_called(self) -> Names[NamedFormula]:
        first = {layer: formula for (layer, _), formula in reversed(self._checked.items())}
        return Names((name, first[it]) for name, it in self.top_layers.items() if it in first)


def _parameters(heading: Scalar) -> tuple[str, ...]:
    written = _HEADING.fullmatch(heading.text)
    found = list(_PARAMETER.finditer(heading.text, *written.span(1))) if written else []
    if not found:
        raise error(heading.place, "Name its values in brackets, as in: raises(total, needed)")
    names = Names[str]()
    for each in found:
        name = Scalar(each[0], heading.place_at(each.start()))
        if name.text in names:
            raise error(name.place, f"This formula already takes a value called '{name.text}'.")
        names[name.text] = new_name(name)
    return tuple(names.values())


def _with_the_call(
    raised: TablelawError, layer: Layer, parameters: tuple[Variable, ...], called_at: Place
) -> Iterator[Fault]:
    """The fault may as well be in what the call gives."""
    given = listed(f"{it.name} is {it.type}" for it in parameters)
    call = note(called_at, f"'{layer.name}' is used here, where {given}.")
    return (it if it.related else replace(it, related=(call,)) for it in raised.faults)
