"""Long form: one row for each pair, with from, to and distance."""

import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from axiomcheck._audit.matrix import Matrix, admit
from axiomcheck._audit.readers.text import Row, Table, is_number, is_text, loosely, quoted, skipped
from axiomcheck._core.errors import InputError

_FROM = re.compile(r"(from|source|src|origin|start)([ _.-]?(id|name|node))?", re.I)
_TO = re.compile(r"(to|target|dst|dest|destination|end)([ _.-]?(id|name|node))?", re.I)
_DISTANCE = re.compile(r"dist(ance)?s?([\W_].*)?", re.I)


class _Layout(NamedTuple):
    source: int
    target: int
    distance: int
    start: int  # the first row of data, among the table's head


def _named(cells: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((at for at, cell in enumerate(cells) if pattern.fullmatch(cell)), None)


def _header(table: Table) -> int | None:
    """The row that names the columns from and to."""
    for at, row in enumerate(table.head[:-1]):
        if _named(row.cells, _FROM) is not None and _named(row.cells, _TO) is not None:
            # A matrix may have points called start and end. Then they begin rows as well.
            names = {cell for cell in row.cells if _FROM.fullmatch(cell) or _TO.fullmatch(cell)}
            rest = table.head[at + 1 :]
            if len(row.filled) <= len(table.head) and not names & {r.cells[0] for r in rest}:
                return at
            if len(row.filled) > len(table.head) and len(rest) < len(row.filled) - 1 < 20:
                return at
    return None


def _text_columns(rows: list[Row]) -> list[int]:
    """The columns that hold text on most of the rows that have a number."""
    rows = [row for row in rows if len(row.filled) > 2 and any(map(is_number, row.cells))]
    columns = zip(*(row.cells[:8] for row in rows), strict=False)
    firsts = {row.cells[0] for row in rows}

    def holds_labels(at: int, cells: tuple[str, ...]) -> bool:
        texts = sum(map(is_text, cells))
        # Among words, a number that also begins a row is a label too.
        numbers = [cell in firsts for cell in cells if is_number(cell)]
        mixed = at == 1 and texts > 0 and len(numbers) > 1 and all(numbers)
        return mixed or 2 * texts > len(cells)

    return [at for at, cells in enumerate(columns) if holds_labels(at, cells)]


def recognises(table: Table) -> bool:
    if _header(table) is not None:
        return True
    if len(_text_columns(table.head)) > 1:
        # A pair names two points. A row that names more is the header of a matrix.
        names = {row.cells[0] for row in table.head if is_text(row.cells[0])}
        return all(len(names.intersection(row.cells)) < 4 for row in table.head)
    # Points known by number: three columns, of which two are whole, and too many rows for a square.
    rows = [row for row in table.head if not any(map(is_text, row.cells))]
    if not rows or len(table.head[-1].filled) != 3 or any(len(row.cells) < 3 for row in rows):
        return False
    if not all(len(row.filled) <= 3 and (row.cells[0] + row.cells[1]).isdigit() for row in rows):
        return False
    if not all(row.cells[0] and row.cells[1] for row in rows):
        return False
    points = {cell for row in rows for cell in row.cells[:2]}
    pairs = {frozenset(row.cells[:2]) for row in rows}
    if len(rows) == 3 == len(points) == len(pairs) and min(map(len, pairs)) == 2:
        if all(not re.search("[1-9]", row.cells[i]) for i, row in enumerate(rows)):
            return False
        raise InputError(
            f"Lines {rows[0].line} to {rows[2].line} may be a matrix, or from, to and distance."
            " Pass --format bare or --format long."
        )
    # A list of pairs names its points again and again, where a list of points would not.
    firsts, seconds = ({row.cells[at] for row in rows} for at in (0, 1))
    return (
        len(rows) > 4 and 4 * min(len(firsts), len(seconds)) <= 3 * len(rows) <= 6 * len(pairs) + 18
    )


def _layout(table: Table, key: str | None) -> _Layout:
    head, named = table.head, _header(table)
    if named is None:
        texts = _text_columns(head)
        source, target = texts[:2] if len(texts) > 1 else (0, 1)
        texts = texts or [0, 1]
    else:
        source, target = (_named(head[named].cells, name) or 0 for name in (_FROM, _TO))
        texts = _text_columns(head[named + 1 :])
    width = max(len(row.filled) for row in head)
    spare = [at for at in range(width) if at not in (source, target, *texts)]
    if not spare:
        raise InputError("Long form needs three columns: from, to and distance.")
    distance = next((at for at in spare if at > max(source, target)), spare[-1])

    def is_pair(row: Row) -> bool:
        cells = row.cells
        ends = len(cells) > max(source, target, distance) and cells[source] and cells[target]
        return bool(ends) and not is_text(cells[distance])

    start = next((at for at, row in enumerate(head) if is_pair(row)), None)
    start = start if named is None else named + 1
    if start is None:
        raise InputError(f"Line {head[-1].line}: column {distance + 1} holds no distance.")
    names = head[start - 1].cells if start else []
    if key is None:
        preferred = _named(names, _DISTANCE)
        return _Layout(source, target, preferred if preferred in spare else distance, start)
    if key not in names:
        raise InputError(f"No column is named {key!r}. The header has: {', '.join(names) or '-'}.")
    return _Layout(source, target, names.index(key), start)


def read(table: Table, key: str | None) -> Matrix:
    source, target, distance, start = _layout(table, key)
    above = table.head[:start]
    header = above.pop() if above and len(above[-1].filled) > 2 else None
    width = max(len(row.filled) for row in [*table.head[start : start + 1], header or Row(0, [])])
    index: dict[str, int] = {}
    ends, lines, given = array("q"), array("q"), array("d")
    for line, cells in table.after(table.head[start].line - 1):
        if len(cells) <= max(source, target, distance) or not (cells[source] and cells[target]):
            raise InputError(f"Line {line} lacks one of from, to and distance.")
        if header and any(cells[width:]):
            raise InputError(f"Line {line} has more cells than the header on line {header.line}.")
        ends.extend(index.setdefault(cells[at], len(index)) for at in (source, target))
        admit(len(index))
        lines.append(line)
        given.append(table.numbers.one(cells[distance], line))
    table.numbers.finish()
    if header and {header.cells[source], header.cells[target]} <= index.keys():
        table.numbers.one(header.cells[distance], header.line)  # a pair after all, and mistyped

    labels = list(index)
    i, j = np.reshape(ends, (-1, 2)).T
    if _header(table) is None and (width > 3 or len(i) > 2) and not np.isin(i, j).any():
        raise InputError(
            f"From line {lines[0]} on, columns {source + 1} and {target + 1} share no label, so"
            " they are not from and to. A matrix has labels in its first column alone. If the rows"
            " are points, name a distance with --metric."
        )
    numbers = np.asarray(given)
    values = np.full((len(labels),) * 2, np.nan)
    values[i, j] = numbers
    for at in np.flatnonzero(~np.isclose(values[i, j], numbers, 0, 0, equal_nan=True))[:1]:
        last = np.flatnonzero((i == i[at]) & (j == j[at]))[-1]
        raise InputError(
            f"Lines {lines[at]} and {lines[last]} give different distances from"
            f" {quoted(labels[i[at]])} to {quoted(labels[j[at]])}."
        )
    listed = np.zeros(values.shape, bool)
    listed[i, j] = True
    mirrored = not (listed[j, i] & (i != j)).any()
    if mirrored:
        values[j, i] = numbers
    diagonal = bool((i == j).any())
    if not diagonal:
        np.fill_diagonal(values, 0)

    names = header.cells if header else []
    roles = [
        f"{role} in column {quoted(names[at]) if any(names[at : at + 1]) else at + 1}"
        for role, at in (("from", source), ("to", target), ("distance", distance))
    ]
    reading = f"Read as long form: {', '.join(roles)}. " + (
        "No pair is given in both directions, so each stands for both."
        if mirrored
        else "Each row stands for one direction."
    )
    notes = [*skipped(above), reading]
    if np.isnan(values).any():
        firsts = np.unique(ends, return_index=True)[1] // 2
        notes += _lookalikes({label: lines[at] for label, at in zip(labels, firsts, strict=True)})
    return Matrix(values, labels, tuple(notes), diagonal, mirrored)


def _lookalikes(lines: dict[str, int]) -> Iterator[str]:
    """A label that is typed in two ways becomes two points, each with gaps."""
    first: dict[str, str] = {}
    for label in filter(is_text, lines):
        if (other := first.setdefault(loosely(label), label)) != label:
            both = " and ".join(f"{quoted(name)} (line {lines[name]})" for name in (other, label))
            yield f"{both} look alike, but are taken as two points."
            return
