"""A document as HTML, and the templates of the pages round it. Users' text stays text."""

from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tablelaw.explain.documents.blocks import Block
from tablelaw.faults import printable


def html(blocks: Iterable[Block]) -> Markup:
    return Markup(rendered(__package__, "blocks.html", blocks=[block for block in blocks if block]))


def rendered(package: str, template: str, **values: object) -> str:
    """A template from the package's own folder of them."""
    return _templates(package).get_template(template).render(values)


@cache
def _templates(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.tests["a"] = lambda block, kind: type(block).__name__ == kind
    return environment
