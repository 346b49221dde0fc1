"""Texts made of known words, for code that refuses any other word."""

from collections.abc import Sequence

from axiomcheck.domains._given import Drawn


class Phrases(Drawn):
    def __init__(self, words: Sequence[str], separator: str, source: str) -> None:
        from hypothesis import strategies as st

        super().__init__(st.lists(st.sampled_from(words), min_size=1).map(separator.join))
        self._source = source

    def __repr__(self) -> str:
        return self.describe()

    def describe(self) -> str:
        return f"texts made of the words of {self._source}"
