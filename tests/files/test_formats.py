"""Containers and the formats of other programs, their limits, and the tables that we write."""

import bz2
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from axiomcheck import InputError
from axiomcheck._core.matrix import Matrix
from axiomcheck._files import source, table
from axiomcheck._files.driver import read_matrix, read_points
from axiomcheck._files.layouts import points
from axiomcheck._files.reading import Reading
from axiomcheck._files.writers import write_matrix

LABELS = ["ash", "red oak", "elm"]
VALUES = [[0, 3, 4.5], [3, 0, 5], [4.5, 5, 0]]
FRAME = pd.DataFrame(VALUES, LABELS, LABELS)
CSV = FRAME.to_csv().encode()
NEXUS = (
    "#NEXUS [a [nested] note;]\nbegin taxa; dimensions ntax = 3; taxlabels ash 'red oak'"
    " elm; end;\n"
)


def nexus(form, rows):
    return f"{NEXUS}BEGIN DISTANCES;\nFORMAT {form};\nMATRIX\n{rows};\nEND;\n"


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


SAME = {
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "npz": written(lambda stream: np.savez_compressed(stream, d=VALUES, labels=LABELS)),
    "Parquet": FRAME.to_parquet(),
    "Parquet with no index": FRAME.reset_index().to_parquet(),
    "Parquet in long form": FRAME.stack().reset_index().rename(columns=str).to_parquet(),
    "xlsx": written(lambda stream: FRAME.to_excel(stream, startrow=2, startcol=1)),
    **{
        f"JSON, {way}": FRAME.to_json(orient=way)
        for way in ("columns", "split", "records", "table")
    },
    "JSON Lines": FRAME.reset_index().to_json(orient="records", lines=True),
    "PHYLIP with tabs": "\t3\nash\nred oak\t3\nelm\t4.5\t5\n",
    "NEXUS": nexus("", "[1] ash 0\n[2] 'red oak' 3 0 elm 4.5\n5 0"),
    "NEXUS, upper": nexus("triangle = upper nodiagonal", "ash 3 4.5\n'red oak' 5\nelm\n"),
    "NEXUS, both": nexus("TRIANGLE=BOTH LABELS=NO", "0 3 4.5\n3 0 5\n4.5 5 0"),
    "NEXUS, no labels and a diagonal": nexus("labels=no diagonal", "0\n3 0\n4.5 5 0"),
    "NEXUS, labels and no diagonal": nexus("diagonal=no labels", "ash\n'red oak' 3\nelm 4.5 5"),
    "NEXUS, after a block for fewer taxa": nexus("", "ash 0\n'red oak' 3 0\nelm 4.5 5 0").replace(
        "BEGIN", "begin characters; dimensions ntax=2 nchar=1; matrix ash 0 elm 1; end;\nBEGIN"
    ),
    "xlsx in long form, with merged cells": written(FRAME.stack().to_excel),
    "xlsx with the labels last": written(
        lambda stream: FRAME.assign(**{"": LABELS}).to_excel(stream, index=False)
    ),
    "JSON, an object of rows": json.dumps(dict(zip(LABELS, VALUES, strict=True))),
    "Parquet with the labels last": FRAME.assign(name=LABELS).to_parquet(index=False),
    "NEXUS, interleaved": nexus("INTERLEAVE", "ash 0\n'red oak' 3 0\nelm 4.5 5\n\nelm 0"),
}


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_matrix(saved, name):
    found = read_matrix(saved(SAME[name]))
    assert_array_equal(found.values, VALUES)
    assert list(found.labels) == LABELS


def test_raxml(saved):
    found = read_matrix(saved("a b \t 3.000000\na c \t 4.500000\nb c \t 5.000000\n"))
    assert_array_equal(found.values, VALUES)


def test_osrm_estimates_are_kept_with_a_note(saved):
    found = read_matrix(saved(json.dumps({"durations": VALUES, "fallback_speed_cells": [[0, 2]]})))
    assert_array_equal(found.values, VALUES)
    assert "no route for 1 pair" in found.notes[0]


def test_lists_in_parquet_keep_their_type_and_gaps(saved):
    rows = [np.array([1, 2], "f4"), None, np.array([3, 4], "f4")]
    found = read_points(saved(pd.DataFrame({"text": LABELS, "n": 1, "v": rows}).to_parquet()))
    assert_array_equal(found.rows, [[1, 2], [np.nan] * 2, [3, 4]])
    assert (found.rows.dtype, found.labels) == (np.float32, LABELS)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def test_a_formatted_empty_cell_far_away_is_not_part_of_the_table(saved):
    book = openpyxl.load_workbook(io.BytesIO(workbook(km=VALUES)))
    book["km"]["XFD40000"].number_format = "0.0"
    assert_array_equal(read_matrix(saved(written(book.save))).values, VALUES)


