"""The commands that put the rules on a page."""

from collections.abc import Sequence
from typing import Any

import click

from tablelaw.api.rules import CharacterSheet, Rules, rule_description
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_json, show_table, show_warnings_and_remarks


@click.command()
@click.argument("ruleset")
@flags.house_rule_flags
@click.option("--diff", is_flag=True, help="Only what the house rules change.")
@click.option("--players", is_flag=True, help="In plain sentences, for players.")
@flags.json_flag
def show(ruleset: str, diff: bool, players: bool, as_json: bool, **changes: Any) -> None:
    """The rules in force, as a Markdown handout. RULESET may also be an encounter, and then
    each character's sheet is shown as it will play. For a house rule, it shows what that changes.
    """
    if diff and players:
        raise click.UsageError("Give --diff or --players. The players' rules mark each house rule.")
    if described := rule_description(ruleset):
        if any(changes.values()) or diff or players:
            raise click.UsageError("A house rule is shown by itself. Show its ruleset --with it.")
        return _print(described, [], as_json)
    rules = _open(ruleset, True, **changes)
    page = rules.for_players() if players else rules.handout(only_changes=diff)
    return _print(page, [] if players else rules.sheets, as_json)


def _open(ruleset: str, remarks_apart: bool, values: flags.Pairs, **changes: Any) -> Rules:
    rules = Rules(ruleset, values=dict(values), **changes)
    show_warnings_and_remarks(rules.warnings, rules.remarks, remarks_apart)
    return rules


def _print(page: str, sheets: Sequence[CharacterSheet], as_json: bool) -> None:
    if as_json:
        show_json({"markdown": page, "characters": [sheet.to_json() for sheet in sheets]})
    else:
        click.echo(page, nl=False)


_PURPOSES = {
    "index.html": "the referee, for phones",
    "offline.js": "keeps the pages on a phone that has opened them from a host",
    "rules.html": "the rules, to read or print",
    "changes.html": "what differs from the last edition, to paste into a chat",
    "cards.html": "a card for each character, to print",
}


@click.command()
@click.argument("ruleset", metavar="ENCOUNTER")
@click.argument("folder", metavar="DIR")
@flags.house_rule_flags
@click.option("--url", help="Where the pages will live. It gives each card a QR code.")
@click.option("--cards/--no-cards", default=True, help="Leave the cards out of a folder to host.")
@click.option("--sheets", is_flag=True, help="Put the characters and the scene in the referee too.")
@flags.json_flag
def publish(
    ruleset: str,
    folder: str,
    url: str | None,
    cards: bool,
    sheets: bool,
    as_json: bool,
    **changes: Any,
) -> None:
    """Pages for players: the rules, cards, and a referee. ENCOUNTER may also be a ruleset."""
    published = _open(ruleset, as_json, **changes).publish(
        folder, url=url, cards=cards, sheets=sheets
    )
    if as_json:
        show_json(published.to_json())
        return
    say(f"In {published.folder}, with rules version {published.version}:", bold=True)
    show_table([(name, _PURPOSES[name]) for name in published.files])
    for remark in published.remarks:
        say(remark, fg="yellow")
