"""The little English that is needed to make a statement of a yes-or-no name."""

_DENIALS = {"is": "is not", "was": "was not", "can": "cannot", "may": "may not", "has": "has not"}
_ADJECTIVE_ENDINGS = ("ed", "ing", "ient", "ible", "able", "ous", "ful", "less", "ive", "en")
_ADJECTIVES = ("out", "down", "up", "prone", "dead", "asleep", "awake", "blind", "ready", "hurt")
_PARTICLES = {"down", "out", "up", "back", "aside", "over"}


def statement(subject: str, label: str, holds: bool) -> str:
    """`the target` and `can parry` make `the target can parry`. The subject may be empty."""
    words = label.split()
    verb = next((index for index, word in enumerate(words) if word in _DENIALS), None)
    if verb is not None and (subject or verb):
        if not holds:
            owns = words[verb] == "has" and not words[-1].endswith(("ed", "left"))
            words[verb] = "does not have" if owns else _DENIALS[words[verb]]
        opening = subject if verb == 0 else possessive(subject) if subject else "the"
        return " ".join([opening, *words])
    if subject and _is_adjective(words[0]) and set(words[1:]) <= _PARTICLES:
        return f"{subject} {'is' if holds else 'is not'} {label}"
    applies = "applies" if holds else "does not apply"
    return f"{quoted(label)} {applies}" + (f" to {subject}" if subject else "")


def _is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or (len(word) > 5 and word.endswith(_ADJECTIVE_ENDINGS))


def possessive(owner: str) -> str:
    return f"{owner}'s"


def quoted(name: str) -> str:
    return f"“{name}”"


def unhyphenated(name: str) -> str:
    """For the name of a file, such as a ruleset or a house rule."""
    return name.replace("-", " ").replace("_", " ")
