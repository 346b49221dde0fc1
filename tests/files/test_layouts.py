"""One matrix in every layout of a table. Each is read rightly or refused."""

from itertools import product

import numpy as np
import pytest

from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix

PARTS = {
    "full": lambda i, j: True,
    "lower": lambda i, j: j <= i,
    "strictly lower": lambda i, j: j < i,
    "upper": lambda i, j: j >= i,
    "strictly upper": lambda i, j: j > i,
}
LABELS = {
    "words": lambda i: f"site {chr(97 + i)}",
    "from 0": str,
    "from 1": lambda i: str(i + 1),
    "codes": lambda i: f"{7 * i + 101:04}",
}


def symmetric(size, whole):
    upper = np.triu(np.random.default_rng(size).integers(11, 99, (size, size)), 1)
    return (upper + upper.T) / (1 if whole else 4)


def write(values, part, labels, sides, corner, padded, delimiter):
    rows = []
    for i, row in enumerate(values):
        cells = [f"{entry:g}" if PARTS[part](i, j) else "" for j, entry in enumerate(row)]
        if delimiter == ";":
            cells = [cell.replace(".", ",") for cell in cells]
        line = delimiter.join([labels[i]] * ("left" in sides) + cells)
        rows.append(line if padded else line.rstrip(delimiter))
    if "top" in sides:
        rows.insert(0, delimiter.join([corner] * ("left" in sides) + labels))
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize("sides", ["", "top", "left", "top left"])
@pytest.mark.parametrize("part", PARTS)
def test_no_layout_is_misread(tmp_path, part, sides):
    path, misread, refused = tmp_path / "m.csv", [], []
    names = LABELS if sides else ["from 0"]
    corners = ["", "id"] if sides == "top left" else [""]
    for size, whole, name, corner, padded, delimiter in product(
        (3, 4, 7), (True, False), names, corners, (True, False), ",;\t"
    ):
        values, labels = symmetric(size, whole), list(map(LABELS[name], range(size)))
        text = write(values, part, labels, sides, corner, padded, delimiter)
        path.write_text(text)
        try:
            matrix = read_matrix(path)
        except InputError as error:
            # A tiny table can be ambiguous, and so can numbers as labels.
            plain = name == "words" or not sides or (sides == "top left" and "strictly" not in part)
            if size > 3 and plain:
                refused.append((text, str(error)))
            continue
        found = matrix.values.copy()
        if "strictly" in part:
            np.fill_diagonal(found, 0)
        if not np.array_equal(found, values) or list(matrix.labels) != labels:
            misread.append((text, matrix.labels, matrix.values.tolist(), matrix.notes))
    assert not misread
    assert not refused
