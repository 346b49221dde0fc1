"""Strings, searched by their edits."""

import itertools
import string
from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._core.domain import Domain, Point, Points, Pool
from axiomcheck._core.errors import InputError
from axiomcheck.domains._options import MAX_SIZE, Named, count, cuts

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# Without an alphabet: letters first, then what normalising code tends to fold away.
USUAL_LETTERS = string.ascii_lowercase + "AB 01.-éß中"
# Without a `max_size`: past the usual cut-offs of 16, 32 and 64 characters.
USUAL_SIZE = 70


class Strings(Named):
    def __init__(self, alphabet: str | None, max_size: int | None) -> None:
        super().__init__("strings", alphabet=alphabet, max_size=max_size)
        self._alphabet, self._max_size = alphabet, max_size
        self._letters = "".join(dict.fromkeys(alphabet or USUAL_LETTERS))

    def describe(self) -> str:
        size = f" of up to {self._max_size} characters" if self._max_size else ""
        return "strings" + size + (f" over {self._alphabet!r}" if self._alphabet else "")

    def strategy(self) -> "SearchStrategy[Point]":
        from hypothesis import strategies as st

        return st.lists(st.sampled_from(self._letters), max_size=self._max_size).map("".join)

    def contains(self, point: Point) -> bool:
        if not isinstance(point, str) or len(point) > (self._max_size or len(point)):
            return False
        return self._alphabet is None or set(point) <= set(self._alphabet)

    def same(self, x: Point, y: Point) -> bool:
        return bool(x == y)

    def _members(self, limit: int) -> list[Point] | None:
        if self._alphabet is None or self._max_size is None:
            return None
        found = list(itertools.islice(_words(self._letters, self._max_size), limit + 1))
        return found if len(found) <= limit else None

    def _fit(self, words: Sequence[str]) -> list[Point]:
        return list(dict.fromkeys(word[: self._max_size] for word in words))

    def _pools(self, rng: np.random.Generator) -> Iterator[Pool]:
        random, letters = Random(int(rng.integers(2**32))), self._letters
        longest = self._max_size or USUAL_SIZE
        yield "tiny strings", self._fit(list(_words(letters[:2], 2)))
        tiny = list(_words(letters[:3], 3))
        for turn in itertools.count():
            if turn % 2 == 0:
                yield "tiny strings", self._fit(random.sample(tiny, min(len(tiny), 12)))
            few = letters[: random.choice((2, 3, 4, 4, len(letters)))]
            # Long strings are dear to compare, so they come seldom, in small pools.
            if turn % 8 == 1:
                word = "".join(random.choices(letters, k=longest // random.choice((1, 1, 2))))
                ends = [word[:-1] + random.choice(letters), word[:-1], word[1:]]
                if turn % 16 == 9:
                    # Shortcuts for strings of very different lengths show on prefixes.
                    ends = [word[: len(word) * k // 8] for k in (0, 1, 2, 3, 4)]
                yield "long strings", self._fit([word, *ends])
            if turn % 8 == 2:
                word = "".join(random.choices(letters[:4], k=random.randint(1, 3)))
                kin = [word.upper(), word + " ", " " + word, word + ".", word + "é", word + "e"]
                kin += [word * 2, word + word[-1], word[::-1], word + " a", "a " + word]
                yield "respellings", self._fit([word, *filter(self.contains, kin)])
            if turn % 64 == 5:
                # A table of substitution costs, or a folding of letters, shows on these alone.
                some = random.sample(letters, min(len(letters), len(USUAL_LETTERS)))
                yield "single letters", ["", *some]
            words = ["".join(random.choices(few, k=random.choice((2, 3, 3, 4, 5, 6, 8, 11))))]
            for _ in range(7):
                words.append(_edit(random.choice(words[-3:]), few, random))
            yield "edit neighbours", self._fit(words)

    def _derive(self, rng: np.random.Generator, points: Sequence[Point]) -> list[Point]:
        random = Random(int(rng.integers(2**32)))
        letters = "".join(dict.fromkeys("".join(points) + self._letters[:2]))
        x, z = points[0], points[-1]
        edits = [_edit(random.choice(points), letters, random) for _ in range(4)]
        return self._fit([x[: len(x) // 2] + z[len(z) // 2 :], *edits])

    def _smaller(self, points: Points) -> Iterator[Points]:
        for cut in cuts(max(map(len, points))):
            yield tuple(word[: cut.start] + word[cut.stop :] for word in points)
        used = list(dict.fromkeys("".join(points)))
        for letter in used:
            yield tuple(word.replace(letter, "") for word in points)
        for i, word in enumerate(points):
            for cut in cuts(len(word)):
                yield (*points[:i], word[: cut.start] + word[cut.stop :], *points[i + 1 :])
        renamed = str.maketrans(dict(zip(used, self._letters, strict=False)))
        yield tuple(word.translate(renamed) for word in points)
        for letter, plainer in itertools.product(used, self._letters[:2]):
            yield tuple(word.replace(letter, plainer) for word in points)


def _words(letters: str, size: int) -> Iterator[str]:
    for length in range(size + 1):
        yield from map("".join, itertools.product(letters, repeat=length))


def _edit(word: str, letters: str, random: Random) -> str:
    """Insert, delete, replace, swap, rotate, reverse or repeat."""
    at, letter = random.randint(0, len(word)), random.choice(letters)
    head, tail = word[:at], word[at:]
    inserted, deleted = head + letter + tail, head + tail[1:]
    swapped = head[:-1] + tail[:1] + head[-1:] + tail[1:]
    usual = [inserted, deleted, swapped] * 3 + [head + letter + tail[1:]] * 2
    return random.choice([*usual, tail + head, word[::-1], word + tail, head])


def strings(alphabet: str | None = None, *, max_size: int | None = None) -> Domain:
    """Strings, the empty one too."""
    if alphabet is not None and not (isinstance(alphabet, str) and alphabet):
        raise InputError(f'alphabet must be a string of letters such as "ACGT", not {alphabet!r}.')
    return Strings(alphabet, None if max_size is None else count("max_size", max_size, 1, MAX_SIZE))
