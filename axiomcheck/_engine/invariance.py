"""Whether a distance is unchanged when its points are translated, or scaled."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from axiomcheck._certify import noise
from axiomcheck._certify.case import Case
from axiomcheck._certify.judge import Judge
from axiomcheck._core.axioms import PROPERTIES, Axiom
from axiomcheck._core.domain import Array, Domain, Point, Points
from axiomcheck._core.findings import Finding, Verdict
from axiomcheck._engine.path import Examination, combined
from axiomcheck._search import sample_pairs
from axiomcheck._search.simplicity import cost
from axiomcheck._search.sources import settings

FEWEST_CASES = 5
CALLS_PER_PAIR = 80  # of the search's budget
NOTICEABLE = 1e-10  # of the larger value; less is not worth the judge's calls
GRAIN = 2.0**-10  # points on this grid move without rounding
COARSE = 1 / 4  # and those on this one are easy to read

Move = Callable[[Array, Array, Domain], Iterator[tuple[Array, Array]]]


def _translated(x: Array, y: Array, domain: Domain) -> Iterator[tuple[Array, Array]]:
    if x.shape[1:] == y.shape[1:]:
        first = np.eye(1, x.shape[-1])[0]
        shifts = [1.0, -1.0, COARSE, 4.0, 64.0]
        if domain._shape() or x.ndim > 1:  # a series has one coordinate, however long it is
            shifts += [first, (np.roll(first, 1) - first) * COARSE]
        yield from ((x + t, y + t) for t in shifts if np.any(t))


def _scaled(x: Array, y: Array, _: Domain) -> Iterator[tuple[Array, Array]]:
    yield from ((a * x, b * y) for a, b in ((2, 1), (1, 2), (0.5, 0.5), (0.5, 1), (64, 3)))


_MOVES: dict[str, Move] = {"translation": _translated, "scaling": _scaled}


def invariances(examination: Examination) -> dict[str, Finding]:
    keys = examination.distance.properties
    if not keys:
        return {}
    proved = examination.prove(examination.params, keys)
    judge = Judge(examination.subject, examination.domain, examination.formula, proved.proofs)
    with examination.subject.quiet():
        return {k: combined(_search(PROPERTIES[k], examination, judge), proved) for k in keys}


def _search(claim: Axiom, examination: Examination, judge: Judge) -> Finding:
    subject, tried = examination.subject, 0
    values = settings(examination.params, np.random.default_rng(0))
    for points, params in zip(_cases(claim, examination), values, strict=False):
        case = Case(claim, points, params, ()).at(subject, points)
        tried += not math.isnan(case.excess)
        if case.margin > NOTICEABLE and (ruling := judge.rule(case)).broken:
            return Finding(claim, Verdict.REFUTED, witnesses=(ruling.witness(),), tried=tried)
    if subject.expired or tried < FEWEST_CASES:
        reason = "timed out" if subject.expired else "too few points stay in the domain when moved"
        return Finding(claim, Verdict.INCONCLUSIVE, tried=tried, reason=reason)
    return Finding(claim, Verdict.UNREFUTED, tried=tried)


def _cases(claim: Axiom, examination: Examination) -> Iterator[Points]:
    """Pairs with their moved copies, the simplest first. Each copy is exact, and in the domain."""
    domain, effort = examination.domain, examination.effort
    drawn = sample_pairs(domain, effort.seed, max(effort.calls // CALLS_PER_PAIR, 10))
    grids = [partial(_snapped, step) for step in (COARSE, GRAIN)]
    snapped = (noise.moved(domain, pair, grid) for pair in drawn for grid in grids)
    for x, y in sorted(filter(None, snapped), key=cost):
        a, b = domain._numbers(x), domain._numbers(y)
        if a is None or b is None or not all(map(_is_exact, (a, b))):
            continue
        for u, v in _MOVES[claim.key](a, b, domain):
            copies = _placed(domain, u, x), _placed(domain, v, y)
            if all(copy is not None for copy in copies):
                yield x, y, *copies


def _snapped(step: float, numbers: Array) -> Array:
    return np.round(numbers / step) * step


def _placed(domain: Domain, numbers: Array, like: Point) -> Point | None:
    """The point with just these numbers, if the domain has it."""
    point = domain._rebuild(numbers, like)
    kept = None if point is None else domain._numbers(point)
    return point if kept is not None and np.array_equal(kept, numbers, equal_nan=True) else None


def _is_exact(numbers: Array) -> bool:
    return not ((numbers / GRAIN % 1 > 0) | (np.abs(numbers) > 2**24)).any()
