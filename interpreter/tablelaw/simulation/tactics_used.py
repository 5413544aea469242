"""The tactics behind a figure, including the one that holds when nothing is said."""

from tablelaw.build.given_tactics import EVERYONE
from tablelaw.program.encounter import CheckedEncounter

WHEN_NOTHING_IS_SAID = "first_target"


def tactics_used(encounter: CheckedEncounter) -> dict[str, tuple[str, ...]]:
    given = encounter.tactics_in_force()
    usual = encounter.program.tactics.named.get(WHEN_NOTHING_IS_SAID)
    if not usual or all(usual.parts[0] in encounter.tactics_of(it) for it in encounter.characters):
        return given
    return {EVERYONE: (usual.name, *given.pop(EVERYONE, ())), **given}
