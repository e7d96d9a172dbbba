from typing import final

from typing_extensions import Self

__all__ = ["MAX_ESTIMATE_THREADS", "MAX_SIZE", "MAX_THREADS", "VERSION", "Board", "Solutions", "classes"]

VERSION: str
MAX_SIZE: int
MAX_THREADS: int
MAX_ESTIMATE_THREADS: int

@final
class Board:
    def __new__(cls, size: int, variant: str, queens: list[str], blocked: list[str]) -> Self: ...
    def count(self, threads: int | None) -> int: ...
    def estimate(
        self, threads: int | None, budget: float
    ) -> tuple[tuple[float, float, float, float, int, int, str], list[str]]: ...
    def solutions(self, threads: int | None) -> Solutions: ...

@final
class Solutions:
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, ...]: ...

def classes(size: int, threads: int | None) -> list[int]: ...
