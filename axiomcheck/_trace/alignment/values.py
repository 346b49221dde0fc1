"""Symbolic letters, words and costs, and the rule that names a cell of the recurrence.

D(i, j) is the cost of the cheapest alignment of the first i letters of x with the first j of y.
"""

import math
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, NoReturn

import numpy as np

from axiomcheck._formula.alignment import Costs

Cell = tuple[int, int]
# The least of D(cell) + constant over the entries. A plain number is an entry for D(0, 0) = 0.
Terms = dict[Cell, Any]
ORIGIN = (0, 0)
NUMBERS = frozenset({bool, int, float, np.int32, np.int64, np.float64})
# No constant of a sum may be larger, so that no int32 wraps around and no float drops a cost.
LARGEST = 2**24


class Unrecognised(Exception):
    """The code does something whose effect on every pair of words is not known."""


class AlignmentValue:
    """Python itself may ask nothing about it, since the answer would depend on the letters."""

    __slots__ = ()
    __array_ufunc__ = None  # NumPy's numbers then leave a sum to our operand.

    def _refuse(self, *_: Any) -> NoReturn:
        raise Unrecognised

    __bool__ = __eq__ = __ne__ = __hash__ = _refuse


class Interned(AlignmentValue):
    """It is made once and then reused, so what is computed from it can be cached by identity."""

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]


# A variable that has no value yet, or whose value depends on the letters in an unknown way.
UNKNOWN = AlignmentValue()


class Letter(Interned):
    __slots__ = ("place", "side")

    def __init__(self, side: int, place: int) -> None:
        self.side, self.place = side, place  # 0 for x and 1 for y; counted from 1


class Word(Interned):
    __slots__ = ("letters", "whole")

    def __init__(self, letters: tuple[Letter, ...], whole: int | None = None) -> None:
        self.letters, self.whole = letters, whole  # its side, if it is all of x or y

    @classmethod
    def of(cls, side: int, size: int, backwards: bool) -> "Word":
        letters = tuple(_letter(side, place) for place in range(1, size + 1))
        return cls(letters[::-1] if backwards else letters, side)

    def __bool__(self) -> bool:  # type: ignore[override]
        return bool(self.letters)

    def __len__(self) -> int:
        return len(self.letters)

    def __getitem__(self, key: Any) -> Any:
        return _part(self.letters[key]) if type(key) is slice else self.letters[key]


_letter, _part = cache(Letter), cache(Word)


