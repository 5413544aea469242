"""`show`."""

from collections.abc import Sequence

import click

from tablelaw.build.finder import Finder
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_faults, show_json
from tablelaw.handout.page import handout
from tablelaw.loading import load_rules
from tablelaw.read.typed import typed, typed_pair


@click.command()
@click.argument("ruleset")
@flags.house_rule_flags
@click.option("--diff", is_flag=True, help="Only what the house rules change.")
@flags.json_flag
def show(
    ruleset: str,
    added: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    diff: bool,
    as_json: bool,
) -> None:
    """The rules in force, as a Markdown handout. RULESET may also be an encounter."""
    finder = Finder()
    loaded = load_rules(
        finder.ruleset_or_encounter(typed("ruleset", ruleset)),
        finder,
        [typed("--with", rule) for rule in added],
        [typed("--without", rule) for rule in without],
        [typed_pair("--set", name, value) for name, value in values],
    )
    show_faults(loaded.warnings)
    for remark in loaded.remarks:
        say(remark, err=True)
    page = handout(loaded.prepared.encounter, only_changes=diff)
    if as_json:
        show_json({"markdown": page})
    else:
        click.echo(page, nl=False)
