"""Who follows which tactic: from an encounter's `tactics`, or given beside the file."""

from collections.abc import Iterable
from dataclasses import replace

from tablelaw.faults import Faults, error
from tablelaw.language.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.tactics import EVERYONE, Breadth, GivenTactic
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_scalar, is_blank
from tablelaw.names import Names, fold, suggestion

_Pair = tuple[Scalar, Scalar]


def written_tactics(
    encounter: Mapping, program: Program, left_out: Iterable[Document]
) -> list[tuple[Scalar, Node]]:
    """One that belongs to a house rule that is `left_out` is passed over."""
    declared = (name.text for rule in left_out for name, _ in rule.root.mapping("tactics").entries)
    idle = {fold(name) for name in declared if name not in program.tactics.named}
    given = encounter.mapping("tactics")
    return [
        (who, item)
        for who, _ in given.entries
        for item in given.items(who.text)
        if not is_blank(item) and not (isinstance(item, Scalar) and fold(item.text) in idle)
    ]


def tactics_apart(values: Iterable[_Pair], program: Program) -> tuple[list[_Pair], list[_Pair]]:
    """A value such as `Ava.tactic=aim_first+spread_out` is no field, but a sweep can vary it."""
    others = []
    tactics = list[_Pair]()
    for name, value in values:
        who, _, key = name.text.rpartition(".")
        is_option = any(key in action.fields for action in program.actions.values())
        if fold(key) not in ("tactic", "tactics") or key in program.fields or is_option:
            others.append((name, value))
        else:
            tactics += each_tactic(replace(name, text=who or EVERYONE), value)
    return others, tactics


def each_tactic(who: Scalar, joined: Scalar) -> list[_Pair]:
    """`a+b` gives someone both."""
    return [(who, replace(joined, text=piece)) for piece in joined.text.split("+")]


def with_tactics(
    encounter: CheckedEncounter, more: Iterable[tuple[Scalar, Node]] = ()
) -> CheckedEncounter:
    """With none to add, this still gives any newcomers the tactics of their side."""
    faults = Faults()
    tactics = encounter.program.tactics
    given = list(encounter.tactics)
    for who, written in more:
        with faults.collecting():
            tactic = tactics.own.get(written) or look_up(
                as_scalar(written), tactics.named, "tactic"
            )
            given.append(GivenTactic(*called(who, encounter), tactic, written))
    faults.raise_if_any()
    if not given:
        return encounter
    encounter = replace(encounter, tactics=tuple(given))
    characters = []
    for character in encounter.characters:
        numbers = {
            part: given_tactic.tactic.number
            for part, given_tactic in encounter.tactics_of(character).items()
        }
        characters.append(
            replace(character, given=character.given | numbers | {tactics.in_use: True})
        )
    return replace(encounter, characters=tuple(characters))


def called(who: Scalar, encounter: CheckedEncounter) -> tuple[str, Breadth]:
    """Where a side `dragon` has a character `Dragon`, the exact spelling tells them apart."""
    characters = encounter.vocabulary.characters
    sides = encounter.vocabulary.sides
    stems = (stem_and_number(name)[0] for name in characters)
    the_later_wins = [
        *((stem, Breadth.GROUP) for stem in stems),
        (EVERYONE, Breadth.EVERYONE),
        *((side, Breadth.SIDE) for side in sides),
        *((name, Breadth.CHARACTER) for name in characters),
    ]
    spelled = {entry[0]: entry for entry in the_later_wins}
    known = Names((entry[0], entry) for entry in the_later_wins)
    if who.text not in known:
        message = f"No side or character is called '{who.text[:60]}'."
        raise error(who.place, message + suggestion(who.text, known))
    return spelled.get(who.text.strip()) or known[who.text]
