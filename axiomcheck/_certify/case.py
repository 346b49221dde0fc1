"""A proposed counterexample, and by how much it breaks its law."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._core.domain import Points
from axiomcheck._core.law import Law
from axiomcheck._core.params import Params

# The most that a counterexample's "zero" may be, for a reader to accept it as one.
ZERO = 1e-7


@dataclass(frozen=True)
class Case:
    law: Law
    points: Points
    params: Params
    values: tuple[float, ...]  # on the law's `pairs`
    approximate: bool = False  # the true counterexample is irrational, and these floats are near it
    typical: float = 1.0  # an ordinary distance of this function, as the scale for its errors

    @property
    def zero(self) -> float:
        """The most that a "zero" may be. Approximate points need more room in float32."""
        return 10 * ZERO if self.approximate else ZERO

    @cached_property
    def excess(self) -> float:
        return float(self.law.excess(self.values))

    @cached_property
    def largest(self) -> float:
        return max(map(abs, self.values))

    @property
    def has_whole_values(self) -> bool:
        return not any(value % 1 for value in self.values)

    @property
    def margin(self) -> float:
        """The excess as a fraction of the largest distance involved."""
        if math.isinf(self.largest):
            return float(self.excess > 0)
        return self.excess / self.largest if self.largest else 0.0

    def effect(self, errors: Iterable[float]) -> float:
        """The most that these errors, one for each value, can do to the excess."""
        weights = self.law.sensitivities(self.values)  # all 1, unless the law is a weighted sum
        return sum(weight * error for weight, error in zip(weights, errors, strict=True) if weight)

    def at(
        self, under_test: FunctionUnderTest, points: Points, params: Params | None = None
    ) -> "Case":
        """The same claim about other points."""
        params = self.params if params is None else params
        values = tuple(under_test(points[i], points[j], params) for i, j in self.law.pairs)
        return Case(self.law, points, params, values, self.approximate, self.typical)

    def mirrored(self, under_test: FunctionUnderTest) -> "Case":
        """With each pair's value taken in the other direction."""
        points, params = self.points, self.params
        return replace(
            self, values=tuple(under_test(points[j], points[i], params) for i, j in self.law.pairs)
        )
