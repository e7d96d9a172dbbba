"""Checks the arguments that the public functions share."""

import math
import numbers
import operator
import re
from collections.abc import Iterable

from . import _native


class WrongTypeError(TypeError, ValueError):
    """An argument of the wrong type. All bad input is a ValueError."""


def whole_number(name: str, value: int, least: int, most: int) -> int:
    rule = f"{name} must be a whole number from {least} to {most}, not {value!r}"
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise WrongTypeError(rule)
    if not least <= (number := operator.index(value)) <= most:
        raise ValueError(rule)
    return number


def size(n: int) -> int:
    return whole_number("n", n, 0, _native.MAX_SIZE)


def threads(value: int | None, most: int = _native.MAX_THREADS) -> int | None:
    return None if value is None else whole_number("threads", value, 1, most)


def budget(seconds: object) -> float:
    rule = f"budget must be a number of seconds above zero, not {seconds!r}"
    if not isinstance(seconds, numbers.Real):
        raise WrongTypeError(rule)
    if not 0 < float(seconds) < math.inf:
        raise ValueError(rule)
    return float(seconds)


def squares(name: str, value: Iterable[str]) -> list[str]:
    if isinstance(value, str):
        return re.findall(r"[^\s,;]+", value)
    names = list(value) if isinstance(value, Iterable) else [value]
    for square in names:
        if not isinstance(square, str):
            raise WrongTypeError(f"{name} must be squares such as 'b4', not {square!r}")
    return names


def board(n: int, queens: Iterable[str], blocked: Iterable[str], variant: str | None) -> _native.Board:
    if not isinstance(variant, str | None):
        raise WrongTypeError(f"variant must be a name such as 'semi', not {variant!r}")
    name = "queens" if variant is None else variant
    return _native.Board(size(n), name, squares("queens", queens), squares("blocked", blocked))
