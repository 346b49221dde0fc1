"""The four axioms that speak of one or two points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from axiomcheck._audit.matrix import Array, bands, working_type
from axiomcheck._audit.noise import Noise, Slack
from axiomcheck._audit.survey import Survey
from axiomcheck._audit.tiles import KEPT, largest
from axiomcheck._audit.workers import Workers


@dataclass(frozen=True)
class Cases:
    """What breaks one axiom."""

    tried: int
    count: int = 0  # points, or ordered pairs
    worst: tuple[tuple[int, ...], ...] = ()
    excess: float = 0.0  # by how much the worst does


def judge_pairs(
    values: Array, seen: Survey, noise: Noise, slack: Slack, tolerance: float, workers: Workers
) -> dict[str, Cases]:
    size = len(values)
    known = size * (size - 1) - seen.missing
    floor = noise.zero + tolerance

    def find(needed: bool, excess: Callable[[Array, Array], Array]) -> Cases:
        return _find(values, excess, workers, known) if needed else Cases(known)

    def uneven(there: Array, back: Array) -> Array:
        return np.where(back < slack.limit(there), there - back, 0)

    # Each uneven pair is found once, from its longer direction.
    symmetry = find(not seen.symmetric, uneven)
    comparable = known - seen.one_way
    diagonal = np.abs(values.diagonal().astype(float))
    off = np.where(diagonal > floor, diagonal, 0)
    return {
        "nonnegativity": _with_diagonal(
            find(seen.negative, lambda tile, _: np.where(tile < -floor, -tile, 0)), values, floor
        ),
        "identity": Cases(
            int(np.count_nonzero(~np.isnan(diagonal))),
            int(np.count_nonzero(off)),
            tuple((i,) for i, _ in largest(off[:, None])),
            float(off.max()),
        ),
        "separation": find(seen.zeros > 0, lambda tile, _: (tile == 0).astype(np.int8)),
        "symmetry": Cases(comparable, 2 * symmetry.count, symmetry.worst, symmetry.excess),
    }


def _with_diagonal(cases: Cases, values: Array, floor: float) -> Cases:
    diagonal = values.diagonal().astype(float)
    below = np.flatnonzero(diagonal < -floor).tolist()
    worst = sorted([*cases.worst, *((i, i) for i in below)], key=lambda at: values[at])[:KEPT]
    excess = -float(values[worst[0]]) if worst else 0.0
    return Cases(cases.tried, cases.count + len(below), tuple(worst), excess)


def _find(
    values: Array, excess: Callable[[Array, Array], Array], workers: Workers, tried: int
) -> Cases:
    """The entries off the diagonal whose excess, given them and their mirror images, is not 0."""
    kind = working_type(values)

    @np.errstate(all="ignore")
    def band(rows: slice) -> tuple[int, list[tuple[float, int, int]]]:
        count, worst = 0, []
        for columns in bands(len(values)):
            there, back = values[rows, columns], values[columns, rows].T
            tile = excess(np.asarray(there, kind), np.asarray(back, kind))
            if rows == columns:
                np.fill_diagonal(tile, 0)
            if found := int(np.count_nonzero(tile)):
                count += found
                for i, j in largest(tile):
                    worst.append((-float(tile[i, j]), rows.start + i, columns.start + j))
        return count, sorted(worst)[:KEPT]

    parts = list(workers.map(band, bands(len(values))))
    worst = sorted(case for _, cases in parts for case in cases)[:KEPT]
    total = sum(count for count, _ in parts)
    return Cases(tried, total, tuple(case[1:] for case in worst), -worst[0][0] if worst else 0.0)
