"""Each format, and files as people save them: the right numbers, or the cause and the line."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix, read_points
from axiomcheck._files.reading import Reading

NAN = np.nan
VALUES = [[0, 1.5, 4.25, 3], [1.5, 0, 2, 7], [4.25, 2, 0, 0.5], [3, 7, 0.5, 0]]
LABELS = ["Köln", "New York", "001", "NA"]
CLEAN = """\
,Köln,New York,001,NA
Köln,0,1.5,4.25,3
New York,1.5,0,2,7
001,4.25,2,0,0.5
NA,3,7,0.5,0
"""
LONG = """\
Köln,New York,1.5
Köln,001,4.25
Köln,NA,3
New York,001,2
New York,NA,7
001,NA,0.5
"""
TSPLIB = "NAME: t\nDIMENSION : {}\nEDGE_WEIGHT_TYPE: {}\n{}\nEOF\n"


def columns(text, order):
    return "\n".join(",".join(line.split(",")[at] for at in order) for line in text.splitlines())


SAME = {
    "clean": CLEAN,
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Road distances, 2024\n\n" + CLEAN,
    "padded title": "Road distances,,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "footer": CLEAN + "\nSource: an atlas\n",
    "comment": "# made by a script\n" + CLEAN,
    "margin": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "\n".join('"' + line.replace(",", '","') + '"' for line in CLEAN.splitlines()),
    "named corner": "#OTU ID" + CLEAN,
    "no corner": CLEAN[1:],
    "R's column names": CLEAN.replace("New York,001,NA", "New.York,X001,NA."),
    "decomposed accent": CLEAN.replace("ö", "o\u0308", 1),
    "columns in another order": columns(CLEAN, [0, 3, 1, 4, 2]),
    "labels last": columns(CLEAN, [1, 2, 3, 4, 0]),
    "a row of units": CLEAN.replace("\n", "\n,-,-,-,-\n", 1),
    "a triangle with a separator after each line": ",Köln,New York,001,NA,\nKöln,-,1.5,4.25,3,\n"
    "New York,-,-,2,7,\n001,-,-,-,0.5,\nNA,-,-,-,-,\n",
    "a ragged triangle with the same": "Köln,1.5,4.25,3,\nNew York,2,7,\n001,0.5,\nNA,\n",
    "a row of totals": CLEAN + "Total,8.75,10.5,6.75,10.5\n",
    "long": LONG,
    "long with merged cells": LONG.replace("\nKöln", "\n").replace("\nNew York,NA", "\n,NA"),
    "long with a header": "from,to,km\n" + LONG,
    "long with more columns": LONG.replace("\n", ",17,ok\n"),
    "long in another order": columns("source,target,distance\n" + LONG, [2, 0, 1]),
    "long with decimal commas": LONG.replace(",", ";").replace(".", ","),
    "long with a no-break space": LONG.replace("New York", "New\xa0York", 1),
    "long with a repeat": LONG + "Köln,NA,3\n",
    "PHYLIP": "  4\nKöln      0 1.5 4.25 3\nNew York  1.5 0\n 2 7\n001       4.25 2 0 .5\n"
    "NA        3 7 .5 0\n",
    "PHYLIP lower": "4\nKöln\nNew York  1.5\n001       4.25 2\nNA        3 7\n  0.5\n",
    "PHYLIP upper": "4\nKöln      0 1.5 4.25 3\nNew York  0 2 7\n001       0 .5\nNA        0\n",
    "JSON": json.dumps({"labels": LABELS, "matrix": VALUES}),
}


@pytest.mark.parametrize("name", SAME)
def test_every_spelling_gives_the_same_matrix(saved, name):
    matrix = read_matrix(saved(SAME[name]))
    assert_array_equal(matrix.values, VALUES)
    assert list(matrix.labels) == LABELS


REFUSED = {
    "": "empty",
    CLEAN.replace("4.25,3", "4.25 km,3"): r"Line 2: '4.25 km' is not a number",
    CLEAN.replace("Köln,0", "Köln,#DIV/0!"): r"Line 2: '#DIV/0!' is not a number",
    CLEAN.replace(",2,7", ",2"): "Line 3 has 3 entries",
    CLEAN.replace(",2,7", ",2,7,9"): "Line 3 has 5 entries",
    CLEAN.replace("\nNew York", "\nYork"): r"'York' \(line 3\) has no column",
    CLEAN.replace(",", ";").replace("4.25", "4,25"): "commas and dots.*line 2",
    CLEAN.replace("\n", ",ok\n"): "Line 2: 'ok' is not a number",
    ",a,b,c,d,note\na,0,1,2,3,ok\nb,1,0,1,2,\nc,2,1,0,1,ok\nd,3,2,1,0,ok\n": "Line 2: 'ok'",
    "name,kind,x,y\na,u,1,2\nb,u,3,4\nc,v,5,6\n": "columns 1 and 2 share no label",
    "0;1.200;3\n1.200;0;4\n3;4;0\n": "Line 1: '1.200' may be 1.200 or 1200",
    "x,y\n1.5,2\n3,4.5\n5,6\n": "--metric",
    "name,x,y\na,1.5,2\nb,3,4.5\nc,5,6\n": "3 rows and 2 columns.*--metric",
    CLEAN + "Total,8.75,10.5,6.75,17\n": r"'Total' \(line 6\) has no column",
    "%%MatrixMarket matrix array real general\n1 1\n0\n": "a Matrix Market file",
    "0 1:0.5 3:2\n1 2:0.25\n": "libsvm rows",
    '{"a": [0, "n/a"], "b": [1, 0]}': "not a number or null",
    "from,to,km\n": "No row of numbers",
    "0,1,2,1,0,1,2,1,0\n": "a square of 3 points with its rows laid end to end",
    ",1.5,2\n1.5,0,3\n2.5,3,0\n": "Line 1 may hold labels or distances",
    "0,1,5\n0,2,3\n1,2,4\n": "--format bare or --format long",
    LONG + "Köln,NA,4\n": "Lines 3 and 7 give different distances",
    LONG + "Total,,18.25\n": "Line 7 lacks",
    "3\na 0 1 2\nb 1 0 3\n": "ends at line 3, after 2 of its 3 rows",
    "1000000000\na 0\n": "limit of 20,000",
    TSPLIB.format(10**9, "EUC_2D", ""): "limit of 20,000",
    TSPLIB.format(3, "EUC_2D", "NODE_COORD_SECTION\n1 0 0\n2 1 1"): "has 2 nodes",
    TSPLIB.format(3, "XRAY1", ""): "not supported",
    '{"durations": [[0]], "distances": [[0]]}': "--key: durations, distances",
    '{"code": "TooBig", "message": "Too many"}': "Too many",
    '[[0, "1"], [1, 0]]': "not a number or null",
    "[[0, 1],\n [1, 0],]": "Line 2 is not valid JSON",
    CLEAN.encode("cp1252"): "not UTF-8",
    CLEAN.encode("utf-16"): "not UTF-8",
    b"PK\x03\x04": "workbook",
}


@pytest.mark.parametrize(("content", "message"), REFUSED.items(), ids=REFUSED.values())
def test_what_cannot_be_read_is_named(saved, content, message):
    with pytest.raises(InputError, match=rf"data\.txt: .*{message}"):
        read_matrix(saved(content))


@pytest.mark.parametrize("gap", ["", "NA", "nan", "null", "-"])
def test_a_gap_is_missing_and_never_zero(saved, gap):
    matrix = read_matrix(saved(f"0,{gap},2\n1,0,inf\n2,3,0\n"))
    assert_array_equal(matrix.values, [[0, NAN, 2], [1, 0, np.inf], [2, 3, 0]])


def test_long_form_keeps_directions_and_leaves_absent_pairs_unknown(saved):
    path = saved("from,to,km,minutes\na,b,1,10\nb,a,2,20\nb,c,3,30\n")
    assert_array_equal(
        read_matrix(path, Reading(key="km")).values, [[0, 1, NAN], [2, 0, 3], [NAN, NAN, 0]]
    )
    assert read_matrix(path, Reading(key="minutes")).values[1, 2] == 30


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("My title\n" + CLEAN, "Line 1 is no part of the table"),
        (LONG.replace("Köln", "KÖLN", 1), "'KÖLN' (line 1) and 'Köln' (line 2) look alike"),
    ],
)
def test_a_choice_made_in_reading_is_disclosed(saved, content, note):
    assert any(note in said for said in read_matrix(saved(content)).notes)


def test_a_format_settles_what_is_ambiguous(saved):
    path = saved("0,1,5\n0,2,3\n1,2,4\n")
    assert_array_equal(read_matrix(path, Reading("long")).values, [[0, 5, 3], [5, 0, 4], [3, 4, 0]])
    assert_array_equal(read_matrix(path, Reading("bare")).values, [[0, 1, 5], [0, 2, 3], [1, 2, 4]])


@pytest.mark.parametrize(
    ("form", "weights"),
    [
        ("FULL_MATRIX", "9999 1 2 3 1 9999 4\n5 2 4 9999 6 3 5 6 9999"),
        ("UPPER_ROW", "1 2\n3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
    ],
)
def test_tsplib_weights(saved, form, weights):
    section = f"EDGE_WEIGHT_FORMAT: {form}\nEDGE_WEIGHT_SECTION\n{weights}"
    matrix = read_matrix(saved(TSPLIB.format(4, "EXPLICIT", section)))
    assert_array_equal(matrix.values, [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])


@pytest.mark.parametrize(
    ("kind", "place", "distance"),
    [
        ("EUC_2D", "1.5 2", 3),  # 2.5 rounds up, not to even
        ("CEIL_2D", "1 1", 2),
        ("FLOOR_2D", "1 1.9", 2),
        ("EXACT_2D", "1.5 2", 2.5),
        ("MAN_2D", "1.2 2.2", 3),
        ("MAX_2D", "1.2 2.2", 2),
        ("ATT", "0 10", 4),
        ("GEO", "0.59 0", 110),  # 59 minutes of arc, of 1.855 km each
    ],
)
def test_tsplib_coordinates(saved, kind, place, distance):
    path = saved(TSPLIB.format(2, kind, f"NODE_COORD_SECTION\n1 0 0\n2 {place}"))
    assert_array_equal(read_matrix(path).values, [[0, distance], [distance, 0]])


def test_an_osrm_reply(saved):
    places = [{"name": "", "location": [at, 0]} for at in range(2)]
    reply = {"durations": [[0, None], [2, 0]], "distances": [[0, 7], [8, 0]], "sources": places}
    path = saved(json.dumps(reply | {"destinations": places}))
    assert_array_equal(read_matrix(path, Reading(key="durations")).values, [[0, NAN], [2, 0]])
    with pytest.raises(InputError, match="sources are not the destinations"):
        read_matrix(
            saved(json.dumps(reply | {"destinations": places[::-1]})), Reading(key="distances")
        )


def test_npy_square_and_condensed(tmp_path):
    for array in (np.array(VALUES), np.array([1.5, 4.25, 3, 2, 7, 0.5], "f4")):
        np.save(tmp_path / "m.npy", array)
        values = read_matrix(tmp_path / "m.npy").values
        assert_array_equal(values, VALUES)
        assert values.dtype == array.dtype


@pytest.mark.parametrize(
    ("kind", "shape", "message"),
    [
        ("<f8", (10**9, 10**9), "limit of 200,000"),
        ("<f8", (10**18,), "not a whole .npy"),
        ("<f8", (5, 5), "not a whole .npy"),
        ("|O", (2, 2), "not a whole .npy"),
    ],
)
def test_an_npy_header_is_not_trusted(tmp_path, kind, shape, message):
    with (tmp_path / "m.npy").open("wb") as file:
        header = {"descr": kind, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match=message):
        read_matrix(tmp_path / "m.npy")


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("1.5,2\n-3,4\n5,0.25\n", []),
        ("x,y\n1.5,2\n-3,4\n5,0.25\n", []),
        (",0,1\n0,1.5,2\n1,-3,4\n2,5,0.25\n", ["0", "1", "2"]),
        ("id;x;y\n007;1,5;2\n008;-3;4\nNA;5;0,25\n", ["007", "008", "NA"]),
        ("x,y,kind\n1.5,2,a\n-3,4,a\n5,0.25,b\n", ["a (0)", "a (1)", "b (2)"]),
        ('the 1.5 2\n" -3 4\n, 5 0.25\n', ["the", '"', ","]),
        ("3 2\nthe 1.5 2 \n1990 -3 4 \nnull 5 0.25 \n", ["the", "1990", "null"]),
        ("[[1.5, 2], [-3, 4], [5, 0.25]]", []),
    ],
)
def test_points(saved, content, labels):
    found = read_points(saved(content))
    assert_array_equal(found.rows, [[1.5, 2], [-3, 4], [5, 0.25]])
    assert found.labels == labels


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1.5,2,3\n4,5\n6,7,8\n", "Line 2 has 2 cells"),
        ("3 2\na 1 2\nb 3 4\n", "announces 3 vectors, but 2 follow"),
        ("a 1 2\nb 3 4\nc 5\n", "Line 3 is not a word and 2 numbers"),
        ("1000000000 2\na 1 2\n", "limit of 1,000,000"),
    ],
)
def test_points_that_cannot_be_read(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(content))


def test_numbers_taken_for_labels_come_with_their_evidence(saved):
    matrix = read_matrix(saved(",12,30,4\n12,0,5,9\n30,5,0,2\n4,9,2,0\n"))
    assert "labels from line 1 (the zero diagonal starts below it)" in matrix.read_as
