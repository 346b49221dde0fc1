"""Real values of the standard type that an annotation names, made from numbers or vectors."""

import datetime
import decimal
import fractions
import sys
import typing
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.errors import InputError
from axiomcheck._infer import kinds
from axiomcheck._infer.binding import Conversion, PointForm
from axiomcheck._infer.kinds import PointKind
from axiomcheck._infer.trying import Function, Tester

# The classes of these modules are plain values, containers or interfaces, which many values fit.
_GENERAL = ("builtins", "typing", "types", "collections", "array", "numbers", "abc")
# About 63 years either way, which keeps a datetime within the range of every calendar library.
_SECONDS = domains.whole(low=-2 * 10**9, high=2 * 10**9)
_SAMPLE_SECONDS = (30, 4000, 50_000, 86_000)
_DAY, _MILLENNIUM = 24 * 3600, datetime.date(2000, 1, 1)
_CLOCK_EDGES = (0, 60, 3600, _DAY // 2, _DAY - 1, _DAY)
_SPARSE_ROWS = np.array([[1, 2, 0, 0], [3, 0, 1, 0], [2, 5, 4, 0], [0, 1, 0, 7]]) / 8


def _kind(
    name: str,
    code: str,
    module: ModuleType,
    domain: Domain,
    samples: Sequence[Point],
    landmarks: tuple[int, ...] = (),
) -> PointKind:
    word = "dates" if module is datetime else "objects"
    conversions = (Conversion(code, {module.__name__: module}),)
    layout = PointForm(names=(name,), word=word, conversions=conversions, landmarks=landmarks)
    return PointKind(domain, samples, layout)


KINDS = {
    datetime.date: _kind(
        "dates",
        "datetime.date.fromordinal({0})",
        datetime,
        kinds.DATES.domain,
        kinds.DATES.samples,
        kinds.DATES.layout.landmarks,
    ),
    datetime.datetime: _kind(
        "datetimes to the second",
        "datetime.datetime(2000, 1, 1) + datetime.timedelta(seconds={0})",
        datetime,
        _SECONDS,
        _SAMPLE_SECONDS,
        _CLOCK_EDGES + tuple(_DAY * (day - _MILLENNIUM).days for day in kinds.CALENDAR_EDGES),
    ),
    datetime.time: _kind(
        "times of day to the second",
        "(datetime.datetime.min + datetime.timedelta(seconds={0})).time()",
        datetime,
        domains.whole(low=0, high=_DAY - 1),
        _SAMPLE_SECONDS,
        _CLOCK_EDGES,
    ),
    datetime.timedelta: _kind(
        "timedeltas to the second",
        "datetime.timedelta(seconds={0})",
        datetime,
        _SECONDS,
        _SAMPLE_SECONDS,
        _CLOCK_EDGES,
    ),
    decimal.Decimal: _kind(
        "Decimals", "decimal.Decimal(str({0}))", decimal, domains.scalar(), kinds.SCALAR.samples
    ),
    fractions.Fraction: _kind(
        "Fractions", "fractions.Fraction({0})", fractions, domains.scalar(), kinds.SCALAR.samples
    ),
}


def is_standard(hint: Any) -> bool:
    """Whether this is a standard class with rules for its values, which a fake would break."""
    module = hint.__module__.partition(".")[0] if isinstance(hint, type) else ""
    return module in sys.stdlib_module_names and module not in _GENERAL


def annotated(hint: Any, function: Function, tester: Tester) -> PointKind | None:
    """The kind that makes values of this type, if there is one."""
    origin, items = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(origin, type) and issubclass(origin, Mapping) and items[1:] == (float,):
        return _sparse(items[0], function, tester)
    return KINDS.get(hint) if isinstance(hint, type) else None


def example(hint: type) -> Any:
    kind = KINDS[hint]
    return next(filter(None, kind.layout.conversions))(kind.samples[0])


def _sparse(key: Any, function: Function, tester: Tester) -> PointKind | None:
    """Dicts of the nonzero entries of a vector, for code that lets two points differ in keys."""
    name = "i" if key is int else "'k%d' % i"
    code = "{{" + name + ": v for i, v in enumerate({0}.tolist()) if v}}"
    layout = PointForm(
        names=("dicts of the nonzero entries",), word="dicts", conversions=(Conversion(code),)
    )
    kind = PointKind(domains.real(), list(_SPARSE_ROWS), layout)
    bound = kind.bind(function)
    differing = tester.gives_number(bound, kind.samples[0], kind.samples[1])
    return kind if differing and tester.tells_apart(bound, kind.samples) else None


def question(hint: type, what: str) -> InputError:
    return InputError(
        f"{what} annotated as {hint.__module__}.{hint.__qualname__}, for which there is no"
        " built-in domain.\n  Put some points in a list or a Hypothesis strategy, and"
        " pass --domain file.py:name."
    )
