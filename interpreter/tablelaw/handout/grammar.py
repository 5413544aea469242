"""The little English that is needed to make sentences of a ruleset's names."""

from tablelaw.names import spoken

_DENIALS = {
    "is": "is not",
    "was": "was not",
    "has": "has not",
    "can": "cannot",
    "may": "may not",
    "would": "would not",
}
_ADJECTIVE_ENDINGS = (
    "ed",
    "ing",
    "ient",
    "ible",
    "able",
    "ical",
    "ous",
    "ful",
    "less",
    "ive",
    "en",
)
_ADJECTIVES = ("out", "down", "up", "prone", "dead", "asleep", "awake", "blind", "ready", "hurt")
_PARTICLES = {"down", "out", "up", "back", "aside", "over"}
_OUTCOMES = {"hit", "miss", "success", "failure", "botch", "fumble", "victory", "draw", "tie"}
_PREPOSITIONS = {"against", "to", "of", "for", "with", "from", "on", "by", "at"}


def statement(subject: str, label: str, holds: bool) -> str:
    """A yes-or-no name as a clause. The subject may be empty."""
    if natural := natural_statement(subject, label, holds):
        return natural
    if subject:
        return f"{subject} {_is(holds)} marked {quoted(label)}"
    return f"{quoted(label)} {'applies' if holds else 'does not apply'}"


def natural_statement(subject: str, label: str, holds: bool) -> str | None:
    """`the target` and `can parry` make `the target can parry`. None if its words are unknown."""
    words = label.split()
    verb = next((index for index, word in enumerate(words) if word in _DENIALS), None)
    if verb is not None:
        if not holds:
            owns = words[verb] == "has" and not words[-1].endswith(("ed", "left"))
            words[verb] = "does not have" if owns else _DENIALS[words[verb]]
        owner = possessive(subject) if subject else "the"
        return " ".join([owner if verb else subject or "it", *words])
    if _is_adjective(words[0]) and set(words[1:]) <= _PARTICLES:
        return f"{subject or 'it'} {_is(holds)} {label}"
    if not subject and words[-1] in _OUTCOMES:
        return f"it {_is(holds)} {'an' if label[0] in 'aeiou' else 'a'} {label}"
    return None


def _is(holds: bool) -> str:
    return "is" if holds else "is not"


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or (len(word) > 5 and word.endswith(_ADJECTIVE_ENDINGS))


def is_plural(label: str) -> bool:
    """By its main word, which in `seconds to react` is the one before the preposition."""
    words = label.split()
    end = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    main = words[end - 1]
    return main == "dice" or (main.endswith("s") and not main.endswith(("ss", "us", "is", "ics")))


def applied_to(label: str, what: str) -> str:
    """A formula with its arguments, as in `defense against the attacker`."""
    words = label.split()
    takes_it_directly = words[-1] in _PREPOSITIONS or words[0] in ("can", "may", "would")
    return f"{label} {what}" if takes_it_directly else f"{label} for {what}"


def face_called(written: object) -> str:
    return spoken(str(written)).replace("+", " + ")


def possessive(owner: str) -> str:
    return f"{owner}'s"


def quoted(name: str) -> str:
    return f"“{name}”"


def unhyphenated(name: str) -> str:
    """For the name of a file, such as a ruleset or a house rule."""
    return name.replace("-", " ").replace("_", " ")
