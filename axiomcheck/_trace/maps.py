"""Leaving uninterpreted what is computed from one point alone, in the same way for both.

Every law but separation passes from a distance g to g(F(x), F(y)), whatever F is. So a network or
a large matrix need not be read: its output becomes the coordinates, and F is kept to be called.

That holds only if F is a function of the point alone. `Maps` checks that the code's call is one,
and assumptions.py that the code cannot tell when its value is unlike the sample's.
"""

import copy
import operator
from collections.abc import Callable, Hashable
from numbers import Number
from typing import Any

import numpy as np

from axiomcheck._core.domain import Array, Point, Points
from axiomcheck._core.shape import Shape
from axiomcheck._formula import expr as ex
from axiomcheck._formula.expr import SCALAR, SIZE, Expr, at, coord, node, substitute, walk
from axiomcheck._formula.numeric import evaluate
from axiomcheck._formula.uninterpreted import Map, is_subclassed
from axiomcheck._trace.effects import (
    ambient_settings,
    holds_a_symbol,
    own_names,
    snapshot,
    varies_in_type,
)
from axiomcheck._trace.overrides.override import is_symbolic, real_of
from axiomcheck._trace.overrides.pytorch import TracedTensor, as_array, is_tensor
from axiomcheck._trace.paths import Symbol, current, refuse, unwatched
from axiomcheck._trace.probes import first_change, probes
from axiomcheck._trace.traced import Traced
from axiomcheck._trace.unreached import first_unreached
from axiomcheck._trace.unsampled import Coverage
from axiomcheck._trace.writes import first_write

UNBOUNDED = "Its integers are read as unbounded; NumPy's wrap around at 2⁶³."
# These are known to give whole or finite numbers, so no sample is relied on.
_ALWAYS_WHOLE = (len, ord, int, np.argsort)
_ALWAYS_FINITE = (np.add, np.subtract, np.multiply, np.matmul)


class Sealed(Symbol):
    """A point, or a value computed from one, that is not an array. It can only be passed on."""

    def __init__(self, point: str, source: Map | None = None) -> None:
        self.point, self.source = point, source

    @property
    def is_sampled(self) -> bool:
        return self.source is not None

    def _refuse(self, *_: Any) -> Any:
        refuse("its points are not numbers, vectors or sets")

    __getattr__ = __bool__ = __eq__ = __ne__ = __hash__ = __iter__ = __len__ = _refuse


def unmapped(e: Expr) -> tuple[Expr, Map | None]:
    """e with the output of its one map as the coordinates, and that map."""
    marks = [part for part in walk(e) if part.op == "mapped"]
    bare = substitute(e, dict.fromkeys(marks, ex.dummy("mapped")))
    if marks and (len({m.value for m in marks}) > 1 or bare.points or SIZE in walk(bare)):
        refuse("it mixes different maps of its points")
    return unmarked(e), marks[0].value if marks else None


def unmarked(e: Expr) -> Expr:
    marks = {part: part.args[0] for part in walk(e) if part.op == "mapped"}
    return substitute(e, marks) if marks else e


