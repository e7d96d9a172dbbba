#!/usr/bin/env python3
"""Simulate a run on many threads by replaying the unit times in its journals, and print the efficiency.

Units start in the order of their numbers, each on the first thread that is free, as in a real run. The simulation
leaves out planning, and all that threads cost each other: memory bandwidth, shared caches, clock speed.
"""

import argparse
import heapq
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path


def bodies(journal: Path) -> Iterator[str]:
    """The header, and then each line whose checksum is right, without the checksums. See docs/journal.md."""
    header = ""
    for line in journal.read_text(encoding="utf-8-sig", errors="replace").splitlines():
        body, _, checksum = line.strip().rpartition(" ")
        if checksum == f"{zlib.crc32((header + body).encode()):08x}":
            header = header or body
            yield body
        elif line.strip() and not header:
            raise ValueError(f"{journal} is not a journal")


def unit_seconds(journals: list[Path]) -> list[float]:
    """The time of each unit of the count, in order."""
    headers: set[str] = set()
    seconds: dict[int, float] = {}
    for journal in journals:
        for body in bodies(journal):
            match body.split():
                case ["nqueens-journal", "1" | "2", *_]:
                    headers.add(body)
                case ["unit" | "redo", unit, _value, _witness, microseconds, *_]:
                    seconds.setdefault(int(unit), int(microseconds) / 1e6)
    if len(headers) != 1:
        raise ValueError("expected the journals of exactly one count")
    fields = dict(field.split("=") for field in headers.pop().split() if "=" in field)
    units = int(fields["units"])
    if sorted(seconds) != list(range(units)):
        raise ValueError(f"the journals hold {len(seconds)} of {units} units")
    if not any(seconds.values()):
        raise ValueError("this count took no time to speak of")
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
