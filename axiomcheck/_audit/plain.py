"""The two loops of `kernel` in NumPy, for matrices too small to repay numba's start-up."""

import numpy as np

from axiomcheck._audit.matrix import Array


def relax(best: Array, first: Array, second: Array, upper: bool) -> None:
    for row, legs in zip(best, first, strict=True):
        np.fmin(row, np.fmin.reduce(legs[:, None] + second), out=row)


def count(per_pair: Array, per_via: Array, limit: Array, first: Array, second: Array) -> None:
    for i in np.flatnonzero((limit > -np.inf).any(axis=1)):
        chosen = np.flatnonzero(limit[i] > -np.inf)
        hits = first[i] + second[chosen] < limit[i, chosen, None]
        per_pair[i, chosen] += hits.sum(axis=1, dtype=np.int16)
        per_via += hits.sum(axis=0, dtype=np.int16)
