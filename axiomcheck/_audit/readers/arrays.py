"""Formats that hold an array as such: NumPy's .npy, and JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from axiomcheck._audit.matrix import MAX_MAPPED, Array, Matrix, admit, from_array
from axiomcheck._core.errors import InputError

# JSON is parsed whole, into about eight times its size.
MAX_JSON_BYTES = 500_000_000


def load_npy(path: Path) -> Array:
    """Mapped from disk: only what is looked at takes memory."""
    try:
        with path.open("rb") as file:
            old = npy.read_magic(file) == (1, 0)
            shape, _, _ = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
        if len(shape) == 2 and shape[0] == shape[1]:
            admit(shape[0], MAX_MAPPED)
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"This is not a whole .npy file of numbers ({error}).") from error


def read_npy(path: Path) -> Matrix:
    return from_array(load_npy(path))


def is_json(opening: list[str]) -> bool:
    return re.match(r'\s*(\[\s*[\[{]|\{\s*")', "".join(line[:200] for line in opening)) is not None


def load_json(path: Path, key: str | None) -> tuple[Array, Any]:
    """The chosen list of rows, and the whole document."""
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(f"JSON is read up to {MAX_JSON_BYTES:,} bytes. Save the matrix as .npy.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        document = json.loads(text, parse_int=float, object_pairs_hook=_object)
        found = dict(_matrices(document, ""))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply to be a matrix.") from error
    if not found:
        reply = document if isinstance(document, dict) else {}
        said = f" It says: {reply['message']!r}." if "message" in reply else ""
        raise InputError(f"The JSON holds no list of rows.{said}")
    names = ", ".join(name or "(the whole document)" for name in found)
    if key is None and len(found) > 1:
        raise InputError(f"The JSON holds several matrices. Choose one with --key: {names}.")
    if key is not None and key not in found:
        raise InputError(f"The JSON holds no matrix named {key!r}. It has: {names}.")
    rows = found[next(iter(found)) if key is None else key]
    for at, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"Row {at} has {len(row)} entries, but row 0 has {len(rows[0])}.")
        for entry in row:
            if entry is not None and type(entry) is not float:
                raise InputError(f"Row {at} holds {json.dumps(entry)[:40]}, not a number or null.")
    return np.array(rows, float), document


def read_json(path: Path, key: str | None) -> Matrix:
    array, document = load_json(path, key)
    reply = document if isinstance(document, dict) else {}
    starts, ends = (_field(reply.get(side), "location") for side in ("sources", "destinations"))
    if starts and ends and starts != ends:
        raise InputError(
            "The sources are not the destinations, so this is no matrix of distances among one set"
            " of places. Request the table without `sources` and `destinations`."
        )
    matrix = from_array(array)
    streets = _field(reply.get("sources") or reply.get("destinations"), "name")
    for labels in (reply.get("labels"), streets):
        texts = isinstance(labels, list) and all(isinstance(x, str) and x for x in labels)
        if texts and labels and len(set(labels)) == len(labels) == matrix.size:
            return replace(matrix, labels=labels)
    return matrix


def _field(waypoints: Any, name: str) -> list[Any]:
    listed = waypoints if isinstance(waypoints, list) else []
    return [point.get(name) for point in listed if isinstance(point, dict)]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise InputError(f"The key {name!r} stands twice in one object.")
        found[name] = value
    return found


def _matrices(node: Any, name: str) -> Iterator[tuple[str, list[list[Any]]]]:
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _matrices(child, f"{name}.{key}" if name else key)
    elif isinstance(node, list) and node and all(isinstance(row, list) for row in node):
        yield name, node
