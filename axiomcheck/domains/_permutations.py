"""Rankings."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._core.domain import Array, Domain, Point, Points, Pool
from axiomcheck._core.points import identical
from axiomcheck.domains._options import MAX_SIZE, Named, count

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Searched in turn when the size is left open.
SIZES = (4, 5, 3, 8, 4, 6, 30, 2)


class Permutations(Named):
    def __init__(self, size: int | None) -> None:
        super().__init__("permutations", size=size)
        self._size = size

    def describe(self) -> str:
        return f"permutations of {self._size} items" if self._size else "permutations of any size"

    def strategy(self) -> "SearchStrategy[Point]":
        return self._triples().map(lambda points: points[0])

    def contains(self, point: Point) -> bool:
        if not isinstance(point, np.ndarray) or point.ndim != 1 or point.dtype.kind != "i":
            return False
        return identical(np.sort(point), np.arange(self._size or max(len(point), 1)))

    def same(self, x: Point, y: Point) -> bool:
        return identical(x, y)

    def _members(self, limit: int) -> list[Point] | None:
        if self._size is None or math.factorial(self._size) > limit:
            return None
        return [np.array(order) for order in itertools.permutations(range(self._size))]

    def _triples(self) -> "SearchStrategy[Points]":
        from hypothesis import strategies as st

        def triples(size: int) -> "SearchStrategy[Points]":
            swaps = st.lists(st.tuples(*[st.integers(0, size - 1)] * 2))
            return st.tuples(*[swaps.map(lambda pairs: _swapped(np.arange(size), pairs))] * 3)

        return st.one_of([triples(size) for size in ([self._size] if self._size else SIZES[:4])])

    def _pools(self, rng: np.random.Generator) -> Iterator[Pool]:
        size = self._size or 3
        heads = itertools.permutations(range(min(size, 3)))
        yield "small reorderings", [np.array([*head, *range(3, size)]) for head in heads]
        for size in itertools.cycle([self._size] if self._size else SIZES):
            drawn = [rng.permutation(size), np.arange(size)]
            yield "swaps and rotations", drawn + self._derive(rng, drawn)
            yield "random points", [rng.permutation(size) for _ in range(6)]

    def _derive(self, rng: np.random.Generator, points: Sequence[Point]) -> list[Point]:
        x = points[int(rng.integers(len(points)))]
        i, j, k = rng.integers(len(x), size=3).tolist()
        beside, apart = (i - 1, i), (j, k)
        swapped = [_swapped(x, pairs) for pairs in ([beside], [apart], [beside, apart])]
        return [*swapped, x[::-1].copy(), np.roll(x, 1), np.argsort(x)]

    def _smaller(self, points: Points) -> Iterator[Points]:
        if self._size is None and len(points[0]) > 1:
            for i in range(len(points[0])):
                yield tuple(np.argsort(np.argsort(np.delete(point, i))) for point in points)


def _swapped(order: Array, pairs: Sequence[tuple[int, ...]]) -> Array:
    order = order.copy()
    for i, j in pairs:
        order[i], order[j] = order[j], order[i]
    return order


def permutations(size: int | None = None) -> Domain:
    """Int arrays that hold each of 0 to size - 1 once."""
    return Permutations(None if size is None else count("size", size, 1, MAX_SIZE))
