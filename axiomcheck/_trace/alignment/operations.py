"""The operators and containers that translated code may use.

On ordinary numbers each one is Python's own. On a symbol it is exact, or it refuses.
"""

import ast
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from axiomcheck._trace.alignment.machine import MOST_STEPS, Machine
from axiomcheck._trace.alignment.values import (
    NUMBERS,
    SCALARS,
    UNKNOWN,
    AlignmentValue,
    Below,
    Cost,
    Interned,
    Letter,
    LettersMatch,
    Unrecognised,
    Word,
)

SLICE, FOREVER = slice, itertools.repeat(None)
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
}
_ORDER: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
INDICES = frozenset({int, np.int32, np.int64})
_KEYS = frozenset({str, *NUMBERS})
_ITERATORS: tuple[type, ...] = (
    enumerate,
    zip,
    reversed,
    type(reversed([])),
    type(reversed(range(0))),
)


class CellArray(AlignmentValue):
    """A NumPy array. `places` says where in `cells` each entry is, so views share their entries."""

    __slots__ = ("cells", "kind", "places")

    def __init__(self, cells: list[Any], places: Any, kind: type) -> None:
        self.cells, self.places, self.kind = cells, places, kind

    @classmethod
    def of(cls, array: Any) -> "CellArray":
        if array.dtype.type not in NUMBERS:
            raise Unrecognised
        return cls(list(array.flat), np.arange(array.size).reshape(array.shape), array.dtype.type)

    def copy(self) -> "CellArray":
        return CellArray(list(self.cells), self.places, self.kind)

    def select(self, key: Any) -> Any:
        """Only indices and slices are allowed, since any other key would make a copy."""
        for part in key if type(key) is tuple else [key]:
            if type(part) not in INDICES and type(part) is not slice:
                raise Unrecognised
        return self.places[key]

    def __getitem__(self, key: Any) -> Any:
        places = self.select(key)
        return CellArray(self.cells, places, self.kind) if places.ndim else self.cells[places]


class Memo(Interned):
    """A dict in which each key belongs to one call. `Machine.cached` shows that it is a cache."""

    __slots__ = ("_machine", "_owners")

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._owners: dict[Any, Any] = {}

    def entries(self, key: Any) -> dict[Any, Any]:
        """The current call's entries, among which that of this key is at `(self, key)`."""
        entries = self._machine.entries
        if key not in self._owners:
            self._owners[_plain(key)] = entries
        return entries if entries is not None and self._owners[key] is entries else refuse()

    def __getitem__(self, key: Any) -> Any:
        return self.entries(key)[self, key]


@dataclass(frozen=True, eq=False)
class Module:
    attribute: Callable[[str], Any]


class Builtin(functools.partial[Any]):
    """A library's function. `real` is kept for one that is also a type, as in `dtype=int`."""

    real: Any = None


def refuse() -> Any:
    raise Unrecognised


def empty_dict(machine: Machine) -> Any:
    return Memo(machine) if machine.memos else {}


def _plain(key: Any) -> Any:
    """Keys that depend on the letters are refused, since two of them may be equal."""
    parts = key if type(key) is tuple else [key]
    return key if _KEYS.issuperset(map(type, parts)) else refuse()


def arithmetic(machine: Machine, op: type, a: Any, b: Any) -> Any:
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return ARITHMETIC[op](a, b)
    if type(a) is list or type(b) is list:
        if op is ast.Mult and (b if type(a) is list else a) > MOST_STEPS:
            raise Unrecognised
        return ARITHMETIC[op](a, b) if {type(a), type(b)} <= {list, int} else refuse()
    costs = machine.recurrence
    if op is ast.Add:
        return costs.add(a, b)
    if op is ast.Sub:
        return costs.add(a, costs.multiply(-1, b))
    return costs.multiply(a, b) if op is ast.Mult else refuse()


def updated(machine: Machine, op: type, old: Any, right: Any) -> Any:
    """The value after an augmented assignment."""
    if type(old) is not list:
        return arithmetic(machine, op, old, right)
    # A list is extended in place, which its other names see too. NumPy would add its array to it.
    if op is not ast.Add or type(right) is CellArray:
        raise Unrecognised
    for part in list(each(machine, right)):
        machine.write(old, len(old), part)
    return old