class Maps:
    """The maps of one function. Calls that differ only in their point are given one `Map`."""

    def __init__(self, example: Point, admits: Callable[[Points], bool]) -> None:
        self.example, self._admits = example, admits
        self.closed: set[Hashable] = set()  # functions that could not be traced through
        self.next_to_close: Hashable = None  # the one to add to them for the next attempt
        self.shapes: dict[Map, Shape] = {}
        self.called: dict[Map, str] = {}  # in this attempt, each with the place of its call
        self.returned: dict[int, Any] = {}  # by id, the symbols for those calls' own results
        self._states: dict[Hashable, list[Any]] = {}  # what each call could reach the first time
        self._settings: dict[Hashable, list[Any]] = {}  # the ambient ones, on each path
        self._reach: dict[Map, list[Any]] = {}  # each call's function and constant arguments
        self._coverage = Coverage()
        self._narrow: set[Map] = set()  # those whose integers must be converted to floats
        self._known: dict[Hashable, tuple[Map, Any, Any]] = {}

    def sole_symbol(self, args: list[Any]) -> Any:
        """The one argument that is not a constant, if it depends on just one point."""
        symbols = [arg for arg in args if is_symbolic(real_of(arg))]
        if len(symbols) != 1 or current().in_loop:
            return None
        value = _unbatched(symbols[0])
        value = value.value if isinstance(value, TracedTensor) else value
        one = type(value) is Traced and value.cells.size == 1 and value.mask is None
        return (
            symbols[0]
            if isinstance(value, Sealed) or (one and len(value.cells.item().points) == 1)
            else None
        )

    @unwatched()
    def call(self, function: Any, *args: Any, **options: Any) -> Any:
        """The symbol for the result of a real call."""
        symbol = self.sole_symbol([*args, *options.values()])
        point, source, argument = self._argument(symbol)
        places = {k: real_of(v) for k, v in [*enumerate(args), *options.items()]}
        key = (
            identity(function),
            source,
            *((k, v is symbol or constant_key(v)) for k, v in places.items()),
        )

        def result(given: Point) -> Any:
            filled: dict[Any, Any] = {
                k: argument(given) if v is symbol else v for k, v in places.items()
            }
            return function(*[filled.pop(k) for k in range(len(args))], **filled)

        name = getattr(function, "__name__", type(function).__name__)
        before = map_behind(_unbatched(symbol))
        whole = any(function is known for known in _ALWAYS_WHOLE)
        plain = whole or any(function is known for known in _ALWAYS_FINITE)
        sampled = not plain or not is_certain(_unbatched(symbol))
        reach = [function, *(v for v in places.values() if v is not symbol)]
        new = Map(name, result, False, sampled, whole, before, as_array=as_array)
        if holds_a_symbol(reach):
            self.called[new] = current().place  # so that the report gives this reason
            refuse(f"{name} can reach a point through its other arguments")
        state = self._states.setdefault(key, snapshot(reach))
        if key not in self._known:
            self._reach[new] = reach
        found = self._symbol(key, new, point, places)
        if not plain:
            self.returned[id(found)] = found
            self.called[self._known[key][0]] = current().place
            if (
                current().rebind.is_changed()
                or snapshot(reach) != state
                or self._settings_differ(key)
            ):
                refuse(f"it changes something on which {name} may depend")
        return found

    def _settings_differ(self, key: Hashable) -> bool:
        """Whether the same call was made under other ambient settings, earlier on this path."""
        now = ambient_settings()
        first = self._settings.setdefault((key, current().rebind), now)
        return len(first) != len(now) or not all(map(operator.is_, first, now))

    def confirm(self, function: Any, through: Map | None) -> None:
        """Refuses unless each uninterpreted call is a pure function that the formula uses."""
        if not self.called:
            return
        run, ignored = current(), dict(self.called)
        while through:
            ignored.pop(through, None)
            through = through.after
        for dropped, place in ignored.items():
            run.place = place
            refuse(f"it drops the result of {dropped}, which may change what later calls give")
        with unwatched():
            reach = [self._reach[called] for called in self.called]
            run.place = first_write(function) or first_write(reach, in_map=True)
            varies, doubt = varies_in_type(function), self._coverage.first_doubt(reach)
            may_stop = "map" in own_names(function) and "next" in own_names(reach)
        if run.place:
            refuse("it keeps state between calls, on which a map of its points may depend")
        if varies:
            refuse("a map of its points may give a masked or complex array")
        if may_stop:
            refuse("a map of its points may raise StopIteration, which `map` hides")
        if doubt:
            run.place, name = doubt
            refuse(f"a map of its points uses {name}, which may keep state or change its type")

    def probe(self, distance: Callable[[Point, Point], Any], through: Map | None) -> None:
        """Refuses if the map has another type or shape at a point that its code singles out."""
        if not (through and self.called):
            return
        with unwatched():
            reach = [self._reach[called] for called in self.called]
            points = probes(reach, self.example, self._admits)
            # This comes first, while a cache in the map has not yet seen the probes.
            unreached = first_unreached(reach, through.result, [self.example, *points])
            change = first_change(through, self._narrow, self.example, points, distance)
        if change:
            current().place = ""
            refuse(change)
        if unreached:
            current().place = unreached
            refuse(f"{through} may give another shape on a branch that no probe reached")

    def _argument(self, symbol: Any) -> tuple[str, Hashable, Callable[[Point], Any]]:
        """A symbol's point, a key that is the same for x and y, and how to compute its value."""
        if (item := _unbatched(symbol)) is not symbol:
            point, key, value = self._argument(item)
            return point, (key, list), lambda given: [value(given)]
        if isinstance(symbol, Sealed):
            return (
                symbol.point,
                symbol.source,
                symbol.source.result if symbol.source else copy.deepcopy,
            )
        if isinstance(symbol, TracedTensor):
            point, key, array = self._argument(symbol.value)
            return point, (key, symbol.dtype), lambda given: symbol.real(array(given))
        (point,), layout = symbol.cells.item().points, symbol.whole or symbol.cells.shape
        marked = at(symbol.cells.item(), "x", "x")
        e, before = unmapped(
            substitute(marked, {c: c.args[0] for c in walk(marked) if c.op == "narrow"})
        )
        if any(part.op == "parameter" for part in walk(e)):
            refuse("a map of its points depends on a parameter")

        def numbers(given: Point) -> Any:
            start = np.array(as_array(before.result(given)) if before else given)
            flat = (
                start.ravel()
                if e.op == "coord"
                else evaluate(list(walk(e)), {"x": start.ravel() * 1.0}, {})[e]
            )
            flat = np.broadcast_to(flat, start.size if symbol.whole else 1)
            flat = flat.astype(float if symbol.floats and flat.dtype.kind != "f" else flat.dtype)
            return flat.reshape(start.shape if layout.count(-1) > 1 else layout)[()]

        return point, (marked, layout), numbers

    def _symbol(self, key: Hashable, new: Map, point: str, keep: Any) -> Any:
        if key not in self._known:
            with unwatched(), self._coverage.recording():
                sample = new.result(self.example)
            self._known[key] = new, sample, keep  # `keep` stops the key's ids from being reused
        found, value, _ = self._known[key]
        if is_subclassed(value):
            refuse(f"{found} gives a {type(value).__name__}, which is not a plain array")
        array = (
            np.asarray(as_array(value))
            if is_tensor(value) or isinstance(value, np.ndarray | Number)
            else None
        )
        if array is None or array.dtype.kind not in "fiu":
            return Sealed(point, found)
        current().single |= array.dtype.itemsize <= 4 and array.dtype.kind == "f"
        floats, layout = array.dtype.kind == "f", tuple(1 if n == 1 else -1 for n in array.shape)
        layout = layout if -1 in layout or not layout else (*layout[:-1], -1)
        self.shapes[found] = Shape("vector" if layout else "scalar", integer=found.whole)
        cell = node("mapped", coord(point, None if layout else SCALAR), value=found)
        if not (floats or self._cannot_wrap(found, value, array)):
            cell = node("narrow", cell)
            self._narrow.add(found)
        symbol = Traced(cell, layout, None, floats)
        if layout and found in self._reach and found.sampled:
            symbol.cells.flags.writeable = False  # it may be a stored row; its views share this
        return TracedTensor(symbol, value.dtype) if is_tensor(value) else symbol

    @unwatched()
    def _cannot_wrap(self, found: Map, value: Any, array: Array) -> bool:
        """Python's integers are unbounded. An int64 is taken to be so only if it is a count."""
        if array.dtype != np.int64:
            return False
        if found.whole or type(value) is int:
            return True
        current().disclosures[UNBOUNDED] = None
        return self._coverage.gives_counts(self._reach.get(found), array)


