"""A value from a flag or a caller, as a one-line file that a message can point into."""

from tablelaw.faults import Place, Source
from tablelaw.read.nodes import Scalar


def typed(flag: str, value: object) -> Scalar:
    return Scalar(_text(value), Place(Source(flag, _text(value))))


def typed_pair(flag: str, name: str, value: object) -> tuple[Scalar, Scalar]:
    source = Source(flag, f"{name}={_text(value)}")
    return Scalar(name, Place(source)), Scalar(_text(value), Place(source, 1, len(name) + 2))


def _text(value: object) -> str:
    return "nobody" if value is None else str(value)