class _Number(Interned):
    """A number that depends on the letters."""

    __slots__ = ("recurrence",)
    recurrence: "Recurrence"

    def __add__(self, other: Any) -> "Cost":
        return self.recurrence.add(self, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Cost":
        return self + self.recurrence.multiply(-1, other)

    def __rsub__(self, other: Any) -> "Cost":
        return self.recurrence.multiply(-1, self).__add__(other)


class LettersMatch(_Number):
    """The truth of xᵢ = yⱼ, or of its negation."""

    __slots__ = ("cell", "negated")

    def __init__(self, recurrence: "Recurrence", cell: Cell, negated: bool) -> None:
        self.recurrence, self.cell, self.negated = recurrence, cell, negated


class Below(AlignmentValue):
    """The truth of low < high, or of low ≤ high. It serves only to choose the lesser."""

    __slots__ = ("high", "low")

    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = low, high


class Cost(_Number):
    """A number that is `same` if the letters of the cell `test` are equal, and else `differs`."""

    __slots__ = ("differs", "same", "test")

    def __init__(
        self, recurrence: "Recurrence", test: Cell | None, same: Terms, differs: Terms
    ) -> None:
        self.recurrence, self.test, self.same, self.differs = recurrence, test, same, differs


SCALARS = frozenset({Cost, LettersMatch, *NUMBERS})


def exact(number: Any) -> Any:
    """A float is read as the decimal that it was written as. Infinity stays a float."""
    if type(number) is int:
        return number
    if type(number) not in NUMBERS or not number > -math.inf:
        raise Unrecognised
    if number == math.inf:
        return math.inf
    return int(number) if number == int(number) else Fraction(repr(float(number)))


def _shared_test(a: Cell | None, b: Cell | None) -> Cell | None:
    if a and b and a != b:
        raise Unrecognised
    return a or b


def _constant(terms: Terms) -> Any:
    if len(terms) > 1 or ORIGIN not in terms:
        raise Unrecognised
    return terms[ORIGIN]


def _shifted(terms: Terms, shift: Any) -> Terms:
    total = {}
    for cell, constant in terms.items():
        total[cell] = constant + shift
        if any(LARGEST < abs(number) < math.inf for number in (constant, shift, total[cell])):
            raise Unrecognised
    return total


def _sum(a: Terms, b: Terms) -> Terms:
    return _shifted(a, b[ORIGIN]) if len(b) == 1 and ORIGIN in b else _shifted(b, _constant(a))


def _product(a: Terms, b: Terms) -> Terms:
    product = _constant(a) * _constant(b)
    if not abs(product) <= LARGEST:
        raise Unrecognised
    return {ORIGIN: product}


def _least(a: Terms, b: Terms) -> Terms:
    terms = dict(a)
    for cell, constant in b.items():
        if cell not in terms or constant < terms[cell]:
            terms[cell] = constant
    return terms


class _Rule(NamedTuple):
    needed: Terms  # the least of these is the cell's value
    allowed: Terms  # none of these is below it


class Recurrence:
    """Arithmetic on costs. A result that is shown to equal a cell of D is replaced by that cell.

    The runs for all pairs of lengths meet the same cells, so each operation is done only once.
    """

    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        # Sums of fractions are rounded, and may fall just short of a whole number.
        self.all_whole = all(cost % 1 == 0 for cost in costs)
        once = lru_cache(None, typed=True)
        self.match = once(partial(LettersMatch, self))
        self.add = once(partial(self._combine, _sum))
        self.least = once(partial(self._combine, _least))
        self.multiply = once(self._multiply)
        self._merged, self._cell = once(self._merge), once(self._name)

    def as_cost(self, value: Any) -> Cost:
        if type(value) is Cost:
            return value
        if type(value) is LettersMatch:
            same, differs = {ORIGIN: int(not value.negated)}, {ORIGIN: int(value.negated)}
            return Cost(self, value.cell, same, differs)
        terms = {ORIGIN: exact(value)}
        self.all_whole &= type(terms[ORIGIN]) is not Fraction
        return Cost(self, None, terms, terms)

    def alike(self, a: Any, b: Any) -> bool:
        """Whether two numbers are shown to be equal for all letters."""
        if a is b and type(a) is Cost:
            return True
        a, b = self.as_cost(a), self.as_cost(b)
        return (a.test, a.same, a.differs) == (b.test, b.same, b.differs)

    def _multiply(self, a: Any, b: Any) -> Cost:
        for factor, other in (a, b), (b, a):
            if type(factor) in NUMBERS and factor == 1:
                return self.as_cost(other)
        return self._combine(_product, a, b)

    def choose(self, test: LettersMatch | Below, a: Any, b: Any) -> Any:
        """`a if test else b`."""
        if a is b:
            return a
        try:
            if type(test) is not Below:
                return self._merged(test, a, b)
            is_minimum = self.alike(a, test.low) and self.alike(b, test.high)
            return self.least(a, b) if is_minimum else UNKNOWN
        except (Unrecognised, TypeError):  # The cache raises the second for a list.
            return UNKNOWN

    def _merge(self, test: LettersMatch, a: Any, b: Any) -> Cost:
        same, differs = map(self.as_cost, (b, a) if test.negated else (a, b))
        _shared_test(_shared_test(same.test, differs.test), test.cell)
        return self._named(Cost(self, test.cell, same.same, differs.differs))

    def is_cell(self, value: Any, cell: Cell) -> bool:
        cost, terms = self._named(self.as_cost(value)), self._terms(cell, 0)
        return cost.same == terms and cost.differs == terms

    def _combine(self, operation: Any, a: Any, b: Any) -> Cost:
        a, b = self.as_cost(a), self.as_cost(b)
        same = operation(a.same, b.same)
        if not (a.test or b.test):
            return self._named(Cost(self, None, same, same))
        test = _shared_test(a.test, b.test)
        return self._named(Cost(self, test, same, operation(a.differs, b.differs)))

    def _terms(self, cell: Cell, constant: Any) -> Terms:
        """D(cell) + constant. The first row and column are known numbers."""
        i, j = cell
        if i and j:
            return {cell: constant}
        return {ORIGIN: i * self.costs.delete + j * self.costs.insert + constant}

    def _named(self, value: Cost) -> Cost:
        # Near the edge of the table a cell may get its name early, and meet its other terms later.
        cell = value.test or max(value.same)
        if not value.test and (value.same[cell] or len(value.same) == 1):
            return value
        cases = zip((value.differs, value.same), self._rule(cell), strict=True)
        return self._cell(cell) if all(self._gives(cell, *case) for case in cases) else value

    def _name(self, cell: Cell) -> Cost:
        return Cost(self, None, {cell: 0}, {cell: 0})

    def _gives(self, cell: Cell, terms: Terms, rule: _Rule) -> bool:
        """Whether the least of the terms is at most D(cell), and also at least that."""
        needed, allowed = rule
        if terms.get(cell) != 0:
            for key, constant in needed.items():
                if key in terms and terms[key] <= constant:
                    continue
                if key != ORIGIN or all(self._ceiling(c) + terms[c] > constant for c in terms):
                    return False
        return all(key in allowed and terms[key] >= allowed[key] for key in terms)

    def _ceiling(self, cell: Cell) -> Any:
        """D(cell) is at most this: replace the shorter word, and insert or delete the rest."""
        (i, j), (insert, delete, replace) = cell, self.costs
        shared = min(i, j)
        return (
            shared * min(replace, insert + delete) + (i - shared) * delete + (j - shared) * insert
        )

    def _rule(self, cell: Cell) -> tuple[_Rule, _Rule]:
        """The rules for different letters and for equal ones.

        Two lemmas let code leave terms out. Both need costs that are not negative.

        If the letters are equal, the diagonal step is the cheapest. Take yⱼ out of an alignment for
        D(i−1, j): at worst its partner must now be deleted, so D(i−1, j−1) ≤ D(i−1, j) + delete. In
        the same way, D(i−1, j−1) ≤ D(i, j−1) + insert.

        If a replacement costs as much as an insertion and a deletion, it is never needed, because
        D(i−1, j) ≤ D(i−1, j−1) + insert.
        """
        (i, j), (insert, delete, replace) = cell, self.costs
        gaps = _least(self._terms((i - 1, j), delete), self._terms((i, j - 1), insert))
        kept, replaced = (self._terms((i - 1, j - 1), cost) for cost in (0, replace))
        bounds = _least(gaps, {ORIGIN: self._ceiling(cell), cell: 0})
        needed = gaps if replace >= insert + delete else _least(gaps, replaced)
        return _Rule(needed, _least(bounds, replaced)), _Rule(kept, _least(bounds, kept))
