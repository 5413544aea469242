"""The flags that the commands for weighing rules share."""

from collections.abc import Callable
from typing import Any

import click

from tablelaw.api.bounds import LARGEST_NUMBER

given_flag = click.option(
    "--given", metavar="FORMULA", help="Odds for only the outcomes in which this holds, as in: hit"
)
report_flag = click.option("--report", metavar="FILE.html", help="Write a page with charts.")


def fights_for(each: str) -> Callable[[Any], Any]:
    kind = click.IntRange(1, LARGEST_NUMBER)
    return click.option("--fights", type=kind, metavar="N", help=f"How many for {each}.")
