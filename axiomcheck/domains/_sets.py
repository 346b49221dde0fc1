"""Finite sets of small integers."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._core.domain import Domain, Point, Points, Pool
from axiomcheck._core.shape import Shape
from axiomcheck.domains._options import MAX_SIZE, Named, count, cuts

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# How many elements are searched when the universe is left open.
USUAL_UNIVERSE = 128


class Sets(Named):
    def __init__(self, universe: int | None, min_size: int) -> None:
        super().__init__("sets", universe=universe, min_size=min_size or None)
        self._universe, self._min_size = universe, min_size
        self._searched = universe or USUAL_UNIVERSE + min_size

    def describe(self) -> str:
        noun = {0: "sets of", 1: "non-empty sets of"}.get(self._min_size)
        noun = noun or f"sets of at least {self._min_size}"
        return f"{noun} integers" + (f" below {self._universe}" if self._universe else "")

    def strategy(self) -> "SearchStrategy[Point]":
        from hypothesis import strategies as st

        return st.frozensets(st.integers(0, self._searched - 1)).map(self._filled)

    def contains(self, point: Point) -> bool:
        return (
            isinstance(point, frozenset)
            and len(point) >= self._min_size
            and all(isinstance(e, int) and 0 <= e < (self._universe or e + 1) for e in point)
        )

    def same(self, x: Point, y: Point) -> bool:
        return bool(x == y)

    def _shape(self) -> Shape:
        nonzero = self._min_size > 0
        return Shape("set", self._universe, low=0.0, high=1.0, nonzero=nonzero, integer=True)

    def _members(self, limit: int) -> list[Point] | None:
        if self._universe is None:
            return None
        found = list(itertools.islice(_subsets(self._universe, self._min_size), limit + 1))
        return found if len(found) <= limit else None

    def _filled(self, elements: frozenset[int]) -> frozenset[int]:
        """The set, topped up to the least size."""
        spare = (e for e in range(self._searched) if e not in elements)
        return elements.union(itertools.islice(spare, max(self._min_size - len(elements), 0)))

    def _fit(self, sets: Iterable[frozenset[int]]) -> list[Point]:
        return list(dict.fromkeys(map(self._filled, sets)))

    def _pools(self, rng: np.random.Generator) -> Iterator[Pool]:
        yield "tiny sets", self._fit(_subsets(min(self._searched, 3), 0))
        while True:
            size = min(self._searched, int(2 * self._searched ** rng.random()) + 2)
            elements = rng.permutation(self._searched)[:size]
            # Unions of a few blocks of unequal size: every kind of overlap, at every size.
            blocks = rng.choice(4, size, p=rng.dirichlet(np.ones(4)))
            unions = [(mask >> blocks) & 1 == 1 for mask in rng.permutation(16)[:8]]
            yield "unions of blocks", self._fit(frozenset(elements[u].tolist()) for u in unions)
            drawn = [frozenset(elements[rng.random(size) < rng.random()].tolist()) for _ in "xz"]
            yield "unions and neighbours", self._fit([*drawn, *self._derive(rng, drawn)])

    def _derive(self, rng: np.random.Generator, points: Sequence[Point]) -> list[Point]:
        x, z = points[0], points[-1]
        a, b = rng.integers(self._searched, size=2).tolist()
        return self._fit([x | z, x & z, x - z, x ^ {a}, z ^ {b}, x - {max(x, default=0)}])

    def _smaller(self, points: Points) -> Iterator[Points]:
        used = sorted(frozenset().union(*points))
        for cut in cuts(len(used)):
            yield tuple(self._filled(point.difference(used[cut])) for point in points)
        yield tuple(frozenset(map(used.index, point)) for point in points)
        for i, point in enumerate(points):
            for element in sorted(point):
                yield (*points[:i], self._filled(point - {element}), *points[i + 1 :])


def _subsets(universe: int, least: int) -> Iterator[frozenset[int]]:
    for size in range(least, universe + 1):
        yield from map(frozenset, itertools.combinations(range(universe), size))


def sets(universe: int | None = None, *, min_size: int = 0) -> Domain:
    """Frozensets of the ints from 0 to below `universe`."""
    universe = None if universe is None else count("universe", universe, 1, MAX_SIZE)
    return Sets(universe, count("min_size", min_size, 0, universe or MAX_SIZE))
