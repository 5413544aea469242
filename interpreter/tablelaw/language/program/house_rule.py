"""One house rule, and how it stands to the others."""

from collections.abc import Iterable
from pathlib import PurePath

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.program.naming import short_text
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.files import YAML_SUFFIXES
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import fold

GIVEN_FORMULAS = "values-given-for-formulas"
"""The name of the rule that tablelaw writes for `--set`, which nobody is told of."""


@immutable
class HouseRule:
    document: Document

    @property
    def name(self) -> str:
        return short_text(self.document.root.optional("house_rule"))

    @property
    def stem(self) -> str:
        """The name of its file, folded."""
        return fold(PurePath(self.document.source.name).stem)

    @property
    def alternative(self) -> Scalar | None:
        return self.document.root.optional("alternative")

    def is_called(self, reference: str) -> bool:
        """By its own name or by its file's."""
        named = PurePath(reference.strip())
        wanted = fold(named.stem if named.suffix.lower() in YAML_SUFFIXES else reference)
        return wanted in (fold(self.name), self.stem)

    def is_alternative_to(self, other: "HouseRule") -> bool:
        mine = self.alternative
        theirs = other.alternative
        return mine is not None and theirs is not None and fold(mine.text) == fold(theirs.text)

    def overrides(self, other: "HouseRule") -> bool:
        return self._lists(other, "overrides")

    def requires(self, other: "HouseRule") -> bool:
        return self._lists(other, "requires")

    def knows_of(self, other: "HouseRule") -> bool:
        return self.overrides(other) or self.requires(other)

    def _lists(self, other: "HouseRule", key: str) -> bool:
        return any(other.is_called(name.text) for name in self.document.root.scalars(key))


def rule_at(place: Place, rules: Iterable[HouseRule]) -> HouseRule | None:
    return next((rule for rule in rules if rule.document.source is place.source), None)
