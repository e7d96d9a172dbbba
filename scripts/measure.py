#!/usr/bin/env python3
"""Measures a release build and records the results in results/, each with its CPU, commit and command.

Run it on a quiet machine, and then run report.py. Each row is saved as soon as it is measured, in place of the last one
of its kind, so a section can be stopped, repeated or extended with --sizes. Needs a Unix.
"""

import argparse
import csv
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from results import ROOT, store

BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
PROGRAMS = {"nqueens": BUILD / "nqueens"} | {name: BUILD / "examples" / name for name in ("baseline", "replay")}

ENGINE_SIZES = {"split": range(14, 22), "backtrack": range(14, 19), "textbook": range(14, 17)}
KERNEL_SIZES = {"split": 19, "backtrack": 16}
VARIANT_SIZES = {"semi": 14, "super": 17, "torus": 19, "torus-semi": 15}
CHUNKS = [(24, 365), (24, 1083), (25, 63)]
SPLITS = [(17, "--variant semi"), (19, "--variant semi"), (32, "--symmetric half"), (49, "--symmetric quarter")]
REPLAYS = [(20, "0/1", 256), (21, "0/1", 256), (24, "0/64", 8)]
SCALING_SIZES = {"split": 20, "backtrack": 18}
PARTS = [("rowset 29 59bca1d", 29), ("half 25 b13", 25)]
START_LINE = re.compile(r"^start .* kernel=(?P<kernel>\S+) .*? cpu=(?P<cpu>.*) [0-9a-f]{8}$", re.MULTILINE)

# A short command gets the best of several runs, and a long one runs once.
MOST_RUNS = 3
REPEAT_WITHIN_SECONDS = 3.0


@dataclass
class Run:
    command: str
    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int

    def json(self) -> Any:
        return json.loads(self.output)

    def times(self) -> dict[str, str]:
        return {"wall_seconds": f"{self.wall_seconds:.4f}", "cpu_seconds": f"{self.cpu_seconds:.4f}"}


def run(command: str, keep_output: bool = True) -> Run:
    """Runs a command once. The program checks its own count, and a failure ends the script."""
    name, *arguments = shlex.split(command)
    sink = subprocess.PIPE if keep_output else subprocess.DEVNULL
    began = time.perf_counter()
    with subprocess.Popen([PROGRAMS[name], *arguments], stdout=sink, text=True, cwd=ROOT) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(command, output.strip(), time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak_bytes)


def best(command: str, keep_output: bool = True) -> Run:
    runs: list[Run] = []
    while len(runs) < MOST_RUNS and sum(done.wall_seconds for done in runs) < REPEAT_WITHIN_SECONDS:
        runs.append(run(command, keep_output))
    return min(runs, key=lambda done: done.wall_seconds)


@functools.cache
def machine() -> Any:
    return run("nqueens info --json").json()


@functools.cache
def commit() -> str:
    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()

    changed = git("status", "--porcelain", "src", "benches", "examples", "Cargo.toml", "Cargo.lock")
    return git("rev-parse", "--short", "HEAD") + ("-dirty" if changed else "")


def record(table: str, key: dict[str, Any], fields: dict[str, Any], source: Run, **origin: str) -> None:
    """Saves a row. It comes from this machine and this commit, unless `origin` says otherwise."""
    print(table, *(f"{name}={value}" for name, value in (key | fields).items()), flush=True)
    row = key | fields | {"cpu": machine()["cpu"], "commit": commit(), "command": source.command} | origin
    store(table, {name: str(value) for name, value in row.items()}, list(key))


def pick(fields: Any, *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names}


def count_alone(engine: str, size: int, kernel: str) -> tuple[Run, dict[str, str]]:
    """Times one thread of an engine or a baseline."""
    if engine in KERNEL_SIZES:
        done = best(f"nqueens count {size} --engine {engine} --kernel {kernel} --threads 1 --no-journal --quiet")
    else:
        done = best(f"baseline {engine} {size}")
        if done.output != run(f"nqueens count {size} --quiet").output:
            sys.exit(f"wrong count: {done.command}")
    return done, {"solutions": done.output} | done.times()


