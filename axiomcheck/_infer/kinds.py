"""Points that need no constructor: numbers, strings, sets and the like.

Each kind is tried on a few sample points. Where several kinds work, further calls show what the
code does with them, such as whether it heeds the order of a string's letters.
"""

import datetime
import dis
import re
import string
import typing
from collections import Counter, abc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Array, Domain, Point
from axiomcheck._infer import source
from axiomcheck._infer.binding import Binding, PointForm
from axiomcheck._infer.trying import Function, Tester
from axiomcheck.domains._given import Listed


@dataclass(frozen=True)
class PointKind:
    domain: Domain
    samples: Sequence[Point]
    layout: PointForm = field(default_factory=PointForm)
    call: str = ""  # the type of its vectors, if they are not arrays

    def bind(self, function: Function) -> Function:
        """The function of two points of the domain."""
        return typing.cast(Function, Binding(layout=self.layout).bind(function))

    def values(self, function: Function, tester: Tester) -> set[float]:
        return tester.values(self.bind(function), self.samples)


def vectors(dim: int, whole: bool = False) -> list[Array]:
    """Small rising entries, which pass for an interval, a box, a place or a colour too."""
    steps = np.array([[1, 2, 4], [2, 5, 1], [1, 3, 7], [4, 1, 2]])
    rows = np.cumsum(np.array([np.resize(row, dim) for row in steps]), axis=1)
    return list(rows if whole else rows / (4.0 * dim + 4))


_TEXTS = ("abc", "abd", "cab", "bdd")
_PHRASES = ("a b c", "a b", "b c d", "d")
_DAYS = domains.whole(low=700_000, high=760_000)  # the years 1917 to 2081
# A leap day, the end of a leap year, and the same days in the next month and year.
CALENDAR_EDGES = tuple(
    datetime.date(*day)
    for day in [
        *((2020, month, day) for month, day in ((1, 31), (2, 28), (2, 29), (3, 1), (12, 31))),
        *((2021, month, day) for month, day in ((1, 1), (1, 31), (2, 28), (3, 1))),
    ]
)

SCALAR = PointKind(domains.scalar(), (0.25, 0.5, 0.875, 40.0))
GAPPED = domains.scalar(missing=True)
WHOLE = PointKind(domains.whole(), (1, 2, 7, 12))
# Code that needs ints works on their bits, digits or quotients, and may
# never end on a negative one.
NATURAL = PointKind(domains.whole(low=0), WHOLE.samples)
STRINGS = PointKind(domains.strings(), (*_TEXTS, *_PHRASES))
TOKENS = PointKind(domains.tokens(), [list(text) for text in (*_TEXTS, "ab")])
SETS = PointKind(domains.sets(), [frozenset(s) for s in ({0, 1, 2}, {0, 1}, {1, 2, 3, 4}, {5})])
BAGS = PointKind(domains.bags(), [Counter(text) for text in ("aab", "abc", "bbbd", "c")])
DATES = PointKind(
    _DAYS,
    (730_000, 730_001, 730_040, 731_000),
    PointForm(
        "datetime.fromordinal({0})",
        names=("day",),
        word="dates",
        scope={"datetime": datetime.datetime},
        landmarks=tuple(day.toordinal() for day in CALENDAR_EDGES),
    ),
)
SAME_KEYS = PointKind(
    domains.real(3),
    vectors(3),
    PointForm("{{'a': {0}, 'b': {1}, 'c': {2}}}", (0, 1, 2), ("a", "b", "c"), "dicts"),
)
COMPLEX = PointKind(
    domains.real(2), vectors(2), PointForm("complex({0}, {1})", (0, 1), ("real", "imag"), "complex")
)
_ANNOTATED = {complex: COMPLEX, float: SCALAR, Counter: BAGS}
_TEXT_NAME = re.compile(
    r"[st]_?[12]|(str|string|word|text|seq|sequence|strand|name|dna)_?[12abxy]?", re.I
)
_TEXT_WORD = re.compile(r"\b(strings?|strands?|characters?|letters?|DNA)\b", re.I)
_ALPHABETS = (string.hexdigits[:16], string.digits, "01", "ACGT", "ACGU")


