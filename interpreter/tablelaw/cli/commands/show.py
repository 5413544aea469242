"""`tablelaw show`."""

from collections.abc import Sequence

import click

from tablelaw.api.rules import Rules
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_faults, show_json


@click.command()
@click.argument("ruleset")
@flags.house_rule_flags
@click.option("--diff", is_flag=True, help="Only what the house rules change.")
@flags.json_flag
def show(
    ruleset: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    diff: bool,
    as_json: bool,
) -> None:
    """The rules in force, as a Markdown handout. RULESET may also be an encounter."""
    rules = Rules(ruleset, house_rules=house_rules, without=without, values=dict(values))
    show_faults(rules.warnings)
    for remark in rules.remarks:
        say(remark, err=True)
    page = rules.handout(only_changes=diff)
    if as_json:
        show_json({"markdown": page})
    else:
        click.echo(page, nl=False)
