"""A value from a caller, as a one-line file that a message can point into."""

from tablelaw.faults import Place, Source
from tablelaw.read.nodes import Scalar


def argument(called: str, value: object) -> Scalar:
    """`called` is the name of the Python argument. The command line puts its flag in its place."""
    return Scalar(_text(value), Place(Source(called, _text(value), is_argument=True)))


def named_argument(called: str, name: str, value: object) -> tuple[Scalar, Scalar]:
    """One item of an argument that maps names to values."""
    name = str(name)
    source = Source(called, f"{name}={_text(value)}", is_argument=True)
    return Scalar(name, Place(source)), Scalar(_text(value), Place(source, 1, len(name) + 2))


def _text(value: object) -> str:
    return "nobody" if value is None else str(value)
