"""A matrix as a file that the readers read back to the same numbers."""

import csv
import io
from typing import BinaryIO

import numpy as np

from axiomcheck._audit.matrix import Matrix
from axiomcheck._audit.readers.text import is_number

DELIMITERS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (*DELIMITERS, ".npy")


def write_matrix(stream: BinaryIO, matrix: Matrix, suffix: str) -> None:
    if suffix == ".npy":
        np.save(stream, matrix.values)
        return
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    table = csv.writer(text, delimiter=DELIMITERS[suffix], lineterminator="\n")
    labels = list(map(_as_text, matrix.labels))
    table.writerow(["point", *labels])
    for label, row in zip(labels, matrix.values, strict=True):
        cells = (repr(entry).removesuffix(".0") for entry in row.tolist())
        table.writerow([label, *("NA" if cell == "nan" else cell for cell in cells)])
    text.detach()


def _as_text(label: str) -> str:
    """A spreadsheet would run a label that starts like a formula."""
    return f"'{label}" if label.startswith(tuple("=+-@")) and not is_number(label) else label