def _unbatched(argument: Any) -> Any:
    """The item of a batch that is written as a list of one, as in `transform([x])`."""
    return argument[0] if type(argument) is list and len(argument) == 1 else argument


def map_behind(symbol: Any) -> Map | None:
    if isinstance(symbol, Sealed):
        return symbol.source
    marks = (e for e in walk(as_array(symbol).cells.item()) if e.op == "mapped")
    return next((mark.value for mark in marks), None)


def is_certain(symbol: Any) -> bool:
    """Whether it has a value at every point, whatever a sample shows."""
    if isinstance(symbol, Sealed):
        return symbol.source is None
    return bool(as_array(symbol).cells.item().total)


@unwatched()
def identity(function: Any) -> Hashable:
    """A key for a function. Each look-up of a method makes a new object, but gives this key."""
    owner = getattr(function, "__self__", None)
    return id(function) if owner is None else (id(owner), getattr(function, "__name__", ""))


def constant_key(value: Any) -> Hashable:
    if isinstance(value, np.ndarray) or is_tensor(value):
        return value.shape, hash(np.asarray(as_array(value)).tobytes())
    if isinstance(value, tuple | list):
        return tuple(map(constant_key, value))
    return repr(value) if isinstance(value, Number | str | type | np.dtype | None) else id(value)
