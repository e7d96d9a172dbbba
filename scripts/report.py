#!/usr/bin/env python3
"""Remakes the plot, and the tables in README.md and docs/, from the data in results/.

A table stands between the lines `<!-- results: NAME -->` and `<!-- end -->`. Needs scripts/requirements.txt.
"""

import argparse
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import plot
from results import ROOT, Row, distinct, load

PLOT = ROOT / "docs" / "times.svg"
BLOCK = re.compile(r"(<!-- results: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
UNITS = [(plot.YEAR, "years"), (86400, "days"), (3600, "hours"), (60, "min"), (1, "s")]
ENGINES = {"textbook": "Textbook search", "backtrack": "Backtracker", "split": "Colour split"}
NO_DATA = "Not measured: run `scripts/measure.py`."

Columns = dict[str, Callable[[Row], str]]


def duration(text: str) -> str:
    """Seconds to about three figures, in a unit that suits them."""
    if not text:
        return ""
    length, unit = next((unit for unit in UNITS if float(text) >= unit[0]), (0.001, "ms"))
    number = float(text) / length
    return f"{number:,.{(number < 100) + (number < 10 and unit != 'ms')}f} {unit}"


def text(name: str) -> Callable[[Row], str]:
    return lambda row: row.get(name, "")


def time(name: str) -> Callable[[Row], str]:
    return lambda row: duration(row.get(name, ""))


def peak_memory(row: Row) -> str:
    return f"{int(row['peak_bytes']) / 1e6:.0f} MB" if row["peak_bytes"] else ""


def table(rows: list[Row], columns: Columns, sources: list[Row] | None = None) -> str:
    """A Markdown table, and under it the one CPU and commit of its figures, unless it has columns for them."""
    if not rows:
        return NO_DATA
    lines = [list(columns), ["--:"] * len(columns), *([cell(row) for cell in columns.values()] for row in rows)]
    markdown = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if "Commit" in columns:
        return markdown
    match [distinct(sources or rows, name) for name in ("cpu", "commit")]:
        case [[cpu], [commit]]:
            return f"{markdown}\n\n{cpu}; commit {commit}."
        case mixed:
            sys.exit(f"a table mixes {mixed}: measure all of it again")


def engines() -> str:
    sources = load("engines")
    by_size: dict[int, Row] = {}
    for row in sources:
        by_size.setdefault(int(row["n"]), dict(row))[row["engine"]] = row["cpu_seconds"]
    columns = {"N": text("n"), "Q(N)": text("solutions")} | {title: time(name) for name, title in ENGINES.items()}
    return table([by_size[size] for size in sorted(by_size)], columns, sources)


TIMES = {"Wall time": time("wall_seconds"), "Core time": time("cpu_seconds")}
TABLES: dict[str, Columns] = {
    "values": {"N": text("n"), "Q(N)": text("solutions"), "Engine": text("engine"), "Threads": text("threads")}
    | TIMES
    | {"Peak memory": peak_memory},
    "kernels": {"Search": text("engine"), "N": text("n"), "Kernel": text("kernel"), "Core time": time("cpu_seconds")},
    "variants": {
        "Variant": text("variant"),
        "N": text("n"),
        "Kernel": text("kernel"),
        "Textbook search": time("textbook_cpu_seconds"),
        "Backtracker": time("cpu_seconds"),
        "Speed-up": lambda row: f"{float(row['textbook_cpu_seconds']) / float(row['cpu_seconds']):.0f}",
    },
    "chunks": {
        "N": text("n"),
        "Chunk": text("chunk"),
        "Sum": text("sum"),
        "Core time": time("cpu_seconds"),
        "Peak memory": peak_memory,
    },
    "projections": {
        "N": text("n"),
        "Projected core time": time("projected_core_seconds"),
        "Low": time("projected_low"),
        "High": time("projected_high"),
    },
    "listing": {"N": text("n"), "Threads": text("threads")} | TIMES | {"Peak memory": peak_memory},
    "scaling": {
        "Command": lambda row: f"`{row['job']}`",
        "Threads": text("threads"),
        "Wall time": time("wall_seconds"),
        "Speed-up": lambda row: f"{float(row['speed_up']):.2f}",
    },
    "splits": {
        "Option": lambda row: f"`{row['option']}`",
        "N": text("n"),
        "Solutions": text("solutions"),
        "Core time": time("cpu_seconds"),
    },
    "replay": {
        "N": text("n"),
        "Shard": text("shard"),
        "Threads": text("threads"),
        "Tasks": text("tasks"),
        "Simulated efficiency": lambda row: f"{float(row['efficiency']):.0%}",
    },
    "journals": {
        "Variant": text("variant"),
        "N": text("n"),
        "Plan": text("plan"),
        "Solutions": text("solutions"),
        "Time of all units": time("core_seconds"),
        "CPU": text("cpu"),
        "Commit": lambda row: row["commit"].replace(" and ", ", "),
    },
}


def block(name: str, page: Path) -> str:
    match name:
        case "plot":
            link = Path(os.path.relpath(PLOT, page.parent)).as_posix()
            return (
                f"![Core time against N for both engines and the textbook search]({link})"
                if load("engines")
                else NO_DATA
            )
        case "engines":
            return engines()
        case _:
            return table(load(name), TABLES[name])


def remade(page: Path) -> str:
    return BLOCK.sub(lambda found: f"{found[1]}{block(found[2], page)}\n{found[3]}", page.read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a table is out of date")
    check = parser.parse_args().check

    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        if (new := remade(page)) != page.read_text("utf-8"):
            if check:
                sys.exit(f"{page.relative_to(ROOT)} does not match results/: run scripts/report.py")
            page.write_text(new, "utf-8")
    if not check and load("engines"):
        plot.draw(PLOT, load("engines"), load("projections"))


if __name__ == "__main__":
    main()
