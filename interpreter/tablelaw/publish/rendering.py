"""The templates of the pages. Whatever is put into them stays text."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablelaw.faults import printable
from tablelaw.handout.document import Bullets, Grid, Heading


def rendered(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("tablelaw.publish"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.tests.update(
        heading=lambda block: isinstance(block, Heading),
        listing=lambda block: isinstance(block, Bullets),
        grid=lambda block: isinstance(block, Grid),
    )
    return environment
