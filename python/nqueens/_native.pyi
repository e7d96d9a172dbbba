from pathlib import Path
from typing import final

from typing_extensions import Self

__all__ = ["MAX_ESTIMATE_THREADS", "MAX_SIZE", "MAX_SYMMETRIC_SIZE", "MAX_THREADS", "VERSION", "Board", "Solutions"]

VERSION: str
MAX_SIZE: int
MAX_SYMMETRIC_SIZE: int
MAX_THREADS: int
MAX_ESTIMATE_THREADS: int

@final
class Board:
    def __new__(
        cls,
        size: int,
        variant: str,
        turn: str | None,
        queens: list[str | tuple[int, int]],
        blocked: list[str | tuple[int, int]],
    ) -> Self: ...
    def check_classes(self) -> None: ...
    def default_journal(self, engine: str | None) -> Path | None: ...
    def count(self, threads: int | None, engine: str | None, journal: Path | None) -> int: ...
    def classify(self, threads: int | None, engine: str | None, solutions: int) -> list[int]: ...
    def estimate(
        self, threads: int | None, engine: str | None, budget: float
    ) -> tuple[float, float, float, float, int, int, str]: ...
    def solutions(self, threads: int | None) -> Solutions: ...

@final
class Solutions:
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, ...]: ...
