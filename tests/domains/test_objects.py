"""Users' own objects as points: a copy is the same point, and another value is not."""

from functools import cached_property

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial import cKDTree

import axiomcheck
from axiomcheck._core.points import identical


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


class Caching:
    def __init__(self, value):
        self.value = value

    @cached_property
    def double(self):
        return 2 * self.value


KINDS = {
    "slots": (Slotted, lambda p: p.value),
    "cache": (Caching, lambda p: p.double),
    "sparse": (lambda v: sparse.csr_matrix([[0, v]]), lambda p: p.sum()),
    "series with a gap": (lambda v: pd.Series([np.nan, v]), lambda p: p.sum()),
    "extension type": (lambda v: cKDTree([[v]]), lambda p: p.data[0, 0]),
}


@pytest.mark.parametrize(("make", "read"), KINDS.values(), ids=KINDS)
def test_objects_are_told_apart_by_their_contents(make, read):
    points = [make(value) for value in (1, 2, 3, 1)]
    report = axiomcheck.check(lambda x, y: abs(read(x) - read(y)), domain=points)
    assert {finding.verdict for finding in report.values()} == {"proved"}
    assert not report.notes
    blind = axiomcheck.check(lambda x, y: abs(min(read(x), 2) - min(read(y), 2)), domain=points)
    assert blind["separation"].verdict == "refuted"


def test_sparse_points_compare_by_value_and_are_never_made_dense():
    def matrix(values, columns):
        return sparse.coo_matrix((values, ([0] * len(values), columns)), shape=(10**6, 10**12))

    assert identical(matrix([1.0, 2.0, 0.0, np.nan], [5, 5, 7, 1]), matrix([np.nan, 3.0], [1, 5]))
    assert not identical(matrix([3.0], [5]), matrix([3.0], [6]))
