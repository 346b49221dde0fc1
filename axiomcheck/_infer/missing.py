"""Code that skips missing values, which is where Gower's distance stops being a metric."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from axiomcheck._core.domain import Point
from axiomcheck._infer import kinds, source
from axiomcheck._infer.binding import Conversion
from axiomcheck._infer.trying import Function, Tester

# A domain of numbers has NaN for a missing value, and some code expects None.
AS_NONE = Conversion("(None if {0} != {0} else {0})")
_NAN_TEST = re.compile(r"isnan|(is|not)(na|null)|nan(sum|mean|max|min|median)")


def markers(function: Function) -> Sequence[float | None]:
    """NaN passes through comparisons unnoticed, so it counts only if the code looks for it."""
    return [None, math.nan] if _looks_for_nan(function) else [None]


def _looks_for_nan(function: Function) -> bool:
    return any(map(_NAN_TEST.fullmatch, source.names_used(function)))


def is_skipped(distance_to: Callable[[Point], float], others: Sequence[Point]) -> bool:
    """Whether the other fields still count, from a point that lacks one.

    Code that only guards against bad input gives an error, or the same default for all points.
    """
    return len(set(filter(math.isfinite, map(distance_to, others)))) > 1


def skips_entries(given: Function, function: Function, dim: int, tester: Tester) -> bool:
    """Whether vectors with NaN get distances, which may also be a way to count 0/0 as 0."""
    if not _looks_for_nan(given):
        return False
    first, *others = kinds.vectors(dim)
    gapped = np.append(np.nan, first[1:])
    return is_skipped(lambda y: tester.value(function, gapped, y), others)
