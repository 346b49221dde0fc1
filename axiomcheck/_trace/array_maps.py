"""Reading arithmetic with a constant array, such as a large matrix, as a map of the points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from axiomcheck._core.domain import Array, Point, Points
from axiomcheck._formula.expr import Expr, coord, walk
from axiomcheck._formula.uninterpreted import Map
from axiomcheck._trace.maps import Maps, constant_key, is_certain, map_behind
from axiomcheck._trace.overrides.pytorch import as_array
from axiomcheck._trace.paths import current, refuse
from axiomcheck._trace.traced import Traced

# A matrix is definite if Cholesky's method still succeeds with this fraction of its trace taken off
# the diagonal. That is far more than rounding errors in the method or in the entries amount to.
MARGINS = {"float64": 1e-10, "float32": 1e-6}


class ArrayMaps(Maps):
    """The maps of one function, including those that its constant arrays make."""

    def __init__(self, example: Point, admits: Callable[[Points], bool]) -> None:
        super().__init__(example, admits)
        self._forms: dict[Map, tuple[Expr, Array]] = {}  # linear maps, with argument and matrix

    def with_array(self, ufunc: np.ufunc, *inputs: Any) -> Any:
        """An operation between all coordinates and a constant array, as a map; or None."""
        if not _pairs_with_array(*inputs):
            return None
        at_first = isinstance(inputs[0], Traced)
        u, array = inputs if at_first else inputs[::-1]

        def apply(v: Traced) -> Any:
            return self.call(ufunc, *((v, array) if at_first else (array, v)))

        linear = ufunc in (np.multiply, np.matmul) or (ufunc is np.divide and at_first)
        return self._by_sides(apply, u, linear)

    def product(self, a: Any, b: Any) -> Any:
        """A product with a constant matrix, or the quadratic form that it completes; or None."""
        if _pairs_with_array(a, b):
            u, matrix = (a, b.T) if isinstance(a, Traced) else (b, a)
            if (
                matrix.ndim == 2
                and u.whole[-1 if u is a else 0] == -1
                and u.ndim == 1 + (u is a and u.ndim == 2)
            ):
                return self._linear(u, matrix)
            return self.with_array(np.matmul, a, b)
        for image, u in (a, b), (b, a):
            if (
                isinstance(image, Traced)
                and isinstance(u, Traced)
                and image.whole == u.whole == (-1,)
            ):
                marks = {part.value for part in walk(image.cells.item()) if part.op == "mapped"}
                argument, matrix = self._forms.get(next(iter(marks), None), (None, np.empty(0)))  # type: ignore[arg-type]
                if (
                    argument is u.cells.item()
                    and image.cells.item() is self._linear(u, matrix).cells.item()
                ):
                    return self._quadratic(u, matrix)
        return None

    def _linear(self, u: Traced, matrix: Array) -> Any:
        def apply(v: Traced) -> Any:
            point, source, argument = self._argument(v)
            injective = v.cells.item() is coord(point) and _is_definite(matrix.T @ matrix, matrix)
            name = "a {}×{} matrix".format(*matrix.shape)
            before = map_behind(v)
            sampled = not is_certain(v) or not np.isfinite(matrix).all()
            linear = Map(
                name,
                lambda given: argument(given) @ matrix.T,
                injective,
                sampled,
                after=before,
                as_array=as_array,
            )
            return self._symbol((constant_key(matrix), source), linear, point, None)

        found = self._by_sides(apply, u, True)
        self._forms[next(e.value for e in walk(found.cells.item()) if e.op == "mapped")] = (
            u.cells.item(),
            matrix,
        )
        return found

    def _quadratic(self, u: Traced, matrix: Array) -> Any:
        """uᵀMu is ‖Ru‖² for the Cholesky factor R of a definite M."""
        symmetric = (matrix.astype(float) + matrix.T) / 2
        if not _is_definite(symmetric, matrix):
            refuse("its large matrix is not clearly positive definite")
        current().disclosures[
            "Its matrix M is positive definite, and uᵀMu is read as ‖Ru‖², RᵀR = M."
        ] = None
        return np.sum(self._linear(u, np.linalg.cholesky(symmetric).T) ** 2)

    def _by_sides(self, apply: Callable[[Traced], Any], u: Traced, linear: bool) -> Any:
        """A linear map of φ(x) − φ(y) is the difference of its values on the two."""
        e = u.cells.item()
        if len(e.points) == 1:
            return apply(u)
        if not (linear and e.op == "add" and len(e.args) == 2 and e.args[1].op == "neg"):
            refuse("it needs a fixed size")
        first, second = (
            Traced(side, u.whole, None, u.floats) for side in (e.args[0], e.args[1].args[0])
        )
        if any(len(side.cells.item().points) != 1 for side in (first, second)):
            refuse("it needs a fixed size")
        return apply(first) - apply(second)


def _pairs_with_array(*inputs: Any) -> bool:
    whole = any(type(v) is Traced and v.whole and v.mask is None for v in inputs)
    return len(inputs) == 2 and whole and any(type(v) is np.ndarray and v.size > 1 for v in inputs)


def _is_definite(matrix: Array, source: Array) -> bool:
    shift = MARGINS.get(str(source.dtype), MARGINS["float64"]) * np.trace(matrix)
    try:
        return bool(
            shift > 0
            and np.isfinite(np.linalg.cholesky(matrix - shift * np.eye(len(matrix)))).all()
        )
    except np.linalg.LinAlgError:
        return False
