"""Recognising an edit distance in code as it is written.

A function and a guess at its costs come in. Out goes the greatest length up to which the function
equals the textbook's alignment distance with those costs, on every pair of words over any alphabet.
Nothing here rests on samples: a wrong guess only means that nothing is recognised.

The function's source is run once for each pair of lengths, on letters that are symbols. So
loops and indices are ordinary numbers, and the only unknowns are the tests xᵢ = yⱼ. Both arms of
such a test are run, and their results are merged. Whenever a value is shown to equal the textbook's
cell D(i, j), it is replaced by that name, which keeps every value small. At the end, the result
must be the name of the last cell. It does not matter whether the cells are kept in two rows, a
table or a memo.

`values` has the symbols and the rule that names a cell, `machine` the state of one run,
`operations` the operators and containers, and `library` the built-in functions. `syntax` translates
the source to use them. Whatever they do not list is refused.
"""

import time
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from axiomcheck._core.params import Params
from axiomcheck._formula.alignment import Costs
from axiomcheck._trace.alignment.interpreter import Interpreter
from axiomcheck._trace.alignment.machine import Machine
from axiomcheck._trace.alignment.syntax import translate
from axiomcheck._trace.alignment.values import Recurrence, Unrecognised, Word

# What ordinary Python raises in the translated code, as for an index that is out of range.
_FAILURES = (Unrecognised, LookupError, TypeError, ValueError, ArithmeticError, RecursionError)


class _Style(NamedTuple):
    backwards: bool  # the cells stand for suffixes; reversing both words keeps their distance
    memos: bool  # its dicts remember the results of calls


def agreeing_length(
    function: Callable[..., Any],
    params: Params,
    costs: Costs,
    lengths: range,
    strings: bool,
    deadline: float,
) -> int | None:
    """The greatest n of `lengths` such that all pairs of those lengths up to n are recognised."""
    if min(costs) < 0:  # The lemmas by which cells are named do not hold then.
        return None
    translation, recurrence = cache(translate), Recurrence(costs)
    styles = [_Style(*flags) for flags in product((False, True), repeat=2)]

    def agrees(rows: int, columns: int, style: _Style, equal: bool = False) -> bool:
        machine = Machine(recurrence, strings, style.memos, equal)
        words = [Word.of(side, size, style.backwards) for side, size in enumerate((rows, columns))]
        try:
            result = Interpreter(machine, translation).run(function, words, params)
            right = recurrence.is_cell(result, (rows, columns))
            if equal:
                return right or recurrence.is_cell(result, (0, 0))
        except _FAILURES:
            return False
        # Code that asks whether x == y is run once for each answer.
        return right and (not machine.compared_words or agrees(rows, columns, style, True))

    longest = None
    for size in lengths:
        shorter = range(lengths.start, size)
        for pair in [*product(shorter, [size]), *product([size], shorter), (size, size)]:
            style = next((style for style in styles if agrees(*pair, style)), None)
            if style is None or time.monotonic() > deadline:
                return longest
            styles.sort(key=style.__ne__)  # The next pair is likely to need the same one.
        longest = size
    return longest
