"""Values written out as YAML that a person would have typed."""

import sys
from typing import Any, ClassVar

import yaml

from tablelaw.language.reading.nodes import Written

_WIDEST_ON_ONE_LINE = 70


class OneLine(dict[str, Written]):
    """A mapping that is to be written in braces."""


class _Writer(yaml.SafeDumper):
    # A tablelaw file keeps `3` and `yes` as text, so neither needs quotes.
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        text = text.strip()
        needs_quotes = not text.isprintable() or text == "~" or "{" in text
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if needs_quotes else None)

    def represent_items(self, items: list[Written]) -> yaml.Node:
        is_short = (
            all(isinstance(item, str) for item in items) and len(str(items)) < _WIDEST_ON_ONE_LINE
        )
        return self.represent_sequence("tag:yaml.org,2002:seq", items, is_short or None)

    def represent_in_braces(self, mapping: OneLine) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", mapping.items(), flow_style=True)


_Writer.add_representer(OneLine, _Writer.represent_in_braces)
_Writer.add_representer(str, _Writer.represent_text)
_Writer.add_representer(list, _Writer.represent_items)


def as_lines(data: Written, indent: int = 0) -> str:
    """With no line break at the end."""
    lines = _dumped(data, in_brackets=False).splitlines()
    return "\n".join(" " * indent + line for line in lines)


def on_one_line(data: Written, in_brackets: bool = True) -> str:
    """`in_brackets` says that it will stand inside some, where more signs have a meaning."""
    if isinstance(data, str) and not in_brackets:
        return _dumped({"key": data}, in_brackets=False).removeprefix("key:").strip()
    return _dumped([data], in_brackets=True).strip()[1:-1]


def _dumped(data: Written, in_brackets: bool) -> str:
    return yaml.dump(
        data,
        Dumper=_Writer,
        default_flow_style=in_brackets,
        sort_keys=False,
        allow_unicode=True,
        width=sys.maxsize,
    )
