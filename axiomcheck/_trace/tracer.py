"""Reading a function as a formula, by calling it on symbols in place of numbers.

A symbol records each operation that is applied to it. One symbol stands for all the coordinates of
a vector, so the formula holds in every dimension. When the code branches on a symbol, it is run
again for the other outcome, and the results are joined. For example,

    def d(x, y):
        total = np.abs(x - y).sum()
        return total if total < 1 else 1

is run twice. The first run assumes that the test holds and returns Σᵢ |xᵢ − yᵢ|, and the second
returns 1. The formula is (Σᵢ |xᵢ − yᵢ| if Σᵢ |xᵢ − yᵢ| < 1 else 1).

What runs is a copy of the function (rebind.py), whose loops are rewritten (rewrite.py) and whose
builtins and library functions accept symbols (overrides/). Meanwhile watch.py looks for anything
that could treat a symbol differently from a number.

If no formula holds in every dimension, the tracer tries the domain's own dimension, with a symbol
for each coordinate. It also tries to leave calls on a single point uninterpreted (maps.py).
"""

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from axiomcheck._core.domain import Point, Points
from axiomcheck._core.params import Params, Range, first_setting
from axiomcheck._core.shape import Shape
from axiomcheck._core.silence import silence
from axiomcheck._formula.expr import SCALAR, Expr, coord, node, parameter, walk
from axiomcheck._formula.formula import Formula
from axiomcheck._formula.printing import text
from axiomcheck._trace.advice import advised
from axiomcheck._trace.array_maps import ArrayMaps
from axiomcheck._trace.assumptions import unnoticed
from axiomcheck._trace.maps import UNBOUNDED, Maps, Sealed, unmapped, unmarked
from axiomcheck._trace.operations import value
from axiomcheck._trace.overrides.numpy_linalg import LARGE_MATRIX
from axiomcheck._trace.overrides.pytorch import as_array
from axiomcheck._trace.paths import Run, Untraceable, explore, refuse, running
from axiomcheck._trace.rebind import Rebinder
from axiomcheck._trace.sets import TracedSet
from axiomcheck._trace.traced import VECTOR, Traced, traced
from axiomcheck._trace.watch import watch

# A formula that still contains one of these markers does not describe the function.
_MARKS = {
    "dummy": "a value escapes from its loop",
    "narrow": "it computes with integers that may wrap around",
    "type": "it branches on the type of a number",
}
MOST_CLOSED = 8  # functions that are left uninterpreted, each found by an attempt of its own
MOST_DISCLOSED = 6  # constants listed by name; a matrix has thousands


class _BehindMap(Untraceable):
    """A refusal after a map was found. Its reason is more useful than that of earlier attempts."""


def trace(
    function: Callable[..., Any],
    shape: Shape | None,
    params: Params,
    example: Point = None,
    admits: Callable[[Points], bool] = lambda _: True,
) -> Formula:
    """The formula for every dimension if there is one, else for the shape's own dimension.

    Failing both, and given an example of a point, calls on one point alone are left
    uninterpreted, and are tried on other points that `admits` allows. Ranges among `params` become
    symbols. The caller must still check that the formula agrees with the function.
    """
    attempt = partial(_trace, function, params=params)
    refusal = Untraceable("its points are not numbers, vectors or sets")
    later = []
    if shape and shape.kind == "vector" and shape.dim:
        later.append(partial(attempt, shape, written_out=True))
    if example is not None:
        later.append(partial(_with_maps, attempt, shape, ArrayMaps(example, admits)))
    if shape:
        try:
            return attempt(shape)
        except Untraceable as cause:
            refusal = cause
    # A large matrix is tried as a map first, since writing it out would overwhelm the prover.
    for way in later[::-1] if str(refusal).startswith(LARGE_MATRIX) else later:
        try:
            return way()
        except Untraceable as cause:
            if way.keywords.get("written_out") or isinstance(cause, _BehindMap):
                refusal = cause
    raise Untraceable(advised(str(refusal)))


def _with_maps(attempt: Callable[..., Formula], shape: Shape | None, maps: Maps) -> Formula:
    """Each failed attempt may name one more function to leave uninterpreted in the next."""
    while True:
        maps.called.clear()
        try:
            return attempt(shape if shape and shape.kind != "set" else None, maps=maps)
        except Untraceable as cause:
            if maps.next_to_close in {None, *maps.closed} or len(maps.closed) >= MOST_CLOSED:
                raise (_BehindMap if maps.called else Untraceable)(str(cause)) from None
            maps.closed.add(maps.next_to_close)


def _point(name: str, shape: Shape | None, written_out: bool) -> Any:
    if shape is None:
        return Sealed(name)
    if shape.kind == "set":
        return TracedSet(coord(name))
    if shape.kind == "scalar":
        return Traced(coord(name, SCALAR), floats=not shape.integer)
    cells = [coord(name, k) for k in (range(shape.dim or 0) if written_out else [None])]
    # Narrow integers may wrap around. Only a conversion to floats removes this marker.
    cells = [node("narrow", cell) for cell in cells] if shape.narrow else cells
    if written_out:
        return Traced(np.array(cells).reshape(shape.grid or -1), floats=shape.floats)
    return Traced(cells[0], (-1, -1) if shape.grid else VECTOR, floats=shape.floats)


def _trace(
    function: Callable[..., Any],
    shape: Shape | None,
    params: Params,
    written_out: bool = False,
    maps: Maps | None = None,
) -> Formula:
    def call() -> list[Expr]:
        run.rebind = Rebinder()
        plain = isinstance(method, FunctionType) and not hasattr(function, "forward")
        copy = run.rebind(method.__get__(function) if plain else function)
        symbols = {k: Traced(parameter(k)) for k, v in params.items() if isinstance(v, Range)}
        points = (_point(name, shape, written_out) for name in "xy")
        result = value(traced(as_array(copy(*points, **{**params, **symbols}))).expr)
        return [result] if not result.indexed else refuse("it returns one coordinate's value")

    method = type(function).__call__
    with silence(), running(shape or Shape(), watch, maps) as run:
        (marked,) = explore(call)
        expr, through = unmapped(unnoticed(marked, run) if maps else marked)
        if maps:
            maps.confirm(function, through)
        if mark := next((part for part in walk(expr) if part.op in _MARKS), None):
            run.place = mark.value[0] if mark.op == "type" else ""
            refuse(_MARKS[mark.op])
        if maps:
            setting = first_setting(params)
            maps.probe(partial(function, **setting), through)
    if shape and not (shape.floats or shape.narrow):
        run.disclosures[UNBOUNDED] = None
    shape = maps.shapes[through] if maps and through else shape
    if shape is None:
        raise Untraceable("it does not look at its points")
    return Formula(
        expr,
        shape,
        _disclosed(run),
        tuple(run.constants),
        run.single,
        run.handles_errors,
        through,
        frozenset(map(unmarked, run.skips_nan)),
    )


def _disclosed(run: Run) -> tuple[str, ...]:
    readings = [
        f"{number!r} as {text(e)}"
        for e, number in run.reinterpreted.items()
        if text(e) != repr(number) and len(repr(number)) > 12
    ]
    if len(readings) > MOST_DISCLOSED:
        readings[MOST_DISCLOSED:] = [f"and {len(readings) - MOST_DISCLOSED} more"]
    constants = [f"Rounded constants are read as meant: {', '.join(readings)}."] if readings else []
    return (*run.disclosures, *constants)
