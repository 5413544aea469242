"""Notes on a roster's columns that hold what the rules work out, and so are not read."""

from collections.abc import Iterator

from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.faults import Fault, Place
from tablelaw.language.program.encounter import stem_and_number
from tablelaw.language.reading.nodes import Scalar
from tablelaw.loading.rosters.columns import listed_in_part
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.notation import digits
from tablelaw.names import fold


def notes_on_printed_numbers(prepared: PreparedEncounter, ignored: set[str]) -> Iterator[Fault]:
    """`ignored` has the folded headings that the encounter's `columns` speak of."""
    program = prepared.program
    headings = Headings(program)
    start = Snapshot.at_start(prepared)
    places: dict[tuple[str, str], Place] = {}
    differences: dict[tuple[str, str], dict[str, None]] = {}
    for who, character in enumerate(prepared.encounter.characters):
        for heading, cell in character.others.items():
            name = None if fold(heading) in ignored else headings.formula_called(heading)
            if name is None or program.printed[name] in character.given:
                continue
            places.setdefault((heading, name), cell.place)
            differing = differences.setdefault((heading, name), {})
            body = program.formulas[name].body
            worked_out = prepared.vocabulary.text(start.value(body, who), body.type)
            printed = digits(cell) if isinstance(cell, Scalar) else None
            if printed and printed[0].lstrip("+") != worked_out:
                stem = stem_and_number(character.name)[0]
                differing[f"{stem} {worked_out} in place of {printed[0]}"] = None
    for (heading, name), differing in differences.items():
        outcome = (
            f"They give {listed_in_part(list(differing))}." if differing else "They agree with it."
        )
        yield Fault(
            places[heading, name],
            f"The column '{heading}' is not read, since the rules work that out. {outcome} To play "
            f"the numbers as printed, add to the encounter: columns: {{{heading}: {name}}}",
            "warning",
        )
