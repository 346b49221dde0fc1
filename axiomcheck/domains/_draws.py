"""Points from a Hypothesis strategy, made from bytes.

A strategy's independent draws have nothing in common, so edit and set distances look discrete on
them. But `fuzz_one_input` turns any bytes into a legal point, and similar bytes into similar
points.
"""

import itertools
import os
import re
import string
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from random import Random
from typing import TYPE_CHECKING, Any

from axiomcheck._core.domain import Domain, Point, Points, Pool
from axiomcheck._core.errors import InputError
from axiomcheck._core.silence import silence
from axiomcheck.domains._options import Named, cuts
from axiomcheck.domains._simplicity import cost

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Words = tuple[bytes, ...]

WIDTHS = (1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 9, 17)
MOST_LOWERED = 6  # words, when points are made smaller
FAMILY = 14  # points in a pool
# Rounds of edits for one family, since many give a point again or are turned down by a filter.
ATTEMPTS = 3
MOST_EMPTY = 60  # the mutator gives up after so many consecutive families without a point
# So many zero or random bytes follow the chosen ones, since a strategy may need many.
PADDING = 2048


class Mutator:
    """Makes families of related points by mutating the byte buffers that they are decoded from.

    Every such point is one that the strategy itself could have drawn.
    """

    def __init__(self, domain: Domain, seed: int, strategy: Any = None) -> None:
        self.domain, self.random, self._strategy = domain, Random(seed), strategy
        self._buffers: dict[int, tuple[Point, Words, bytes]] = {}  # by the point's id
        self._decode: Callable[[bytes], list[Point]] | None = None

    def pools(self) -> Iterator[Pool]:
        for width in sorted(set(WIDTHS) - {1}):
            orders = (itertools.permutations(_numbered(width, 3), size) for size in (1, 2, 3))
            buffers = [(own, bytes(PADDING)) for own in itertools.chain(*orders)]
            yield (
                "drawn by Hypothesis",
                sorted(self._distinct(self._points_from(buffers)), key=cost),
            )
        empty = 0
        while empty < MOST_EMPTY:
            points = self._family()
            empty = 0 if points else empty + 1
            yield "drawn by Hypothesis", sorted(points, key=cost)
        if not self._buffers:
            raise InputError("The domain's strategy gives no point. Loosen its filter.")

    def relatives(self, points: Sequence[Point]) -> list[Point]:
        buffers = [self._buffers[id(point)][1:] for point in points if id(point) in self._buffers]
        if not buffers:
            return []
        values = [word for own, _ in buffers for word in own] or [b"\0"]
        parents = self.random.choices(buffers, k=6)
        return self._points_from([(self._edit(own, values), tail) for own, tail in parents])

    def smaller(self, points: Points) -> Iterator[Points]:
        """The same points with bytes cut out or lowered: in all of them, and then in each."""
        if not all(id(point) in self._buffers for point in points):
            return
        buffers = [self._buffers[id(point)][1:] for point in points]
        words = sorted({word for own, _ in buffers for word in own})[:MOST_LOWERED]

        def changes(own: Words, longest: int) -> Iterator[Words]:
            yield from (own[: cut.start] + own[cut.stop :] for cut in cuts(longest))
            for at in range(max(map(len, words), default=0)):
                yield tuple(part[:at] + b"\0" + part[at + 1 :] for part in own)
            for word, low in itertools.product(words, (0, 1, 2)):
                # The first byte of a word often tells Hypothesis only that a list continues.
                lower = word[: len(word) > 1].ljust(len(word) - 1, b"\0") + bytes([low])
                yield tuple(lower if part == word else part for part in own)

        for chosen in range(len(points)), *([at] for at in range(len(points))):
            longest = max(len(buffers[at][0]) for at in chosen)
            for owns in zip(*(changes(buffers[at][0], longest) for at in chosen), strict=True):
                made = self._points_from(
                    [(own, buffers[at][1]) for own, at in zip(owns, chosen, strict=True)]
                )
                if len(made) == len(chosen):
                    new = dict(zip(chosen, made, strict=True))
                    yield tuple(new.get(at, point) for at, point in enumerate(points))

    def _family(self) -> list[Point]:
        random = self.random
        # One part of a point takes a few bytes. So the buffer is built from a few recurring groups
        # of bytes, called words. An edit of the words is then often an edit of the point's letters,
        # keys or elements.
        width, count = random.choice(WIDTHS), random.choice((2, 3, 3, 3, 4, 5, 64))
        if width > 1 and random.random() < 0.7:
            words = _numbered(width, count)
        else:
            values = random.randbytes(random.choice((2, 4, 256))) + b"\0\1"
            words = [bytes(random.choices(values, k=width)) for _ in range(count)]
        tail = bytes(PADDING) if random.random() < 0.8 else random.randbytes(PADDING)
        buffers = [tuple(random.choices(words, k=random.choice((2, 2, 3, 3, 3, 4, 6, 12, 24))))]
        points: list[Point] = []
        for turn in range(1, ATTEMPTS + 1):
            for _ in range(FAMILY):
                buffers.append(self._edit(random.choice(buffers), words))
            points = self._distinct(
                points + self._points_from([(own, tail) for own in buffers[-FAMILY:]])
            )
            if len(points) >= FAMILY or len(points) < turn:
                break
        return points[:FAMILY]

    def _distinct(self, points: list[Point]) -> list[Point]:
        same = self.domain.same
        return [p for at, p in enumerate(points) if not any(same(p, q) for q in points[:at])]

    def _edit(self, own: Words, words: Sequence[bytes]) -> Words:
        """Delete, insert, overwrite, swap or cut off a short run."""
        random = self.random
        # Edits that touch each other are the ones that distances get wrong.
        reach = len(own) if random.random() < 0.4 else min(len(own), 1)
        at, size = random.randint(0, reach), random.choice((1, 1, 1, 1, 2, 3))
        head, run, after = own[:at], own[at : at + size], own[at + size :]
        new, swapped = tuple(random.choices(words, k=size)), after[:size] + run + after[size:]
        return head + random.choice([after, new + run + after, swapped] * 2 + [new + after, ()])

    def _points_from(self, buffers: list[tuple[Words, bytes]]) -> list[Point]:
        def decode_all() -> list[Point]:
            self._decode = self._decode or _decoder(self._strategy or self.domain.strategy())
            found = [
                (p, own, tail) for own, tail in buffers for p in self._decode(b"".join(own) + tail)
            ]
            found = [at for at in found if self._strategy or self.domain.contains(at[0])]
            self._buffers |= {id(at[0]): at for at in found}
            return [point for point, _, _ in found]

        try:
            return _thread(os.getpid()).submit(_tidily, decode_all).result()
        except Exception as error:
            if isinstance(self.domain, Named):
                raise
            message = f"The domain's strategy raised {type(error).__name__}: {error}"
            raise InputError(message) from error


