"""The state of one run of the translated code: its writes, its branches and its caches."""

from collections.abc import Callable, Iterable
from typing import Any

from axiomcheck._trace.alignment.values import (
    SCALARS,
    Below,
    LettersMatch,
    Recurrence,
    Unrecognised,
)

# Of loop turns and calls for one pair of words, so that endless or exponential code is refused.
MOST_STEPS = 20_000
# What a block gives if it has not returned from its function.
BREAK, CONTINUE = object(), object()
_ABSENT, _NAMED = object(), object()
Block = Callable[[], Any]
Variables = Callable[..., list[Any]]  # gives a function's variables, and sets any new values
# The container, the key and the value of each place that was written, by the place's identity.
Writes = dict[tuple[int, Any], tuple[Any, Any, Any]]


class Machine:
    def __init__(self, recurrence: Recurrence, strings: bool, memos: bool, equal: bool) -> None:
        self.recurrence = recurrence
        self.strings, self.memos = strings, memos  # whether words are str, and dicts are memos
        self.equal, self.compared_words = equal, False  # the answer to x == y, and if it was asked
        self.version = 0  # counts the writes that a cached function could see
        # What the innermost cached call has put into memos, or None outside such calls.
        self.entries: dict[Any, Any] | None = None
        self._journal: Writes | None = None  # what the current arm has overwritten
        self._steps = 0

    @property
    def is_certain(self) -> bool:
        """Whether the real code gets here too, whatever the letters and its caches are."""
        return self._journal is None and self.entries is None

    def step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Unrecognised

    def loop(self, values: Iterable[Any], turn: Callable[[Any], Any]) -> Any:
        for value in values:
            self.step()
            if (jump := turn(value)) is not CONTINUE:
                return CONTINUE if jump is BREAK else jump
        return CONTINUE

    def write(self, container: Any, key: Any, value: Any) -> None:
        """Set an entry of a list or a dict. An index one past the end of a list appends."""
        if self.entries is not None:
            raise Unrecognised  # A cache would skip this write.
        self.version += 1
        self.record(container, key, value)

    def record(self, container: Any, key: Any, value: Any) -> None:
        if self._journal is not None:
            self._journal.setdefault((id(container), key), (container, key, _get(container, key)))
        _set(container, key, value)

    def branch(
        self, test: Any, first: Block, second: Block, variables: Variables = lambda *_: []
    ) -> Any:
        """If the test depends on the letters, run both arms from the same state, and merge them.

        Neither arm is told the outcome of the test, so what it computes holds for all letters.
        """
        if type(test) is not LettersMatch and type(test) is not Below:
            return first() if test else second()
        choose, version, before = self.recurrence.choose, self.version, variables()
        a, firsts = self._arm(first)
        after_first = variables(before)
        b, seconds = self._arm(second)
        pairs = zip(after_first, variables(), strict=True)
        variables([one if one is other else choose(test, one, other) for one, other in pairs])
        for place, (container, key, _) in (firsts | seconds).items():
            one = firsts[place][2] if place in firsts else _get(container, key)
            other = seconds[place][2] if place in seconds else _get(container, key)
            if one is _ABSENT or other is _ABSENT:
                raise Unrecognised  # The size of a container would depend on the letters.
            self.record(container, key, choose(test, one, other))
        self.version += self.version != version
        if a is not b and (a is BREAK or a is CONTINUE or b is BREAK or b is CONTINUE):
            raise Unrecognised
        return choose(test, a, b)

    def _arm(self, arm: Block) -> tuple[Any, Writes]:
        """The arm's result, and its writes to containers, which are undone."""
        outer, version = self._journal, self.version
        journal: Writes = {}
        self._journal = journal
        result = arm()
        self._journal = outer
        for place, (container, key, old) in reversed(journal.items()):
            journal[place] = container, key, _get(container, key)
            _set(container, key, old)
        self.version += self.version != version
        return result, journal

    def defined(self, function: Any) -> Any:
        """If dicts are memos, then any function may be one that keeps its results there."""
        return self.cached(function) if self.memos else function

    def cached(self, function: Any) -> Any:
        """A function whose results the code remembers, by `functools.cache` or in a memo.

        We run both arms of branches, so we may have a result that the real code has yet to compute.
        That makes no difference if the result depends on the arguments alone. So the function may
        write to nothing but its own entries of memos, and nothing that it can read may change.
        """
        results: dict[Any, tuple[Any, Any]] = {}
        version = None

        def call(*arguments: Any, **options: Any) -> Any:
            nonlocal version
            if version != self.version:
                if version is not None:
                    raise Unrecognised
                version = self.version
            key = (*arguments, _NAMED, *options.items()) if options else arguments
            kinds = _kinds(key)
            if (known := results.get(key)) is None:
                known = results[key] = kinds, self._pure(function, arguments, options)
            if known[0] != kinds:
                raise Unrecognised  # A real cache may or may not tell 1 from 1.0 and True.
            return known[1]

        return call

    def _pure(self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        outer, alike = (self.entries, self._journal), self.recurrence.alike
        entries: dict[Any, Any] = {}
        self.entries, self._journal = entries, None
        result = function(*arguments, **options)
        if type(result) not in SCALARS:
            raise Unrecognised
        if stored := entries.copy():
            # A second call finds these entries. It must leave them, and give the same result.
            if not alike(function(*arguments, **options), result) or len(entries) != len(stored):
                raise Unrecognised
            if not all(map(alike, entries.values(), stored.values())):
                raise Unrecognised
        self.entries, self._journal = outer
        return result


def _kinds(values: tuple[Any, ...]) -> list[Any]:
    kinds: list[Any] = list(map(type, values))
    if tuple in kinds:
        kinds += [_kinds(value) for value in values if type(value) is tuple]
    return kinds


def _get(container: Any, key: Any) -> Any:
    if type(container) is list:
        return container[key] if key < len(container) else _ABSENT
    return container.get(key, _ABSENT)


def _set(container: Any, key: Any, value: Any) -> None:
    if value is _ABSENT:
        del container[key]
    elif type(container) is list and key == len(container):
        container.append(value)
    else:
        container[key] = value
