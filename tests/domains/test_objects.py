"""Users' own objects as points: a copy is the same point, and another value is not."""

from functools import cached_property

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial import cKDTree

import axiomcheck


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
