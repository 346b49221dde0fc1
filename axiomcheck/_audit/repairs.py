"""Changes to a matrix that mend the triangle inequality."""

import math
import tempfile
from collections.abc import Callable
from functools import partial

import numpy as np

from axiomcheck._audit.matrix import MAX_BUILT, Array, bands, working_type
from axiomcheck._audit.scan import Scan, scan
from axiomcheck._audit.tiles import Plan, loops, pack
from axiomcheck._audit.workers import Workers

# Exponents are given to three decimals.
_STEPS = 1000


def largest_exponent(
    values: Array, found: Scan, plan: Plan, workers: Workers, advance: Callable[[float], None]
) -> float | None:
    """The largest p for which the entries to the power p pass a scan, if there is one.

    A triple that holds at p holds at every smaller p. So each scan's worst triples bound p from
    above, and the first bound that passes is the answer. Entries must not be negative.
    """
    exponents = np.arange(1, _STEPS) / _STEPS
    while found.triples:
        for _, i, k, j in found.worst:
            sides = np.array([values[i, j], values[i, k], values[k, j]], float).clip(0)
            long, first, second = sides[:, None] ** exponents
            exponents = exponents[first + second >= plan.slack.limit(long)]
            # Beside a leg of 0 the other two sides have to be equal, at any power.
            if not len(exponents) or not sides.all():
                return None
        power, exponents = float(exponents[-1]), exponents[:-1]
        found = scan(values, plan._replace(power=power), workers, advance)
    return power


@np.errstate(all="ignore")
def closure(values: Array, plan: Plan, workers: Workers, advance: Callable[[float], None]) -> Array:
    """Each entry lowered to its shortest path, by Floyd–Warshall in tiles.

    Missing entries stay missing, and an entry within the slack of its path stays as it is.
    Entries must not be negative.
    """
    size = len(values)
    relax = loops(size).relax
    paths = _scratch(size, working_type(values))
    for rows in bands(size):
        paths[rows] = np.where(np.isnan(values[rows]), np.inf, np.maximum(values[rows], 0))
    np.fill_diagonal(paths, 0)

    @np.errstate(all="ignore")
    def shorten(via: slice, rows: slice) -> None:
        first = pack(paths[rows, via])
        for columns in bands(size):
            tile = paths[rows, columns]
            best = pack(tile)
            relax(best, first, pack(paths[via, columns]))
            tile[:] = best[: tile.shape[0], : tile.shape[1]]

    for via in bands(size):
        pivot = paths[via, via]
        for k in range(len(pivot)):
            np.minimum(pivot, pivot[:, k, None] + pivot[k], out=pivot)
        shorten(via, via)
        list(workers.map(partial(shorten, via), (rows for rows in bands(size) if rows != via)))
        advance(via.stop / size)

    if plan.symmetric:  # A path and its reverse are summed in different orders.
        for rows in bands(size):
            paths[rows] = np.minimum(paths[rows], paths[:, rows].T)
    for rows in bands(size):
        stored = np.asarray(values[rows], paths.dtype)
        paths[rows] = np.where(paths[rows] < plan.slack.limit(stored), paths[rows], stored)
    np.fill_diagonal(paths, 0)
    return paths


def _scratch(size: int, kind: np.dtype[np.generic]) -> Array:
    if size <= MAX_BUILT:
        return np.empty((size, size), kind)
    with tempfile.TemporaryFile() as file:
        return np.memmap(file, kind, "w+", shape=(size, size))


def round_up(value: float, digits: int) -> float:
    """The least number of so many significant digits that is not below a positive value."""
    nearest = float(f"{value:.{digits}g}")
    unit = 10.0 ** (math.floor(math.log10(value)) - digits + 1)
    return nearest if nearest >= value else float(f"{nearest + unit:.{digits}g}")
