#!/usr/bin/env python3
"""Simulate a run on many threads by replaying the unit times in its journals, and print the efficiency.

Units start in the order of their numbers, each on the first thread that is free, as in a real run. The simulation
leaves out planning, and all that threads cost each other: memory bandwidth, shared caches, clock speed. It does not
verify checksums; `nqueens merge` does.
"""

import argparse
import heapq
import sys
from pathlib import Path


def unit_seconds(journals: list[Path]) -> list[float]:
    """The time of each unit of the count, in order."""
    headers: set[str] = set()
    seconds: dict[int, float] = {}
    for journal in journals:
        for line in journal.read_text(encoding="utf-8-sig").splitlines():
            match line.split():
                case ["nqueens-journal", "1", *_]:
                    headers.add(line)
                case ["unit", unit, _value, _witness, microseconds, _checksum]:
                    seconds.setdefault(int(unit), int(microseconds) / 1e6)
    if len(headers) != 1:
        raise ValueError("expected the journals of exactly one count")
    fields = dict(field.split("=") for field in headers.pop().split() if "=" in field)
    units = int(fields["units"])
    if not seconds or sorted(seconds) != list(range(units)):
        raise ValueError(f"the journals hold {len(seconds)} of {units} units")
    return [seconds[unit] for unit in range(units)]


def wall_seconds(units: list[float], threads: int) -> float:
    free_at = [0.0] * threads
    for unit in units:
        heapq.heapreplace(free_at, free_at[0] + unit)
    return max(free_at)


def thread_counts(text: str) -> list[int]:
    counts = [int(count) for count in text.split(",")]
    if min(counts) < 1:
        raise ValueError(text)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journals", nargs="+", type=Path, metavar="JOURNAL", help="the journals of one whole count")
    parser.add_argument("--threads", type=thread_counts, default=[16, 64, 256, 512], metavar="T,...")
    arguments = parser.parse_args()
    try:
        units = unit_seconds(arguments.journals)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")

    core = sum(units)
    print(f"# simulated from {len(units)} units: {core:.3f} core seconds, the longest {max(units):.6f}")
    print("threads,wall_seconds,efficiency")
    for threads in arguments.threads:
        wall = wall_seconds(units, threads)
        print(f"{threads},{wall:.6f},{core / (threads * wall):.4f}")


if __name__ == "__main__":
    main()
