"""The installed package, as its users call it."""

import doctest
import itertools
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import nqueens

Attack = Callable[[int, int, int], bool]

# Whether pieces attack each other on a board of size n, if one is `down` rows below and `right` columns beside the other.
ATTACKS: dict[str | None, Attack] = {
    None: lambda n, down, right: abs(right) == down,
    "semi": lambda n, down, right: right == -down,
    "super": lambda n, down, right: abs(right) == down or abs(right) * down == 2,
    "torus": lambda n, down, right: (down + right) % n == 0 or (down - right) % n == 0,
    "torus-semi": lambda n, down, right: (down + right) % n == 0,
}


def naive(n: int, attacks: Attack) -> list[tuple[int, ...]]:
    boards: list[tuple[int, ...]] = [()]
    for row in range(n):
        boards = [
            (*board, new)
            for board in boards
            for new in range(n)
            if not any(old == new or attacks(n, row - above, new - old) for above, old in enumerate(board))
        ]
    return boards


@pytest.mark.parametrize("variant", ATTACKS)
def test_counts_and_solutions_equal_a_naive_search(variant: str | None) -> None:
    for n in [*range(8), *([10] if variant == "super" else [])]:
        expected = naive(n, ATTACKS[variant])
        assert list(nqueens.solutions(n, variant=variant)) == expected
        assert nqueens.count(n, variant=variant, threads=2) == len(expected)
    expected = [board for board in expected if board[-1] == 2 and board[-2] != 0]
    assert list(nqueens.solutions(n, queens=["c1"], blocked=iter(["a2"]), variant=variant)) == expected
    assert nqueens.count(n, queens="c1", blocked={"a2"}, variant=variant) == len(expected)


def test_the_examples_in_the_docstrings_hold() -> None:
    assert tuple(doctest.testmod(nqueens)) == (0, 5)


def test_classes_has_every_figure() -> None:
    assert nqueens.classes(12) == (14200, 1787, 80, 8, 1765, 18, 4)
    assert nqueens.classes(13, variant="super") == (1876, 239, 28, 4, 231, 6, 2)


def test_a_row_and_a_column_name_the_square_that_a_solution_has_there() -> None:
    for solution in nqueens.solutions(6):
        assert list(nqueens.solutions(6, queens=enumerate(solution))) == [solution]
        assert nqueens.count(6, blocked=[(0, solution[0])]) == 3
    assert nqueens.count(8, queens=[(4, 1), "d5"]) == 2


@pytest.mark.parametrize("engine", [None, "auto", "split", "backtrack"])
def test_symmetric_and_unique_counts_are_the_same_on_any_engine(engine: str | None) -> None:
    assert [nqueens.count(12, symmetric=turn, engine=engine) for turn in ("half", "quarter")] == [80, 8]
    assert nqueens.count(34, symmetric="quarter", engine=engine) == 0
    assert nqueens.count(10, unique=True, engine=engine) == 92


