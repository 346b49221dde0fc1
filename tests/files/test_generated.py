"""Tables built from known numbers give those numbers or a refusal, and never other numbers.

A clean table has only what any reader should see through: titles, labels, other orders and
separators. A doubtful one also has spare numbers, totals, sentinels or half a matrix.
"""

import csv
from random import Random

import numpy as np
import pytest

from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix, read_points

ROUNDS = 60
TITLES = [["Survey of the north"], ["Field data", "2024"], ["Table 3: results"], []]


def numbers(random, shape):
    rng = np.random.default_rng(random.getrandbits(32))
    whole = rng.integers(3, random.choice([60, 900]), shape)
    return random.choice([whole, whole / 4, whole / 1000 + 0.0001]).astype(float).round(4)


def symmetric(random, size):
    upper = np.triu(numbers(random, (size, size)), 1)
    return upper + upper.T


def names(random, size):
    return [
        f"{random.choice(['ash', 'Köln', 'red oak', 'a,b'])} {chr(65 + i)}" for i in range(size)
    ]


def some(random, doubtful, *kinds):
    return random.sample(kinds, random.choice([1, 1, 2])) if doubtful else []


def add_column(random, rows, name, cells, last=False):
    at = len(rows[0]) if last else random.randint(1, len(rows[0]))
    for row, cell in zip(rows, [name, *cells], strict=True):
        row.insert(at, cell)


def add_total_row(random, rows):
    sums = [
        sum(column) if isinstance(column[0], float | int) else ""
        for column in zip(*rows[1:], strict=True)
    ]
    rows.append([random.choice(["Total", "Grand Total", "All", "Σ"]), *sums[1:]])


def points(random, doubtful):
    size, dim = random.choice([6, 9, 14, 55]), random.randint(2, 5)
    values, labels = numbers(random, (size, dim)), names(random, size)
    rows = [
        ["site", *"abcde"[:dim]],
        *([a, *b] for a, b in zip(labels, values.tolist(), strict=True)),
    ]
    if not doubtful and random.random() < 0.3:
        form = random.choice(["[{}]", "tensor([{}])", "[[{}]]", "array([{}], dtype=float32)"])
        entry = random.choice(["{}", "np.float32({})"])
        vectors = [form.format(", ".join(map(entry.format, row))) for row in values.tolist()]
        rows = [["text", "vector"], *map(list, zip(labels, vectors, strict=True))]
        add_column(random, rows, "tokens", [random.randint(5, 90) for _ in labels])
    kinds = some(random, doubtful, "counter", "year", "date", "id", "sum", "total", "sentinel")
    if "sentinel" in kinds:
        row, at = random.randrange(size), random.randrange(dim)
        rows[1 + row][1 + at], values[row, at] = random.choice([-1, -999, -9999, 9999]), np.nan
    if "sum" in kinds:
        sums = np.nansum(values, axis=1).tolist()
        add_column(random, rows, random.choice(["Total", "Sum", "n"]), sums, last=True)
    if "counter" in kinds:
        name = random.choice(["X", "...1", "Unnamed: 0.1", "n"])
        add_column(random, rows, name, range(1, size + 1))
    if "year" in kinds:
        years = [random.randint(2010, 2024) for _ in labels]
        add_column(random, rows, random.choice(["year", "wave"]), years)
    if "date" in kinds:
        days = [random.choice([45000, 45100]) + random.randint(1, 28) for _ in labels]
        add_column(random, rows, random.choice(["date", "when"]), days)
    if "id" in kinds:
        ids = sorted(random.sample(range(100_000, 101_000), size))
        add_column(random, rows, random.choice(["patient", "sample_id", "IID"]), ids)
    if random.random() < 0.3:
        add_column(random, rows, "kind", [random.choice(["wet", "dry"]) for _ in labels])
    if "total" in kinds:
        add_total_row(random, rows)
    if random.random() < 0.2:
        rows = [[*row[1:], row[0]] for row in rows]
    return rows, labels, values


def square(random, doubtful):
    size = random.choice([4, 5, 8, 45])
    values = symmetric(random, size)
    labels = names(random, size) if random.random() < 0.7 else [str(101 + i) for i in range(size)]
    shown = values.copy()
    kinds = some(random, doubtful, "sum", "total", "sentinel", "zeros", "similar", "halves")
    if "similar" in kinds:
        shown = 1 - shown / (2 * shown.max())
    if "sentinel" in kinds:
        shown[0, 2] = shown[2, 0] = random.choice([-1, 9999, -9999, 214748364.7])
        values[0, 2] = values[2, 0] = np.nan
    if "halves" in kinds:
        shown = np.tril(shown) + np.triu(shown, 1) / 20
    if "zeros" in kinds:
        shown = np.tril(shown)
    order = list(range(size))
    if not doubtful and random.random() < 0.3:
        random.shuffle(order)
    rows = [[random.choice(["", "town"]), *(labels[at] for at in order)]]
    rows += [[a, *b] for a, b in zip(labels, shown[:, order].tolist(), strict=True)]
    if "sum" in kinds:
        add_column(random, rows, "Total", shown.sum(axis=1).tolist(), last=True)
    if "total" in kinds:
        add_total_row(random, rows)
    if not labels[0].isdigit() and random.random() < 0.2:
        rows = [[*row[1:], row[0]] for row in rows]
    return rows, labels, values


