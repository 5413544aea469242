"""`tablelaw show`."""

from collections.abc import Sequence

import click

from tablelaw.api.rules import CharacterSheet, Rules, rule_description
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
    each character's sheet is shown as it will play. For a house rule, it shows what that changes.
    """
    if diff and players:
        raise click.UsageError("Give --diff or --players. The players' rules mark each house rule.")
    if described := rule_description(ruleset):
        if house_rules or without or values or diff or players:
            raise click.UsageError("A house rule is shown by itself. Show its ruleset --with it.")
        return _print(described, [], as_json)
    rules = Rules(ruleset, house_rules=house_rules, without=without, values=dict(values))
    show_faults(rules.warnings)
    for remark in rules.remarks:
        say(remark, err=True)
    page = rules.for_players() if players else rules.handout(only_changes=diff)
    return _print(page, [] if players else rules.sheets, as_json)


def _print(page: str, sheets: Sequence[CharacterSheet], as_json: bool) -> None:
    if as_json:
        show_json({"markdown": page, "characters": [sheet.to_json() for sheet in sheets]})
    else:
        click.echo(page, nl=False)
