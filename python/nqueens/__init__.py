"""Exact counts of the ways to place N queens on an N by N board so that none attacks another.

>>> count(12)
14200

A square is a name in chess notation, with "a1" at the bottom left, or a tuple (row, column), from 0 at the top left.
Every function releases the GIL and can be stopped with Ctrl-C. Bad input raises ValueError.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from . import _arguments, _native
from ._arguments import Journal, Square

__all__ = ["Classes", "Estimate", "Square", "classes", "count", "estimate", "solutions"]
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
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    variant: str | None = None,
    symmetric: str | None = None,
    unique: bool = False,
    engine: str | None = None,
    threads: int | None = None,
    journal: Journal = None,
) -> int:
    """The number of solutions on an n by n board.

    Args:
        n: The size of the board, from 0 to 32, or to 64 with `symmetric`.
        queens: Squares that already hold a queen. Queens that attack each other leave no solution.
        blocked: Squares that no queen may use.
        variant: Another piece: "semi", "super", "torus" or "torus-semi".
        symmetric: "half" or "quarter", to count only the solutions of a free board that this turn leaves unchanged.
        unique: Whether to count up to turns and reflections, on a free board of queens or superqueens.
        engine: "split" or "backtrack". The default is the one with less work for this board.
        threads: From 1 to 4096. The default is all that the machine has.
        journal: A file that records finished work, and that a later call or the command `nqueens` resumes from.
            By default only a count that may take an hour of one core keeps one, in the working folder. False keeps none.

    >>> count(8, queens=["b4", "d5"])
    2
    """
    board = _arguments.board(n, queens, blocked, variant, symmetric)
    threads, engine = _arguments.threads(threads), _arguments.engine(engine)
    if _arguments.flag("unique", unique):
        board.check_classes()
    total = board.count(threads, engine, _arguments.journal(journal, board, engine))
    return Classes(*board.classify(threads, engine, total)).unique if unique else total


def solutions(
    n: int,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    variant: str | None = None,
    threads: int | None = None,
) -> Iterator[tuple[int, ...]]:
    """The solutions in lexicographic order, each as the column of every row's queen, from 0 and top row first.

    The arguments are as for `count`. The search keeps only a little ahead of the iterator, and ends with it. After a
    fork, parent and child each go on from where the iterator stood.

    >>> list(solutions(4))
    [(1, 3, 0, 2), (2, 0, 3, 1)]
    >>> count(8, queens=enumerate(next(solutions(8))[:3]))
    1
    """
    return _arguments.board(n, queens, blocked, variant).solutions(_arguments.threads(threads))


def classes(n: int, *, variant: str | None = None, threads: int | None = None, journal: Journal = None) -> Classes:
    """Counts the solutions of a free n by n board, of queens or the variant "super", up to turns and reflections.

    >>> classes(8).unique
    12
    """
    board, threads = _arguments.board(n, (), (), variant), _arguments.threads(threads)
    board.check_classes()
    total = board.count(threads, None, _arguments.journal(journal, board, None))
    return Classes(*board.classify(threads, None, total))


def estimate(
    n: int,
    *,
    queens: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    variant: str | None = None,
    symmetric: str | None = None,
    engine: str | None = None,
    threads: int | None = None,
    budget: float = 10.0,
) -> Estimate:
    """What `count` would cost with these arguments, from a sample of its work that is timed for `budget` seconds.

    `threads` may be up to a million, to see what a bigger machine would do. A budget that is too short for a sound
    estimate gives a RuntimeWarning.
    """
    board = _arguments.board(n, queens, blocked, variant, symmetric)
    threads = _arguments.threads(threads, _native.MAX_ESTIMATE_THREADS)
    return Estimate(*board.estimate(threads, _arguments.engine(engine), _arguments.budget(budget)))
