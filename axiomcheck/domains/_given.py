"""Points that the user supplies, as a list or a Hypothesis strategy. No other is ever made."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._core.domain import Array, Domain, Point, Pool
from axiomcheck._core.errors import InputError
from axiomcheck._core.points import identical, source

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

POOL_SIZE = 8
# Rows compared when looking for neighbours, which bounds the work on a large file.
SCANNED_ROWS = 512


class Given(Domain):
    def same(self, x: Point, y: Point) -> bool:
        return identical(x, y)

    def _rebuild(self, numbers: Array, like: Point) -> None:
        return None


class Drawn(Given):
    def __init__(self, strategy: "SearchStrategy[Point]") -> None:
        self._strategy = strategy

    def __repr__(self) -> str:
        return repr(self._strategy)

    def describe(self) -> str:
        return "points drawn from a Hypothesis strategy"

    def strategy(self) -> "SearchStrategy[Point]":
        return self._strategy

    def contains(self, point: Point) -> bool:
        """A strategy cannot be asked, so only its own draws are ever used."""
        return True


class Listed(Given):
    def __init__(self, points: Sequence[Point], noun: str = "listed points") -> None:
        if len(points) == 0:
            raise InputError("The list of points is empty.")
        self._points, self._noun = points, noun

    def __repr__(self) -> str:
        return source(list(self._points)) if len(self._points) <= POOL_SIZE else self.describe()

    def describe(self) -> str:
        size = len(self._points)
        return f"the {size:,} {self._noun}" if size > 1 else "the one given point"

    def strategy(self) -> "SearchStrategy[Point]":
        from hypothesis import strategies as st

        return st.integers(0, len(self._points) - 1).map(self._points.__getitem__)

    def contains(self, point: Point) -> bool:
        return any(identical(point, member) for member in self._points)

    def _members(self, limit: int) -> list[Point] | None:
        return list(self._points) if len(self._points) <= limit else None

    def _pools(self, rng: np.random.Generator) -> Iterator[Pool]:
        while True:
            picks = rng.choice(len(self._points), min(len(self._points), SCANNED_ROWS), False)
            sample = [self._points[i] for i in picks]
            yield "given points", sample[:POOL_SIZE]
            if isinstance(self._points, np.ndarray):
                # Among real data, tight triangles have their middle point near the other two.
                rows = np.nan_to_num(self._points[picks].astype(float))
                for centre in (rows[0], (rows[0] + rows[-1]) / 2):
                    nearest = np.argsort(np.abs(rows - centre).sum(axis=1), kind="stable")
                    chosen = dict.fromkeys([0, len(rows) - 1, *nearest[: POOL_SIZE - 2].tolist()])
                    yield "neighbouring rows", [sample[i] for i in chosen]
