"""Reading a function of records as a formula in their coordinates.

Each field is one coordinate. A number stands for itself, and a category for its position in the
field's list. Two records with the same coordinates are the same record, so every axiom passes from
the coordinates to the records, separation included.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.params import Params
from axiomcheck._core.shape import Shape
from axiomcheck._formula.branches import moved_inwards
from axiomcheck._formula.expr import coord
from axiomcheck._formula.formula import Formula
from axiomcheck._formula.uninterpreted import Map
from axiomcheck._trace.categories import Category
from axiomcheck._trace.paths import Untraceable, current
from axiomcheck._trace.traced import Traced
from axiomcheck._trace.tracer import trace
from axiomcheck.domains._given import Listed
from axiomcheck.domains._records import Records
from axiomcheck.domains._vectors import Scalars, scalar
from axiomcheck.domains._whole import Whole


class _Field(NamedTuple):
    low: float
    high: float
    integer: bool
    categories: Sequence[Any] = ()

    def coordinate(self, value: Any) -> Any:
        return self.categories.index(value) if self.categories else value

    def symbol(self, point: str, at: int) -> Any:
        number = Traced(coord(point, at))
        if not self.categories:
            return number
        category = Category(number, self.categories)
        # Python answers `is None` without asking the symbol, so None gets a path of its own.
        return None if None in self.categories and category.equals(None) else category


def trace_records(function: Callable[..., Any], domain: Records, params: Params) -> Formula:
    fields = {name: _field(name, values) for name, values in domain._fields.items()}

    def on_coordinates(_x: Any, _y: Any, /, **given: Any) -> Any:
        x, y = (
            {name: field.symbol(point, at) for at, (name, field) in enumerate(fields.items())}
            for point in "xy"
        )
        method = type(function).__call__
        is_object = isinstance(method, FunctionType) and not hasattr(function, "forward")
        return current().rebind(method.__get__(function) if is_object else function)(x, y, **given)

    def coordinates(record: Point) -> list[Any]:
        return [field.coordinate(record[name]) for name, field in fields.items()]

    low, high, integer, _ = zip(*fields.values(), strict=True)
    shape = Shape("vector", len(fields), low, high, integer=all(integer))
    through = Map(
        "its fields", coordinates, injective=True, sampled=False, fields=tuple(map(str, fields))
    )
    formula = trace(on_coordinates, shape, params)
    # `skips_nan` names parts of the expression, which must then stay as they are.
    expr = formula.expr if formula.skips_nan else moved_inwards(formula.expr)
    return replace(formula, expr=expr, through=through)


def _field(name: str, values: Domain) -> _Field:
    # Subclasses, such as angles, have an equality of their own.
    if type(values) in (Scalars, Whole) and (shape := values._shape()):
        return _Field(*shape.bounds(), shape.integer)
    if type(values) is Listed:
        listed = list(values)
        if all(type(value) in (int, float) and math.isfinite(value) for value in listed):
            return _Field(min(listed), max(listed), all(value % 1 == 0 for value in listed))
        plain = all(v is None or type(v) in (str, bool, int) or isinstance(v, Enum) for v in listed)
        # 1 and True would be two categories that the code cannot tell apart by `==`.
        if plain and not any(a == b for a, b in itertools.combinations(listed, 2)):
            return _Field(0, len(listed) - 1, True, listed)
    if values == scalar(missing=True):
        raise Untraceable(f"its field {name!r} may be missing")
    raise Untraceable(f"its field {name!r} is not a finite number or one of a list of categories")
