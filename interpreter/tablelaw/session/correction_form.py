"""What can be corrected, and a correction made from what was typed."""

from dataclasses import replace

from tablelaw.engine.run.state import WHOLE_FIGHT
from tablelaw.faults import Faults
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import Entry
from tablelaw.language.program.encounter import CheckedEncounter, why_ignored
from tablelaw.language.program.fields import Field
from tablelaw.language.reading.nodes import typed
from tablelaw.names import Names, spoken
from tablelaw.session.corrections import correctable, read_only_by_set_up, values_in
from tablelaw.session.entries import Correction
from tablelaw.session.forms import WRITTEN_OUT, FormField, holding, with_columns
from tablelaw.session.playthrough import Playthrough

_SPENT = "This can no longer matter: only the set-up looks at it."


def correction_form(played: Playthrough, character: str) -> list[FormField]:
    """Each value is the one that deferred changes will leave."""
    now = played.now
    prepared = played.now.prepared
    who = prepared.encounter.index_of(typed(character)) if character else WHOLE_FIGHT
    spent = read_only_by_set_up(prepared.program)
    form = []
    for field in correctable(prepared.program, bool(character)):
        value = now.field(field, who, ahead=True)
        shown = holding(field, value, prepared.vocabulary)
        shown = with_columns(shown, field, _own_row(played, field, who, value), prepared.vocabulary)
        form.append(replace(shown, caution=_SPENT) if field in spent else shown)
    return form


def correction_of(played: Playthrough, character: str, values: dict[str, str]) -> Correction:
    """An entry of their own goes in whole, with the columns that were not typed."""
    form = Names((field.name, field) for field in correction_form(played, character))
    completed: dict[str, str] = {}
    for key, value in values.items():
        name, dot, _ = key.partition(".")
        if name in form and (dot or value == WRITTEN_OUT):
            completed |= {f"{name}.{column.name}": column.value for column in form[name].columns}
    completed |= {key: value for key, value in values.items() if value != WRITTEN_OUT}
    encounter = played.now.prepared.encounter
    name = character and encounter.character(typed(character)).name
    return Correction(name, completed, moves_turns=not name)


def cautions_about(played: Playthrough, correction: Correction) -> list[str]:
    encounter = played.now.prepared.encounter
    if correction.name:
        character = encounter.character(typed(correction.name))
        lists = character.fields_stood_in_for(encounter.program)
        ignored = (name for name in correction.values if name in lists)
        return [
            *(why_ignored(spoken(name), lists[name]) for name in ignored),
            *_about_unknown_words(encounter, correction),
        ]
    spent = Names((field.name, field) for field in read_only_by_set_up(encounter.program))
    advice = "To play with another value, start the fight again."
    return [
        f"Only the set-up looks at '{spoken(name)}', and it is not run again. {advice}"
        for name in correction.values
        if name in spent
    ]


def _about_unknown_words(encounter: CheckedEncounter, correction: Correction) -> list[str]:
    vocabulary = replace(encounter.vocabulary, warnings=Faults())
    values_in(correction, encounter.program, vocabulary)
    return [warning.message for warning in vocabulary.warnings]


def _own_row(played: Playthrough, field: Field, who: int, held: Value) -> Value:
    """The entry of their own that they had most lately, or else the one that they hold."""
    if not isinstance(field.type, Entry):
        return held
    named = played.now.prepared.vocabulary.catalogues[field.type.catalogue].row_names
    moments = (moment for turn in played.turns for moment in turn.before_interruptions)
    earlier = (moment.field(field, who) for moment in moments if who < moment.prepared.size)
    own = [row for row in (*earlier, held) if row not in named]
    return own[-1] if own else held
