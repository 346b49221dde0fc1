"""From a path or from data in Python to its audit."""

import reprlib
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from axiomcheck._calling.fields import is_accepted, names_asked
from axiomcheck._core.distance import Distance
from axiomcheck._core.errors import InputError
from axiomcheck._core.points import Point, plain
from axiomcheck._core.record import Record
from axiomcheck._engine.stored import audit_matrix
from axiomcheck._files.driver import name_of, read_matrix, read_points
from axiomcheck._files.reading import Reading, Wanted
from axiomcheck._infer import with_owner
from axiomcheck._matrix.result import Audit, Options
from axiomcheck.domains._given import Listed, Rows
from axiomcheck.domains._options import Named
from axiomcheck.domains._records import Records
from axiomcheck.domains._sequences import Sequences
from axiomcheck.domains._strings import Strings


def audit_source(data: Any, options: Options, reading: Reading | None = None) -> Audit:
    """The audit of a stored matrix."""
    options.progress("reading", 0)
    matrix = read_matrix(data, reading, options.kernel)
    return audit_matrix(name_of(data, "the matrix"), matrix, options)


def on_data(distance: Distance, data: Any, reading: Reading | None) -> Distance:
    """The distance, with the points of a file, an array, a frame or a list for its domain."""
    source, declared = name_of(data, "the data"), distance.domain
    by_name = declared is None or (isinstance(declared, Records) and not distance.fit)
    paired = with_owner(distance)
    wanted = Wanted(
        strings=isinstance(declared, Strings),
        records=isinstance(declared, Records),
        series=isinstance(declared, Sequences),
        names_asked=partial(names_asked, paired) if by_name else None,
        mentions=partial(_mentions, distance),
    )
    points = read_points(data, reading, wanted)
    rows, params = points.rows, distance.params
    if distance.fit and not isinstance(rows, list):
        rows = [Record({str(at): v for at, v in enumerate(row, 1)}) for row in rows.tolist()]
    if isinstance(rows, list):
        rows = _as_taken(paired, rows, data, source)
        domain = Listed(rows, points.labels, source)
        params = {**distance.fit.params(rows), **params} if distance.fit else params
    else:
        domain = Rows(rows, points.labels, source, declared)
        domain.columns = points.columns
    notes = (*distance.notes, *points.notes)
    return replace(distance, domain=domain, params=params, notes=notes, read_as=points.read_as)


def _mentions(distance: Distance, number: float) -> bool:
    """Whether this number stands in the function's own code, or among its parameters."""
    # The audit of a stored matrix has no need of the tracer, which is slow to import.
    from axiomcheck._trace.probes import constants

    # In code, -1 is far more often an index or an axis.
    found = [*(c for c in constants(distance.function) if c != -1), *distance.params.values()]
    return any(isinstance(value, Real) and value == number for value in found)


def _as_taken(distance: Distance, points: list[Point], data: Any, source: str) -> list[Point]:
    """The points in the type that the function takes. Refuses points of another kind."""
    declared, first = distance.domain, points[0]
    if isinstance(declared, Sequences):
        with suppress(TypeError, ValueError):  # Then they are refused below.
            points = [np.asarray(point, float) for point in points]
    elif all(isinstance(point, np.ndarray) and point.ndim == 1 for point in points):
        # The longest are tried, as a vector of one entry would be broadcast to any length.
        longest = [p for _, p in sorted({len(p): p for p in points}.items())[-2:]]
        if len(longest) == 2 and not is_accepted(distance, *longest):
            raise InputError(
                f"{source}: The points differ in length, and the distance fails on one of"
                f" {len(longest[0])} numbers and one of {len(longest[1])}."
            )
    if isinstance(first, Record) and hasattr(data, "iloc") and not distance.fit:
        # Rows of pandas are slow, so they go only to a function that needs more than the fields.
        series = sys.modules["pandas"].Series
        pair = first, points[-1]
        if not is_accepted(distance, *pair) and is_accepted(distance, *map(series, pair)):
            return list(map(series, points))
    if isinstance(first, str):
        fits = not (isinstance(declared, Named) and declared._shape())
    elif isinstance(declared, Named) and not isinstance(first, set | frozenset):
        fits = any(map(declared.contains, points))
    else:
        fits = True
    if declared and not (fits and (isinstance(first, Mapping) or not distance.fit)):
        takes = "records" if distance.fit else declared.describe()
        held = "text" if isinstance(first, str) else f"points such as {reprlib.repr(plain(first))}"
        raise InputError(f"{source}: The distance takes {takes}, but this holds {held}.")
    return points
