"""Trying a map on the points that its own code singles out.

A proof assumes that the map gives numbers of one type and shape. If it sometimes gives a single
number, another count of rows or `uint8`, NumPy broadcasts or converts without an error, and a law
may fail there. Random points rarely show this, but the code says where to look: at the strings and
numbers that it mentions, at matches of its regular expressions, just past its limits on length, and
at the unusual rows of its tables. A map that passes may still vary elsewhere, so the assumption
stays in the proof's scope.
"""

import copy
import re
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from axiomcheck._core.domain import Point, Points
from axiomcheck._formula.uninterpreted import Map, is_subclassed
from axiomcheck._trace.bytecode import literals
from axiomcheck._trace.effects import own_functions, own_names, reachable, variables
from axiomcheck._trace.overrides.pytorch import as_array, is_tensor
from axiomcheck._trace.state import within
from axiomcheck._trace.unsampled import LARGEST_COUNT
from axiomcheck.domains._draws import draw_matches

MOST_PROBES = 200  # few beside the search's default of 6,000 calls
LONGEST_PROBE = 5000  # a larger constant is probably not a limit on length
LONGEST_WORD = 40  # a longer string is a docstring or a message
MOST_PATTERNS = 16
DEEPEST_WORD = 3  # as in a table of lists of synonyms
MOST_MEMBERS = 8  # of one list, set or table
# Code acts on these without naming them, as in `if not text`, `split()` and `splitlines()`, or by
# handing the text to a library that splits it into sentences.
_IMPLICIT = ("", 0, " ", "\n", "It is 1. So, É! ")
# A string with one of these characters may be a regular expression.
_PATTERN_SYNTAX = re.compile(r"[\\[|+*?{]")


def probes(root: Any, example: Point, admits: Callable[[Points], bool]) -> list[Point]:
    """Legal points that are built from the example and the constants that `root` mentions."""

    def is_legal(point: Point) -> bool:
        try:
            return admits((example, point))
        except Exception:
            return False  # a domain may fail on a point of a size that it never makes

    matches = _matches(root) if isinstance(example, str | list) else ()
    mentioned = dict.fromkeys([*_IMPLICIT, *matches, *constants(root)])
    # Every constant gets its first variant before any gets a second.
    ranked = chain.from_iterable(zip_longest(*(_variants(example, c) for c in mentioned)))
    legal = (point for point in ranked if point is not None and is_legal(point))
    return list(islice(legal, MOST_PROBES))


def constants(root: Any) -> Iterator[Hashable]:
    found = _named(root)
    for table in list(reachable(root)):
        if issubclass(type(table), dict):
            found += {_kind(row): key for key, row in dict.items(table)}.values()
    return _members(found)


def words(root: Any) -> list[str]:
    """The texts that the user's code mentions, looks up or matches."""
    texts = (text for value in _named(root) for text in _texts_in(value, DEEPEST_WORD))
    return list(dict.fromkeys([*texts, *_matches(root)]))


def _texts_in(value: Any, depth: int) -> Iterator[str]:
    if type(value) is str and _is_constant(value) and value.strip():
        yield value
    elif depth and type(value) in (tuple, list, set, frozenset, dict):
        parts = value.items() if type(value) is dict else value
        # The order of a set changes from run to run, and the search must not.
        ordered = sorted(parts, key=_in_order) if isinstance(parts, set | frozenset) else parts
        for part in islice(ordered, MOST_MEMBERS):
            yield from _texts_in(part, depth - 1)


def _in_order(member: Any) -> list[str]:
    return list(_texts_in(member, 1))


def _named(root: Any) -> list[Any]:
    """The literals of the user's code, and the values of the names that it uses."""
    names, found = sorted(own_names(root)), list[Any]()
    for function in own_functions(root):
        scope, outer = variables(function), function.__code__
        found += [value for code in within(outer) for value in literals(code)]
        found += [scope[name] for name in (*names, *outer.co_freevars) if name in scope]
        found += function.__defaults__ or ()
    for table in list(reachable(root)):
        if issubclass(type(table), dict):
            found += [dict.get(table, name) for name in names]  # attributes, such as `self.limit`
    return found


def _members(values: list[Any]) -> Iterator[Hashable]:
    for value in values:
        is_group = type(value) in (tuple, list, set, frozenset)
        parts = (
            sorted(filter(_is_constant, value), key=repr)[:MOST_MEMBERS] if is_group else [value]
        )
        yield from filter(_is_constant, parts)


