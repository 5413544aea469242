"""The lines under an encounter's sides, to characters with names and numbers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, error, note
from tablelaw.language.program.encounter import Character
from tablelaw.language.program.naming import short_text
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    as_mapping,
    as_scalar,
    is_blank,
    items_in,
)
from tablelaw.language.reading.scalars import number_in, whole_number
from tablelaw.loading.rosters.headings import Headings
from tablelaw.loading.rosters.reading import Rosters
from tablelaw.loading.rosters.sheets import Sheet, written_sheet
from tablelaw.names import fold, nearest


@dataclass(frozen=True)
class Group:
    """One character, or all that one `count` makes."""

    like: Character
    """Each of them, but for their number and their group's."""
    size: int
    count: Node | None
    """As it was written, if it was."""

    @staticmethod
    def of(sheet: Sheet, place: Place, side: int, fewest: int) -> "Group":
        count = sheet.values.get("count")
        size = whole_number(as_scalar(count), "'count'") if count else 1
        if count and size < fewest:
            raise error(count.place, f"'count' must be at least {fewest}.")
        name = as_scalar(sheet.values["name"])
        unread = sheet.others, (*sheet.not_played,)
        like = Character(short_text(name), side, sheet.fields(place), name.place, 0, {}, *unread)
        return Group(like, size, count)


@dataclass
class Members:
    headings: Headings
    rosters: Rosters
    faults: Faults
    idle: Collection[str]
    """Folded names that are passed over."""
    so_far: int = 0

    def of_side(self, name: Scalar, written: Node, side: int) -> Iterator[Group]:
        lines = items_in(written)
        errors_before = self._errors()
        size_before = self.so_far
        for line in (node for node in lines if not is_blank(node)):
            with self.faults.collecting():
                for group in self._groups(line, side):
                    require_room(self.so_far, group)
                    self.so_far += group.size
                    yield group
        if self.so_far == size_before and self._errors() == errors_before:
            raise error(name.place, f"Nobody is on the side '{name.text}'. Add a line: - name: ...")

    def _errors(self) -> int:
        return sum(fault.severity == "error" for fault in self.faults)

    def _groups(self, line: Node, side: int) -> Iterator[Group]:
        file, written = self._file_and_rest(line)
        if file is None:
            yield written_group(written, side, self.headings, self.faults, self.idle)
            return
        overrides = written_sheet(written, self.headings, self.faults, self.idle)
        if "name" in overrides.values:
            sheet, place = self.rosters.pick(file, overrides)
            count = sheet.values.get("count")
            if count and "count" not in overrides.values and number_in(as_scalar(count)) == 0:
                del sheet.values["count"]  # Whoever is picked by name is wanted.
            taken = iter([(sheet, place)])
        else:
            taken = self.rosters.everyone_in(file, overrides)
        for sheet, place in taken:
            group = None
            with self.faults.collecting():
                group = Group.of(sheet, place, side, fewest=0)
            if group and group.size:
                yield group

    def _file_and_rest(self, line: Node) -> tuple[Scalar | None, Mapping]:
        if isinstance(line, Scalar):
            if "." not in line.text:
                advice = f"put '- name: {line.text[:60]}' on a line under the side"
                raise error(line.place, f"This is not a file's name. For a character, {advice}.")
            return line, Mapping((), line.place)
        written = as_mapping(line)
        key = next((key for key, _ in written.entries if fold(key.text) == "from"), None)
        if key is None or "from" in self.headings.fields or "from" in self.idle:
            return None, written
        if (name := written.key("name")) and not written.get("name"):
            raise error(name.place, "Say whom to take, or remove 'name' to take everyone.")
        return written.scalar(key.text), written.where(lambda other: other is not key)


def written_group(
    written: Mapping, side: int, headings: Headings, faults: Faults, idle: Collection[str] = ()
) -> Group:
    meanings = [(key, value, headings.meaning(key.text)) for key, value in written.entries]
    if not any(
        meaning and meaning.field == "name" and not is_blank(value)
        for _, value, meaning in meanings
    ):
        strays = [key.text for key, _, meaning in meanings if not meaning]
        for meant in ("name", "from"):
            if stray := nearest(meant, strays, cutoff=0.7):
                message = f"This character needs a name. Did you mean '{meant}' for '{stray}'?"
                raise error((written.key(stray) or written).place, message)
        place = (written.key("name") or written).place
        raise error(place, "This character needs a name. Start with '- name: Ava'.")
    return Group.of(written_sheet(written, headings, faults, idle), written.place, side, fewest=1)


def require_room(so_far: int, group: Group) -> None:
    if so_far + group.size > limits.CHARACTERS:
        message = f"This makes more characters than the limit of {limits.CHARACTERS}."
        raise error((group.count or group.like).place, message)


def characters_in(groups: Sequence[Group], so_far: int = 0) -> list[Character]:
    """Groups of one name, each with a `count`, are numbered onward where they would clash."""
    kinds = Counter((group.like.name, group.size > 1) for group in groups if group.count)
    clashing = {name for (name, _), number in kinds.items() if number > 1}
    last = defaultdict[str, int](int)
    characters: list[Character] = []
    for group in groups:
        stem = group.like.name
        first = so_far + len(characters) + 1
        for _ in range(group.size):
            name = stem
            if group.size > 1 or (group.count and stem in clashing):
                last[stem] += 1
                name = f"{stem} {last[stem]}"
            characters.append(replace(group.like, name=name, group=first))
    return characters


def namesakes(characters: Sequence[Character]) -> list[Fault]:
    """One for each line at fault, however many characters its `count` makes."""
    seen: dict[str, Character] = {}
    faults: dict[Place, Fault] = {}
    for character in characters:
        if (other := seen.setdefault(character.name, character)) is not character:
            message = f"Two characters are called '{character.name}'. Rename one, or use 'count'."
            related = (note(other.place, "This is the other."),)
            faults.setdefault(character.place, Fault(character.place, message, related=related))
    return list(faults.values())
