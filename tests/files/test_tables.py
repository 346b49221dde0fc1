"""Which cells of a table are the header, the labels and the numbers; and that this is said."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import axiomcheck
from axiomcheck import InputError
from axiomcheck._files.driver import read_matrix, read_points
from axiomcheck._files.reading import Reading, Wanted

NAN = np.nan
ROWS = [[5, 1.5, 2], [3, 4, 9], [7, 0.5, 1]]
BODY = ["5,1.5,2", "3,4,9", "7,0.5,1"]


def table(header, before=("", "", ""), after=("", "", "")):
    rows = (f"{a}{row}{b}" for a, row, b in zip(before, BODY, after, strict=True))
    return "\n".join(filter(None, [header, *rows])) + "\n"


NAMED = ("P,", "Q,", "R,")
READ = {
    "years": (table("land,2019,2020,2021", NAMED), {"header": True}, "labels from column 'land'"),
    "an empty corner": (table(",450,532,610", NAMED), {}, "the header is line 1"),
    "an id": (table("CustomerID,a,b,c", ("7,", "9,", "4,")), {}, "labels from column 'CustomerID'"),
    "R's rows": (table('"a","b","c"', ('"1",', '"2",', '"3",')), {}, "labels from column 1"),
    "row numbers": (
        table("", ("1,", "2,", "3,")),
        {"drop": 1},
        "column 1 (row numbers); no header",
    ),
    "dropped": (table("a,b,c,plot", after=(",1",) * 3), {"drop": "plot"}, "left out column 'plot'"),
    "chosen": (table("n,a,b,c", ("8,",) * 3), {"columns": "2-4"}, "from columns 'a', 'b', 'c'"),
    "transposed": (
        "gene,P,Q,R\na,5,3,7\nb,1.5,4,0.5\nc,2,9,1\n",
        {"transpose": True},
        "a point in each column",
    ),
    "lists": (
        table("n,vector", ('3,"[', '4,"[', '5,"['), (']"',) * 3),
        {},
        "from column 'vector'; left out column 'n'",
    ),
    "NumPy's lists": (
        'w,v\nP,"[5.  1.5\n 2. ]"\nQ,[3. 4. 9.]\nR,[7.  0.5 1. ]\n',
        {},
        "from column 'v'; labels from column 'w'",
    ),
    "an empty column": (table("x,a,b,c", (",",) * 3), {}, "left out column 'x'"),
}


@pytest.mark.parametrize("name", READ)
def test_points_are_read_and_the_reading_is_said(saved, name):
    content, options, said = READ[name]
    found = read_points(saved(content), Reading.of(**options))
    assert_array_equal(found.rows, ROWS)
    assert "3 points of 3 coordinates" in found.read_as
    assert said in found.read_as


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("a,b\nTrue,FALSE\nfalse,True\n", [[1, 0], [0, 1]]),
        ('a,b\n"6,200.50",1\n950.25,2\n', [[6200.5, 1], [950.25, 2]]),
        ("a;b\n6.200,50;1\n950,25;2\n", [[6200.5, 1], [950.25, 2]]),
        ("name,a,b\nP,,0\nQ,1,1\n", [[NAN, 0], [1, 1]]),
        ('v,n\n"[1, 2]",a\n,b\n"[3, 4]",c\n', [[1, 2], [NAN, NAN], [3, 4]]),
        ("1,2,3\n2,4,6\n5,1,9\n", [[1, 2, 3], [2, 4, 6], [5, 1, 9]]),
        ("0,1\n1,0\n1,1\n", [[0, 1], [1, 0], [1, 1]]),
    ],
)
def test_kinds_of_cells(saved, content, rows):
    assert_array_equal(read_points(saved(content)).rows, rows)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (table("land,2019,2020,2021", NAMED), {}, "--header or --no-header"),
        ("0,1,2\n7,8,4\n7,10,7\n", {}, "--header or --no-header"),
        (table("", ("0,", "1,", "2,")), {}, "counts the rows. Pass --drop 1 .* --columns 1-4"),
        (table("a,b,c").replace(",4,", ",lost,"), {}, "Line 3: 'lost' in column 'b'.*--drop"),
        (table("a,b,c,p", after=(",$5",) * 3), {}, r"'\$5' in column 'p'"),
        (table("a,b,c,n", after=(',"1,200,300"',) * 3), {}, "in column 'n'"),
        ('u,v\n"[1, 2]","[3, 4]"\n', {}, "Choose with --columns"),
        ('n,v\na,"[1, 2]"\nb,"[3]"\n', {}, "Line 3 lists 1 numbers, and line 2 2"),
        ("n,v\na,[1. 2. ... 9.]\n", {}, "cut this list short"),
        (table("a,b,c"), {"drop": "z"}, "no column 'z' among columns 'a', 'b', 'c'"),
        (table("a,b,c"), {"key": "a"}, "--key does not apply"),
    ],
)
def test_two_readings_are_refused_with_the_option(saved, content, options, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(content), Reading.of(**options))


def test_the_options_can_also_say_that_it_is_data(saved):
    rising = read_points(saved("0,1,2\n7,8,4\n7,10,7\n"), Reading(header=False))
    assert_array_equal(rising.rows[0], [0, 1, 2])
    counting = read_points(saved("0,5\n1,3\n2,9\n"), Reading.of(columns="1-2"))
    assert_array_equal(counting.rows[:, 0], [0, 1, 2])


PAIRS = [(0, 1, 1.5), (0, 2, 4), (1, 2, 2), (0, 3, 3), (1, 3, 7), (2, 3, 0.5)]


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("from,to,year,km", "{},{},2024,{}", {}),
        ("from,to,lanes,length", "{0},{1},{1},{2}", {"key": "length"}),
        ("", "p{0},h{0},p{1},h{1},{2}", {}),
        ("o,d,skim", "10{},10{},{}", {}),
        ("ObjectID,OriginID,DestinationID,DestinationRank,Total_Distance", "9,{0},{1},{1},{2}", {}),
        ("OBJECTID,IN_FID,NEAR_FID,NEAR_DIST", "9,{},{},{}", {}),
        ("InputID,TargetID,Distance", "{},{},{}", {}),
        ('"","Var1","Var2","value"', '"9",{},{},{}', {}),
        ("level_0,level_1,0", "p{},p{},{}", {}),
        ("town,town,0", "p{},p{},{}", {}),
        (",,0", "{},{},{}", {}),
        ("from,to,d", "{},{}.0,{}", {}),
        ("", "{:e} {:e} {:e}", {}),
        ("n,b,a,w", "9,{},{},{}", {"columns": "b,a,w"}),
    ],
)
def test_long_form_finds_its_three_columns(saved, header, row, options):
    path = saved("\n".join([header, *(row.format(*pair) for pair in PAIRS)]))
    found = read_matrix(path, Reading.of(**options))
    assert found.size == 4
    assert [found.values[i, j] for i, j, _ in PAIRS] == [value for *_, value in PAIRS]


def test_a_square_may_have_a_spare_column_a_footer_or_be_condensed(saved):
    square = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    noted = saved(",a,b,c,note\na,0,3,4,ok\nb,3,0,5,\nc,4,5,0,ok\n")
    assert_array_equal(read_matrix(noted, Reading(drop=("note",))).values, square)
    assert_array_equal(read_matrix(saved("a,0,3,4\nb,,0,5\nc,,,0\nkm\n")).values, square)
    assert_array_equal(read_matrix(saved("3\n4\n5\n")).values, square)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant < 63, reason="long doubles are doubles here")
@pytest.mark.parametrize("form", ["array", "csv", "long", "json"])
def test_whole_numbers_past_floats_are_exact(saved, form):
    a = 2**53
    rows = [[0, a, 2 * a + 1], [a, 0, a], [2 * a + 1, a, 0]]
    text = {
        "csv": "\n".join(",".join(map(str, row)) for row in rows),
        "long": f"from,to,d\nx,y,{a}\ny,z,{a}\nx,z,{2 * a + 1}",
        "json": json.dumps(rows),
    }
    report = axiomcheck.audit(saved(text[form]) if form in text else np.array(rows))
    assert (report.triples, report.worst_excess) == (2, 1)
    assert str(2 * a + 1) in repr(report)
    assert int(report.repair().max()) == 2 * a
    assert read_points(saved(f"{a + 1},1\n{a},2\n")).rows[:, 0].tolist() == [a + 1, a]


def test_a_point_with_a_gap_stays_and_is_no_fault_of_the_function(saved):
    path = saved("name,a,b\nP,,0\nQ,1,1\nR,0,-0.0\nS,0,0\n")
    report = axiomcheck.audit(path, metric=lambda x, y: np.abs(x - y).sum())
    result = json.loads(report.to_json())["results"][0]
    assert (result["size"], result["missing"], result["exit"]) == (4, 6, 0)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("words.txt", "ca\nac\nabc\n", {}),
        ("words.csv", ",word\n0,ca\n1,ac\n2,abc\n", {}),
        ("words.csv", "kind,text\nu,ca\nv,ac\nw,abc\n", {"columns": "text"}),
        ("words.json", '["ca", "ac", "abc"]', {}),
    ],
)
def test_words(saved, name, content, options):
    report = axiomcheck.audit(saved(content, name), metric="damerau_restricted", **options)
    assert (report.triples, report.worst_excess) == (2, 1)


def test_digits_are_strings_for_a_distance_on_strings(saved):
    assert read_points(saved("007\n7\n1, 2\n"), wanted=Wanted(strings=True)).rows == [
        "007",
        "7",
        "1, 2",
    ]


def test_a_frame_in_python_is_laid_out_as_a_file_is():
    frame = pd.DataFrame({"user_id": [7, 9, 4], "v": list(np.array(ROWS, "f4")), "n": 1})
    found = read_points(frame)
    assert_array_equal(found.rows, ROWS)
    assert found.rows.dtype == np.float32


def test_tsplib_s_own_rounding_is_pointed_out(saved):
    content = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1.4 0\n3 2.8 0"
    assert any("EUC_2D's own rounding" in said for said in axiomcheck.audit(saved(content)).notes)


def test_check_takes_the_same_options(shell):
    shell.write("t.csv", table("land,2019,2020,2021", NAMED))
    assert "--header or --no-header" in shell.check("cosine", "--data", "t.csv").stderr
    lines = shell.check("euclidean", "--data", "t.csv", "--header").stdout.splitlines()
    assert lines[1].startswith("  Read as delimited text: 3 points of 3 coordinates; from columns")
    entry = '[[tool.axiomcheck.distances]]\ntarget = "euclidean"\nname = "mine"\ndata = "t.csv"\n'
    shell.write("pyproject.toml", entry)
    assert "Pass `header = true` or `header = false`." in shell.check("mine").output
    shell.write(
        "pyproject.toml", entry + 'as_is = true\nheader = true\ndrop = ["2020"]\nmissing = [-1]'
    )
    assert "of 2 coordinates" in shell.results("mine")[0]["read_as"]
