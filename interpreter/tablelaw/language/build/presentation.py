"""What people call things: titles and sentences for players, and other names for fields."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablelaw.faults import Faults, error
from tablelaw.language.build.fields import flag
from tablelaw.language.build.merge import CALLED, FIELD_SECTIONS, ONLY_WORDING, value_names
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.texts import build_template
from tablelaw.language.build.written_steps import changes_of_file, steps_of_file
from tablelaw.language.formulas.tree import formulas_in
from tablelaw.language.formulas.types import WHOLE, YES_NO, Words
from tablelaw.language.program.fields import Field, reads_only_settings
from tablelaw.language.program.house_rule import HouseRule, rule_at
from tablelaw.language.program.model import DiceField, ForPlayers, Presentation, SheetNames
from tablelaw.language.program.naming import look_up, new_name, short_text
from tablelaw.language.program.steps import VERBS, Template
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, scalars_in
from tablelaw.names import Names, fold

_NOT_WHAT_A_POWER_DOES = (*ONLY_WORDING, "listed_under", "use_when")


def declare_for_players(
    merged: Mapping, rules: Sequence[HouseRule], scope: Scope, faults: Faults
) -> ForPlayers:
    found = ForPlayers()
    for name, declared in _declared(merged, "formulas", CALLED):
        with faults.collecting():
            layers = declared.items("formula")
            found.formulas[new_name(name)] = _presentation(declared, layers, scope, rules)
    for name, declared in _fields(merged):
        with faults.collecting():
            found.fields[name.place] = _presentation(declared, (), scope, rules)
    powers = [power for _, power in _declared(merged, "powers")]
    for name, declared in _steps(merged, rules, powers):
        with faults.collecting():
            meaning = _meaning_of(declared, is_a_power=declared in powers)
            found.steps[name.place] = _presentation(declared, meaning, scope, rules)
    return found


def _fields(merged: Mapping) -> Iterator[tuple[Scalar, Mapping]]:
    yield from _declared(merged, *FIELD_SECTIONS)
    for _, catalogue in _declared(merged, "catalogues"):
        yield from _declared(catalogue, "fields")
    for _, routine in _declared(merged, "actions", "procedures"):
        yield from _declared(routine, "options", "values", "results")


def _steps(
    merged: Mapping, rules: Sequence[HouseRule], powers: Sequence[Mapping]
) -> Iterator[tuple[Scalar, Mapping]]:
    """Routines, named steps, and what changes and powers hook on."""
    yield from _declared(merged, "actions", "procedures")
    hooks = [*powers]
    for root in (merged, *(rule.document.root for rule in rules)):
        for step in steps_of_file(root):
            yield from ((name, step) for name in step.scalars("step"))
        hooks += changes_of_file(root)
    for hook in hooks:
        yield from (
            (moment, hook) for verb in (*VERBS, "as_soon_as") for moment in hook.scalars(verb)
        )


def _declared(holder: Mapping, *sections: str) -> Iterator[tuple[Scalar, Mapping]]:
    entries = (entry for section in sections for entry in holder.mapping(section).entries)
    return ((name, node) for name, node in entries if isinstance(node, Mapping))


def _a_field_of_words(name: Scalar, scope: Scope) -> str:
    if not isinstance(replace(scope, about_self=True).check(name).type, Words):
        raise error(name.place, "Name a field of the sheet that holds a word, such as a range.")
    return name.text.strip()


def _meaning_of(declared: Mapping, is_a_power: bool) -> list[Node]:
    """What its sentence describes."""
    if is_a_power:
        return [node for key, node in declared.entries if key.text not in _NOT_WHAT_A_POWER_DOES]
    return [node for key, node in declared.entries if key.text == "steps"]


def _presentation(
    declared: Mapping, meaning: Sequence[Node], scope: Scope, rules: Sequence[HouseRule]
) -> Presentation:
    written = declared.optional("in_words")
    on_card = declared.optional("on_card")
    sentence = _only_settings(build_template(written, scope)) if written else ()

    def holds(key: str) -> bool:
        return not _is_outdated(declared.scalar(key), meaning, rules)

    return Presentation(
        short_text(declared.optional("title")),
        sentence if sentence and holds("in_words") else (),
        flag(declared, "hidden") and holds("hidden"),
        replace(scope, about_self=True).check(on_card, YES_NO) if on_card else None,
        _a_field_of_words(at_each, scope) if (at_each := declared.optional("at_each")) else "",
    )


def _only_settings(sentence: Template) -> Template:
    for formula in formulas_in(sentence):
        if not reads_only_settings(formula):
            message = "Players read this before any fight, so only settings can go in its braces."
            raise error(formula.place, message)
    return sentence


def _is_outdated(key: Scalar, meaning: Sequence[Node], rules: Sequence[HouseRule]) -> bool:
    """Whether a house rule that this key's author did not know of has a hand in the meaning."""
    author = rule_at(key.place, rules)
    written = (part for node in meaning for part in (node, *scalars_in(node)))
    others = {rule_at(part.place, rules) for part in written} - {author}
    return any(not (author and author.knows_of(other)) for other in others if other)


