"""PHYLIP distance matrices: a count, then a name and its distances for each point.

The file does not say which layout it has, so each is tried: the wrong ones fail within a few rows.
"""

import re
from pathlib import Path

import numpy as np

from axiomcheck._audit.matrix import Array, Matrix, admit, from_triangle, triangle_lengths
from axiomcheck._audit.readers.text import Numbers, is_number, lines, quoted
from axiomcheck._core.errors import InputError

# The strict format gives a name this many columns, blanks included.
_NAME_WIDTH = 10
# Whether it is the lower triangle (None: the whole square), and whether the diagonal is there.
_LAYOUTS = [(None, True), (True, True), (False, True), (True, False), (False, False)]


class _Misfit(Exception):
    def __init__(self, rows: int, message: str) -> None:
        super().__init__(message)
        self.rows = rows


def recognises(opening: list[str]) -> bool:
    if not re.fullmatch(r"\s*0*[1-9][0-9]*\s*", opening[0]):
        return False
    rows = [line.split() for line in opening[:4]]
    # A bare lower triangle also starts with one number. But then no row of it ends in 0.
    growing = all(len(row) == i + 1 and all(map(is_number, row)) for i, row in enumerate(rows))
    if growing and len(rows) > 1:
        return all(not re.search("[1-9]", row[-1]) for row in rows[1:])
    return not any(
        re.search(r"[,;]\S*\d$|[,;]$", line) and " " not in line for line in opening[1:3]
    )


def read(path: Path) -> Matrix:
    line, count = next(lines(path), (1, ""))
    if not re.fullmatch(r"[0-9]{1,30}", count.strip()):
        raise InputError(f"Line {line}: PHYLIP starts with a count, not {quoted(count)}.")
    size = int(count)
    admit(size)
    misfits, fallback = [], None
    for lower, diagonal in _LAYOUTS:
        for strict in (False, True):
            try:
                matrix = _attempt(path, size, lower, diagonal, strict)
            except _Misfit as misfit:
                misfits.append(misfit)
                continue
            # "Sample 1" can pass for a name and a distance, but then the diagonal is not 0.
            if not matrix.values.diagonal().any():
                return matrix
            fallback = fallback or matrix
    if fallback is None:
        raise InputError(str(max(misfits, key=lambda misfit: misfit.rows)))
    return fallback


def _attempt(path: Path, size: int, lower: bool | None, diagonal: bool, strict: bool) -> Matrix:
    source = lines(path)
    line, _ = next(source)
    numbers = Numbers()
    names: list[str] = []
    rows: list[Array] = []
    triangle = triangle_lengths(size, lower=bool(lower), diagonal=diagonal)
    try:
        for length in [size] * size if lower is None else triangle:
            line, text = next(source)
            name, *cells = text.split()
            if strict:
                name, cells = text[:_NAME_WIDTH].strip(), text[_NAME_WIDTH:].split()
            parts = [numbers.row(cells, line)]
            start = line
            while (found := sum(map(len, parts))) < length:
                line, text = next(source)
                if not is_number(text.split()[0]):
                    break
                parts.append(numbers.row(text.split(), line))
            if found != length:
                raise InputError(f"Line {start}: {quoted(name)} has {found} entries, not {length}.")
            names.append(name)
            rows.append(np.concatenate(parts))
        for line, _ in source:
            raise InputError(f"Line {line} comes after the last of the {size} rows.")
        numbers.finish()
    except StopIteration:
        message = f"The file ends at line {line}, after {len(rows)} of its {size} rows."
        raise _Misfit(len(rows), message) from None
    except InputError as error:
        raise _Misfit(len(rows), str(error)) from None
    if lower is None:
        return Matrix(np.array(rows), names)
    values = from_triangle(rows, lower=lower, diagonal=diagonal)
    return Matrix(values, names, diagonal=diagonal, mirrored=True)