def annotated(hint: Any, function: Function, tester: Tester) -> PointKind | None:
    """The kind that an annotation names, if the function gives numbers on it."""
    origin, items = typing.get_origin(hint) or hint, typing.get_args(hint)
    if not isinstance(origin, type):
        return None
    kind = _ANNOTATED.get(origin)
    if origin is str:
        kind = _strings(function, tester)
    elif origin is int:
        kind = WHOLE if SCALAR.values(function, tester) and not _divides(function) else NATURAL
    elif issubclass(origin, Enum):
        kind = PointKind(Listed(list(origin), source=origin.__name__), list(origin)[:4])
    elif origin in (set, frozenset, abc.Set, abc.MutableSet):
        kind = SETS
    elif origin is tuple and items and set(items) <= {int, float}:
        dim, whole = len(items), float not in items
        samples = [tuple(row.tolist()) for row in vectors(dim, whole)]
        kind = PointKind(
            domains.integers(dim) if whole else domains.real(dim), samples, call="tuples"
        )
    elif issubclass(origin, abc.Iterable) and items[:1] == (str,) and len(items) == 1:
        kind = SETS if _sees_only_members(function, list, tester) else TOKENS
    return kind if kind and kind.values(function, tester) else None


def symbols(function: Function, tester: Tester, named: bool = False) -> PointKind | None:
    """Strings or sets, for code that only compares the items of its points.

    Such code works on vectors too. If it aligns points of different lengths, it is not meant for
    them. If it compares position by position, it takes strings only if it is `named` for them.
    """
    if not tester.tells_apart(function, STRINGS.samples):
        return None
    if _sees_only_members(function, str, tester) and SETS.values(function, tester):
        return SETS
    longer = ("ab", "abc", "abcdd")
    directions = [("ab", text) for text in longer], [(text, "ab") for text in longer]
    values = ({tester.value(function, *pair) for pair in pairs} for pairs in directions)
    aligns = any(sum(map(np.isfinite, found)) == len(longer) for found in values)
    if aligns or named or not tester.values(function, vectors(3)):
        return _strings(function, tester)
    return None


def speaks_of_text(function: Function, arguments: Sequence[str]) -> bool:
    """Whether the arguments' names, the docstring or an error message call the points strings."""
    texts = (c for code in source.codes(function) for c in code.co_consts if isinstance(c, str))
    named = bool(arguments) and all(map(_TEXT_NAME.fullmatch, arguments))
    return named or any(map(_TEXT_WORD.search, texts))


def is_numeric_array(hint: Any) -> bool:
    origin = typing.get_origin(hint) or hint
    keyed = isinstance(origin, type) and issubclass(origin, abc.Mapping)
    return hasattr(origin, "shape") or (float in typing.get_args(hint) and not keyed)


def _strings(function: Function, tester: Tester) -> PointKind | None:
    """Any strings, or those of a well-known alphabet if the code refuses other letters."""
    if any(tester.gives_number(function, *pair) for pair in (("xyz", "xqz"), ("x y", "y q"))):
        return STRINGS
    for alphabet in _ALPHABETS:
        words = [alphabet[:2] * 2, alphabet[-2:] * 2, alphabet[-1] * 4, alphabet[0] * 4]
        if tester.tells_apart(function, words):
            # Digits are read as a number, which the empty string is not and "01" and "1" share.
            digits = "0" in alphabet
            domain = domains.strings(alphabet, min_size=int(digits), equal_length=digits)
            return PointKind(domain, words)
    return None


def others(function: Function, tester: Tester) -> Iterator[PointKind]:
    """The kinds to try when vectors give no number, the simplest first."""
    yield from [COMPLEX] if "imag" in source.names_used(function) else []
    yield from [NATURAL] if _divides(function) else []
    yield from filter(None, (SCALAR, NATURAL, _strings(function, tester), SETS, TOKENS))
    # Code that goes through one dict's keys needs the other to have the same.
    few, more = {"a": 1.0}, {"a": 2.0, "b": 1.0}
    if tester.gives_number(function, few, more) != tester.gives_number(function, more, few):
        yield SAME_KEYS
    yield from (BAGS, DATES)


def _divides(function: Function) -> bool:
    """Whether the code divides with a remainder, as it does for a cell of a grid or a heap."""
    steps = (step for code in source.codes(function) for step in dis.get_instructions(code))
    return any(step.argrepr in ("//", "//=") or step.argval == "divmod" for step in steps)


def _sees_only_members(function: Function, make: type, tester: Tester) -> bool:
    """Whether neither the order of a point's items nor their repetition changes a distance."""
    values = (
        {tester.value(function, make(text), make(other)) for text in ("abc", "cba", "bacca")}
        for other in ("abc", "abd", "ce")
    )
    return all(len(found) == 1 and np.isfinite(found.pop()) for found in values)
