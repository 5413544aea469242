"""`tablelaw publish`."""

from collections.abc import Sequence

import click

from tablelaw.api.rules import Rules
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_faults, show_json, show_table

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
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    url: str | None,
    cards: bool,
    sheets: bool,
    as_json: bool,
) -> None:
    """Pages for players: the rules, cards, and a referee. ENCOUNTER may also be a ruleset."""
    rules = Rules(ruleset, house_rules=house_rules, without=without, values=dict(values))
    show_faults(rules.warnings)
    for remark in rules.remarks:
        say(remark, err=as_json)
    published = rules.publish(folder, url=url, cards=cards, sheets=sheets)
    if as_json:
        show_json(published.to_json())
        return
    say(f"In {published.folder}, with rules version {published.version}:", bold=True)
    show_table([(name, _PURPOSES[name]) for name in published.files])
    for remark in published.remarks:
        say(remark, fg="yellow")