def declare_sheet_names(
    files: Sequence[Mapping], fields: Names[Field], faults: Faults
) -> SheetNames:
    """Each file adds to those before it.

    What a file says of a field lapses if a house rule has made that field into something else.
    """
    declared = Names(
        (name.text, name.text)
        for file in files
        for section, name in value_names(file)
        if section in ("sheet", "state")
    )
    on_sheet = Names(
        (field.name, field) for field in fields.values() if field.section in ("sheet", "state")
    )
    declared.update(Names((name, name) for name, field in on_sheet.items() if not field.hidden))
    names = SheetNames(Names(), Names(), Names(), Names())
    meanings = Names([("name", "name"), ("count", "count"), *declared.items()])
    for file in files:
        for name, node in file.mapping("dice_fields").entries:
            with faults.collecting():
                meanings[name.text] = new_name(name)
                if found := _dice_field(name, as_mapping(node), declared, on_sheet):
                    names.dice_fields[found.name] = found
    meanings.update(Names((column, column) for column in _entry_columns(files)))
    for file in files:
        names.others.update(_other_names(file.mapping("other_names"), meanings, faults))
        in_files = file.mapping("in_files")
        names.not_played.update((name.text, None) for name in in_files.scalars("not_played"))
        for remark in map(as_mapping, in_files.items("notes")):
            headings = remark.scalars("headings")
            names.notes.update((name.text, remark.text("say")) for name in headings)
    return names


def _entry_columns(files: Sequence[Mapping]) -> Iterator[str]:
    """Such as `weapon.damage`, for each field that any of the files gives a catalogue's type."""
    holders = [
        (name.text, fold(node.text("type")))
        for file in files
        for section in ("sheet", "state")
        for name, node in file.mapping(section).entries
        if isinstance(node, Mapping)
    ]
    for file in files:
        for catalogue, node in file.mapping("catalogues").entries:
            columns = node.mapping("fields").entries if isinstance(node, Mapping) else ()
            for holder in (name for name, kind in holders if kind == fold(catalogue.text)):
                yield from (f"{holder}.{column.text}" for column, _ in columns)


def _dice_field(
    name: Scalar, written: Mapping, declared: Names[str], on_sheet: Names[Field]
) -> DiceField | None:
    parts: list[Field] = []

    def part(kind: Mapping, key: str) -> Field | None:
        name = kind.scalar(key)
        field = on_sheet.get(look_up(name, declared, "field"))
        if field and field.type is not WHOLE and not field.house_rules:
            raise error(name.place, f"'{field.name}' must hold a whole number to be used here.")
        if field is None or field.type is not WHOLE:
            return None
        if field in parts:
            raise error(name.place, "The dice, sides and bonus each need a field of their own.")
        parts.append(field)
        return field

    kinds = [
        (dice, sides)
        for kind in (written, *map(as_mapping, written.items("more")))
        if (dice := part(kind, "dice")) and (sides := part(kind, "sides"))
    ]
    bonus = part(written, "bonus") if written.get("bonus") else None
    if len(kinds) <= len(written.items("more")) or (written.get("bonus") and bonus is None):
        return None
    return DiceField(new_name(name), *kinds[0], bonus, tuple(kinds[1:]))


def _other_names(written: Mapping, meanings: Names[str], faults: Faults) -> Names[str]:
    found = Names[str]()
    for field, _ in written.entries:
        with faults.collecting():
            meant = look_up(field, meanings, "field")
            for other in written.scalars(field.text):
                if found.setdefault(short_text(other), meant) != meant:
                    message = f"'{other.text}' already means '{found[other.text]}'. Keep one."
                    raise error(other.place, message)
    return found
