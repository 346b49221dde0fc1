"""Files of distances or of points. A reader gives the right numbers or an error, never a guess."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeVar

from axiomcheck._audit.matrix import Array, Matrix
from axiomcheck._audit.readers import arrays, grid, long, phylip, points, tsplib
from axiomcheck._audit.readers.points import Points
from axiomcheck._audit.readers.text import Table, opening
from axiomcheck._core.errors import InputError

T = TypeVar("T")


def _table(path: Path, key: str | None) -> Matrix:
    table = Table(path)
    if long.recognises(table):
        return long.read(table, key)
    return _keyless(lambda _: grid.read(table))(path, key)


def _keyless(read: Callable[[Path], T]) -> Callable[[Path, str | None], T]:
    def reader(path: Path, key: str | None) -> T:
        if key is not None:
            raise InputError("--key is for JSON and long form. This file holds one table.")
        return read(path)

    return reader


MATRIX_FORMATS: dict[str, Callable[[Path, str | None], Matrix]] = {
    "csv": _table,
    "tsv": _table,
    "labelled": _keyless(lambda path: grid.read(Table(path), labelled=True)),
    "bare": _keyless(lambda path: grid.read(Table(path), labelled=False)),
    "long": lambda path, key: long.read(Table(path), key),
    "npy": _keyless(arrays.read_npy),
    "json": arrays.read_json,
    "phylip": _keyless(phylip.read),
    "tsplib": _keyless(tsplib.read),
}

POINT_FORMATS: dict[str, Callable[[Path, str | None], Points]] = {
    "csv": _keyless(points.read_table),
    "tsv": _keyless(points.read_table),
    "labelled": _keyless(lambda path: points.read_table(path, labelled=True)),
    "bare": _keyless(lambda path: points.read_table(path, labelled=False)),
    "npy": _keyless(lambda path: points.from_array(arrays.load_npy(path))),
    "json": lambda path, key: points.from_array(arrays.load_json(path, key)[0]),
    "word2vec": _keyless(points.read_vectors),
    "glove": _keyless(points.read_vectors),
}


def read_matrix(
    path: str | PathLike[str], form: str | None = None, key: str | None = None
) -> Matrix:
    with _reading(path) as file:
        form = form or _container(file) or _matrix_format(opening(file))
        _require(form, list(MATRIX_FORMATS), "a matrix (a file of points needs --metric)")
        return MATRIX_FORMATS[form](file, key)


def load_points(
    path: str | PathLike[str], form: str | None = None, key: str | None = None
) -> Points:
    with _reading(path) as file:
        form = form or _container(file) or ("glove" if points.are_vectors(file) else "csv")
        _require(form, list(POINT_FORMATS), "points")
        return POINT_FORMATS[form](file, key)


def read_points(path: str | PathLike[str]) -> tuple[list[str], Array]:
    """The labels, and an array with one point in each row."""
    found = load_points(path)
    return list(found.labels), found.rows


def _require(form: str, known: list[str], what: str) -> None:
    if form not in known:
        raise InputError(f"{form!r} is not a format for {what}. Choose from {', '.join(known)}.")


def _container(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(6)
    if start == b"\x93NUMPY" or path.suffix.lower() == ".npy":
        return "npy"
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise InputError("This is a workbook or an archive. Save the matrix as CSV or .npy.")
    return "json" if path.suffix.lower() == ".json" or arrays.is_json(opening(path)) else None


def _matrix_format(lines: list[str]) -> str:
    if tsplib.recognises(lines):
        return "tsplib"
    return "phylip" if phylip.recognises(lines) else "csv"


@contextmanager
def _reading(path: str | PathLike[str]) -> Iterator[Path]:
    """Put the file's name in front of whatever goes wrong."""
    file = Path(path)
    try:
        if file.exists() and not file.is_file():
            raise InputError("This is not a regular file. Save the data to one.")
        yield file
    except UnicodeDecodeError as error:
        raise InputError(
            f'{file}: This is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").'
        ) from error
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}.") from error
    except (InputError, csv.Error) as error:
        raise InputError(f"{file}: {error}") from error
