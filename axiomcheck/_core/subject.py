"""Calling the user's function: on copies, counted, and whatever it does."""

import copy
import math
import numbers
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

import numpy as np

from axiomcheck._core.distance import Effort, Progress
from axiomcheck._core.domain import Point
from axiomcheck._core.params import Params
from axiomcheck._core.points import identical

_IMMUTABLE = frozenset({str, float, int, frozenset, bytes})
_FLOATS = frozenset({float, np.float64})
# Of an exception's message or a wrong result, so that a finding stays one line.
QUOTED_LENGTH = 120


@dataclass(frozen=True)
class Failure:
    """Why a call gave no number."""

    cause: Literal["nonfinite", "raised", "exited", "type", "array"]
    kind: str  # the same for failures that are alike: "nan", "ZeroDivisionError"
    outcome: str  # "returned nan", "raised ZeroDivisionError: division by zero"
    place: str = ""  # "geo.py:14"


class Subject:
    """The function under test. A call gives a finite float, or NaN with `failure` set."""

    def __init__(
        self,
        function: Callable[..., Any],
        effort: Effort | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.function = function
        self.effort = effort or Effort()
        self.progress = progress
        self.calls = 0
        self.failure: Failure | None = None  # of the latest call that gave NaN
        self.changed: tuple[Point, Point] | None = None  # the first arguments that it wrote to
        self.started = time.monotonic()
        self._deadline = self.started + self.effort.timeout
        self._quiet = False

    @property
    def expired(self) -> bool:
        """Whether time is up. From then on, calls give NaN without reaching the function."""
        return time.monotonic() > self._deadline

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """Silence warnings. Every call does this; doing it once around many is faster."""
        before, self._quiet = self._quiet, True
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                yield
        finally:
            self._quiet = before

    def __call__(self, x: Point, y: Point, params: Params) -> float:
        if not self._quiet:
            with self.quiet():
                return self(x, y, params)
        if time.monotonic() > self._deadline:
            self.failure = None
            return math.nan
        self.calls += 1
        arrays = type(x) is np.ndarray and type(y) is np.ndarray
        a, b = (x.copy(), y.copy()) if arrays else (_copy(x), _copy(y))
        try:
            value = self.function(a, b, **params)
        except SystemExit as stop:
            outcome = f"called sys.exit({'' if stop.code is None else _quote(repr(stop.code))})"
            return self._fail(Failure("exited", "exit", outcome, _place(stop)))
        except Exception as error:
            kind, message = type(error).__name__, _quote(str(error))
            outcome = f"raised {kind}: {message}" if message else f"raised {kind}"
            return self._fail(Failure("raised", kind, outcome, _place(error)))
        if self.changed is None:
            if arrays:
                kept = a.tobytes() == x.tobytes() and b.tobytes() == y.tobytes()
            else:
                kept = (a is x or identical(a, x)) and (b is y or identical(b, y))
            if not kept:
                self.changed = (x, y)
        number = float(value) if type(value) in _FLOATS else _read(value)
        if isinstance(number, Failure):
            return self._fail(number)
        if math.isfinite(number):
            return number
        return self._fail(Failure("nonfinite", repr(number), f"returned {number!r}"))

    def _fail(self, failure: Failure) -> float:
        self.failure = failure
        return math.nan


def _copy(point: Point) -> Point:
    return point if type(point) in _IMMUTABLE else copy.deepcopy(point)


def _read(value: Any) -> float | Failure:
    """Any real number, or an array or tensor that holds just one."""
    if value is None:
        return Failure("type", "None", "returned None")
    if isinstance(value, str | bytes):
        return Failure("type", "str", f"returned the string {_quote(repr(value))}")
    if isinstance(value, complex | np.complexfloating):
        return Failure("type", "complex", f"returned the complex number {complex(value)}")
    name = type(value).__name__
    try:
        if isinstance(value, numbers.Real | Decimal) or not hasattr(value, "__len__"):
            return float(value)
        shape = getattr(value, "shape", None)
        size = len(value) if shape is None else math.prod(shape)
        if size != 1:
            what = "an array" if shape is not None else f"a {name}"
            return Failure("array", "array", f"returned {what} of {size} values")
        return _read(value[0] if shape is None else value.item())
    except OverflowError:
        return math.inf
    except (TypeError, ValueError, LookupError, AttributeError):
        return Failure("type", name, f"returned an object of type {name}")


def _quote(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= QUOTED_LENGTH else line[: QUOTED_LENGTH - 1] + "…"


def _place(error: BaseException) -> str:
    """The line of the user's own function, which is the frame below ours."""
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    return f"{Path(frames[0][0].f_code.co_filename).name}:{frames[0][1]}" if frames else ""
