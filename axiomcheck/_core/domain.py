"""The base of every domain."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from axiomcheck._core.shape import Shape

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Point = Any


class Domain(ABC):
    """A set of points, with its own equality."""

    @abstractmethod
    def strategy(self) -> "SearchStrategy[Point]":
        """A Hypothesis strategy for the points."""

    @abstractmethod
    def contains(self, point: Point) -> bool:
        """Whether a distance may be given this point."""

    @abstractmethod
    def same(self, x: Point, y: Point) -> bool:
        """Whether x = y, as separation means it."""

    def describe(self) -> str:
        """A plural noun phrase, such as "nonzero vectors of any dimension"."""
        return type(self).__name__

    def _shape(self) -> Shape | None:
        """What a proof may assume, or None if the points are not numbers, vectors or sets."""
        return None
