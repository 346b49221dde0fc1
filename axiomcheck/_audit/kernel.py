"""The two inner loops, compiled. Importing this module loads numba.

Both are plain loops shaped so that LLVM vectorises them. There is no `fastmath`: a missing entry
is NaN, and every comparison with it has to be false.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from axiomcheck._audit.matrix import Array

F = TypeVar("F", bound=Callable[..., Any])


def _compiled(function: F) -> F:
    return cast(F, numba.njit(nogil=True, cache=True)(function))


@_compiled
def _less(new: float, old: float) -> float:
    return new if new < old else old


@_compiled
def _lane(packed: int, lane: int) -> int:
    return packed >> 16 * lane & 0xFFFF


@_compiled
def relax(best: Array, first: Array, second: Array) -> None:
    """Lower best[i,j] to the least first[i,k] + second[k,j]. Sides are multiples of 4."""
    # Two rows and four values of k at a time, so that each load feeds several sums.
    for i in range(0, first.shape[0], 2):
        p, q = best[i], best[i + 1]
        for k in range(0, first.shape[1], 4):
            p0, p1, p2, p3 = first[i, k], first[i, k + 1], first[i, k + 2], first[i, k + 3]
            q0, q1 = first[i + 1, k], first[i + 1, k + 1]
            q2, q3 = first[i + 1, k + 2], first[i + 1, k + 3]
            for j in range(second.shape[1]):
                s0, s1, s2, s3 = second[k, j], second[k + 1, j], second[k + 2, j], second[k + 3, j]
                p[j] = _less(p3 + s3, _less(p2 + s2, _less(p1 + s1, _less(p0 + s0, p[j]))))
                q[j] = _less(q3 + s3, _less(q2 + s2, _less(q1 + s1, _less(q0 + s0, q[j]))))


@_compiled
def count(per_pair: Array, per_via: Array, limit: Array, first: Array, second: Array) -> None:
    """Count where first[i,k] + second[j,k] < limit[i,j], skipping pairs whose limit is -inf."""
    via = np.zeros(first.shape[1], np.int64)
    chosen = np.zeros(second.shape[0] + 4, np.uint64)
    limits = np.empty(second.shape[0] + 4, limit.dtype)
    for i in range(first.shape[0]):
        found = 0
        for j in range(second.shape[0]):
            chosen[found], limits[found] = j, limit[i, j]
            found += limit[i, j] > -np.inf
        limits[found : found + 4] = -np.inf
        # Four pairs at a time, their counts side by side in one integer, 16 bits each.
        # In a tile of 256 × 256 pairs, no count passes 256 · 64.
        for at in range(0, found, 4):
            j0, j1, j2, j3 = chosen[at], chosen[at + 1], chosen[at + 2], chosen[at + 3]
            l0, l1, l2, l3 = limits[at], limits[at + 1], limits[at + 2], limits[at + 3]
            counts = 0
            for k in range(first.shape[1]):
                leg = first[i, k]
                hits = (1 if leg + second[j0, k] < l0 else 0) | (
                    1 << 16 if leg + second[j1, k] < l1 else 0
                )
                hits |= 1 << 32 if leg + second[j2, k] < l2 else 0
                hits |= 1 << 48 if leg + second[j3, k] < l3 else 0
                counts += hits
                via[k] += hits
            for lane in range(4):
                per_pair[i, chosen[at + lane]] += _lane(counts, lane)
    for k in range(len(per_via)):
        per_via[k] += _lane(via[k], 0) + _lane(via[k], 1) + _lane(via[k], 2) + _lane(via[k], 3)