def values(args: argparse.Namespace) -> None:
    """Q(N) on all threads, for N = 16 to 21"""
    for size in args.sizes or range(16, 22):
        done = best(f"nqueens count {size} --no-journal --json --quiet")
        fields = pick(done.json(), "solutions", "engine", "kernel", "threads") | done.times()
        record("values", {"n": size}, fields | {"peak_bytes": done.peak_bytes}, done)


def journal(args: argparse.Namespace) -> None:
    """adds a finished run in --journal to the long counts, with the CPU, kernel and times that it records"""
    if not args.journal:
        sys.exit("the journal section needs --journal")
    done = run(f"nqueens merge {shlex.quote(os.path.relpath(args.journal, ROOT))} --json --quiet")
    merged = done.json()
    starts = [found.groupdict() for found in START_LINE.finditer(args.journal.read_text("utf-8-sig"))]
    kernel, cpu = (" and ".join(sorted({start[name] for start in starts})) for name in ("kernel", "cpu"))
    fields = pick(merged, "solutions", "engine") | {"kernel": kernel, "core_seconds": f"{merged['core_seconds']:.1f}"}
    key = {"variant": merged.get("variant", "queens"), "n": merged["n"], "plan": merged["plan"]}
    record("journals", key, fields, done, cpu=cpu, commit=args.commit or commit())


def engines(args: argparse.Namespace) -> None:
    """one thread of each engine and of the textbook search, against N"""
    for engine in [args.engine] if args.engine else ENGINE_SIZES:
        kernel = machine()["kernel"] if engine in KERNEL_SIZES else "scalar"
        for size in args.sizes or ENGINE_SIZES[engine]:
            done, fields = count_alone(engine, size, kernel)
            record("engines", {"engine": engine, "n": size}, {"kernel": kernel} | fields, done)


def kernels(args: argparse.Namespace) -> None:
    """one thread of each kernel, and of a scalar search with the backtracker's symmetries"""
    contenders = [(engine, size, kernel) for engine, size in KERNEL_SIZES.items() for kernel in machine()["kernels"]]
    for engine, size, kernel in [*contenders, ("symmetric", KERNEL_SIZES["backtrack"], "scalar")]:
        done, fields = count_alone(engine, size, kernel)
        record("kernels", {"engine": engine, "kernel": kernel}, {"n": size} | fields, done)


def variants(args: argparse.Namespace) -> None:
    """one thread of the backtracker on each variant and vector kernel, and of the variant's textbook search"""
    for variant, size in VARIANT_SIZES.items():
        textbook = best(f"baseline {variant} {size}")
        for kernel in sorted(set(machine()["kernels"]) - {"portable"}):
            options = f"--variant {variant} --engine backtrack --kernel {kernel} --threads 1 --no-journal --quiet"
            done = best(f"nqueens count {size} {options}")
            if done.output != textbook.output:
                sys.exit(f"wrong count: {textbook.command}")
            fields = {"n": size, "solutions": done.output, "textbook_cpu_seconds": f"{textbook.cpu_seconds:.4f}"}
            record("variants", {"variant": variant, "kernel": kernel}, fields | done.times(), done)


def splits(args: argparse.Namespace) -> None:
    """one thread of the split on semi-queens and on symmetric counts"""
    for size, option in SPLITS:
        done = best(f"nqueens count {size} {option} --engine split --threads 1 --no-journal --quiet")
        record("splits", {"option": option, "n": size}, {"solutions": done.output} | done.times(), done)


