"""Lists of words, searched as strings with one letter for each word."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from axiomcheck._core.domain import Domain, Point, Points, Pool
from axiomcheck._core.errors import InputError
from axiomcheck.domains._options import Named, flag, sizes
from axiomcheck.domains._strings import EqualStrings, Strings

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

# The default vocabulary: ordinary words first, then those that normalising code tends to merge.
USUAL_WORDS = ("a", "b", "c", "d", "the", "cat", "cats", "sat", "The", "ab", ".", "é")
FIRST_LETTER = 0x4E00  # these have no case, and none is a blank


class Tokens(Named):
    def __init__(
        self, vocabulary: list[str] | None, min_size: int, max_size: int | None, equal_length: bool
    ) -> None:
        super().__init__(
            "tokens",
            vocabulary=vocabulary,
            min_size=min_size or None,
            max_size=max_size,
            equal_length=equal_length,
        )
        self._vocabulary, self._words = vocabulary, list(dict.fromkeys(vocabulary or USUAL_WORDS))
        self._letters = {word: chr(FIRST_LETTER + at) for at, word in enumerate(self._words)}
        kind = EqualStrings if equal_length else Strings
        self._strings = kind("".join(self._letters.values()), min_size, max_size)

    def describe(self) -> str:
        size = f"{self._strings._sizes} words".strip()
        source = f" from a vocabulary of {len(self._words)}" if self._vocabulary else ""
        equal = ", of equal length" if "equal_length" in self._options else ""
        return f"lists of {size}{source}{equal}"

    def strategy(self) -> "SearchStrategy[Point]":
        return self._strings.strategy().map(lambda text: self._read([text])[0])

    def contains(self, point: Point) -> bool:
        if not isinstance(point, list) or not all(isinstance(word, str) for word in point):
            return False
        known = not self._vocabulary or set(point) <= set(self._words)
        return known and self._strings.contains(chr(FIRST_LETTER) * len(point))

    def same(self, x: Point, y: Point) -> bool:
        return bool(x == y)

    def _admits(self, points: Points) -> bool:
        lengths = tuple(chr(FIRST_LETTER) * len(point) for point in points)
        return super()._admits(points) and self._strings._admits(lengths)

    def _triples(self) -> "SearchStrategy[Points]":
        return self._strings._triples().map(lambda texts: tuple(self._read(texts)))

    def _read(self, texts: Iterable[str]) -> list[Point]:
        return [[self._words[ord(letter) - FIRST_LETTER] for letter in text] for text in texts]

    def _spell(self, points: Sequence[Point]) -> Points:
        return tuple("".join(self._letters[word] for word in point) for point in points)

    def _members(self, limit: int) -> list[Point] | None:
        members = self._strings._members(limit) if self._vocabulary else None
        return members and self._read(members)

    def _pools(self, rng: np.random.Generator) -> Iterator[Pool]:
        return ((kind, self._read(texts)) for kind, texts in self._strings._pools(rng))

    def _derive(self, rng: np.random.Generator, points: Sequence[Point]) -> list[Point]:
        known = self._with_words_of(points)
        return known._read(known._strings._derive(rng, known._spell(points)))

    def _smaller(self, points: Points) -> Iterator[Points]:
        known = self._with_words_of(points)
        smaller = known._strings._smaller(known._spell(points))
        return (tuple(known._read(texts)) for texts in smaller)

    def _with_words_of(self, points: Sequence[Point]) -> "Tokens":
        """Without a vocabulary, a point may have words for which there is no letter yet."""
        new = [word for point in points for word in point if word not in self._letters]
        text = self._strings
        lengths = text._min_size, text._max_size, isinstance(text, EqualStrings)
        return Tokens([*self._words, *new], *lengths) if new else self


def tokens(
    vocabulary: Sequence[str] | None = None,
    *,
    min_size: int = 0,
    max_size: int | None = None,
    equal_length: bool = False,
) -> Domain:
    """Lists of strings, the empty one too. `equal_length` is as for `strings`."""
    listed = isinstance(vocabulary, list | tuple) and all(isinstance(w, str) for w in vocabulary)
    if vocabulary is not None and not (listed and vocabulary):
        raise InputError(f"vocabulary must be a list of strings, not {vocabulary!r}.")
    return Tokens(
        list(vocabulary) if vocabulary else None,
        *sizes(min_size, max_size, 0),
        flag("equal_length", equal_length),
    )
