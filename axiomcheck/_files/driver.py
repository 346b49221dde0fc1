"""Choosing the format that reads a file, and naming the file in any error."""

import csv
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from axiomcheck._core.errors import InputError
from axiomcheck._core.matrix import Matrix, Points
from axiomcheck._files import layouts, objects
from axiomcheck._files.formats import (
    delimited,
    json,
    jsonl,
    nexus,
    npy,
    npz,
    parquet,
    phylip,
    raxml,
    tsplib,
    unread,
    vectors,
    words,
    xlsx,
)
from axiomcheck._files.reading import Reading, Wanted
from axiomcheck._files.source import NOT_UTF8, STDIN, kept, unpacked

T = TypeVar("T", Matrix, Points)


class Format(NamedTuple):
    module: ModuleType  # with recognises(source) and read(source)
    title: str
    names: str  # for --format
    holds: type | None = None  # if it cannot hold both distances and points


# The first that recognises a file reads it.
FORMATS = [
    Format(npy, "a NumPy array", "npy"),
    Format(npz, "a NumPy archive", "npz"),
    Format(parquet, "Parquet", "parquet"),
    Format(xlsx, "a workbook", "xlsx"),
    Format(jsonl, "JSON Lines", "jsonl"),
    Format(json, "JSON", "json"),
    Format(unread, "a sparse format", ""),
    Format(nexus, "NEXUS", "nexus", Matrix),
    Format(tsplib, "TSPLIB", "tsplib", Matrix),
    Format(phylip, "PHYLIP", "phylip", Matrix),
    Format(raxml, "RAxML's list of pairs", "raxml", Matrix),
    Format(words, "lines of text", "words", Points),
    Format(vectors, "word vectors", "word2vec glove", Points),
    Format(delimited, "delimited text", "csv tsv labelled bare long"),
]


def read_matrix(data: Any, reading: Reading | None = None, kernel: bool = False) -> Matrix:
    """From a path, or from an array or a frame. With `kernel`, it is a Gram matrix."""
    lay_out = partial(layouts.as_matrix, kernel=kernel)
    return _read(data, reading or Reading(), Matrix, lay_out, False)


def read_points(data: Any, reading: Reading | None = None, wanted: Wanted | None = None) -> Points:
    """From a path, an array, a frame or a list. By default a point is a row of numbers."""
    reading, wanted = reading or Reading(), wanted or Wanted()
    # A function gets the user's own dicts, unless columns are to be chosen among them.
    if (wanted.records and not wanted.names_asked) or reading.columns or reading.drop:
        data = objects.as_table(data)
    lay_out = partial(layouts.as_points, wanted=wanted)
    return _read(data, reading, Points, lay_out, wanted.strings)


def name_of(data: Any, otherwise: str) -> str:
    if not isinstance(data, str | PathLike):
        return otherwise
    return STDIN if Path(data) == Path("-") or Path(data).is_fifo() else Path(data).name


def _read(
    data: Any,
    reading: Reading,
    wanted: type[T],
    lay_out: Callable[[Any, Reading], T],
    strings: bool,
) -> T:
    if not isinstance(data, str | PathLike):
        if reading.format or reading.key:
            raise InputError("`format` and `key` say how to read a file, and this is no path.")
        try:
            title, content = objects.read(data, points=wanted is Points)
            return _titled(lay_out(content, reading), title)
        except InputError as error:
            raise InputError(reading.respelled(str(error))) from None
    formats = [form for form in FORMATS if form.holds in (None, wanted)]
    try:
        with kept(Path(data)) as path, unpacked(path, reading, strings) as source:
            if reading.format:
                form = _named(reading.format, formats, wanted)
            else:
                form = next(form for form in formats if form.module.recognises(source))
            content = form.module.read(source)
            key = None if reading.key == source.part else reading.key
            found = lay_out(content, replace(reading, key=key))
            details = ", ".join(filter(None, [source.packing, source.part and repr(source.part)]))
            return _titled(found, f"{form.title} ({details})" if details else form.title)
    except UnicodeDecodeError:
        cause = NOT_UTF8
    except MemoryError:
        cause = "There is too little memory to read this. Give a sample of it."
    except OSError as error:
        cause = f"{error.strerror or error}."
    except (InputError, csv.Error, zipfile.BadZipFile) as error:
        cause = reading.respelled(str(error))
    raise InputError(f"{STDIN if name_of(data, '') == STDIN else Path(data)}: {cause}")


def _named(name: str, formats: list[Format], wanted: type) -> Format:
    known = {name: form for form in formats for name in form.names.split()}
    if name not in known:
        what = "points" if wanted is Points else "a matrix (a file of points needs --metric)"
        raise InputError(f"{name!r} is not a format for {what}. Choose from {', '.join(known)}.")
    return known[name]


def _titled(found: T, title: str) -> T:
    return replace(found, read_as=f"Read as {title}: {found.read_as}.")
