"""Follows a house rule's change of name in the files that mention it."""

from tablelaw.editing.edits import with_value
from tablelaw.editing.layout import layout_of, ways_down
from tablelaw.names import fold

_NAME_HOUSE_RULES = (
    *("house_rules", "requires", "overrides"),
    *("conflicts_with", "comes_before", "comes_after"),
)


def with_rule_renamed(text: str, old: str, new: str) -> str:
    top = layout_of(text)
    for route, found, is_key in list(ways_down(top)) if top else ():
        keys = [step for step in route if isinstance(step, str) and step != "examples"]
        if not is_key and len(keys) == 1 and keys[0] in _NAME_HOUSE_RULES:
            folder, slash, file = found.text.rpartition("/")
            stem = file.removesuffix(".yaml").removesuffix(".yml")
            if fold(stem) == fold(old):
                text = with_value(text, route, folder + slash + new + ".yaml" * (stem != file))
    return text