def _matches(root: Any) -> Iterator[str]:
    """Texts that match the code's regular expressions, once and twice."""
    compiled = (value for value in reachable(root) if type(value) is re.Pattern)
    written = (value for value in _named(root) if type(value) is str)
    patterns = [
        *(pattern for pattern in compiled if type(pattern.pattern) is str),
        *(text for text in written if _PATTERN_SYNTAX.search(text) and "\n" not in text),
    ]
    for pattern in patterns[:MOST_PATTERNS]:
        for text in draw_matches(pattern):
            yield from (text, f"{text} {text}")


def _is_constant(value: Any) -> bool:
    if type(value) is str:
        return len(value) <= LONGEST_WORD
    return type(value) is float or (type(value) is int and abs(value) < 2**64)


def _kind(row: Any) -> object:
    """One key of a table is tried for each kind of row. All that hold no numbers are one kind."""
    if type(row) is np.ndarray or is_tensor(row):
        return row.dtype, row.shape
    return type(row) if type(row) in (int, float, bool, complex) else None


def _variants(example: Point, constant: Any) -> Iterator[Point]:
    """The example with this constant as its content, or as its length."""
    is_word = isinstance(constant, str)
    if isinstance(example, str) and is_word:
        yield from (constant, example + constant + example, constant + example, example + constant)
    elif isinstance(example, list) and is_word:
        yield from ([constant], [*example, constant]) if constant else [[]]
    elif isinstance(example, int | float) and not is_word:
        yield from (constant, float(constant))
    elif isinstance(example, np.ndarray) and example.dtype.kind in "fi" and not is_word:
        for entries in np.s_[:], np.s_[:1], np.s_[1:], np.s_[-1:]:
            point = example.astype(float)
            point.flat[entries] = constant
            yield point.astype(example.dtype)
    is_sequence = isinstance(example, str | list | np.ndarray)
    if is_sequence and type(constant) is int and 0 <= constant <= LONGEST_PROBE:
        for length in constant + 1, constant, 2 * constant:
            if isinstance(example, np.ndarray):
                yield np.resize(example, (length, *example.shape[1:]))
            else:
                yield ((example or "a") * length)[:length]


def first_change(
    through: Map,
    converted: set[Map],
    example: Point,
    points: list[Point],
    distance: Callable[[Point, Point], Any],
) -> str:
    """How a map is unlike its sample at a point where the distance still gives a number.

    The code is known to convert the values of the maps in `converted` to floats.
    """
    steps = [through]
    while steps[-1].after:
        steps.append(steps[-1].after)
    for step in reversed([step for step in steps if step.sampled]):
        sample = as_array(step.result(example))
        if not _is_plain(sample):
            continue  # it is only passed on to the next map
        for point in points:
            try:
                value = as_array(step.result(point))
            except Exception:
                continue  # the distance raises too, since it may not catch around a map
            change = _other_type(value, sample, step in converted)
            # Only the last map's values meet each other, so earlier ones may vary in shape.
            if not change and step is through and np.shape(value) != np.shape(sample):
                change = f"shape {np.shape(value)} and sometimes {np.shape(sample)}"
            if change and _gives_a_number(distance, example, point):
                return f"{step} sometimes gives {change}"
    return ""


def _is_plain(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.number | int | float) and not is_subclassed(value)


def _other_type(value: Any, sample: Any, is_converted: bool) -> str:
    """Names the value's type, if its arithmetic may differ from the sample's."""
    if not _is_plain(value):
        return f"a value of type {type(value).__name__}"
    dtype = np.asarray(value).dtype
    if type(value) is int or dtype.kind == "f":
        return ""
    if dtype != np.int64:
        return "" if dtype == np.asarray(sample).dtype else f"{dtype} values"
    is_large = np.any(np.abs(value.astype(float)) >= LARGEST_COUNT)
    return "integers that may wrap around" if is_large and not is_converted else ""


def _gives_a_number(distance: Callable[[Point, Point], Any], x: Point, y: Point) -> bool:
    for pair in (x, y), (y, x):
        try:
            if not np.isnan(as_array(distance(*map(copy.deepcopy, pair)))).all():
                return True
        except Exception:
            continue
    return False
