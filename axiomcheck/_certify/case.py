"""A proposed counterexample, and by how much it breaks its axiom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from axiomcheck._core.axioms import AtMost, Axiom, Equal
from axiomcheck._core.domain import Points
from axiomcheck._core.params import Params
from axiomcheck._core.subject import Subject


def excess(axiom: Axiom, values: Sequence[Any]) -> Any:
    """Above 0 where the claim fails; for a claim of ≠, 0 there. Takes floats or arrays."""
    claim = axiom.about(values)
    difference = claim.left - claim.right
    if isinstance(claim, AtMost):
        return difference
    return abs(difference) if isinstance(claim, Equal) else -abs(difference)


@dataclass(frozen=True)
class Case:
    axiom: Axiom
    points: Points
    params: Params
    values: tuple[float, ...]  # on the axiom's `pairs`
    approximate: bool = False  # the floats stand for nearby points that no float reaches

    @cached_property
    def excess(self) -> float:
        return float(excess(self.axiom, self.values))

    @cached_property
    def largest(self) -> float:
        return max(map(abs, self.values))

    @property
    def margin(self) -> float:
        """The excess as a share of the largest distance involved."""
        return self.excess / self.largest if self.largest else 0.0

    def at(self, subject: Subject, points: Points, params: Params | None = None) -> "Case":
        """The same claim about other points."""
        params = self.params if params is None else params
        values = tuple(subject(points[i], points[j], params) for i, j in self.axiom.pairs)
        return Case(self.axiom, points, params, values, self.approximate)
