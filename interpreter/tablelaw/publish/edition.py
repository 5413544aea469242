"""Which rules a page holds, so that two players can see that they hold the same."""

import hashlib
import json
from dataclasses import dataclass

from tablelaw.explain.handout.terms import unhyphenated
from tablelaw.language.program.encounter import CheckedEncounter


@dataclass(frozen=True)
class Edition:
    ruleset: str
    house_rules: tuple[str, ...]
    version: str
    """It changes with the text of any of the rules, and with any setting."""

    @staticmethod
    def of(encounter: CheckedEncounter) -> "Edition":
        program = encounter.program
        documents = (program.ruleset, *(rule.document for rule in program.house_rules))
        texts = [document.source.text.splitlines() for document in documents]
        settings = [str(encounter.facts[field]) for field in program.fields_in("settings")]
        return Edition(
            unhyphenated(program.name),
            tuple(unhyphenated(rule.name) for rule in program.house_rules),
            hashlib.sha256(json.dumps([texts, settings]).encode()).hexdigest()[:6],
        )