@pytest.mark.filterwarnings("ignore:.*budget")
def test_an_estimate_is_for_the_engine_and_the_turn_that_it_is_given() -> None:
    assert nqueens.estimate(40, symmetric="half", engine="backtrack", budget=0.1).engine == "backtrack"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"symmetric": "third"}, "half, quarter"),
        ({"symmetric": True}, "symmetric must be"),
        ({"symmetric": "half", "n": 65}, "from 0 to 64"),
        ({"symmetric": "half", "queens": "a1"}, "symmetric"),
        ({"symmetric": "half", "variant": "super"}, "not for superqueens"),
        ({"engine": "fast"}, "split, backtrack"),
        ({"engine": "split", "variant": "torus"}, "both colours"),
        ({"unique": "no"}, "True or False"),
        *(
            ({"unique": True} | it, "free board")
            for it in ({"blocked": "a1"}, {"variant": "semi"}, {"symmetric": "half"})
        ),
        ({"journal": 3}, "journal must be"),
    ],
)
def test_a_count_that_makes_no_sense_is_refused_before_it_begins(arguments: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        nqueens.count(**dict[str, Any](n=29, journal=False) | arguments)


def cut_in_half(journal: Path) -> None:
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[: len(lines) // 2]))


@pytest.mark.skipif("NQUEENS" not in os.environ, reason="NQUEENS must name the command")
def test_a_journal_resumes_in_the_command_and_the_reverse(tmp_path: Path) -> None:
    journal = tmp_path / "a.journal"
    assert nqueens.count(13, blocked=[(12, 0)], engine="backtrack", journal=journal) == 70952
    cut_in_half(journal)
    command = [os.environ["NQUEENS"], "13", "--blocked", "a1", "--journal", str(journal)]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ran.stdout == "70952\n" and "resuming" in ran.stderr

    journal.unlink()
    subprocess.run([*command, "--engine", "backtrack"], capture_output=True, check=True)
    units = journal.read_text().count("\nunit ")
    cut_in_half(journal)
    begun = journal.read_text()
    assert 0 < begun.count("\nunit ") < units
    assert nqueens.count(13, blocked="a1", journal=str(journal)) == 70952
    assert journal.read_text().startswith(begun) and journal.read_text().count("\nunit ") == units


def test_a_file_that_is_not_this_counts_journal_is_left_alone(tmp_path: Path) -> None:
    assert nqueens.count(10, unique=True, journal=tmp_path / "ten") == 92
    (tmp_path / "notes").write_text("some notes\n")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(ValueError, match=path.name):
            nqueens.count(11, journal=path)
        assert path.read_bytes() == before
    with pytest.raises(FileNotFoundError):
        nqueens.count(8, journal=tmp_path / "absent" / "journal")


def output_of(script: str, folder: Path) -> str:
    script = f"import os, nqueens; os.chdir({str(folder)!r})\n{script}"
    return subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120).strip()


@pytest.mark.parametrize(("journal", "files"), [(None, ["nqueens-26.journal"]), ("mine", ["mine"]), (False, [])])
def test_a_long_count_keeps_a_journal_that_resumes_right_after_ctrl_c(
    journal: object, files: list[str], tmp_path: Path
) -> None:
    script = f"""
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
for attempt in range(3):
    try:
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        nqueens.count(26, journal={journal!r})
    except KeyboardInterrupt:
        print(attempt, end="")
"""
    assert output_of(script, tmp_path) == "012"
    assert [path.name for path in tmp_path.iterdir()] == files


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize("taken", [0, 1, 5000])
def test_an_iterator_goes_on_in_both_processes_after_a_fork(taken: int, tmp_path: Path) -> None:
    script = f"""
import itertools, multiprocessing, nqueens
expected, rest, unused = list(nqueens.solutions(12)), nqueens.solutions(12), nqueens.solutions(20)
begun = list(itertools.islice(rest, {taken}))
next(unused)
def finish():
    global unused
    del unused
    print(begun + list(rest) == list(nqueens.solutions(12)) == expected, end=" ", flush=True)
child = multiprocessing.get_context("fork").Process(target=finish)
child.start()
child.join()
finish()
"""
    assert output_of(script, tmp_path) == "True True"


@pytest.mark.filterwarnings("ignore:.*budget")
def test_an_estimate_may_be_for_a_bigger_machine() -> None:
    estimate = nqueens.estimate(27, threads=100_000, budget=0.2)
    assert 0 < estimate.wall_seconds < estimate.low < estimate.core_seconds < estimate.high
    assert (estimate.threads, estimate.engine) == (100_000, "split")


def test_solutions_are_lazy_and_end_for_good() -> None:
    first, second = itertools.islice(nqueens.solutions(24), 2)
    assert first[:5] == (0, 2, 4, 1, 3) and first < second
    assert sum(1 for _ in nqueens.solutions(12)) == 14200
    none = nqueens.solutions(8, queens="a1, h8")
    assert list(none) == list(none) == []


@pytest.mark.parametrize("function", [nqueens.count, nqueens.solutions, nqueens.estimate])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *(({"n": n}, "from 0 to 32") for n in (-1, 33, 10**30, 8.0, "8", None, True)),
        *(({"threads": threads}, "threads must be") for threads in (0, -1, 10**7, 1.5)),
        ({"queens": ["i9"]}, "off the 8 by 8 board"),
        ({"queens": ["4b"]}, "not a square"),
        *(({"blocked": bad}, "blocked must be squares") for bad in ((0, 1), [(0, 1, 2)], [{0, 1}], [b"a1"])),
        *(({"queens": [bad]}, "column in queens must be .* from 0 to 7") for bad in ((8, 0), (0, -1), ("a", 1))),
        ({"queens": 5}, "queens must be squares"),
        ({"variant": "rook"}, "torus-semi"),
        ({"variant": 1}, "variant must be"),
    ],
)
def test_bad_input_is_refused_at_once(function: Callable[..., object], arguments: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        function(**{"n": 8} | arguments)


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf"), "1"])
def test_a_bad_budget_is_refused(budget: Any) -> None:
    with pytest.raises(ValueError, match="above zero"):
        nqueens.estimate(8, budget=budget)


@pytest.mark.parametrize("call", ["count(28)", "classes(28)", "estimate(28, budget=1e6)", "solutions(28)"])
def test_ctrl_c_ends_a_call_that_would_take_years_and_other_threads_run_meanwhile(call: str, tmp_path: Path) -> None:
    # The signal comes from a thread that needs the GIL. The deque drains an iterator without running Python code.
    script = f"""
import collections, signal, threading, nqueens
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    collections.deque(nqueens.{call}, maxlen=0)
except KeyboardInterrupt:
    print(nqueens.count(8))
"""
    assert output_of(script, tmp_path) == "92"
