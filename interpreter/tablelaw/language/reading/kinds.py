"""Which kind of tablelaw file a text is meant to be, if any, and the schema for each kind."""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any, Literal, get_args

from tablelaw.names import fold, nearest
from tablelaw.shipped_files import SCHEMAS

Kind = Literal["ruleset", "house_rule", "encounter"]
Schema = dict[str, Any]

_KEY_LINE = re.compile(r"""^([^\S\n]*+)[{"']{0,2}(\w[\w \-]{0,40}+)["']?:""", re.MULTILINE)
_MOST_KEYS = 200
# Close enough for `rulset`, but not for the `rules` of other tools.
_NEAR_MISS = 0.85


@cache
def schema_of(kind: Kind) -> Schema:
    path = SCHEMAS / f"{kind.replace('_', '-')}.schema.json"
    schema: Schema = json.loads(path.read_bytes())
    return schema


def kind_of(top_level_keys: Iterable[str]) -> Kind | None:
    """Forgives a misspelt or missing key, so that the schema can point it out."""
    keys = {fold(key) for key in islice(top_level_keys, _MOST_KEYS)}
    if "houserule" in keys and not {"ruleset", "sides"} <= keys:
        return "house_rule"
    if "sides" in keys:
        return "encounter"
    if "ruleset" in keys:
        return "ruleset" if keys & (_keys_of("ruleset") - _keys_of("encounter")) else "encounter"

    known = keys & {key for kind in get_args(Kind) for key in _keys_of(kind)}
    if known or len(keys) == 1:
        if nearest("house_rule", keys, _NEAR_MISS):
            return "house_rule"
        if misspelt := nearest("ruleset", keys, _NEAR_MISS):
            return kind_of({"ruleset", *keys} - {misspelt})
    if {"for", "changes"} <= keys or {"format", "for"} <= keys or {"format", "changes"} <= keys:
        return "house_rule"
    return "ruleset" if "format" in keys and keys & {"actions", "fight", "sheet"} else None


def apparent_keys(text: str) -> Iterable[str]:
    """The top-level keys of a text that YAML cannot read: those no deeper than the first."""
    margin = len(text)
    for line in _KEY_LINE.finditer(text):
        if len(line[1]) <= margin:
            margin = len(line[1])
            yield line[2]


@cache
def _keys_of(kind: Kind) -> frozenset[str]:
    return frozenset(map(fold, schema_of(kind)["properties"]))
