"""The functions of Python and NumPy that translated code may call."""

import functools
import math
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from axiomcheck._trace.alignment.machine import MOST_STEPS, Machine
from axiomcheck._trace.alignment.operations import (
    INDICES,
    Builtin,
    CellArray,
    converted,
    each,
    refuse,
)
from axiomcheck._trace.alignment.values import (
    NUMBERS,
    UNKNOWN,
    Cost,
    LettersMatch,
    Unrecognised,
    Word,
)


def builtin(machine: Machine, real: Any) -> Builtin | None:
    """What translated code calls in the place of a library's function, if that is listed."""
    if id(real) not in _BY_ID:
        return None
    found = Builtin(_BY_ID[id(real)], machine)
    found.real = real
    return found


def _cache(machine: Machine, function: Any, /) -> Any:
    return machine.cached(function) if type(function) is FunctionType else refuse()


def _lru_cache(machine: Machine, maxsize: Any = None) -> Any:
    """Used with or without a size. What a cache forgets is computed again."""
    is_size = maxsize is None or type(maxsize) is int
    return Builtin(_cache, machine) if is_size else _cache(machine, maxsize)


def _minimum(machine: Machine, *values: Any) -> Any:
    parts = list(each(machine, values[0])) if len(values) == 1 else values
    if NUMBERS.issuperset(map(type, parts)):
        return min(parts)
    return functools.reduce(machine.recurrence.least, parts)


def _numpy_minimum(machine: Machine, values: Any) -> Cost:
    parts = list(each(machine, values))
    # The least of truth values would be one of NumPy's, which add up as `or` does.
    if all(type(part) in (bool, LettersMatch) for part in parts):
        raise Unrecognised
    return functools.reduce(
        machine.recurrence.least, parts[1:], machine.recurrence.as_cost(parts[0])
    )


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _, *values: (
        function(*values) if NUMBERS.issuperset(map(type, values)) else refuse()
    )


def _is_instance(machine: Machine, value: Any, kinds: Any) -> bool:
    """Code may check that it was given strings, or lists."""
    listed = kinds if type(kinds) is tuple else (kinds,)
    if type(value) is not Word or any(type(kind) is not Builtin for kind in listed):
        raise Unrecognised
    return isinstance("" if machine.strings else [], tuple(kind.real for kind in listed))


def _float(machine: Machine, value: Any) -> Any:
    return float(value) if type(value) is str else converted(machine, float, value)


def _array(make: Callable[..., Any]) -> Callable[..., CellArray]:
    def real(argument: Any) -> Any:
        if type(argument) is Builtin:
            return argument.real or refuse()
        return argument if type(argument) in (str, *NUMBERS) else refuse()

    def made(_: Machine, shape: Any, *rest: Any, **options: Any) -> CellArray:
        sizes = shape if type(shape) in (tuple, list) else [shape]
        if not INDICES.issuperset(map(type, sizes)) or math.prod(map(int, sizes)) > MOST_STEPS:
            raise Unrecognised
        return CellArray.of(
            make(shape, *map(real, rest), **{k: real(v) for k, v in options.items()})
        )

    return made


def _empty(machine: Machine, *arguments: Any, **options: Any) -> CellArray:
    table = _array(np.zeros)(machine, *arguments, **options)
    return CellArray([UNKNOWN] * len(table.cells), table.places, table.kind)


_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    functools.cache: _cache,
    functools.lru_cache: _lru_cache,
    len: lambda _, value, /: len(value),
    min: _minimum,
    np.min: _numpy_minimum,
    np.minimum: lambda machine, a, b: _numpy_minimum(machine, (a, b)),
    max: _on_numbers(max),
    abs: _on_numbers(abs),
    range: _on_numbers(range),
    list: lambda machine, values=(): list(each(machine, values)),
    tuple: lambda machine, values=(): tuple(each(machine, values)),
    reversed: lambda machine, values: reversed(each(machine, values)),  # type: ignore[call-overload]
    enumerate: lambda machine, values, start=0: enumerate(each(machine, values), start),
    zip: lambda machine, *parts, strict=False: zip(
        *[each(machine, part) for part in parts], strict=strict
    ),
    float: _float,
    str: lambda *_: refuse(),
    isinstance: _is_instance,
    np.empty: _empty,
    **{make: _array(make) for make in (np.zeros, np.ones, np.full, np.arange)},
    **{
        kind: lambda machine, value, kind=kind: converted(machine, kind, value)
        for kind in (int, np.int32, np.int64, np.float64)
    },
}
_BY_ID = {id(real): call for real, call in _FUNCTIONS.items()}
