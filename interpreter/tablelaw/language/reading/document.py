"""A ruleset, house rule or encounter, read and found to have the right structure."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, TablelawError, error, in_reading_order
from tablelaw.immutable import immutable
from tablelaw.language.reading.files import (
    TOO_LARGE,
    YAML_SUFFIXES,
    decode,
    encoding_warnings,
    normalise,
    read_bytes,
)
from tablelaw.language.reading.kinds import Kind as Kind, apparent_keys, kind_of
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, Sequence, is_blank
from tablelaw.language.reading.yaml_parser import build_nodes
from tablelaw.names import fold

FORMAT = 1
_MOST_FAULTS = 200
_WHAT_IS_EXPECTED = "A ruleset or an encounter has a 'ruleset:' line, a house rule 'house_rule:'."


@immutable
class Document:
    kind: Kind
    root: Mapping
    source: Source
    warnings: tuple[Fault, ...]


class NotTablelawError(TablelawError):
    """The file is something else, such as a workflow. The message never quotes it."""


class StructureError(TablelawError):
    """The file could be read, but its keys or shapes are wrong."""

    document: Document


def read_document(path: Path) -> Document:
    return document_in(bytes_at(path, None), path, None)


def bytes_at(path: Path, cited_at: Place | None) -> bytes:
    """`cited_at` is where another file, perhaps a stranger's, named this path."""
    blame = cited_at or Place(Source(str(path), path=path))
    return read_bytes(path, blame, YAML_SUFFIXES if cited_at else ())


def document_in(
    data: bytes, path: Path, cited_at: Place | None, is_shipped: bool = False
) -> Document:
    """The tests hold shipped files to their schemas, so that each start need not."""
    source = Source(str(path), normalise(data.decode()) if is_shipped else decode(data), path)
    try:
        return _document(source, len(data), encoding_warnings(data, source), is_shipped)
    except NotTablelawError:
        if cited_at is None:
            raise
    # A plain error, because the citing file is at fault and a folder check must not pass over it.
    raise error(cited_at, f"'{path}' is not a tablelaw file. {_WHAT_IS_EXPECTED}")


def parse_document(source: Source) -> Document:
    size = len(source.text.encode(errors="replace"))
    text = normalise(source.text)
    return _document(source if text == source.text else replace(source, text=text), size)


def _document(
    source: Source, size: int, warnings: Iterable[Fault] = (), is_shipped: bool = False
) -> Document:
    faults = Faults(warnings)
    try:
        root = _nodes(source, size, faults)
    except TablelawError as unreadable:
        if kind_of(apparent_keys(source.text)) is None:
            binary = "\0" in source.text
            raise _not_tablelaw(source, "is not text" if binary else "") from None
        raise TablelawError(*islice(faults, _MOST_FAULTS), *unreadable.faults) from None

    if not isinstance(root, Mapping):
        if kind_of(apparent_keys(source.text)) and not _lists_characters(root):
            raise error(root.place, "Each line at the top is 'key: value', with a space after ':'.")
        raise _not_tablelaw(source, "is empty" if is_blank(root) else "")
    kind = kind_of(key.text for key, _ in root.entries)
    if kind is None:
        raise _not_tablelaw(source)

    _refuse_newer_format(root)
    if is_shipped:
        faults.raise_if_any()
        return Document(kind, root, source, tuple(faults))
    return well_formed(kind, root, faults)


def well_formed(kind: Kind, root: Mapping, faults: Faults) -> Document:
    """`faults` holds what was found in reading it."""
    from tablelaw.language.reading.schema import structural_faults  # Slow to import.

    faults.add(islice(structural_faults(root, kind), _MOST_FAULTS))
    errors = [fault for fault in faults if fault.severity == "error"][:_MOST_FAULTS]
    warnings = [fault for fault in faults if fault.severity != "error"][:_MOST_FAULTS]
    document = Document(kind, root, root.place.source, tuple(warnings))
    if errors:
        raised = StructureError(*in_reading_order(errors + warnings))
        raised.document = document
        raise raised
    return document


def _nodes(source: Source, size: int, faults: Faults) -> Node:
    if size > limits.FILE_BYTES:
        raise error(Place(replace(source, text="")), f"This file {TOO_LARGE}.")
    return build_nodes(source, faults)


def _lists_characters(root: Node) -> bool:
    """A roster's own keys, such as `sides`, can look like those of a tablelaw file."""
    first = root.items[0] if isinstance(root, Sequence) and root.items else None
    return isinstance(first, Mapping) and any(
        fold(scalar.text) == "name" for scalar, _ in first.entries
    )


def _refuse_newer_format(root: Mapping) -> None:
    """Alone, since whatever else looks wrong in such a file may be right."""
    version = root.get("format")
    text = version.text if isinstance(version, Scalar) else ""
    if version and text.isdecimal() and len(text) < 10 and int(text) > FORMAT:
        raise error(
            version.place,
            f"This file is in format {text}, and this tablelaw reads format {FORMAT}. "
            "Install a newer tablelaw.",
        )


def _not_tablelaw(source: Source, reason: str = "") -> NotTablelawError:
    message = f"This file {reason or 'is not a tablelaw file'}. {_WHAT_IS_EXPECTED}"
    return NotTablelawError(Fault(Place(replace(source, text="")), message))
