"""The quick validator passes just the files in which the thorough one finds no fault."""

import json
import random

import pytest
import yaml

from tablelaw.faults import Source
from tablelaw.read.document import parse_value
from tablelaw.read.structure import fits_schema
from tablelaw.read.structure_faults import located_faults
from tablelaw.shipped_files import RULESETS

ODD_VALUES = ["", "stop", "word", [], {}, ["a"], [["1"]], {"a": "b"}, {"set": {"a": "1"}}]


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if not isinstance(value[key], str):
            yield from places_in(value[key])


@pytest.mark.parametrize(
    ("kind", "file"),
    [
        ("ruleset", "d20/ruleset.yaml"),
        ("house_rule", "scion/house-rules/knockback-diceless.yaml"),
        ("encounter", "scion/encounters/band.yaml"),
    ],
)
def test_the_two_agree_on_damaged_files(kind, file):
    sound = json.dumps(yaml.load((RULESETS / file).read_text("utf-8"), yaml.BaseLoader))
    chance, verdicts = random.Random(1), set()
    for _ in range(40):
        damaged = json.loads(sound)
        holder, key = chance.choice(list(places_in(damaged)))
        if chance.random() < 0.3:
            del holder[key]
        else:
            holder[key] = chance.choice(ODD_VALUES)
        root = parse_value(Source("damaged.yaml", json.dumps(damaged, indent=1)))
        fits = fits_schema(root, kind)
        assert fits == (not list(located_faults(root, kind))), (holder, key)
        verdicts.add(fits)
    assert verdicts == {True, False}
