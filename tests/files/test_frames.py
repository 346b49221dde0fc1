"""Frames saved with pandas' usual options: the same numbers, or a refusal with an option."""

import re
from random import Random

import numpy as np
import pandas as pd
import pytest

from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix, read_points

WORDS = ["ash", "Köln", "New York", "a,b", "O'Neil", "fir", "x;y", "oak", "elm", 'a "b"', "yew"]


def save(frame, folder, random):
    """The path, and how it was saved."""
    kind = random.choice(["csv"] * 8 + ["parquet", "xlsx", "json", "json", "jsonl"])
    options = {"index": random.random() < 0.5}
    if kind in ("csv", "xlsx"):
        options["header"] = random.random() < 0.8
    if kind == "csv":
        options |= random.choice(
            [{}, {}, {"sep": "\t"}, {"sep": ";", "decimal": ","}, {"sep": "|"}]
        )
        options |= random.choice(
            [{}, {}, {"quoting": 1}, {"quoting": 2}, {"encoding": "utf-8-sig"}, {"na_rep": "NA"}]
        )
        options |= random.choice([{}, {}, {"float_format": "%.4f"}, {"lineterminator": "\r\n"}])
        kind += random.choice(["", "", "", ".gz", ".bz2", ".xz"])
    if kind == "json":
        options = {"orient": random.choice(["columns", "split", "records", "table"])}
    if kind == "jsonl":
        options = {"orient": "records", "lines": True}
    if kind == "parquet":
        frame = frame.rename(columns=str)
    path = folder / f"saved.{kind}"
    writer = {"xlsx": "excel", "jsonl": "json"}.get(kind, kind.split(".")[0])
    getattr(frame, f"to_{writer}")(path, **options)
    return path, options


def numbers(random, shape):
    rng = np.random.default_rng(random.getrandbits(32))
    whole = rng.integers(1, random.choice([30, 5000]), shape)
    return random.choice([whole, whole / 4, whole / 100])


def points(random):
    values = numbers(random, (random.randint(5, 9), random.randint(3, 6)))
    size, dim = values.shape
    names = random.choice([None, list("abcdef")[:dim], range(2019, 2019 + dim), WORDS[:dim]])
    index = random.choice([None, None, WORDS[:size], range(1, size + 1)])
    if values.dtype.kind == "f" and random.random() < 0.2:
        values[random.randrange(1, size), random.randrange(dim)] = np.nan
    frame = pd.DataFrame(values, index, names)
    if random.random() < 0.15:
        frame = pd.DataFrame({"embedding": values.tolist()}, index)
    if random.random() < 0.4:
        frame.insert(random.choice([0, frame.shape[1]]), "kind", WORDS[::-1][:size])
    frame.index.name = random.choice([None, None, "id", "sample"])
    return frame, values


def distances(random):
    size = random.randint(4, 8)
    upper = np.triu(numbers(random, (size, size)), 1)
    labels = random.choice([None, WORDS[:size], range(1, size + 1)])
    frame = pd.DataFrame(upper + upper.T, labels, labels)
    if random.random() < 0.4:
        frame = frame.stack().reset_index()
        frame.columns = random.choice([frame.columns, ["from", "to", "km"], ["a", "b", "d"]])
    return frame, upper + upper.T


@pytest.mark.parametrize("make", [points, distances])
def test_no_saved_frame_is_misread(tmp_path, make):
    random, rounds, wrong, refused = Random(1), 300, [], 0
    for _ in range(rounds):
        frame, values = make(random)
        path, options = save(frame, tmp_path, random)
        try:
            found = read_points(path).rows if make is points else read_matrix(path).values
        except InputError as error:
            refused += 1
            found = values if re.search(r"--\w", str(error)) else str(error)
        if np.shape(found) != values.shape or not np.allclose(found, values, equal_nan=True):
            wrong.append((path.name, options, frame, found))
    assert not wrong
    assert refused < rounds / 4