def compare(machine: Machine, op: type, a: Any, b: Any) -> Any:
    left, right = type(a), type(b)
    if left in NUMBERS and right in NUMBERS:
        return _ORDER[op](a, b)
    if op is ast.Eq or op is ast.NotEq:
        if left is Letter and right is Letter and a.side != b.side:
            cell = (b.place, a.place) if a.side else (a.place, b.place)
            return machine.recurrence.match(cell, op is ast.NotEq)
        return _are_equal(machine, a, b) == (op is ast.Eq)
    if op is ast.In or op is ast.NotIn:
        if right is Memo:
            return ((b, a) in b.entries(a)) == (op is ast.In)
        return (_plain(a) in b) == (op is ast.In) if right is dict else refuse()
    if op is ast.Is or op is ast.IsNot:
        return (a is None) == (op is ast.Is) if b is None and a is not UNKNOWN else refuse()
    if left not in SCALARS or right not in SCALARS:
        raise Unrecognised
    return Below(a, b) if op is ast.Lt or op is ast.LtE else Below(b, a)


def _are_equal(machine: Machine, a: Any, b: Any) -> Any:
    if type(a) is Word and type(b) is Word:
        if len(a.letters) != len(b.letters) or not a.letters:
            return len(a.letters) == len(b.letters)
        if {a.whole, b.whole} == {0, 1}:
            machine.compared_words = True
            return machine.equal
    # A word with letters is not "". An empty one is "" only if it is a string, and not a list.
    if type(a) is Word and type(b) is str and not b:
        return not a.letters and machine.strings
    return refuse()


def negation(machine: Machine, value: Any) -> Any:
    if type(value) is LettersMatch:
        return machine.recurrence.match(value.cell, not value.negated)
    return not value


def set_item(machine: Machine, container: Any, key: Any, value: Any) -> None:
    kind = type(container)
    if kind is list and type(key) is slice:
        values = list(each(machine, value))
        for at, part in zip(range(len(container))[key], values, strict=True):
            machine.write(container, at, part)
    elif kind is list:
        machine.write(container, range(len(container))[key], value)
    elif kind is dict:
        machine.write(container, _plain(key), value)
    elif kind is Memo:
        machine.record(container.entries(key), (container, key), value)
    elif kind is CellArray:
        places = container.select(key)
        if places.ndim == 1 and type(value) in (CellArray, list, range):
            values = list(each(machine, value))
        else:
            values = [value] * places.size
        for at, part in zip(places.ravel().tolist(), values, strict=True):
            machine.write(container.cells, at, converted(machine, container.kind, part))
    else:
        refuse()


def each(machine: Machine, value: Any) -> Iterable[Any]:
    kind = type(value)
    if kind is Word:
        return value.letters  # type: ignore[no-any-return]
    if kind is CellArray and value.places.ndim == 1:
        return map(value.cells.__getitem__, value.places.tolist())
    # What an arm takes from an iterator cannot be put back for the other arm.
    if kind in (list, tuple) or (kind in _ITERATORS and machine.is_certain):
        return value  # type: ignore[no-any-return]
    return value if kind is range and len(value) <= MOST_STEPS else refuse()  # type: ignore[no-any-return]


def turns(machine: Machine, values: Any, target: Any) -> Iterator[Any]:
    """The items of a comprehension. `target` is None for a name, or a list of targets."""
    for value in each(machine, values):
        machine.step()
        yield _unpacked(machine, value, target)


def _unpacked(machine: Machine, value: Any, target: Any) -> Any:
    if target is None:
        return value
    return [_unpacked(machine, *pair) for pair in zip(each(machine, value), target, strict=True)]


def attribute(machine: Machine, owner: Any, name: str) -> Any:
    if type(owner) is list and name == "append":
        return Builtin(lambda value: machine.write(owner, len(owner), value))
    if type(owner) in (list, CellArray) and name == "copy":
        return Builtin(owner.copy)
    if type(owner) is Module:
        return owner.attribute(name)
    return owner.places.shape if type(owner) is CellArray and name == "shape" else refuse()


def converted(machine: Machine, kind: type, value: Any) -> Any:
    if type(value) in NUMBERS:
        return kind(value)
    if type(value) not in (Cost, LettersMatch):
        raise Unrecognised
    cost = machine.recurrence.add(value, 0)
    is_finite = math.inf not in (*cost.same.values(), *cost.differs.values())
    return (
        cost
        if issubclass(kind, float) or (is_finite and machine.recurrence.all_whole)
        else refuse()
    )
