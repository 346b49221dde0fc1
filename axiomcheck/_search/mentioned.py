"""Points made of the words and whole numbers that the function's own code mentions.

Code that counts the words of a lexicon, or looks them up in a table, gives 0 on all other texts.
Code that takes a remainder gives 0 only at multiples of its modulus.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, zip_longest
from typing import Any

import numpy as np

from axiomcheck._core.domain import Domain, Point, Pool
from axiomcheck._trace import probes
from axiomcheck.domains._strings import Strings
from axiomcheck.domains._tokens import Tokens
from axiomcheck.domains._whole import Whole

WORDS, NUMBERS = "the code's own words", "the code's own numbers"
# The texts of one pool, by the numbers of their words. They repeat, reorder and mix the words.
PHRASES = ((), (0,), (1,), (2,), (0, 0), (0, 1), (1, 0), (0, 1, 2))
# Words that stand near each other in the code are often related, so they share a pool.
NEIGHBOURS = 8
MOST_NUMBERS = 12


def mentioned_pools(domain: Domain, function: Callable[..., Any], seed: int) -> Iterator[Pool]:
    if isinstance(domain, Whole):
        yield from _multiples(domain, function)
    elif isinstance(domain, Strings | Tokens):
        words = probes.words(function)
        for alone, mixed in zip_longest(
            _single_words(domain, words), _phrases(domain, words, seed)
        ):
            yield from ((WORDS, points) for points in (alone, mixed) if points)


def _multiples(domain: Whole, function: Callable[..., Any]) -> Iterator[Pool]:
    sizes = {abs(number) for number in probes.constants(function) if type(number) is int}
    for size in sorted(sizes - {0, 1, 2})[-MOST_NUMBERS:]:
        steps = 0, 1, size // 2, size - 1, size, size + 1, 2 * size
        yield NUMBERS, domain._fit(domain._origin + step for step in steps)


def _single_words(domain: Domain, words: list[str]) -> Iterator[list[Point]]:
    """Each pool also has two ordinary words, between which a wildcard is a short cut."""
    for start in range(0, len(words), NEIGHBOURS // 2):
        some = dict.fromkeys([*words[start : start + NEIGHBOURS], "a", "b"])
        points = [word if isinstance(domain, Strings) else [word] for word in some]
        legal = list(filter(domain.contains, points))
        if domain._admits(tuple(legal)):
            yield legal
        else:  # they must be equally long
            yield from (list(alike) for _, alike in groupby(sorted(legal, key=len), len))


def _phrases(domain: Domain, words: list[str], seed: int) -> Iterator[list[Point]]:
    """As many pools as there are words, so that a small lexicon takes few calls."""
    rng, is_text = np.random.default_rng(seed % 2**64), isinstance(domain, Strings)
    for first in rng.permutation(len(words)).tolist():
        chosen = [words[at] for at in (first, *rng.integers(len(words), size=2))]
        phrases = dict.fromkeys(tuple(chosen[at] for at in phrase) for phrase in PHRASES)
        points: list[Point] = [" ".join(phrase) if is_text else list(phrase) for phrase in phrases]
        if not domain._admits(tuple(filter(domain.contains, points))):  # they must be equally long
            filler, size = " " if is_text else ["a"], max(map(len, points))
            points = [point + filler * (size - len(point)) for point in points]
        yield list(filter(domain.contains, points))
