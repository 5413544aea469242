"""The flags that several commands share."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any, TypeVar

import click

from tablelaw.api.arguments import (
    USUAL_FIGHTS,
    USUAL_SECONDS,
    WHOLE_NUMBER,
    usable_cores,
    values_to_sweep,
)
from tablelaw.api.encounter import Encounter
from tablelaw.cli.output import show_warnings_and_remarks

Command = TypeVar("Command", bound=Callable[..., Any])
Pairs = Sequence[tuple[str, str]]

given_flag = click.option(
    "--given", metavar="FORMULA", help="Odds for only the outcomes in which this holds, as in: hit"
)
report_flag = click.option("--report", metavar="FILE.html", help="Write a page with charts.")
csv_flag = click.option("--csv", metavar="FILE.csv", help="Write the figures for a spreadsheet.")
then_flag = click.option(
    "--then", multiple=True, metavar="ENCOUNTER", help="The first side goes on into this one."
)
then_argument = click.argument("then", nargs=-1, metavar="[ENCOUNTER]...")


def name_and_value(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not equals or not name.strip():
        raise click.BadParameter(f"{typed!r} should be a name, '=' and a value, with no spaces.")
    return name, value


def sweep(typed: str) -> tuple[str, list[str]]:
    name, listed = name_and_value(typed)
    return name, values_to_sweep(name, listed)


def _flags(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _pairs(flag: str, name: str, metavar: str, about: str) -> Callable[[Any], Any]:
    return click.option(flag, name, type=name_and_value, multiple=True, metavar=metavar, help=about)


house_rule_flags = _flags(
    click.option("--with", "house_rules", multiple=True, metavar="RULE", help="Add a house rule."),
    click.option("--without", multiple=True, metavar="RULE", help="Leave out a house rule."),
    _pairs("--set", "values", "NAME=VALUE", "A setting, scene fact, option, or CHARACTER.field."),
)
encounter_flags = _flags(
    click.argument("encounter"),
    house_rule_flags,
    _pairs(
        "--tactic", "tactics", "WHO=NAME", "A named tactic for everyone, a side or a character."
    ),
)
move_flags = _flags(
    click.option("--action", metavar="NAME", help="By default, the ruleset's main action."),
    click.option("--actor", metavar="NAME", help="By default, the first character."),
    click.option("--target", metavar="NAME", help="By default, the first enemy."),
)
answer_flags = _flags(
    _pairs("--roll", "scores", "NAME=SCORE", "What the dice scored, before automatic successes."),
    _pairs("--faces", "faces", "NAME=10,8,3", "What the dice showed, die by die."),
    _pairs("--choose", "choices", "NAME=VALUE", "The answer to a choice."),
)
fights_flag = click.option(
    "--fights",
    type=click.IntRange(1, WHOLE_NUMBER),
    metavar="N",
    help=f"By default {USUAL_FIGHTS:,}, or as many as {USUAL_SECONDS} seconds allow.",
)
jobs_flag = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=usable_cores,
    metavar="N",
    help="Cores to use; by default all. It never changes the result.",
)
seed_flag = click.option("--seed", type=click.IntRange(min=0), help="The same seed, the same dice.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


class TakesAnswers(click.Command):
    """Hands its function `rolls` and `choices`, with --roll and --faces in the order typed."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        order = list(self._in_order_typed(args))
        rest = super().parse_args(ctx, args)
        typed = {name: iter(ctx.params.pop(name) or ()) for name in ("scores", "faces", "choices")}
        rolls: dict[str, list[str | list[str]]] = {}
        choices: dict[str, list[str]] = {}
        for flag in (name for name in order if name in typed):
            name, value = next(typed[flag])
            if flag == "choices":
                choices.setdefault(name, []).append(value)
            else:
                faces = value.replace(",", " ").split()
                rolls.setdefault(name, []).append(faces if flag == "faces" else value)
        ctx.params.update(rolls=rolls, choices=choices)
        return rest

    def _in_order_typed(self, args: Sequence[str]) -> Iterator[str]:
        """The parameter that each flag fills. Click keeps the order only within one flag."""
        options = (
            param for param in self.params if isinstance(param, click.Option) and not param.is_flag
        )
        takes_a_value = {flag: str(option.name) for option in options for flag in option.opts}
        words = iter(args)
        for word in takewhile(lambda word: word != "--", words):
            flag, equals, _ = word.partition("=")
            if flag in takes_a_value:
                yield takes_a_value[flag]
                if not equals:
                    next(words, None)


def open_encounter(
    as_json: bool,
    encounter: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: Pairs,
    tactics: Pairs,
    to_compare: Sequence[str] = (),
    is_a_cast: bool = False,
    then: Sequence[str] = (),
) -> Encounter:
    opened = Encounter(
        encounter,
        house_rules=house_rules,
        without=without,
        values=dict(values),
        tactics={who: [name for each, name in tactics if each == who] for who, _ in tactics},
        to_compare=to_compare,
        is_a_cast=is_a_cast,
        then=then,
    )
    show_warnings_and_remarks(opened.warnings, opened.remarks, remarks_apart=as_json)
    return opened


def take_encounter(flags: dict[str, Any]) -> dict[str, Any]:
    """Takes out those for `open_encounter`. The rest are the arguments of what is asked of it."""
    names = ("encounter", "house_rules", "without", "values", "tactics", "then")
    return {name: flags.pop(name) for name in names if name in flags}


def study_flags(each: str) -> Callable[[Command], Command]:
    kind = click.IntRange(1, WHOLE_NUMBER)
    fights = click.option("--fights", type=kind, metavar="N", help=f"How many for {each}.")
    return _flags(fights, jobs_flag, seed_flag, report_flag)
