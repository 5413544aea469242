"""The pages for reading the rules, writing one's own, and seeing what they do."""

from tablelaw.web.workshop import (  # noqa: F401 (each adds its addresses to `pages`)
    answers,
    builder,
    characters,
    editor,
    forms,
    manual,
    rulebook,
    saving,
    shelf,
    swapping,
    trials,
)
