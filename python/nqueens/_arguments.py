"""Checks the arguments that the public functions share."""

import itertools
import math
import numbers
import operator
import os
import re
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from pathlib import Path
from typing import Literal

from . import _native

Square = str | tuple[int, int]
Journal = str | os.PathLike[str] | Literal[False] | None


class WrongTypeError(TypeError, ValueError):
    """An argument of the wrong type. All bad input is a ValueError."""


def whole_number(name: str, value: int, least: int, most: int) -> int:
    rule = f"{name} must be a whole number from {least} to {most}, not {value!r}"
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise WrongTypeError(rule)
    if not least <= (number := operator.index(value)) <= most:
        raise ValueError(rule)
    return number


def threads(value: int | None, most: int = _native.MAX_THREADS) -> int | None:
    return None if value is None else whole_number("threads", value, 1, most)


def budget(seconds: object) -> float:
    rule = f"budget must be a number of seconds above zero, not {seconds!r}"
    if not isinstance(seconds, numbers.Real):
        raise WrongTypeError(rule)
    if not 0 < float(seconds) < math.inf:
        raise ValueError(rule)
    return float(seconds)


def choice(name: str, value: str | None, example: str) -> str | None:
    if not isinstance(value, str | None):
        raise WrongTypeError(f"{name} must be a name such as {example!r}, not {value!r}")
    return value


def engine(value: str | None) -> str | None:
    return None if value == "auto" else choice("engine", value, "split")


def flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise WrongTypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def journal(path: Journal, board: _native.Board, engine: str | None) -> Path | None:
    if path is None:
        return board.default_journal(engine)
    if path is False:
        return None
    if not isinstance(path, str | bytes | os.PathLike) or not os.fspath(path):
        raise WrongTypeError(f"journal must be the path of a file, or False for none, not {path!r}")
    return Path(os.fsdecode(path))


def square(name: str, value: Square, size: int) -> Square:
    """A name as it is, or a row and a column as a file and a rank."""
    if isinstance(value, str):
        return value
    # A set has no order, and bytes are text.
    is_ordered = isinstance(value, Iterable) and not isinstance(value, AbstractSet | Mapping | bytes)
    if not is_ordered or len(pair := list(itertools.islice(value, 3))) != 2:
        raise WrongTypeError(
            f"{name} must be squares such as 'b4' or (row, column), not {value!r}; for a solution, pass enumerate(it)"
        )
    row, column = (whole_number(f"each row and column in {name}", number, 0, size - 1) for number in pair)
    return column, size - 1 - row


def squares(name: str, value: Iterable[Square], size: int) -> list[Square]:
    if isinstance(value, str):
        return re.findall(r"[^\s,;]+", value)
    return [square(name, each, size) for each in (value if isinstance(value, Iterable) else [value])]


def board(
    n: int, queens: Iterable[Square], blocked: Iterable[Square], variant: str | None, symmetric: str | None = None
) -> _native.Board:
    turn = choice("symmetric", symmetric, "half")
    size = whole_number("n", n, 0, _native.MAX_SIZE if turn is None else _native.MAX_SYMMETRIC_SIZE)
    piece = "queens" if variant is None else choice("variant", variant, "semi")
    return _native.Board(size, str(piece), turn, squares("queens", queens, size), squares("blocked", blocked, size))
