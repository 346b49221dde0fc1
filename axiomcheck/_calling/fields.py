"""Whether a function reads the fields of its points by name."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._core.distance import Distance
from axiomcheck._core.domain import Point
from axiomcheck._core.params import first_setting
from axiomcheck._core.record import Record
from axiomcheck._core.silence import silence

# A dict or a row of a data frame has these, and an array does not.
_OF_NAMED_ROWS = frozenset({"keys", "values", "items", "get", "index", "loc", "iloc", "to_dict"})


def names_asked(distance: Distance, row: Mapping[str, Any]) -> set[str] | None:
    """The names that the function spells out for this row, or None if it takes plain numbers.

    A function that gives a number on a dict need not have read its values: it may have looped over
    the keys. So it must be seen to ask for a field. If it also takes an array, it gets arrays.
    """
    asked: list[Any] = []

    class Watched(Record):
        def __getitem__(self, key: Any) -> Any:
            asked.extend(k for k in (key if type(key) is list else [key]) if isinstance(k, str))
            return dict.__getitem__(self, key)

        def __getattribute__(self, name: str) -> Any:
            if name in _OF_NAMED_ROWS:
                asked.append(None)
            return super().__getattribute__(name)

        def get(self, key: Any, default: Any = None) -> Any:
            asked.append(key)
            return dict.get(self, key, default)

    watched = Watched((_Listed(name), value) for name, value in row.items())
    with silence(), suppress(Exception, SystemExit):
        distance.function(watched, watched, **first_setting(distance.params))
    numbers = np.array([value for value in row.values() if isinstance(value, int | float)], float)
    if not asked or is_accepted(distance, numbers, numbers + 1):
        return None
    return {name for name in asked if type(name) is str}


class _Listed(str):
    """A name that the function got by looping over the row, and did not spell out itself."""


def is_accepted(distance: Distance, x: Point, y: Point) -> bool:
    """Whether the function takes this kind of point. It may still return NaN for these two."""
    under_test = FunctionUnderTest(distance.function)
    under_test(x, y, first_setting(distance.params))
    return under_test.failure is None or under_test.failure.cause == "nonfinite"
