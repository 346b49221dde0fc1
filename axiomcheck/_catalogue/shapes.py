"""Distances between time series and between point clouds."""

import numpy as np
from numpy.linalg import norm

from axiomcheck import domains
from axiomcheck._catalogue.registry import Number, register
from axiomcheck._core.domain import Array


@register(domain=domains.series(), breaks=["separation", "triangle"])
def dtw(x: Array, y: Array) -> Number:
    """Dynamic time warping: the cheapest alignment of two series that may each be stretched."""
    row = [0.0] + [np.inf] * len(y)
    for a in x.tolist():
        above, row = row, [np.inf]
        for j, b in enumerate(y.tolist(), 1):
            row.append(abs(a - b) + min(above[j], above[j - 1], row[j - 1]))
    return row[-1]


@register(domain=domains.clouds())
def hausdorff(x: Array, y: Array) -> Number:
    """The farthest that a point of either cloud lies from the other cloud."""
    gaps = norm(x[:, None] - y[None, :], axis=2)
    return max(gaps.min(axis=1).max(), gaps.min(axis=0).max())
