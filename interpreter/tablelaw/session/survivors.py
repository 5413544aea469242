"""Those who are left, as a file of characters for the next encounter's `from`."""

from collections.abc import Collection

from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import within_bounds
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program.fields import Field
from tablelaw.language.reading.nodes import Node, Written, as_written, typed
from tablelaw.language.reading.yaml_writer import as_lines
from tablelaw.loading.rosters.columns import inner_cells
from tablelaw.loading.rosters.headings import UNUSED_COLUMN, Headings, column_for
from tablelaw.session.forms import written_fields
from tablelaw.session.playthrough import Playthrough


def roster_text(played: Playthrough, characters: Collection[int], state: Collection[Field]) -> str:
    headings = Headings(played.now.prepared.program)
    sheets = [_sheet(played.now, who, characters, state) for who in characters]
    for who, sheet in zip(characters, sheets, strict=True):
        for name, node in played.now.prepared.encounter.characters[who].others.items():
            is_risky = _could_be_read(name, node, headings)
            sheet[f"{UNUSED_COLUMN}{name}" if is_risky else name] = as_written(node)
    return as_lines([*sheets]) + "\n"


def carried(now: Snapshot, field: Field, who: int, side: int) -> Value:
    """What a side shares is that of the side with which they go on. They may have left it."""
    members = (each for each in range(now.prepared.size) if now.side_of(each) == side)
    holder = next(members, who) if field.is_shared else who
    value: Value = within_bounds(now.field(field, holder, ahead=True), field)
    return value


def _could_be_read(name: str, node: Node, headings: Headings) -> bool:
    """What this encounter passed over must not give a field in the next one."""
    return not headings.is_ignored(name) and bool(
        headings.meaning(name)
        or headings.misspelt(name)
        or any(headings.together(field, name) for field in headings.fields)
        or any(inner_cells(typed(name), node, headings))
    )


def _sheet(
    now: Snapshot, who: int, party: Collection[int], state: Collection[Field]
) -> dict[str, Written]:
    character = now.prepared.encounter.characters[who]
    vocabulary = now.prepared.vocabulary
    program = now.prepared.program
    printed = program.printed
    fixed = [*program.fields_in("sheet"), *printed.values(), *program.state_given_afresh]
    values = {
        field: held for field, held in character.given.items() if field in fixed or field.required
    }
    # Whoever has gone over to another side stays with it only if some of it are saved too.
    sides = {now.prepared.encounter.characters[mate].side for mate in party}
    side = now.side_of(who) if now.side_of(who) in sides else character.side
    has_members = side in map(now.side_of, range(now.prepared.size))
    for field in (field for field in state if has_members or not field.is_shared):
        value = carried(now, field, who, side)
        if field.required or value != field.usual:
            values[field] = value
    kept = {
        field: value
        for field, value in values.items()
        if not field.names_someone or (field.type is CHARACTER and value in party)
    }
    sheet: dict[str, Written] = {"name": character.name}
    for name, written in written_fields(character, kept, vocabulary).items():
        sheet[column_for(name, program)] = written
    return sheet
