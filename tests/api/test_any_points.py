"""Audits of records, mixed tables and series of unequal length."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import axiomcheck
from axiomcheck._core.errors import InputError

RNG = np.random.default_rng(0)
SIZE = 12
SERIES = [RNG.normal(size=RNG.integers(1, 7)).cumsum().round(2) for _ in range(SIZE)]
PEOPLE = pd.DataFrame(
    {
        "id": np.arange(100, 100 + SIZE),
        "age": RNG.integers(18, 90, SIZE),
        "spend": RNG.uniform(0, 500, SIZE).round(2),
        "town": RNG.choice(["Ash", "Elm", "Fir"], SIZE),
        "member": RNG.random(SIZE) < 0.5,
    }
)
GAPS = PEOPLE.assign(
    spend=PEOPLE["spend"].mask(PEOPLE.index % 3 == 0),
    town=PEOPLE["town"].mask(PEOPLE.index % 4 == 1),
)
WRITERS = {
    "p.csv": lambda frame, path: frame.to_csv(path, index=False),
    "european.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "p.parquet": lambda frame, path: frame.to_parquet(path),
    "p.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "frame": lambda frame, _: frame,
    "dicts": lambda frame, _: frame.to_dict("records"),
}


def saved(frame, name, folder):
    given = WRITERS[name](frame, folder / name)
    return folder / name if given is None else given


def table_of(report):
    return report._audit.matrix.values


def read_as(report):
    return json.loads(report.to_json())["results"][0]["read_as"]


def pairwise(d, points):
    return np.array([[d(x, y) for y in points] for x in points])


def by_name(x, y):
    return (x["town"] != y["town"]) + ((x["spend"] - y["spend"]) / 200) ** 2


@pytest.mark.parametrize("name", WRITERS)
def test_gower_takes_ranges_from_the_data_and_skips_missing_fields(name, tmp_path):
    numbers = [GAPS[key].to_numpy(float) for key in ("age", "spend")]
    parts = [abs(v[:, None] - v) / (np.nanmax(v) - np.nanmin(v)) for v in numbers]
    for key in "town", "member":
        codes = pd.factorize(GAPS[key])[0].astype(float)
        codes[codes < 0] = np.nan
        parts.append(np.sign(abs(codes[:, None] - codes)))
    report = axiomcheck.audit(saved(GAPS, name, tmp_path), metric="gower")
    assert table_of(report) == pytest.approx(np.nanmean(parts, axis=0))
    for words in "numbers in columns 'age', 'spend'", "text in column 'town'", "7 missing values":
        assert words in read_as(report)
    assert "labels from column 'id'" in read_as(report)


def test_gower_on_a_large_table_has_the_values_of_its_calls():
    # These names are also attributes of arrays, which a record must not be taken for.
    names = {"age": "size", "spend": "shape", "town": "dtype", "member": "ndim"}
    frame = pd.concat([GAPS] * 9).drop(columns="id").rename(columns=names).reset_index(drop=True)
    report = axiomcheck.audit(frame, metric="gower")
    assert "on batches" in " ".join(repr(report).split())
    small = table_of(axiomcheck.audit(frame[:SIZE], metric="gower"))
    # From Python 3.12 on, `sum` compensates for rounding in a call, but not on a batch.
    np.testing.assert_allclose(table_of(report), np.tile(small, (9, 9)), rtol=1e-15)


def test_gower_on_numbers_alone_with_a_constant_column():
    report = axiomcheck.audit(np.array([[0.0, 5], [1, 5], [4, 5]]), metric="gower")
    assert table_of(report)[0].tolist() == [0, 0.125, 0.5]


def test_gower_on_text_alone_finds_the_header(tmp_path):
    (path := tmp_path / "t.csv").write_text("colour,zip\nred,01234\nred,1234\nblue,1234\n")
    report = axiomcheck.audit(path, metric="gower")
    assert table_of(report)[0].tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("name", WRITERS)
def test_fields_reach_the_function_by_name(name, tmp_path):
    report = axiomcheck.audit(saved(PEOPLE, name, tmp_path), metric=by_name)
    assert table_of(report) == pytest.approx(pairwise(by_name, PEOPLE.to_dict("records")))
    assert report.triples > 0


@pytest.mark.parametrize(
    "d, expected",
    [
        (lambda x, y: abs(x.age - y.age), abs(PEOPLE["age"][0] - PEOPLE["age"][1])),
        (lambda x, y: abs(x["id"] - y["id"]), 1),
        (lambda x, y: len([key for key in x if x[key] == x[key]]), 4),
        (lambda x, y: len(x[["age", "town"]].iloc[:2]), 2),
    ],
    ids=["attributes", "an id that is asked for", "no id in a loop", "a row of pandas"],
)
def test_ways_to_read_a_row(d, expected):
    assert table_of(axiomcheck.audit(PEOPLE, metric=d))[0, 1] == expected


def test_a_function_that_loops_over_its_points_gets_numbers_and_not_names():
    def d(x, y):
        return sum(a != b for a, b in zip(x, y, strict=True))

    report = axiomcheck.audit(PEOPLE[["age", "spend", "town"]], metric=d)
    assert table_of(report)[0, 1] == 2
    assert "'town'" in read_as(report)


def test_columns_are_chosen_and_sentinels_are_missing():
    frame = pd.DataFrame({"a": [0, 1, -1, 4], "b": list("ppqq"), "c": [9, 0, 0, 0]})
    for data in frame, frame.to_dict("records"):
        report = axiomcheck.audit(data, metric="gower", drop="c", missing=-1)
        assert table_of(report)[0].tolist() == [0, 0.125, 1, 1]
        assert "left out column 'c'" in read_as(report)


@pytest.mark.parametrize(
    "text, message",
    [
        ("a,b\n1,p\n2,q\n3,p\nmany,q\n", "Line 5: 'many' in column 'a' is not a number"),
        ("a,a\n1,p\n2,q\n", "Two columns are named 'a'"),
        ("a,b\n1,p\ninf,q\n", "'a' holds infinity"),
        ('a,b\n1,"[1, 2]"\n2,"[3, 4]"\n', "'b' holds lists"),
        ("name,a,b\nAl,1,p\nBo,2,q\nTotal,3,\n", "has the name of a total"),
    ],
)
def test_a_table_that_gower_cannot_take(text, message, tmp_path):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        axiomcheck.audit(path, metric="gower")


def series_files(folder):
    frame = pd.DataFrame(
        {"id": [f"s{at}" for at in range(SIZE)], "v": [s.tolist() for s in SERIES]}
    )
    for name in "p.csv", "p.parquet", "p.jsonl", "frame":
        yield saved(frame, name, folder)
    (folder / "lists.jsonl").write_text("\n".join(json.dumps(s.tolist()) for s in SERIES))
    yield folder / "lists.jsonl"
    yield SERIES


def test_series_of_unequal_length(tmp_path):
    dtw = axiomcheck.load("dtw")
    (tmp_path / "rows.csv").write_text("\n".join(",".join(map(str, s)) for s in SERIES))
    padded = pd.DataFrame(map(pd.Series, SERIES)).add_prefix("t")
    along_rows = [tmp_path / "rows.csv", padded, [s.tolist() for s in SERIES]]
    for data in [*series_files(tmp_path), *along_rows]:
        assert table_of(axiomcheck.audit(data, metric="dtw")) == pytest.approx(
            pairwise(dtw, SERIES)
        )
    for data in series_files(tmp_path):
        report = axiomcheck.audit(data, metric=lambda x, y: abs(len(x) - len(y)))
        assert table_of(report)[0].tolist() == [abs(len(s) - len(SERIES[0])) for s in SERIES]


def test_a_distance_on_vectors_refuses_series_and_records(tmp_path):
    for data in [*series_files(tmp_path), PEOPLE.to_dict("records")]:
        with pytest.raises(InputError, match=r"length|numbers|cells|takes real vectors"):
            axiomcheck.audit(data, metric="euclidean")


@dataclass
class Place:
    at: float


@pytest.mark.parametrize(
    "points, d",
    [
        ([0.0, 1.0, 2.0], lambda x, y: (x - y) ** 2),
        ([Place(0), Place(1), Place(2)], lambda x, y: (x.at - y.at) ** 2),
        ([("a", 0), ("b", 1), ("c", 2)], lambda x, y: (x[1] - y[1]) ** 2),
        (np.arange(12.0).reshape(3, 2, 2), lambda x, y: ((x - y) ** 2).sum()),
    ],
    ids=["numbers", "objects", "tuples with text", "matrices"],
)
def test_an_audit_takes_what_a_check_takes(points, d):
    assert axiomcheck.audit(points, metric=d).triples == 2


def test_a_sentinel_is_questioned_unless_the_function_knows_of_it():
    def masked(x, y):
        return np.abs(x - y)[(x != -9999) & (y != -9999)].sum()

    def told(x, y, unknown):
        return np.abs(x - y)[(x != unknown) & (y != unknown)].sum()

    rows = np.random.default_rng(1).normal(size=(SIZE, 3))
    rows[5, :2] = -9999
    for data, metric in (rows, "manhattan"), (pd.DataFrame(rows).assign(kind="a"), "gower"):
        with pytest.raises(InputError, match="-9999"):
            axiomcheck.audit(data, metric=metric)
    assert axiomcheck.audit(rows, metric=masked).triples > 0
    assert axiomcheck.audit(rows, metric=told, params={"unknown": -9999}).triples > 0


def test_a_counterexample_shows_the_fields_of_its_rows():
    wide = {f"c{at}": "same" for at in range(9)}
    rows = [("p", 0, "Ash"), ("q", None, "Ash"), ("r", 40, "Ash")]
    records = [{"id": name, **wide, "age": age, "town": town} for name, age, town in rows]
    report = axiomcheck.audit(records, metric="gower")
    lines = [line.split() for line in repr(report).splitlines()]
    assert ["y", "=", "q", *["same"] * 7, "(missing)"] in lines
    assert "(3 more)" in repr(report) and "town" in report.to_markdown().split("These are")[1]
    assert json.loads(report.to_json())["results"][0]["fields"]["q"]["age"] is None
