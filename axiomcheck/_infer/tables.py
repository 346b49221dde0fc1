"""Points that are ids into one of the function's own tables, or texts made of those ids."""

import inspect
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Domain, Point
from axiomcheck._infer import source
from axiomcheck._infer.trying import Function, Tester
from axiomcheck.domains._given import Listed
from axiomcheck.domains._phrases import Phrases

Tables = dict[str, list[Point]]

# Longer tables are data, whose ids are better given by --domain.
MOST_IDS = 100_000
# What code splits a text at. The empty string stands for code that looks for substrings.
SEPARATORS = (" ", ", ", ",", ";", "|", "/", "-", "_", ".", "")
UNKNOWN_WORDS = ("qzq", "qzxj", "jq", "zzzqx")


def find_tables(function: Function, owner: Any) -> Tables:
    """The possible ids of each table that the code names, the longest table first."""
    inner = source.innermost(function)
    if inner is None:
        return {}
    owner = getattr(function, "__self__", owner)
    visible = {**inner.__globals__, **vars(type(owner)), **getattr(owner, "__dict__", {})}
    named = {k: visible[k] for k in source.names_used(function, type(owner)) if k in visible}
    cells = zip(inner.__code__.co_freevars, inner.__closure__ or (), strict=True)
    named |= {name: cell.cell_contents for name, cell in cells if cell != type(cell)()}
    arguments = inspect.signature(inner).parameters.values()
    named |= {argument.name: argument.default for argument in arguments}
    found = [(name, ids) for name, table in named.items() for ids in _ids(table) if len(ids) > 1]
    found.sort(key=lambda entry: -len(entry[1]))
    return {f"{name} {at}": ids for at, (name, ids) in enumerate(found)}


def _ids(table: Any) -> Iterator[list[Point]]:
    """A list's names or positions, or a mapping's keys, its words, or the members of its pairs."""
    if isinstance(table, np.ndarray) and table.ndim and len(table) <= MOST_IDS:
        yield list(range(len(table)))
    elif isinstance(table, list | tuple | str) and len(table) <= MOST_IDS:
        if all(isinstance(item, str) for item in table):
            yield list(dict.fromkeys(table))
        yield list(range(len(table)))
    elif isinstance(table, Mapping) and len(table) <= MOST_IDS:
        yield list(table)
        if all(isinstance(word, str) for pair in table.items() for word in pair):
            yield list(dict.fromkeys([*table, *table.values()]))
        if all(isinstance(key, tuple | frozenset) and len(key) <= 2 for key in table):
            yield sorted({member for key in table for member in key}, key=repr)
    elif not isinstance(table, type) and type(table).__name__ in ("DataFrame", "Graph", "DiGraph"):
        yield list(getattr(table, "index", table))


def find_ids(function: Function, tables: Tables, tester: Tester) -> Domain | None:
    """The ids on which the function gives distances, if it gives none on other values like them."""
    for name, ids in tables.items():
        if not _takes_only(function, ids, tester):
            continue
        table = name.split()[0]
        if texts := _texts_of(function, ids, table, tester):
            return texts
        if all(type(key) is int for key in ids) and max(ids) - min(ids) == len(ids) - 1:
            return domains.whole(low=min(ids), high=max(ids))
        if _takes_unknown_words(function, ids, tester):
            return Listed([*ids, *UNKNOWN_WORDS[:2]], source=f"{table} (two are unknown words)")
        return Listed(ids, source=table)
    return None


def _takes_unknown_words(function: Function, ids: list[Point], tester: Tester) -> bool:
    """Whether the default for a word outside the table is meant as a distance.

    A default of 0 is often meant for two equal ids, and one of -1 or infinity for bad input.
    """
    known, unknown = ids[0], UNKNOWN_WORDS[0]
    return (
        isinstance(known, str)
        and tester.value(function, unknown, unknown) == 0
        and 0 < tester.value(function, known, unknown) < np.inf
    )


def _texts_of(function: Function, ids: list[Point], table: str, tester: Tester) -> Domain | None:
    """The texts that the function takes, if it looks up their parts and not the whole point."""
    if not all(isinstance(key, str) for key in ids):
        return None
    sample = _sample(ids)
    groups = [*([key, key] for key in sample), sample[:2], sample[::-1]]

    def splits_at(separator: str) -> bool:
        return tester.tells_apart(function, [separator.join(group) for group in groups])

    if all(len(key) == 1 for key in ids) and splits_at(""):
        return domains.strings("".join(ids))
    separator = next(filter(splits_at, SEPARATORS), None)
    if separator is None:
        return None
    if tester.gives_number(function, ids[0], ids[-1] + separator + UNKNOWN_WORDS[0]):
        return domains.strings()
    return Phrases(ids, separator, table)


def _sample(ids: list[Point]) -> list[Point]:
    return list(dict.fromkeys([*ids[:: len(ids) // 5 + 1], ids[-1]]))


def _takes_only(function: Function, ids: list[Point], tester: Tester) -> bool:
    """Whether these ids give distances, and values like them an error or all the same default."""
    sample = _sample(ids)
    own = tester.values(function, sample)
    # A table of pairs may lack some, but the last id is where a table of another size fails.
    if not own or not any(tester.gives_number(function, key, ids[-1]) for key in sample[:-1]):
        return False
    if all(isinstance(key, Integral) for key in ids):
        others: list[Point] = [max(ids) + step for step in (1000, 1001, 1003, 1007)]
    elif all(isinstance(key, tuple) for key in ids):
        others = [(1000 + step,) * len(ids[0]) for step in (0, 1, 3, 7)]
    else:
        others = list(UNKNOWN_WORDS)
    foreign = tester.values(function, others)
    return len(foreign) <= 1 and foreign != own
