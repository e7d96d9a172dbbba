"""Exact counts of the ways to place N queens on an N by N board so that none attacks another.

>>> count(12)
14200

Squares are in chess notation, with "a1" at the bottom left. Every function releases the GIL and can be stopped with
Ctrl-C. Bad input raises ValueError.
"""

import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from . import _arguments, _native

__all__ = ["Classes", "Estimate", "classes", "count", "estimate", "solutions"]
__version__ = _native.VERSION


class Classes(NamedTuple):
    """The solutions of a free board, in classes of boards that turns and reflections map to each other."""

    solutions: int
    """All of them (OEIS A000170)."""
    unique: int
    """The number of classes (A002562)."""
    half_turn: int
    """The solutions that a half turn leaves unchanged (A032522)."""
    quarter_turn: int
    """The same for a quarter turn (A033148)."""
    classes_of_8: int
    """The classes with no symmetry (A260320)."""
    classes_of_4: int
    """Those with half-turn symmetry alone (A260319)."""
    classes_of_2: int
    """Those with quarter-turn symmetry (A260318)."""


class Estimate(NamedTuple):
    """What a count would cost on this kind of machine."""

    core_seconds: float
    """The time on one core."""
    low: float
    """The low end of an interval of about 95% around that."""
    high: float
    """The high end."""
    wall_seconds: float
    """The time on `threads` threads."""
    memory_bytes: int
    """The most that the count holds on those."""
    threads: int
    """The threads that the count would have."""
    engine: str
    """The engine that was timed: "split" or "backtrack"."""


def count(
    n: int,
    *,
    queens: Iterable[str] = (),
    blocked: Iterable[str] = (),
    variant: str | None = None,
    threads: int | None = None,
) -> int:
    """The number of solutions on an n by n board.

    Args:
        n: The size of the board, from 0 to 32.
        queens: Squares that already hold a queen. Queens that attack each other leave no solution.
        blocked: Squares that no queen may use.
        variant: Another piece: "semi", "super", "torus" or "torus-semi".
        threads: From 1 to 4096. The default is all that the machine has.

    >>> count(8, queens=["b4", "d5"])
    2
    """
    return _arguments.board(n, queens, blocked, variant).count(_arguments.threads(threads))


def solutions(
    n: int,
    *,
    queens: Iterable[str] = (),
    blocked: Iterable[str] = (),
    variant: str | None = None,
    threads: int | None = None,
) -> Iterator[tuple[int, ...]]:
    """The solutions in lexicographic order, each as the column of every row's queen, from 0 and top row first.

    The arguments are those of `count`. The search keeps only a little ahead of the iterator, and ends with it.

    >>> list(solutions(4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    """
    return _arguments.board(n, queens, blocked, variant).solutions(_arguments.threads(threads))


def classes(n: int, *, threads: int | None = None) -> Classes:
    """Counts the solutions of a free n by n board up to turns and reflections.

    >>> classes(8).unique
    12
    """
    return Classes(*_native.classes(_arguments.size(n), _arguments.threads(threads)))


def estimate(
    n: int,
    *,
    queens: Iterable[str] = (),
    blocked: Iterable[str] = (),
    variant: str | None = None,
    threads: int | None = None,
    budget: float = 10.0,
) -> Estimate:
    """What `count` would cost with these arguments, from a sample of its work that is timed for `budget` seconds.

    `threads` may be up to a million, to see what a bigger machine would do. A budget that is too short for a sound
    estimate gives a RuntimeWarning.
    """
    board = _arguments.board(n, queens, blocked, variant)
    threads = _arguments.threads(threads, _native.MAX_ESTIMATE_THREADS)
    figures, notices = board.estimate(threads, _arguments.budget(budget))
    for notice in notices:
        warnings.warn(notice, RuntimeWarning, stacklevel=2)
    return Estimate(*figures)
