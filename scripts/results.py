"""The CSV files in results/, which measure.py writes and report.py reads."""

import csv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Row = dict[str, str]


def path_of(table: str) -> Path:
    return ROOT / "results" / f"{table}.csv"


def load(table: str) -> list[Row]:
    """The rows of a table, or none if it has not been measured."""
    if not path_of(table).exists():
        return []
    with path_of(table).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def distinct(rows: list[Row], column: str) -> list[str]:
    """The values in a column. A run that moved between CPUs or commits has several, joined by `and`."""
    return sorted({value for row in rows for value in row[column].split(" and ")})


def store(table: str, row: Row, key: list[str]) -> None:
    """Adds a row to a table, in place of any that agrees with it in the key's columns."""
    rows = [old for old in load(table) if any(old[column] != row[column] for column in key)] + [row]
    rows.sort(key=lambda row: [(0, int(row[c]), "") if row[c].isdigit() else (1, 0, row[c]) for c in key])
    path_of(table).parent.mkdir(exist_ok=True)
    with path_of(table).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, fieldnames=list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