def replay(args: argparse.Namespace) -> None:
    """big machines, simulated from the times of their tasks"""
    for size, shard, threads in REPLAYS:
        if not args.sizes or size in args.sizes:
            done = run(f"replay {size} {shard} {threads}")
            for row in csv.DictReader(done.output.splitlines()):
                key = pick(row, "n", "shard", "threads")
                record("replay", key, {name: value for name, value in row.items() if name not in key}, done)


def chunks(args: argparse.Namespace) -> None:
    """one thread on some chunks of N = 24 and 25"""
    for size, chunk in CHUNKS:
        if not args.sizes or size in args.sizes:
            done = best(f"nqueens chunk {size} {chunk} --threads 1 --quiet")
            fields = {"sum": done.output, "kernel": machine()["kernel"], "peak_bytes": done.peak_bytes}
            record("chunks", {"n": size, "chunk": chunk}, fields | done.times(), done)


def projections(args: argparse.Namespace) -> None:
    """estimates for N = 25 to 30, from --budget seconds of samples each"""
    for size in args.sizes or range(25, 31):
        done = run(f"nqueens estimate {size} --budget {args.budget} --json --quiet")
        estimate = done.json()
        fields = {f"projected_{name}": f"{estimate[name]:.3g}" for name in ("core_seconds", "low", "high")}
        record("projections", {"n": size}, fields | pick(estimate, "engine", "kernel"), done)


def listing(args: argparse.Namespace) -> None:
    """every solution of N = 16, written to the null device"""
    for size in args.sizes or [16]:
        done = best(f"nqueens list {size} --format perm --quiet", keep_output=False)
        fields = {"threads": machine()["threads"], "peak_bytes": done.peak_bytes}
        record("listing", {"n": size}, fields | done.times(), done)


def scaling(args: argparse.Namespace) -> None:
    """both engines, and a row set and a half of big boards, on one thread and on all"""
    jobs = [(f"count {size} --engine {engine} --no-journal", size) for engine, size in SCALING_SIZES.items()]
    for job, size in jobs + PARTS:
        # In turn, so that both meet the same spells of noise.
        counts = sorted({1, machine()["threads"]})
        rounds = [[run(f"nqueens {job} --threads {threads} --quiet") for threads in counts] for _ in range(MOST_RUNS)]
        fastest = [min(runs, key=lambda done: done.wall_seconds) for runs in zip(*rounds, strict=True)]
        for threads, done in zip(counts, fastest, strict=True):
            fields = {"n": size, "speed_up": f"{fastest[0].wall_seconds / done.wall_seconds:.4f}"} | done.times()
            record("scaling", {"job": job.removesuffix(" --no-journal"), "threads": threads}, fields, done)


Section = Callable[[argparse.Namespace], None]
USUAL: list[Section] = [values, engines, kernels, variants, splits, chunks, projections, listing, scaling, replay]
SECTIONS = {section.__name__: section for section in [*USUAL, journal]}


def sizes(text: str) -> Iterable[int]:
    first, _, last = text.partition("..")
    return range(int(first), int(last or first) + 1)


def build() -> None:
    targets = ["--bin", "nqueens", "--example", "baseline", "--example", "replay", "--features", "replay"]
    subprocess.run(["cargo", "build", "--release", "--locked", *targets], cwd=ROOT, check=True)


def main() -> None:
    legend = "sections:\n" + "\n".join(f"  {name:12} {section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=legend, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all but journal")
    parser.add_argument("--sizes", type=sizes, metavar="N|A..B", help="board sizes, in place of a section's own")
    parser.add_argument("--engine", choices=ENGINE_SIZES, help="narrows the engines section")
    parser.add_argument("--budget", type=int, default=30, metavar="SECONDS", help="default: %(default)s")
    parser.add_argument("--journal", type=Path, metavar="FILE", help="as written by `nqueens merge --output`")
    parser.add_argument("--commit", help="the commits that ran the journal, as 'A and B', if not this one")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")

    build()
    for section in [SECTIONS[name] for name in args.sections] or USUAL:
        section(args)


if __name__ == "__main__":
    main()
