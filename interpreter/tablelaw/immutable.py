"""The dataclass that a program is made of."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[T]) -> type[T]:
    """Each is equal only to itself, and mypy alone keeps it from changing.

    A frozen dataclass takes much longer to define and to make. Every command defines about a
    hundred of these, and makes many thousands.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would take its time to write one.
    return dataclass(eq=False, repr=False)(cls)