def test_a_partitioned_parquet_folder(tmp_path):
    with pytest.raises(InputError, match="a folder with no Parquet files"):
        read_matrix(tmp_path)
    pairs = FRAME.stack().rename_axis(["from", "to"]).reset_index(name="km")
    pairs.to_parquet(tmp_path, partition_cols=["from"])
    found = read_matrix(tmp_path)
    assert_array_equal(
        pd.DataFrame(found.values, found.labels, found.labels).loc[LABELS, LABELS], VALUES
    )
    FRAME.to_parquet(tmp_path / "other.parquet")
    with pytest.raises(InputError, match="has other columns"):
        read_matrix(tmp_path)


def test_too_many_rows_are_refused_before_any_is_parsed(saved, monkeypatch):
    monkeypatch.setattr(points, "MAX_LINES", 50)
    rows = [f"{at % 7}.5,{at % 5}\n" for at in range(50)]
    assert len(read_points(saved("".join(["x,y\n", *rows, ",\n" * 9]))).rows) == 50
    with pytest.raises(InputError, match="more points than the limit of 50"):
        read_points(saved("".join(["x,y\n", *rows[:45], "oops,1\n", *rows[45:]])))


def test_a_key_chooses_a_sheet_or_an_array(saved):
    arrays = written(lambda stream: np.savez(stream, km=VALUES, miles=[[0]]))
    for content in (arrays, workbook(km=VALUES, miles=[[0]])):
        with pytest.raises(InputError, match="--key: km, miles"):
            read_matrix(saved(content))
        assert_array_equal(read_matrix(saved(content), Reading(key="km")).values, VALUES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"MATLAB 5.0 MAT-file\0\1", "a MATLAB file"),
        (b"\x80\x04\x95\x00\x00", "a binary file"),
        (SAME["gzip"][:-9], "not a whole gzip file"),
        (SAME["xz"][:-9], "not a whole xz file"),
        (SAME["Parquet"][:-9], "not a whole Parquet file"),
        (workbook(km=[[0, "=1+2"], [3, 0]]), "Line 1 has a formula with no value"),
        (nexus("", "ash 3 4.5\n'red oak' 5\nelm"), "6 labels and numbers, where 3 taxa need 9"),
        (NEXUS, "no DISTANCES block"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_what_is_not_read_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_matrix(saved(content))


def test_input_past_a_limit_is_refused(saved, monkeypatch):
    with pytest.raises(InputError, match="Line 2 passes the limit of 10,000,000 characters"):
        read_matrix(saved("0\n" + "0," * source.MAX_LINE))
    with pytest.raises(InputError, match=f"limit of {table.MAX_CELLS:,} cells"):
        read_points(saved("1.5," * 50_000 + "\n1,2" * 10_001))
    monkeypatch.setattr(source, "SMALL_BYTES", 10**6)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a.npy", bytes(10**7))
    for bomb in (gzip.compress(bytes(10**7)), archive.getvalue()):
        with pytest.raises(InputError, match="Unpacked, this passes the limit"):
            read_matrix(saved(bomb))


COMMAND = [sys.executable, "-m", "axiomcheck"]


def test_standard_input_and_a_reader_that_has_gone():
    done = subprocess.run([*COMMAND, "audit", "-"], input=SAME["gzip"], capture_output=True)
    assert done.stdout.startswith(b"standard input on its 3 points: METRIC\n  Read as delimited")
    closed, pipe = os.pipe()
    os.close(closed)
    done = subprocess.run([*COMMAND, "audit", "-"], input=CSV, stdout=pipe, stderr=subprocess.PIPE)
    os.close(pipe)
    assert (done.returncode, done.stderr) == (0, b"")


def label():
    odd = st.sampled_from(
        ["NA", "007", "1", "2", "-5", "=1+1", "'=a", "@x", "-inf", "from", "to", "#"]
    )
    return odd | st.text("ab1 ,;|\t\"'=+-@#[", min_size=1, max_size=6).map(str.strip).filter(
        lambda text: text.strip("1,+-")
    )


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(label(), min_size=3, max_size=3, unique=True), st.sampled_from([".csv", ".tsv"]))
def test_a_written_table_gives_its_labels_back(tmp_path_factory, labels, suffix):
    path = tmp_path_factory.getbasetemp() / f"written{suffix}"
    with path.open("wb") as stream:
        write_matrix(stream, Matrix(np.array(VALUES), labels), suffix)
    found = read_matrix(path)
    assert_array_equal(found.values, VALUES)
    assert found.labels == labels
    frame = pd.read_csv(path, sep=",\t"[suffix == ".tsv"], header=None, dtype=str, na_filter=False)
    assert_array_equal(frame.iloc[1:, 1:].astype(float), VALUES)
    for cell in [*frame.iloc[0], *frame[0]]:
        assert not cell.startswith(tuple("=+-@")) or cell[1:].isdigit()


def test_scikit_bio_opens_a_written_tsv(tmp_path):
    skbio = pytest.importorskip("skbio")
    with (tmp_path / "m.tsv").open("wb") as stream:
        write_matrix(stream, Matrix(np.array(VALUES), LABELS), ".tsv")
    assert skbio.DistanceMatrix.read(str(tmp_path / "m.tsv")).ids == tuple(LABELS)
