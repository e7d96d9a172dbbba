"""The installed package, as its users call it."""

import doctest
import itertools
import subprocess
import sys
from collections.abc import Callable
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
    assert tuple(doctest.testmod(nqueens)) == (0, 4)


def test_classes_has_every_figure() -> None:
    assert nqueens.classes(12) == (14200, 1787, 80, 8, 1765, 18, 4)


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
        ({"blocked": [(0, 1)]}, "blocked must be squares"),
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
def test_ctrl_c_ends_a_call_that_would_take_years_and_other_threads_run_meanwhile(call: str) -> None:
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
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120).strip() == b"92"
