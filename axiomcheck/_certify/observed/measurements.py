"""What the tests of `excess` and `zeros` share: their outcomes, and the measurements they read.

Each measurement calls the function again, so it is made only when a test asks for it, and once.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from axiomcheck._calling.rounding import watching_range
from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._certify.case import Case
from axiomcheck._certify.observed import noise
from axiomcheck._core.domain import Domain, Points
from axiomcheck._core.points import dissect

# For points of a smaller norm, a float32 dot product is off by far less than 1. A value that moves
# by 1 with the rounding mode has then been rounded to a whole number on purpose.
WHOLE_STEPS_BELOW = 500


class Diagnosis(StrEnum):
    BROKEN = "broken"  # a counterexample; every other outcome is at most a note
    ROUNDING = "rounding"
    UNDERFLOW = "underflow"
    OVERFLOW = "overflow"
    SOLVER = "solver error"
    UNCLEAR = "unclear"  # rounding is not shown to be the cause, but cannot be ruled out


@dataclass(frozen=True)
class Measurements:
    """A case that the function's own values show, with the means to call the function nearby."""

    under_test: FunctionUnderTest
    domain: Domain
    case: Case

    @property
    def typical(self) -> float:
        return self.case.typical

    def at(self, points: Points) -> Case:
        return self.case.at(self.under_test, points)

    @cached_property
    def exact_points(self) -> bool:
        return noise.is_exactly_representable(self.case.points)

    @cached_property
    def runs(self) -> list[list[float]]:
        """For each value, what it becomes in each directed rounding mode."""
        return rerounded(self.under_test, self.case)

    @cached_property
    def rounding(self) -> float:
        """The most that directed rounding can change the excess by."""
        return rounding_noise(self.under_test, self.case, self.runs)

    def perturbation_noise(self, domain: Domain) -> float | None:
        """How far the values move when the points move by a few ulps; None if they cannot move."""
        case = self.case
        runs = [self.at(points).values for points in noise.perturbed(domain, case.points)]
        if not runs:
            return None
        return case.effect(
            noise.deviation(v, [run[k] for run in runs]) for k, v in enumerate(case.values)
        )

    def survives(self, copies: Iterable[Points]) -> bool:
        """Whether the excess stays within a factor of two on each of these copies of the points."""
        excess = self.case.excess
        return all(excess / 2 <= self.at(points).excess <= excess * 2 for points in copies)


Seen = TypeVar("Seen", bound=Measurements)


def decide(
    tests: Sequence[Callable[[Seen], Diagnosis | None]], seen: Seen
) -> tuple[Diagnosis, str]:
    """The outcome of the first test that gives one, and that test's name."""
    return next((outcome, test.__name__) for test in tests if (outcome := test(seen)))


def underflow_or_overflow(seen: Measurements) -> Diagnosis | None:
    """A number left the range of floats on the way, so the values say nothing about the law.

    Example: sum((x - y)**100) ** 0.01 is 0 for points 1e-4 apart, since 1e-400 underflows. NumPy
    also reports an overflow where an integer wraps around. That is a fault of the code, and shows
    as whole values, at points without numbers, that no rounding mode moves.
    """
    case, event = seen.case, out_of_range(seen.under_test, seen.case)
    if event is Diagnosis.OVERFLOW and case.has_whole_values:
        is_discrete = not dissect(case.points)[0].size
        return None if is_discrete and seen.rounding == 0 else event
    return event


def out_of_range(under_test: FunctionUnderTest, case: Case) -> Diagnosis | None:
    for i, j in case.law.pairs:
        _, event = watching_range(partial(under_test, case.points[i], case.points[j], case.params))
        if event:
            return Diagnosis(event)
    return None


def rerounded(under_test: FunctionUnderTest, case: Case) -> list[list[float]]:
    """For each of the case's values, what it becomes under each directed rounding mode."""
    points, params = case.points, case.params
    return [noise.rerounded(under_test, points[i], points[j], params) for i, j in case.law.pairs]


def rounding_noise(
    under_test: FunctionUnderTest, case: Case, runs: list[list[float]] | None = None
) -> float:
    """The most that directed rounding can change the excess by."""
    runs = rerounded(under_test, case) if runs is None else runs
    moves = map(noise.deviation, case.values, runs)
    return case.effect(0 if _is_step_of_round(move, case) else move for move in moves)


def _is_step_of_round(move: float, case: Case) -> bool:
    """Whether a value moved by 1, 0.1, 0.01 and so on, as it does in a call of `np.round`.

    That function obeys the rounding mode, but the code asks for its steps, so they are not noise.
    A tie in `ceil` moves in the same way and is noise. Only perturbing the points tells the two
    apart, and exactly representable points are not perturbed, so there the move counts as noise.
    """
    if not 1e-9 < move < 1.5 or abs(math.log10(move) - round(math.log10(move))) > 1e-7:
        return False
    small = move < 0.5 or np.linalg.norm(dissect(case.points)[0]) < WHOLE_STEPS_BELOW
    return bool(small) and not noise.is_exactly_representable(case.points)
