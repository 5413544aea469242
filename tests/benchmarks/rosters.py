"""Time and memory to pick one character from a long bestiary, and to refuse a longer one."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl

FIELDS = ["Name", "AC", "Hit Points", "Init", "To Hit", "Damage"]
HEADER = [*FIELDS, *(f"Trait {number}" for number in range(29)), "Lore"]
SIZES = (2_000, 20_000, 21_000)
LOAD = "import sys, tablelaw; tablelaw.Encounter(sys.argv[1])"


def row(number):
    traits = (number * it % 97 if it % 2 else f"word {it}" for it in range(29))
    lore = f"Beast {number} hides, waits and bites. " * 6
    return [f"Beast {number}", "13 (hide)", "11 (2d8+2)", "+2", "+4", "2d8+4", *traits, lore]


def save(path, size):
    rows = map(row, range(size))
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for each in (HEADER, *rows):
            sheet.append(each)
        book.save(path)
        return
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows((HEADER, *rows))
        elif path.suffix == ".json":
            json.dump([dict(zip(HEADER, each, strict=True)) for each in rows], file, indent=1)
        else:
            for each in rows:
                lines = (f"{key}: {it}\n" for key, it in zip(HEADER[:10], each, strict=False))
                file.write("- " + "  ".join(lines))


def cost(bestiary, size):
    fight = bestiary.with_name("fight.yaml")
    pick = f"{{from: {bestiary.name}, name: Beast 1999}}"
    fight.write_text(f"ruleset: d20\nsides: {{a: [{pick}], b: [{{name: Foe}}]}}")
    process = subprocess.Popen([sys.executable, "-c", LOAD, fight], stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert bool(status) == (size == SIZES[-1])
    return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024} MB"


if __name__ == "__main__":
    print("| File | 2,000 rows | 20,000 rows | Refusing 21,000 |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".csv", ".json", ".yaml", ".xlsx"):
            path, costs = Path(folder, f"bestiary{suffix}"), []
            for size in SIZES:
                save(path, size)
                costs.append(cost(path, size))
            print(f"| `{suffix}` | {' | '.join(costs)} |")
