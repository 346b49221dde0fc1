"""Files whose rows are points: tables, arrays, and word2vec or GloVe text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from axiomcheck._audit.matrix import Array, admit, numbered
from axiomcheck._audit.readers.text import (
    Numbers,
    Row,
    Table,
    is_number,
    is_text,
    lines,
    opening,
    quoted,
    skipped,
)
from axiomcheck._core.errors import InputError

# `check --data` only samples its points, so a file may hold more than an audit takes.
MAX_POINTS = 1_000_000
_LABEL = re.compile(r"|id|index|label|name|key|unnamed: 0|.*[ _.]id", re.I)
_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average", re.I)
_COUNTS = re.compile(r"\s*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")


@dataclass(frozen=True)
class Points:
    rows: Array  # one point in each; NaN is a missing coordinate
    labels: Sequence[str]
    notes: tuple[str, ...] = ()


def from_array(array: Array) -> Points:
    if array.dtype.kind not in "biuf":
        raise InputError(f"The array holds {array.dtype}, not real numbers.")
    if array.ndim != 2 or not array.size:
        raise InputError(f"An array of shape {array.shape} does not have a point in each row.")
    admit(len(array), MAX_POINTS)
    return Points(array, numbered(len(array)))


def read_table(path: Path, labelled: bool | None = None) -> Points:
    """With `labelled`, both the first row and the first column are labels, or neither is."""
    table = Table(path)
    head = table.head
    start = _first_point(head, labelled)
    above, sample = head[:start], head[start:]
    width = max(len(row.filled) for row in sample)
    header = (
        above.pop() if above and len(above[-1].filled) >= max(width - 1, min(width, 2)) else None
    )
    names = header.filled if header else []
    if header and len(names) == width - 1:  # R writes no name above the labels
        names = ["", *names]
    width = max(width, len(names))

    def is_label(at: int) -> bool:
        if labelled is not None:
            return labelled and at == 0
        cells = [row.cells[at] for row in sample if at < len(row.cells)]
        named = bool(names) and at < len(names) and _LABEL.fullmatch(names[at]) is not None
        return named or sum(map(is_text, cells)) > sum(map(is_number, cells))

    texts = [at for at in range(width) if is_label(at)]
    coordinates = [at for at in range(width) if at not in texts]
    if not coordinates:
        raise InputError(f"Line {sample[0].line} holds no coordinates.")
    rows: list[Array] = []
    labels: list[str] = []
    for line, cells in table.after(sample[0].line - 1):
        if len(cells) < width or any(cells[width:]):
            raise InputError(f"Line {line} has {len(cells)} cells, where others have {width}.")
        rows.append(table.numbers.row([cells[at] for at in coordinates], line))
        labels.append(cells[texts[0]] if texts else str(len(labels)))
        admit(len(rows), MAX_POINTS)
    table.numbers.finish()

    notes = skipped(above)
    if header and not any(map(is_text, names)):
        notes.append(
            f"Line {header.line} is read as a header. If it is a point, use --format bare."
        )
    if texts:
        which = ", ".join(quoted(names[at]) if names and names[at] else str(at + 1) for at in texts)
        notes.append(f"Read as labels, not as coordinates: column {which}.")
    if _SUMMARY.fullmatch(labels[-1]):
        notes.append(f"The last row, {quoted(labels[-1])}, is read as a point like the others.")
    if len(set(labels)) < len(labels):  # a column of classes, say
        labels = [f"{label} ({at})" for at, label in enumerate(labels)]
    return Points(np.array(rows), labels, tuple(notes))


def _first_point(head: list[Row], labelled: bool | None) -> int:
    """The first row with as many numbers as the rows below it have, near enough."""
    counts = [sum(map(is_number, row.cells)) for row in head]
    if not any(counts):
        raise InputError(f"No row of numbers in the first {head[-1].line} lines.")
    texts = [sum(map(is_text, row.cells)) for row in head]
    usual = sorted(text for text, count in zip(texts, counts, strict=True) if count)
    start = next(
        at
        for at, count in enumerate(counts)
        if count and (count >= texts[at] - usual[len(usual) // 2])
    )
    if labelled is False or start + 1 == len(head) or (start and len(head[start - 1].filled) > 1):
        return start
    # pandas numbers the columns that have no names.
    cells = head[start].filled
    corner = not is_number(cells[0]) and _LABEL.fullmatch(cells[0]) is not None
    counting = cells[corner:] == numbered(len(cells) - corner)
    whole = not any(re.search(r"\d[.,]\d", cell) for row in head[start:] for cell in row.cells)
    return start + bool(labelled or (counting and (corner or not whole)))


def are_vectors(path: Path) -> bool:
    """Whether the lines are a word and its numbers, with blanks between."""
    rows = [line.split() for line in opening(path)]
    counted = _COUNTS.fullmatch(" ".join(rows[0]))
    body = rows[1:] if counted else rows
    if counted and all(len(row) == int(counted[2]) + 1 != 2 for row in body[:1]):
        return True
    numeric = all(len(row) > 1 and is_number(row[-1]) and "," not in row[-1] for row in body)
    words = sum(is_text(row[0]) and not re.search(r".[,;]", row[0]) for row in body)
    tabbed = any("\t" in line for line in opening(path))
    return numeric and not tabbed and 2 * words > len(body)


def read_vectors(path: Path) -> Points:
    """A word may be anything, a quotation mark or a number too, so these files are no tables."""
    numbers = Numbers()
    rows: list[Array] = []
    words: list[str] = []
    count = dim = None
    for line, text in lines(path):
        if dim is None and (counted := _COUNTS.fullmatch(text)):
            count, dim = int(counted[1]), int(counted[2])
            admit(count, MAX_POINTS)
            continue
        cells = re.split(r"[ \t]+", text.strip(" \t"))
        if dim is None:
            dim = next(
                (at for at, cell in enumerate(cells[:0:-1]) if is_text(cell)), len(cells) - 1
            )
        # Some GloVe files have words with blanks in them.
        word = cells[: len(cells) - dim]
        if not 0 < dim < len(cells) or any(map(is_number, word[1:])):
            raise InputError(f"Line {line} is not a word and {dim} numbers.")
        words.append(" ".join(word))
        rows.append(numbers.row(cells[len(word) :], line))
        admit(len(rows), MAX_POINTS)
    numbers.finish()
    if not rows or count not in (None, len(rows)):
        raise InputError(f"The first line announces {count} vectors, but {len(rows)} follow.")
    return Points(np.array(rows), words)
