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
@click.option("--players", is_flag=True, help="In plain sentences, for players.")
@flags.json_flag
def show(
    ruleset: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    diff: bool,
    players: bool,
    as_json: bool,
) -> None:
    """The rules in force, as a Markdown handout. RULESET may also be an encounter, and then
    each character's sheet is shown as it will play.
    """
    if diff and players:
        raise click.UsageError("Give --diff or --players. The players' rules mark each house rule.")
    rules = Rules(ruleset, house_rules=house_rules, without=without, values=dict(values))
    show_faults(rules.warnings)
    for remark in rules.remarks:
        say(remark, err=True)
    page = rules.for_players() if players else rules.handout(only_changes=diff)
    if as_json:
        sheets = [] if players else [sheet.to_json() for sheet in rules.sheets]
        show_json({"markdown": page, "characters": sheets})
    else:
        click.echo(page, nl=False)
