"""What people read: the terminal, the page and the spreadsheet."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

import tablelaw
from engine.odds.tiny_game import write_game
from engine.simulation.coin_game import write_coin_game, write_rule
from tablelaw.api.text import percent
from tablelaw.reports.page import answer_fragment

SIDE = "=<b>$x^$ [red]&名"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key.endswith(("href", "src"))]

    def handle_data(self, text):
        self.texts.append((self.tags[-1] if self.tags else None, text))


def test_odds_have_chances_at_least_columns_and_bars(tmp_path, run):
    write_game(tmp_path, "[{roll: it, dice: 2, sides: 2}, set: {x: rolled(it)}]")
    assert [line.split() for line in run("odds fight.yaml").stdout.splitlines()[2:]] == [
        ["X:", "mean", "3.00"],
        ["chance", "at", "least"],
        ["2", "25.00%", "100.00%", "█" * 15],
        ["3", "50.00%", "75.00%", "█" * 30],
        ["4", "25.00%", "25.00%", "█" * 15],
    ]


def test_a_long_list_of_odds_is_grouped_and_loses_nothing(tmp_path, run):
    write_game(tmp_path, "[{roll: it, dice: 5, sides: 100}, set: {x: rolled(it)}]")
    rows = run("odds fight.yaml").stdout.splitlines()[4:]
    assert len(rows) < 45
    assert sum(float(re.search(r"([\d.]+)%", row)[1]) for row in rows) == pytest.approx(
        100, abs=0.1
    )


def test_only_certainty_is_shown_as_certain():
    assert list(map(percent, (0, 1e-9, 0.5, 1 - 1e-9, 1))) == [
        "0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%",
    ]  # fmt: skip


def test_names_stay_text_everywhere(tmp_path, run):
    write_coin_game(tmp_path, red=SIDE, ann="@Ann")
    assert SIDE in run("simulate fight.yaml --fights 9").stdout
    result = run("compare fight.yaml --vary @Ann.might=1 --report page.html --csv figures.csv")
    assert f"won by {SIDE}" in result.stdout

    run("compare fight.yaml --report plain.html")
    page = Page("".join(it.read_text(encoding="utf-8") for it in tmp_path.glob("*.html")))
    assert {("th", f"won by {SIDE}"), ("text", SIDE), ("text", "@Ann.might")} <= set(page.texts)
    assert not {"b", "script", "link", "img"} & set(page.tags)
    assert all(link.startswith("#") for link in page.links)

    with (tmp_path / "figures.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(row["variant"], row["name"]): row for row in csv.DictReader(file)}
    wins = rows["'@Ann.might=1", f"'{SIDE}"]
    assert float(wins["value"]) == pytest.approx(7 / 8, abs=0.01)
    assert float(wins["difference"]) == pytest.approx(7 / 16, abs=0.015)
    assert wins["exceeds_noise"] == "yes"


def test_charts_drawn_in_several_threads_are_the_same():
    found = tablelaw.Encounter("d20/duel").compare("reroll-low-damage", fights=50, seed=1)
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(answer_fragment, [found] * 3)
    assert others == [first, first]
    assert Page(first).tags.count("svg") == 3


def test_a_change_of_spread_alone_gets_a_chart(tmp_path):
    path = write_coin_game(
        tmp_path, "[{step: blow, steps: [{roll: it, sides: 3}, set: {x: rolled(it)}]}]"
    )
    rule = write_rule(tmp_path, "average", "changes: [{replace: blow, with: [set: {x: 2}]}]")
    found = tablelaw.Encounter(path).compare(rule, fights=9, seed=1)
    assert ("figcaption", "X") in Page(answer_fragment(found)).texts


def test_variants_may_keep_time_differently(run):
    shown = run("compare scion/duel fixed-turn-order --fights 50 --report page.html").stdout
    assert "length in ticks" in shown
    assert "length in rounds" in shown
