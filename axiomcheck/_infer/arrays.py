"""Points that are arrays, but not just any vectors: clouds, matrices, permutations and more."""

import ast
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Array
from axiomcheck._infer import source
from axiomcheck._infer.kinds import PointKind, vectors
from axiomcheck._infer.spread import NEGLIGIBLE
from axiomcheck._infer.trying import Function, Tester
from axiomcheck._trace.rewrite import definition_of

# The sides of the boards of common puzzles and games, and of small transformations.
SIDES = (1, 2, 3, 4, 5, 8, 9)


def tables(function: Function, tester: Tester) -> Iterator[PointKind]:
    """Kinds of two-dimensional array on which the function gives numbers."""
    for dim in (2, 3):
        path, short, long = (_matrices(rows, dim)[at] for at, rows in enumerate((3, 2, 5)))
        if all(tester.gives_number(function, path, other) for other in (short, long)):
            forward, backward = (tester.value(function, p, long) for p in (path, path[::-1]))
            make = domains.clouds if np.isclose(forward, backward) else domains.trajectories
            yield PointKind(make(dim), [path, short, long, long[::2]])
    shapes = itertools.product(SIDES, repeat=2)
    fitting = [s for s in shapes if tester.gives_number(function, *_matrices(*s)[:2])]
    if fitting:
        rows, columns = (min(sides) for sides in zip(*fitting, strict=True))
        free = rows == columns == 1
        samples = _matrices(3, 3) if free else _matrices(*fitting[0])
        if _looks_like_a_distance(function, samples, tester):
            yield PointKind(domains.matrices() if free else domains.matrices(*fitting[0]), samples)
    turns = [np.linalg.qr(matrix)[0] for matrix in _matrices(3, 3)]
    special = [
        PointKind(domains.spd(), [m @ m.T + np.eye(3) for m in _matrices(3, 3)]),
        PointKind(domains.rotations(), [turn * np.sign(np.linalg.det(turn)) for turn in turns]),
    ]
    yield from (kind for kind in special if _looks_like_a_distance(function, kind.samples, tester))


def special_vectors() -> Iterator[PointKind]:
    """The vectors of code that refuses most others."""
    rows, orders = np.array(vectors(3)), ([0, 1, 2, 3], [1, 0, 2, 3], [3, 1, 0, 2], [3, 2, 1, 0])
    yield PointKind(domains.simplex(), list(rows / rows.sum(axis=1, keepdims=True)))
    yield PointKind(domains.sphere(), list(rows / np.linalg.norm(rows, axis=1, keepdims=True)))
    yield PointKind(domains.integers(low=0), vectors(3, whole=True))
    yield PointKind(domains.permutations(), list(np.array(orders)))
    yield PointKind(domains.permutations(), orders, call="lists")
    yield PointKind(domains.binary(), list(np.tri(4)))


def guarded_size(function: Function, tester: Tester) -> int | None:
    """The only size of vector that gets a distance, where the others get a default such as inf."""
    if all(tester.tells_apart(function, vectors(dim)) for dim in (2, 3)):
        return None
    sizes = [dim for dim in range(2, 17) if tester.tells_apart(function, vectors(dim))]
    return sizes[0] if len(sizes) == 1 else None


def aligns(function: Function, tester: Tester) -> bool:
    """Whether the code heeds the order of a longer vector's entries beyond the shorter one's end.

    Code for vectors refuses those entries, ignores them, or only adds them up, as in a norm.
    """
    short, head = np.array([0.5, 2, 4]), [0.25, 0.125, 0.375]
    longer = [np.append(head, tail) for tail in (short, short[::-1])]
    forward = [tester.value(function, short, long) for long in longer]
    backward = [tester.value(function, long, short) for long in longer]
    return all(abs(a - b) > NEGLIGIBLE * abs(a) for a, b in (forward, backward))


def evens_out_lengths(given: Function, function: Function, tester: Tester) -> bool:
    """Whether the code cuts, pads or charges for unequal lengths, and then gives distances.

    `zip` also cuts, but is no sign that the author has thought of unequal lengths.
    """
    trees = filter(None, map(definition_of, source.codes(given)))
    meant = "zip_longest" in source.names_used(given) or any(
        _combines_lengths(part) for tree in trees for part in ast.walk(tree)
    )
    return meant and tester.tells_apart(function, [vectors(dim)[dim - 2] for dim in (2, 3, 4, 5)])


def _combines_lengths(e: ast.AST) -> bool:
    match e:
        case ast.BinOp(a, ast.Sub(), b) | ast.Call(ast.Name("min" | "max"), [a, b]):
            texts = {ast.unparse(a), ast.unparse(b)}
            return len(texts) == 2 and all(text.startswith("len(") for text in texts)
    return False


def is_flat(function: Function, dim: int, tester: Tester) -> bool:
    """Whether no random vectors are any distance apart, as when the code looks for shared keys."""
    rng = np.random.default_rng(0)
    pairs = [rng.random((2, dim)) * scale for scale in (1, 0.1, 1, 100, 1e4)]
    # Some code sees only the signs of the entries, or which of them are 0.
    pairs += [rng.random((2, dim)) * [[1], [sign]] for sign in (-100, 0)]
    values = (tester.value(function, x, y) for x, y in pairs)
    return not any(value != 0 and np.isfinite(value) for value in values)


def _matrices(rows: int, columns: int) -> list[Array]:
    """Four matrices that share more and more of their entries with the first."""
    first, other = np.random.default_rng(0).uniform(-0.25, 0.25, (2, rows * columns))
    kept = (np.arange(first.size) * 4 < first.size * quarters for quarters in (4, 0, 1, 2))
    return [np.where(mask, first, other * k).reshape(rows, columns) for k, mask in enumerate(kept)]


def _looks_like_a_distance(function: Function, samples: Sequence[Array], tester: Tester) -> bool:
    """Code for rotations gives numbers on other matrices too, but not 0 for two equal ones."""
    far = max(tester.values(function, samples), default=0)
    return all(abs(tester.value(function, x, x)) < NEGLIGIBLE * far for x in samples)
