"""The commands that ask a long question, and showing its answer in a terminal."""

import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from tablelaw.api.across import compare_across, names_an_encounter
from tablelaw.api.encounter import Encounter, scope_of_flags
from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Builds, Comparison, Progress, Survey, Worth
from tablelaw.api.text import listed
from tablelaw.cli import flags
from tablelaw.cli.output import say, show, show_faults, show_json
from tablelaw.reports.answers import Answered, write_up


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.then_argument
@flags.answer_flags
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@flags.json_flag
def simulate(as_json: bool, **how: Any) -> None:
    """Many fights, summed up.

    With more encounters, the first side fights them in a row, for as long as it wins.
    """
    opened = flags.open_encounter(as_json, **flags.take_encounter(how))
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = opened.simulate(progress=progress, stop=stop, **how)
        in_full = found.to_json()  # Its findings take a moment more, which Ctrl-C can cut short.
    show_faults(found.warnings)
    if as_json:
        show_json(in_full)
    else:
        show(*write_up(found, opened.house_rules))
    for remark in scope_of_flags(how["rolls"], how["choices"]):
        say(remark, err=as_json)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@click.argument("rules", nargs=-1, metavar="[ENCOUNTER]... [RULE]...")
@click.option(
    "--vary",
    type=flags.sweep,
    multiple=True,
    metavar="NAME=1..5",
    help="Try each value of a setting or WHO.field. Commas list values, and + joins names.",
)
@flags.then_flag
@flags.move_flags
@flags.answer_flags
@flags.given_flag
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@flags.report_flag
@click.option("--players", is_flag=True, help="Keep the foes' numbers and the steps off that page.")
@flags.csv_flag
@flags.json_flag
def compare(
    encounter: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    tactics: flags.Pairs,
    rules: Sequence[str],
    vary: Sequence[tuple[str, list[str]]],
    then: Sequence[str],
    report: str | None,
    players: bool,
    csv: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    """The encounter as it stands, beside itself with each RULE. Stack two as a+b.

    With more encounters, the same comparison is made in each.
    """
    also = list(filter(names_an_encounter, rules))
    rules = [rule for rule in rules if rule not in also]
    if players and report is None:
        raise click.UsageError(
            "--players is a version of the page, so give --report FILE.html too."
        )
    if len(dict(vary)) < len(vary):
        say("Only the last --vary of a name counts. Commas list values: hp=4,8,12", err=True)
    outputs = Outputs(report, csv, as_json, players)
    opened = {
        name: flags.open_encounter(
            as_json, name, house_rules, without, (), tactics, rules, then=then
        )
        for name in (encounter, *also)
    }
    outputs.spare([path for each in opened.values() for path in each.files])
    found: Comparison | Survey
    with stop_on_interrupt() as stop, progress_bar() as progress:
        how |= {"vary": dict(vary), "values": dict(values), "progress": progress, "stop": stop}
        if also:
            found = compare_across(opened, *rules, **how)
        else:
            found = opened[encounter].compare(*rules, **how)
    where = ", then ".join([listed(opened), *then])
    outputs.show(found, f"What changes in {where}", opened[encounter].house_rules)
    for remark in found.remarks if as_json else ():
        say(remark, err=True)


@click.command()
@flags.encounter_flags
@click.option(
    "--vary",
    type=flags.name_and_value,
    required=True,
    multiple=True,
    metavar="NAME=1..60",
    help="What may change, such as a setting, WHO.field or GROUP.count.",
)
@click.option(
    "--goal", default="", metavar="GOAL", help="Such as heroes=50%, anyone_out=10% or length=20."
)
@flags.then_flag
@flags.study_flags("the best value and its neighbours")
@flags.json_flag
def balance(vary: flags.Pairs, goal: str, **how: Any) -> None:
    """The value that brings the fight nearest a goal."""
    if len(vary) > 1:
        together = f"{'+'.join(name for name, _ in vary)}={vary[0][1]}"
        raise click.UsageError(f"Give --vary once. To move names together: --vary {together}")
    ((name, values),) = vary
    question = partial(Encounter.balance, name=name, values=values, goal=goal)
    ask_and_show(question, f"Balancing {name}", **how)


@click.command()
@flags.encounter_flags
@flags.study_flags("each pair")
@flags.json_flag
def matchups(**how: Any) -> None:
    """Every character against every other, one on one."""
    ask_and_show(Encounter.matchups, "Who beats whom", is_a_cast=True, **how)


@click.command()
@flags.encounter_flags
@click.option(
    "--for", "who", metavar="WHO", help="A character or a side; by default the first side."
)
@flags.then_flag
@flags.study_flags("each trait")
@flags.csv_flag
@flags.json_flag
def worth(who: str | None, **how: Any) -> None:
    """What one more point of each trait, or each power, buys.

    With --with, it shows that before and after the house rule.
    """
    ask_and_show(partial(Encounter.worth, who=who), "What a point is worth", **how)


@click.command()
@flags.encounter_flags
@click.option("--like", metavar="NAME", help="Whose sheet to vary; by default the first character.")
@click.option(
    "--vary",
    type=flags.sweep,
    required=True,
    multiple=True,
    metavar="FIELD=1..5",
    help="A field of the sheet, and its values. Give it once for each field.",
)
@click.option("--where", metavar="FORMULA", help='What is legal, as in: "attack + armor <= 4"')
@flags.study_flags("a close pair, at most")
@flags.csv_flag
@flags.json_flag
def builds(
    like: str | None, vary: Sequence[tuple[str, list[str]]], where: str | None, **how: Any
) -> None:
    """Every legal variation of a character against every other."""
    if len(dict(vary)) < len(vary):
        raise click.UsageError("Give --vary once for each field. Commas list values: hp=4,8,12")
    question = partial(Encounter.builds, like=like, vary=dict(vary), where=where)
    ask_and_show(question, "Which build wins", is_a_cast=True, **how)


@click.command()
@flags.encounter_flags
@click.option("--actor", metavar="NAME", help="By default, the first character.")
@flags.study_flags("each option")
@flags.json_flag
def advise(actor: str | None, **how: Any) -> None:
    """Each first action that a character could take, with the chance of winning after it."""
    ask_and_show(partial(Encounter.advise, actor=actor), "What to do first", **how)


def ask_and_show(
    question: Callable[..., Answered],
    title: str,
    *,
    report: str | None,
    as_json: bool,
    fights: int | None,
    seed: int | None,
    jobs: int,
    csv: str | None = None,
    **which: Any,
) -> None:
    """`question` is given the encounter, and what every such method of it takes."""
    outputs = Outputs(report, csv, as_json)
    opened = flags.open_encounter(as_json, **which)
    outputs.spare(opened.files)
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = question(opened, fights=fights, seed=seed, jobs=jobs, progress=progress, stop=stop)
    outputs.show(found, f"{title} in {which['encounter']}", opened.house_rules)


class Outputs:
    """Made before the work starts, so that a file that cannot be written is found out at once."""

    def __init__(
        self, report: str | None, csv: str | None, as_json: bool, for_players: bool = False
    ) -> None:
        self._names = [name for name in (report, csv) if name]
        self._page = None if report is None else OutputFile("report", report)
        self._sheet = None if csv is None else OutputFile("csv", csv)
        self._as_json = as_json
        self._for_players = for_players

    def spare(self, read: Collection[Path]) -> None:
        for file in filter(None, (self._page, self._sheet)):
            file.spare(read, "a file that the encounter reads")
        if self._page and self._sheet:
            self._sheet.spare([self._page.path], "the report")

    def show(self, found: Answered, title: str, house_rules: Sequence[str]) -> None:
        show_faults(found.warnings)
        if self._page:
            from tablelaw.reports.page import report_page

            self._page.write(report_page(found, title, house_rules, self._for_players))
        if self._sheet:
            from tablelaw.reports.spreadsheet import as_csv

            assert isinstance(found, Comparison | Survey | Worth | Builds)
            # Excel reads accented letters wrongly without the byte-order mark.
            text = as_csv(found)
            self._sheet.write("\ufeff" * (not text.isascii()) + text)
        if self._as_json:
            show_json(found.to_json())
            return
        show(*write_up(found, house_rules))
        for name in self._names:
            say(f"Wrote {name}.")


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. A second has its usual effect."""
    stop = threading.Event()

    def on_interrupt(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    usual = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Fighting (Ctrl-C stops early)", total=None)
        yield lambda done, wanted: bar.update(task, completed=done, total=wanted)