def pairs(random, doubtful):
    size = random.choice([5, 7, 12])
    values = symmetric(random, size)
    labels = names(random, size) if random.random() < 0.6 else [str(101 + i) for i in range(size)]
    keep = random.choice([np.less, np.not_equal, np.less_equal, lambda i, j: True])
    listed = [(i, j) for i in range(size) for j in range(size) if keep(i, j)]
    if random.random() < 0.3:
        random.shuffle(listed)
    header = random.choice([["from", "to", "km"], ["a", "b", "skim"], ["Var1", "Var2", "value"]])
    rows = [list(header), *([labels[i], labels[j], float(values[i, j])] for i, j in listed)]
    kinds = some(random, doubtful, "cost", "start", "sentinel", "similar")
    if "similar" in kinds:
        rows[0][2] = "similarity"
        for row in rows[1:]:
            row[2] = 1 - row[2] / 1000
    if "sentinel" in kinds:
        random.choice(rows[1:])[2] = random.choice([-1, 9999, 2147483647])
    if "cost" in kinds:
        add_column(random, rows, "minutes", [random.randint(5, 90) for _ in listed])
    if "start" in kinds:
        add_column(random, rows, "start_time", [random.choice([800, 805, 810]) for _ in listed])
    if random.random() < 0.3:
        add_column(random, rows, "year", [2024] * len(listed))
    if random.random() < 0.3:
        add_column(random, rows, "hash", [f"f{labels[i][-1]}c{j}e" for i, j in listed])
    if random.random() < 0.2:
        rows = [[number or "", *row] for number, row in enumerate(rows)]
    return rows, labels, values


def save(path, rows, random):
    delimiter = random.choice(",,;\t|")

    def spelled(cell):
        text = f"{cell:.10g}" if isinstance(cell, float) else str(cell)
        return text.replace(".", ",") if delimiter == ";" and isinstance(cell, float) else text

    change_case = random.choice([str, str, str.upper])
    if rows[0][-1] not in [row[0] for row in rows] and rows[0][1] not in [row[-1] for row in rows]:
        rows = [list(map(change_case, rows[0])), *rows[1:]] if len(rows[0]) < 5 else rows
    lines = [list(map(spelled, row)) for row in rows]
    for _ in range(random.choice([0, 0, 2])):
        lines.insert(random.randrange(len(lines) + 1), random.choice([[], [""] * len(rows[0])]))
    titles = random.sample(TITLES, random.choice([0, 0, 1, 2]))
    footer = random.choice([[], [], [["Source: our own survey"]]])
    with path.open("w", encoding=random.choice(["utf-8", "utf-8-sig"]), newline="") as file:
        ending = random.choice(["\n", "\r\n"])
        csv.writer(file, delimiter=delimiter, lineterminator=ending).writerows(
            titles + lines + footer
        )


def outcomes(path, build, doubtful, rounds, seed=0):
    """The tables that were refused, and those that gave other numbers."""
    random, refused, wrong = Random(seed), [], []
    for _ in range(rounds):
        rows, labels, values = build(random, doubtful)
        save(path, rows, random)
        try:
            if build is points:
                found = read_points(path).rows
            else:
                matrix = read_matrix(path)
                order = [list(matrix.labels).index(x) for x in labels if x in matrix.labels]
                found = matrix.values[np.ix_(order, order)] if matrix.size == len(labels) else []
        except InputError as error:
            refused.append((path.read_text(encoding="utf-8"), str(error)))
            continue
        if np.shape(found) != values.shape or not np.allclose(found, values, equal_nan=True):
            wrong.append(path.read_text(encoding="utf-8"))
    return refused, wrong


@pytest.mark.parametrize("build", [points, square, pairs])
def test_a_clean_table_is_read_with_no_question(tmp_path, build):
    assert outcomes(tmp_path / "t.csv", build, False, ROUNDS) == ([], [])


@pytest.mark.parametrize("build", [points, square, pairs])
def test_a_doubtful_table_is_read_rightly_or_refused_with_an_option(tmp_path, build):
    refused, wrong = outcomes(tmp_path / "t.csv", build, True, ROUNDS)
    assert not wrong
    assert not [case for case in refused if " --" not in case[1]]
