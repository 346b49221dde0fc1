"""For a function of strings or tokens: whether it is an edit distance, and up to which length."""

import math
from collections.abc import Iterator
from itertools import chain, product

from axiomcheck._calling.measure import Measure
from axiomcheck._core.distance import Budget
from axiomcheck._core.domain import Domain, Points
from axiomcheck._core.params import Params, Range
from axiomcheck._formula.alignment import Alignment, Costs
from axiomcheck._trace.alignment import agreeing_length
from axiomcheck._trace.alignment.values import exact
from axiomcheck.domains._samples import sample_pairs
from axiomcheck.domains._strings import Strings
from axiomcheck.domains._tokens import Tokens

# The work grows with the fourth power of the length. A `max_size` up to this one is covered.
LONGEST = 32
# On any other domain a proof can only be partial, which is worth less time.
LONGEST_PARTIAL = 12
# Many functions agree with an edit distance on shorter words than this, which says little.
SHORTEST_PARTIAL = 4
MATCHED_PAIRS = 40


def recognise(
    measure: Measure, params: Params, budget: Budget, deadline: float
) -> Alignment | None:
    """As with a formula, the result is kept only if the function's own answers agree with it."""
    domain, under_test = measure.domain, measure.under_test
    text = domain._strings if isinstance(domain, Tokens) else domain
    if not isinstance(text, Strings) or any(isinstance(v, Range) for v in params.values()):
        return None
    if not (costs := _guess(measure, text, params)):
        return None
    least, most = text._min_size, text._max_size
    lengths = range(least, (most if most is not None and most <= LONGEST else LONGEST_PARTIAL) + 1)
    longest = agreeing_length(under_test.function, params, costs, lengths, text is domain, deadline)
    if longest is None or (longest != most and longest < SHORTEST_PARTIAL):
        return None
    sampled = sample_pairs(domain, budget.seed, MATCHED_PAIRS)
    for x, y in chain(sampled, _each_pair_of_lengths(domain, text, range(least, longest + 1))):
        covered = max(len(x), len(y)) <= longest
        if covered and not math.isclose(under_test(x, y, params), costs.distance(x, y)):
            return None
    return Alignment(costs, longest, longest == most, "character" if text is domain else "word")


def _each_pair_of_lengths(domain: Domain, text: Strings, lengths: range) -> Iterator[Points]:
    """Words whose letters are equal in some places and differ in others.

    Apart from its tests of letters, the code's path depends on the lengths alone. So if Python and
    the translation disagree about a statement, these pairs are likely to reach it.
    """
    first, last = text._letters[0], text._letters[-1]
    for rows, columns in product(lengths, repeat=2):
        pair = _points(domain, [((first + last) * rows)[:rows], last * columns])
        if domain._admits(pair):
            yield pair


def _points(domain: Domain, words: list[str]) -> Points:
    return tuple(domain._read(words) if isinstance(domain, Tokens) else words)


def _guess(measure: Measure, text: Strings, params: Params) -> Costs | None:
    """What the function charges for one edit of each kind, on the domain's shortest words."""
    short = text._letters[0] * text._min_size
    words = [short, short + text._letters[0], short + text._letters[-1]]
    points = _points(measure.domain, words)
    if not measure.domain._admits(points):
        return None
    pairs = ((0, 1), (1, 0), (1, 2))
    costs = [measure.under_test(points[i], points[j], params) for i, j in pairs]
    return Costs(*map(exact, costs)) if all(map(math.isfinite, costs)) else None
