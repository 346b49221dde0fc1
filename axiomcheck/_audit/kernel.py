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
def _lane(packed: int, lane: int) -> int:
    return packed >> 16 * lane & 0xFFFF


@_compiled
def relax(best: Array, first: Array, second: Array, upper: bool) -> None:
    """Lower best[i,j] to the least first[i,k] + second[k,j]. With `upper`, j < i may be skipped."""
    # Eight rows of `second` at a time stay in the first-level cache, and share one store.
    for k in range(0, first.shape[1], 8):
        for i in range(first.shape[0]):
            # An unsigned index needs no test for being negative, which would stop vectorisation.
            for j in range(np.uint64(i // 32 * 32 if upper else 0), np.uint64(second.shape[1])):
                least = best[i, j]
                for step in range(8):
                    detour = first[i, k + step] + second[k + step, j]
                    least = detour if detour < least else least
                best[i, j] = least


@_compiled
def count(per_pair: Array, per_via: Array, limit: Array, first: Array, second: Array) -> None:
    """Count where first[i,k] + second[j,k] < limit[i,j], skipping pairs whose limit is -inf."""
    # Four rows at a time, their counts side by side in one integer, 16 bits each.
    # In a tile of 256 × 256 pairs, no count passes 64 · 256.
    via = np.zeros(first.shape[1], np.int64)
    for i in range(0, first.shape[0], 4):
        for j in range(second.shape[0]):
            l0, l1, l2, l3 = limit[i, j], limit[i + 1, j], limit[i + 2, j], limit[i + 3, j]
            if max(l0, l1, l2, l3) == -np.inf:
                continue
            counts = 0
            for k in range(first.shape[1]):
                leg = second[j, k]
                hits = 1 if first[i, k] + leg < l0 else 0
                hits |= 1 << 16 if first[i + 1, k] + leg < l1 else 0
                hits |= 1 << 32 if first[i + 2, k] + leg < l2 else 0
                hits |= 1 << 48 if first[i + 3, k] + leg < l3 else 0
                counts += hits
                via[k] += hits
            for lane in range(4):
                per_pair[i + lane, j] += _lane(counts, lane)
    for k in range(len(per_via)):
        per_via[k] += _lane(via[k], 0) + _lane(via[k], 1) + _lane(via[k], 2) + _lane(via[k], 3)
