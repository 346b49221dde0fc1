"""Texts made of the words that the function's own code mentions.

Code that counts the words of a lexicon, or looks them up in a table, gives 0 on all other texts.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from axiomcheck._core.domain import Domain, Point, Pool
from axiomcheck._trace import probes
from axiomcheck.domains._strings import Strings
from axiomcheck.domains._tokens import Tokens

# The texts of one pool, by the numbers of their words. They repeat, reorder and mix the words.
PHRASES = ((), (0,), (1,), (2,), (0, 0), (0, 1), (1, 0), (0, 1, 2))


def word_pools(domain: Domain, function: Callable[..., Any], seed: int) -> Iterator[Pool]:
    """As many pools as there are words, so that a small lexicon takes few calls."""
    words = probes.words(function) if isinstance(domain, Strings | Tokens) else []
    rng, is_text = np.random.default_rng(seed % 2**64), isinstance(domain, Strings)
    for first in rng.permutation(len(words)).tolist():
        chosen = [words[at] for at in (first, *rng.integers(len(words), size=2))]
        phrases = dict.fromkeys(tuple(chosen[at] for at in phrase) for phrase in PHRASES)
        points: list[Point] = [" ".join(phrase) if is_text else list(phrase) for phrase in phrases]
        if not domain._admits(tuple(filter(domain.contains, points))):  # they must be equally long
            filler, size = " " if is_text else ["a"], max(map(len, points))
            points = [point + filler * (size - len(point)) for point in points]
        yield "the code's own words", list(filter(domain.contains, points))
