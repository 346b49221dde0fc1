"""Lines, cells and numbers, as people and spreadsheets write them."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from axiomcheck._audit.matrix import Array
from axiomcheck._core.errors import InputError

# The layout of a file is told from this many lines.
_HEAD = 40
_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—", "?"})
_NUMBER = re.compile(r"[-+−]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?|∞)", re.I)
# 1,234 and 1.234 are each a thousand and something in some countries.
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = str.maketrans({",": ".", "−": "-", "∞": "inf"})


def lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with path.open(encoding="utf-8-sig") as file:
        yield from ((at, line.rstrip("\n")) for at, line in enumerate(file, 1) if line.strip())


def opening(path: Path) -> list[str]:
    found = [line for _, line in islice(lines(path), _HEAD)]
    if not found:
        raise InputError("The file is empty.")
    if "\0" in found[0]:
        raise InputError("This is not UTF-8 text. Save it as UTF-8.")
    return found


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def loosely(label: str) -> str:
    """A label without its case and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", label)).casefold()


class Numbers:
    """Reads cells as numbers, and makes sure that one file has one decimal mark."""

    def __init__(self, doubt_dots: bool = False) -> None:
        self._marks = ",." if doubt_dots else ","
        self._first: dict[str, tuple[int, str]] = {}  # where each mark first stood
        self._settled: set[str] = set()  # marks that cannot be thousands separators

    def one(self, cell: str, line: int) -> float:
        if not is_number(cell):
            if is_missing(cell):
                return np.nan
            raise InputError(
                f"Line {line}: {quoted(cell)} is not a number. Write plain numbers, with no units"
                " or thousands separators, and leave a missing entry empty or write NA."
            )
        for mark in ",.":
            if mark in cell and mark not in self._settled:
                self._first.setdefault(mark, (line, cell))
                if mark not in self._marks or not _GROUPED.fullmatch(cell):
                    self._settled.add(mark)
        return float(cell.translate(_SPELLINGS))

    def row(self, cells: Sequence[str], line: int) -> Array:
        joined = "".join(cells)
        if not any(mark in joined and mark not in self._settled for mark in ",._"):
            try:
                return np.array(cells, float)
            except ValueError:
                pass
        return np.array([self.one(cell, line) for cell in cells], float)

    def finish(self) -> None:
        """Call once the last number is read: only then is a mark known to be ambiguous."""
        if len(self._first) == 2:
            places = " and ".join(f"line {at} has {cell!r}" for at, cell in self._first.values())
            raise InputError(
                f"Both commas and dots stand in numbers: {places}."
                " Use one decimal mark, and no thousands separators."
            )
        for mark, (line, cell) in self._first.items():
            if mark not in self._settled:
                raise InputError(
                    f"Line {line}: {cell!r} may be {cell.replace(',', '.')} or"
                    f" {cell.replace(mark, '')}. Save the file with no thousands separators, and"
                    " with another number of decimals than three."
                )


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells up to the last that is not empty."""
        end = len(self.cells)
        while end and not self.cells[end - 1]:
            end -= 1
        return self.cells[:end]


class Table:
    """A delimited file. Its rows are streamed, as text takes ten times the memory of numbers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.delimiter = _delimiter(opening(path))
        self.numbers = Numbers(doubt_dots=self.delimiter == ";")
        self._margin = 0  # empty columns left of the table
        head = list(islice(self, _HEAD))
        if not head:
            raise InputError("The file holds no numbers.")
        self._margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in head)
        self.head = [Row(row.line, row.cells[self._margin :]) for row in head]

    def __iter__(self) -> Iterator[Row]:
        """The rows that are neither blank nor a comment."""
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            # A label is the same with an é of one character or two, or with a no-break space.
            source = (unicodedata.normalize("NFC", line) for line in file)
            if self.delimiter == " ":
                source = (line.replace("\t", " ").strip() for line in source)
            reader = csv.reader(source, delimiter=self.delimiter, skipinitialspace=True)
            for raw in reader:
                cells = [cell.strip().replace("\xa0", " ") for cell in raw]
                if not any(cells) or self._is_comment(cells):
                    continue
                if any(cells[: self._margin]):
                    raise InputError(f"Line {reader.line_num} starts left of the lines above it.")
                yield Row(reader.line_num, cells[self._margin :])

    def _is_comment(self, cells: list[str]) -> bool:
        alone = self.delimiter == " " or not any(cells[1:])
        return alone and (cells[0] == "#" or cells[0].startswith("# "))

    def after(self, line: int) -> Iterator[Row]:
        return (row for row in self if row.line > line)


def is_data(row: Row) -> bool:
    """Whether a row is mostly numbers, once a label in front is set aside."""
    cells = row.filled
    rest = cells[1:] or [cell for cell in cells if is_number(cell)]
    return bool(rest) and sum(map(is_text, rest)) < max(1, sum(map(is_number, rest)))


def skipped(rows: Sequence[Row]) -> list[str]:
    """A note for each row that is not read."""
    return [
        f"Line {row.line} is no part of the table: {quoted(' '.join(row.filled).strip())}."
        for row in rows
    ]


def _delimiter(sample: list[str]) -> str:
    """The delimiter that sets the most numbers apart; blanks if none does on enough lines."""
    sample = [line[:2000] for line in sample if line.strip(' \t,;|"')]
    best, most = " ", 0
    for delimiter in "\t;|,":
        rows = [[cell.strip(' "') for cell in line.split(delimiter)] for line in sample]
        counts = [sum(map(is_number, cells)) for cells in rows if len(cells) > 1]
        split = [count for count in counts if count]
        # Titles and a triangle's tip have no delimiter, and may be most of a tiny file.
        if 4 * len(split) >= len(rows) and sum(split) > most:
            best, most = delimiter, sum(split)
    return best