def _numbered(width: int, count: int) -> list[bytes]:
    """Words that Hypothesis tends to decode as "the list continues, with this small number"."""
    return [b"\xff" + number.to_bytes(width - 1) for number in range(count)]


def draw_triples(domain: Domain, seed: int, count: int) -> list[Points]:
    """Up to `count` triples of points that may be compared with each other."""
    mutator = Mutator(domain, seed, domain._triples())
    return mutator._points_from([((), mutator.random.randbytes(PADDING)) for _ in range(count)])


@lru_cache
def draw_matches(pattern: "str | re.Pattern[str]") -> list[str]:
    """Up to two texts that match a regular expression, the first of them as simple as can be."""
    from hypothesis import strategies
    from hypothesis.errors import HypothesisException

    def draw() -> list[Point]:
        alphabet = string.printable + re.compile(pattern).pattern
        decode = _decoder(strategies.from_regex(pattern, alphabet=alphabet))
        buffers = bytes(PADDING), *(Random(seed).randbytes(PADDING) for seed in range(ATTEMPTS))
        return [text for buffer in buffers for text in decode(buffer) if text][:2]

    try:
        return _thread(os.getpid()).submit(_tidily, draw).result()
    except (re.error, HypothesisException, NotImplementedError):  # not a pattern that it can draw
        return []


@lru_cache(maxsize=2)  # a draw takes a millisecond, and checking a repair draws the same again
def _decoder(strategy: "SearchStrategy[Point]") -> Callable[[bytes], list[Point]]:
    import hypothesis

    drawn: list[Point] = []

    @hypothesis.settings(hypothesis.settings.get_profile("default"), database=None, deadline=None)
    @hypothesis.given(strategy)
    def keep(point: Point) -> None:
        drawn.append(point)

    @lru_cache(maxsize=2**13)
    def decode(data: bytes) -> list[Point]:
        drawn.clear()
        keep.hypothesis.fuzz_one_input(data)  # type: ignore[attr-defined]
        return drawn[:]

    return decode


@cache
def _thread(process: int) -> ThreadPoolExecutor:
    """Hypothesis keeps its context per thread, so here it sees no running test of the user's.

    A forked process inherits no threads, and gets its own.
    """
    return ThreadPoolExecutor(1)


def _tidily(work: Callable[[], list[Point]]) -> list[Point]:
    """Keep Hypothesis's caches out of the working folder."""
    from hypothesis import configuration

    storage: Any = configuration.storage_directory(intent_to_write=False)
    with tempfile.TemporaryDirectory() as folder, silence():
        configuration.set_hypothesis_home_dir(folder)
        try:
            return work()
        finally:
            configuration.set_hypothesis_home_dir(getattr(storage, "path", storage))
