"""A list of words, whether YAML lists them or one cell holds them all."""

import re
from collections.abc import Iterator

from tablelaw.read.nodes import Node, Scalar, Sequence, as_scalar

_WORD = re.compile(r"[^,;|\s][^,;|\n]*")
_APOSTROPHES = str.maketrans("", "", "'’")


def listed_words(node: Node) -> Iterator[Scalar]:
    """Without apostrophes, which a name cannot have: Cat's Grace is `cats_grace`."""
    for item in map(as_scalar, node.items if isinstance(node, Sequence) else (node,)):
        for found in _WORD.finditer(item.text):
            yield Scalar(found[0].translate(_APOSTROPHES).strip(), item.place_at(found.start()))
