"""Draws time against N for both engines and the textbook search."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, NullLocator

from results import Row, distinct

# Colours that stay apart for colour-blind readers (Okabe and Ito), with a marker each for print.
LINES = {
    "textbook": ("textbook bitboard search", "#666666", "^"),
    "backtrack": ("backtracker", "#D55E00", "s"),
    "split": ("colour split", "#0072B2", "o"),
}
YEAR = 365.25 * 86400
TICKS = {
    0.001: "1 ms",
    0.03: "30 ms",
    1: "1 s",
    60: "1 min",
    3600: "1 hour",
    86400: "1 day",
    YEAR / 12: "1 month",
    YEAR: "1 year",
    30 * YEAR: "30 years",
}


def column(rows: list[Row], name: str) -> list[float]:
    return [float(row[name]) for row in rows]


def draw(path: Path, measured: list[Row], projected: list[Row]) -> None:
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.set_yscale("log")
    for engine, (label, colour, marker) in LINES.items():
        rows = [row for row in measured if row["engine"] == engine]
        axes.plot(column(rows, "n"), column(rows, "cpu_seconds"), label=label, color=colour, marker=marker, ms=5)
    if projected:
        label, colour, marker = LINES["split"]
        sizes = column(projected, "n")
        times, low, high = (column(projected, f"projected_{name}") for name in ("core_seconds", "low", "high"))
        axes.plot(sizes, times, "--", label=f"{label}, projected", color=colour, marker=marker, ms=5, mfc="white")
        axes.fill_between(sizes, low, high, color=colour, alpha=0.15, linewidth=0)

    bottom, top = axes.get_ylim()
    ticks = {seconds: name for seconds, name in TICKS.items() if bottom <= seconds <= top}
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_locator(MultipleLocator(2))
    axes.set(xlabel="board size N", ylabel="core time")
    axes.set_title("Time to count Q(N) on " + " and ".join(distinct(measured + projected, "cpu")), fontsize=11)
    axes.grid(color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")

    # With a fixed salt and no date, the same data gives the same file.
    with matplotlib.rc_context({"svg.hashsalt": "nqueens", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})
