"""Numbers that may not be what they seem: the question, and what each answer to it gives."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import axiomcheck
from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix, read_points
from axiomcheck._files.layouts.point_layout import decide
from axiomcheck._files.reading import Reading
from axiomcheck._files.table import Row, Table

ROWS = [[0.5, -1.25, 2], [3, 4.5, 0.25], [7, 0.5, 1], [2.5, 6, 3], [1, 1.5, 8], [4, 9, 5.5]]
NAMES = ["ash", "elm", "fir", "oak", "yew", "box"]
SQUARE = np.array([[0, 43, 18, 27], [43, 0, 30, 23], [18, 30, 0, 39], [27, 23, 39, 0.0]])


def with_column(name, cells):
    rows = zip(NAMES, cells, ROWS, strict=True)
    return "\n".join([f"tree,{name},a,b,c", *(f"{n},{c},{x},{y},{z}" for n, c, (x, y, z) in rows)])


@pytest.mark.parametrize(
    "cell",
    [
        '"[np.float32({}), np.float32({}), np.float32({})]"',
        "\"tensor([{}, {}, {}], device='cuda:0', grad_fn=<SelectBackward0>)\"",
        '"array([{}, {}, {}], dtype=float32)"',
        '"[[{}, {}, {}]]"',
        '"{},{},{}"',
        "{} {} {}",
        "{};{};{}",
    ],
)
def test_a_vector_in_a_cell_is_the_point(saved, cell):
    rows = (
        f"{name},{7 * len(name) + at * at},{cell.format(*ROWS[at])}"
        for at, name in enumerate(NAMES)
    )
    found = read_points(saved("\n".join(["text,tokens,embedding", *rows])))
    assert_array_equal(found.rows, ROWS)
    assert "left out column 'tokens' (a single number beside the vectors)" in found.read_as


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(dict(zip(NAMES, ROWS, strict=True))),
        json.dumps({"model": "m", "vectors": dict(zip(NAMES, ROWS, strict=True))}),
        "\n".join(json.dumps({"n": 9, "result": {"embedding": row}}) for row in ROWS),
        "\n".join(json.dumps({"n": 9, "data": [{"embedding": row}]}) for row in ROWS),
        "\n".join(" ".join(f"{x:.2f}".replace(".", ",") for x in row) for row in ROWS),
        json.dumps([dict(zip("abc", map(str, row), strict=True)) for row in ROWS]),
        with_column("X", range(1, 7)),
        with_column("...1", range(1, 7)),
        with_column("Unnamed: 0.1", [2, 3, 8, 9, 14, 20]),
        with_column("Total", map(sum, ROWS)),
        with_column("kind", "uvuvuv") + "\nTotal,,18,20.25,19.75",
    ],
)
def test_points_that_need_no_question(saved, content):
    assert_array_equal(read_points(saved(content)).rows, ROWS)


@pytest.mark.parametrize(
    ("name", "cells", "cause"),
    [
        ("n", range(1, 7), "counts the rows"),
        ("n", [3, 1, 6, 2, 5, 4], "ranks"),
        ("year", [2014] * 6, "years"),
        ("wave", [2014, 2017, 2020, 2016, 2019, 2015], "years"),
        ("when", [45012, 45100, 45033, 45090, 45001, 45077], "dates"),
        ("when", [20240131, 20231204, 20240302, 20240101, 20220720, 20240131], "dates"),
        ("patient", [70011, 70014, 70102, 70230, 70231, 70502], "ids"),
        ("target", [0, 1, 1, 0, 2, 2], "class"),
        ("Total", [9, 9, 30, 14, 12, 50], "total"),
        ("label", [0.5, 0.25, 1, 2, 3.5, 1], "labels or a coordinate"),
    ],
)
def test_a_column_that_may_be_no_coordinate(saved, name, cells, cause):
    path = saved(with_column(name, cells))
    with pytest.raises(InputError, match=f'{cause}.*--drop "{name}".*--columns "{name},a,b,c"'):
        read_points(path)
    assert_array_equal(read_points(path, Reading.of(drop=name)).rows, ROWS)
    assert_array_equal(read_points(path, Reading.of(columns=f"{name},a,b,c")).rows[:, 0], cells)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_column("v", ['"[[1, 2], [3, 4]]"'] * 6), "column 'v' holds several numbers"),
        (with_column("phone", ["020 7946 0950"] * 6), '--columns "phone" or --columns "a,b,c"'),
        (with_column("kind", "uvuvuv") + "\nTotal,,1,2,3", "'Total' has the name of a total"),
        (with_column("kind", "uvuvuv") + "\n,,18,20.25,19.75", "last row is the sum"),
        ("0,1\n14,1\n34,3\n11,16\n", "--header or --no-header"),
        ("land,2019,2020\nP,14,1\nQ,34,3\nR,11,16\n", "--header or --no-header"),
        ("site,species,count\nP,u,3\nP,v,5\nQ,u,2\nQ,v,9\n", "long form.*Pivot"),
        (
            "plot,species,n\n" + "".join(f"{p},{s},{p * p}\n" for p in (4, 7, 9) for s in "uvw"),
            "Pivot",
        ),
        ('{"x": [1, 5, 2], "y": [3, 1, 4]}', "--as-is for points, or --transpose"),
    ],
)
def test_other_questions_about_points(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(content))


@pytest.mark.parametrize("kind", ["f8", "f4"])
@pytest.mark.parametrize("sentinel", [-1, 9999, -9999, -999.9, 214748364.7, 2**31 - 1])
def test_a_sentinel_is_missing_or_real_on_the_user_s_word(sentinel, kind):
    for read, values in (
        (read_matrix, SQUARE.astype(kind)),
        (read_points, np.abs(ROWS).astype(kind)),
    ):
        values[1, 2] = sentinel
        with pytest.raises(InputError, match="--as-is") as asked:
            read(values)
        named = float(str(asked.value).split("--missing=")[1].split(". ")[0])
        answers = [read(values, Reading(missing=(named,))), read(values, Reading(as_is=True))]
        missing, real = (
            getattr(found, "rows" if read is read_points else "values") for found in answers
        )
        assert np.argwhere(np.isnan(missing)).tolist() == [[1, 2]]
        assert_array_equal(real, values)


def test_ordinary_extremes_are_not_sentinels():
    grid = np.array([[x, y] for x in range(-1, 9) for y in range(-1, 9)])
    assert_array_equal(read_points(grid).rows, grid)
    line = np.abs(np.subtract.outer(*[[0, 400, 9700, 9999]] * 2))
    assert_array_equal(read_matrix(line).values, line)


@pytest.mark.parametrize(
    ("content", "evidence"),
    [
        ("100,80,90\n80,100,70\n90,70,100\n", "diagonal is 100"),
        ("1\n.5,1\n.2,.3,1\n", "diagonal is 1"),
        ("4,1,2\n1,9,3\n2,3,5\n", "diagonal is large"),
        ("3\na.fna\nb.fna\t97.6\nc.fna\t96.2\t98.2\n", "FastANI"),
        ("p,q,cosine_sim\na,b,.9\na,c,.8\nb,c,.85\n", "named 'cosine_sim'"),
    ],
)
def test_similarities_are_asked_about(saved, content, evidence):
    with pytest.raises(InputError, match=f"{evidence}.*similarities.*--kernel.*--as-is"):
        read_matrix(saved(content))
    assert read_matrix(saved(content), Reading(as_is=True)).size == 3


@pytest.mark.parametrize(
    "content",
    [
        "4\n1\t9\n2\t3\t5\n",
        "a,4\nb,1,9\nc,2,3,5\n",
        "1 1 40 4\n2 1 39 1.0\n2 2 40 9\n3 1 40 2\n3 2 38 3\n3 3 40 5.5",
    ],
)
def test_a_gram_matrix_has_its_diagonal(saved, content):
    values = read_matrix(saved(content), kernel=True).values
    assert_array_equal(values.astype(int), [[4, 1, 2], [1, 9, 3], [2, 3, 5]])


@pytest.mark.parametrize(("above", "cause"), [(0, "all zeros"), (0.001, "different statistics")])
def test_half_a_matrix(above, cause):
    values = np.tril(SQUARE) + above * np.triu(SQUARE)
    with pytest.raises(InputError, match=f'{cause}.*`triangle="lower"`.*`as_is=True`'):
        axiomcheck.audit(values)
    assert_array_equal(read_matrix(values, Reading(triangle="lower")).values, SQUARE)
    assert_array_equal(read_matrix(values.T, Reading(triangle="upper")).values, SQUARE)
    assert_array_equal(read_matrix(values, Reading(as_is=True)).values, values)


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("from,to,start_time,travel_time\n", '--key "start_time" or --key "travel_time"'),
        ("", "--columns 1,2,3 or --columns 1,2,4"),
    ],
)
def test_two_columns_that_could_be_the_distance(saved, header, options):
    with pytest.raises(InputError, match=options):
        read_matrix(saved(header + "a,b,805,47\na,c,810,38\nb,c,800,69\n"))


def test_a_condensed_line_has_two_orders(saved):
    with pytest.raises(InputError, match=r"condensed matrix of 4 points.*--triangle upper"):
        read_matrix(saved("43,18,27,30,23,39\n"))
    for half, line in (("upper", "43,18,27,30,23,39"), ("lower", "43 18 30 27 23 39")):
        assert_array_equal(read_matrix(saved(line), Reading(triangle=half)).values, SQUARE)


def test_blanks_between_thousands(saved):
    found = read_matrix(saved("de;à;km\na;b;1 216,5\na;c;2\u202f161\nb;c;950\n"))
    assert found.values[0].tolist() == [0, 1216.5, 2161]


def test_options_are_respelled_and_the_user_s_text_is_not():
    message = """Column '--drop 1': pass --drop "a b" or --columns 2-4, or --missing=-1."""
    assert Reading(origin="settings").respelled(message) == (
        """Column '--drop 1': pass `drop = "a b"` or `columns = "2-4"`, or `missing = -1`."""
    )


def test_a_layout_keeps_the_cells_of_the_columns_that_it_leaves_out():
    lines = with_column("kind", "uvuvuv").splitlines()
    table = Table(lambda: (Row(at, line.split(",")) for at, line in enumerate(lines, 1)), 7)
    layout = decide(table, Reading(), strings=False)
    assert [column.role.value for column in layout.columns[:3]] == ["label", "unused", "coordinate"]
    assert layout.cells(1) == list("uvuvuv")
