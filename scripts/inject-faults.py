#!/usr/bin/env python3
"""Flips random bits in the heap of a running count, and reports what its self-checks catch. Needs Linux.

It first makes a sound journal of the same count, for as long as a trial may last, to tell which units came out wrong.
A trial is *caught* if its journal records a failure, so that none of its units counts.
"""

import argparse
import os
import random
import signal
import struct
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

PAGE = os.sysconf("SC_PAGE_SIZE")

# Smaller mappings are stacks, and the allocator's own books.
LEAST_HEAP = 8 << 20


def resident_pages(process: int) -> list[int]:
    """The addresses of the pages of the heap that are in memory."""
    pages: list[int] = []
    with open(f"/proc/{process}/pagemap", "rb", buffering=0) as pagemap:
        for line in Path(f"/proc/{process}/maps").read_text().splitlines():
            span, access, _, _, inode, *_ = line.split()
            start, end = (int(address, 16) for address in span.split("-"))
            if access == "rw-p" and inode == "0" and end - start >= LEAST_HEAP:
                entries = os.pread(pagemap.fileno(), (end - start) // PAGE * 8, start // PAGE * 8)
                flags = enumerate(struct.iter_unpack("Q", entries))
                pages += (start + page * PAGE for page, (entry,) in flags if entry >> 63)
    return pages


def flip_bits(count: subprocess.Popen[bytes], rate: float, seconds: float, dice: random.Random) -> None:
    """Goes on until the count ends, or the time is up."""
    end = time.monotonic() + seconds
    while count.poll() is None and time.monotonic() < end:
        with suppress(OSError, IndexError), open(f"/proc/{count.pid}/mem", "r+b", buffering=0) as memory:
            pages = resident_pages(count.pid)
            for _ in range(max(1, round(rate))):
                time.sleep(1 / rate)
                address = dice.choice(pages) + dice.randrange(PAGE)
                byte = os.pread(memory.fileno(), 1, address)[0]
                os.pwrite(memory.fileno(), bytes([byte ^ 1 << dice.randrange(8)]), address)


def run(command: list[str], rate: float, seconds: float, seed: int) -> tuple[str, float, dict[str, list[str]]]:
    """How a count ends, after how many seconds, and the value and the witness of each unit in its journal."""
    with tempfile.TemporaryDirectory() as folder:
        journal, began = Path(folder) / "journal", time.monotonic()
        command = [*command, "--journal", str(journal), "--quiet"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as count:
            with suppress(subprocess.TimeoutExpired):
                flip_bits(count, rate, seconds, random.Random(seed)) if rate else count.wait(seconds)
            count.terminate()
        records = [line.split() for line in journal.read_text(errors="replace").splitlines()]
    units = {fields[1]: fields[2:4] for fields in records if fields[:1] == ["unit"]}
    if any(fields[:1] in (["failed"], ["crashed"]) for fields in records):
        ending = "caught"
    else:
        ending = "went on" if count.returncode in (0, -signal.SIGTERM) else f"ended with status {count.returncode}"
    return ending, time.monotonic() - began, units


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=50, help="flips a second; default: %(default)s")
    parser.add_argument("--seconds", type=float, default=60, help="the longest trial; default: %(default)s")
    parser.add_argument("--trials", type=int, default=10, help="default: %(default)s")
    parser.add_argument("command", nargs="+", help="after --, such as: nqueens 22 --shard 3/8")
    args = parser.parse_args()

    _, _, sound = run(args.command, 0, args.seconds, 0)
    endings: Counter[str] = Counter()
    for seed in range(args.trials):
        ending, seconds, units = run(args.command, args.rate, args.seconds, seed)
        compared = units.keys() & sound.keys()
        wrong = sum(units[unit] != sound[unit] for unit in compared)
        print(f"{ending} after {seconds:.1f} s, with {wrong} of {len(compared)} units wrong", flush=True)
        endings[ending] += 1
    print(", ".join(f"{ending}: {trials}" for ending, trials in endings.most_common()))


if __name__ == "__main__":
    main()
