"""From two points of a domain to the call that the user would write."""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

from axiomcheck._calling.calling import ADAPTER
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.errors import InputError
from axiomcheck._core.params import Params
from axiomcheck._core.points import show, source
from axiomcheck.domains._samples import sample_pairs

# A coordinate's position, a record's key, or None for the whole point.
Part = int | str | None


@dataclass(frozen=True)
class Conversion:
    """Python that makes a value of another type, such as a date, from a number or a vector."""

    template: str
    modules: Mapping[str, ModuleType] = field(default_factory=dict)

    def __call__(self, value: Point) -> Any:
        return eval(self.template.format("value"), {"value": value, **self.modules})


@dataclass(frozen=True)
class PointForm:
    """How the function's own kind of point is built from the parts of a point of the domain."""

    template: str = "{0}"  # Python, with a numbered gap for each part: "Point({0}, {1})"
    parts: tuple[Part, ...] = (None,)
    names: tuple[str, ...] = ()  # of the parts, as the user's code has them
    word: str = ""  # as --call takes it
    scope: Mapping[str, Any] = field(default_factory=dict)  # the classes in the template
    unread: tuple[str, ...] = ()  # the constructor's arguments that are held at one value
    arrays: bool = True  # the domain's points are arrays, whose entries are not Python's numbers
    radians: bool = False  # the domain's degrees are converted
    conversions: tuple[Conversion | None, ...] = ()  # for each part, if any part has one
    landmarks: tuple[Point, ...] = ()  # numbers that make special points, such as a leap day

    def code(self, point: str) -> list[str]:
        """Python for each part of the point that has this name."""
        texts = ((self._access(point, part), how) for part, how in self._converted_parts())
        return self._in_unit([how.template.format(text) if how else text for text, how in texts])

    def values(self, point: Point, write: Callable[[Point], str]) -> list[str]:
        """Each part of this point, as text."""
        parts = ((point if at is None else point[at], how) for at, how in self._converted_parts())
        return self._in_unit([qualified(how(p)) if how else write(p) for p, how in parts])

    def around(self, inner: "PointForm") -> "PointForm":
        """This layout of one part, with that part built as `inner` says."""
        template = re.sub(
            r"\{\{|\}\}|\{0\}", lambda m: inner.template if m[0] == "{0}" else m[0], self.template
        )
        scope = {**self.scope, **inner.scope}
        return replace(inner, template=template, word=self.word or inner.word, scope=scope)

    def over(self, domain: Domain) -> "PointForm":
        """Take the parts from this domain's points: by name if possible, or else in order."""
        if self.parts == (None,) and not self.conversions:
            return self
        point: Any = next((x for x, _ in sample_pairs(domain, 0, 1)), ())
        layout = self if self.parts == (None,) else self._matched(point, domain)
        # Data may hold values of the function's own type already.
        raw = (point if at is None else point[at] for at in layout.parts)
        conversions = tuple(
            how if isinstance(part, Real | np.ndarray) else None
            for how, part in zip(self.conversions, raw, strict=False)
        )
        return replace(layout, conversions=conversions)

    def _matched(self, point: Any, domain: Domain) -> "PointForm":
        keyed, shape = isinstance(point, Mapping), domain._shape()
        columns = list(point if keyed else getattr(domain, "columns", ()))
        positions = list(range(len(self.names)))
        size = len(point) if isinstance(point, Sized) else 1
        stems, wanted = list(map(_stem, columns)), list(map(_stem, self.names))
        if set(self.names) <= set(columns):
            positions = list(map(columns.index, self.names))
        elif len(set(wanted)) == len(wanted) and all(stems.count(stem) == 1 for stem in wanted):
            positions = list(map(stems.index, wanted))
        elif size != len(positions) or (shape and shape.dim is None):
            raise InputError(
                f"The function reads {len(positions)} parts of a point ({', '.join(self.names)}),"
                f" which does not fit {domain.describe()}.\n  Choose that many --columns of the"
                f' data, or pass a --domain such as "real(dim={len(positions)})".'
            )
        parts = tuple(columns[at] if keyed else at for at in positions)
        return replace(self, parts=parts, arrays=isinstance(point, np.ndarray))

    def _access(self, point: str, part: Part) -> str:
        if part is None:
            return point
        # NumPy's scalars would give NaN where the floats that callers pass raise an error.
        return f"{point}[{part!r}].item()" if self.arrays else f"{point}[{part!r}]"

    def _converted_parts(self) -> Iterator[tuple[Part, Conversion | None]]:
        return zip(self.parts, self.conversions or [None] * len(self.parts), strict=True)

    def _in_unit(self, texts: list[str]) -> list[str]:
        module = "np" if self.parts == (None,) else "math"
        return [f"{module}.radians({text})" for text in texts] if self.radians else texts


@dataclass(frozen=True)
class Owner:
    """The object that a method is called on, when that is not one of the points."""

    code: str  # "Matcher()"
    scope: Mapping[str, Any] = field(default_factory=dict)
    takes: tuple[str, ...] = ()  # the parameters that go to its constructor
    value: Any = None  # the object, if it takes none


@dataclass(frozen=True)
class Binding:
    """One line of Python around the function. Calls, traces and reproductions all use that line."""

    name: str = "d"  # as the user would write it: "haversine", "Point.distance_to"
    layout: PointForm = field(default_factory=PointForm)
    owner: Owner | None = None
    # For each spread scalar, its position among the parts of the first point and then the second.
    order: tuple[int, ...] = ()
    keywords: tuple[str, ...] = ()  # the points' arguments, if another argument comes before them

    @property
    def is_plain(self) -> bool:
        return not (self.words or self.keywords)

    @property
    def words(self) -> list[str]:
        """What `--call` takes to repeat this."""
        words = ["owner" if self.owner else "", self._spread(), self.layout.word]
        return [word for word in [*words, "radians" if self.layout.radians else ""] if word]

    @property
    def point(self) -> str:
        """A point with the names of its parts, such as "Point(x, y)". Empty if it has none."""
        names = self.layout.names
        if self.order and not self.layout.word:
            return f"({', '.join(names)})"
        return self.layout.template.format(*names) if names else ""

    def bind(self, function: Callable[..., Any]) -> Any:
        """The function of two points of the domain."""
        if self.is_plain:
            return function
        scope = {"original": function, "owner": self.owner and self.owner.value, **self._scope()}
        bound = eval(compile(self._code(), ADAPTER, "eval"), scope)
        bound.__name__ = self.name
        return bound

    def setup(self) -> str:
        """Python that turns `d` into that function."""
        if self.is_plain:
            return ""
        lines = [_import(name, value) for name, value in self._scope().items() if name != "np"]
        if self.owner and not self.owner.takes:
            lines.append(f"owner = {self.owner.code}")
        return "\n".join(["", *lines, f"original, d = d, {self._code()}"])

    def written(self, x: Point, y: Point, params: Params, kind: str) -> str:
        """The call on two points, such as `Point(0, 1).distance_to(Point(2, 0))`.

        `kind` is the type in which the function gets a vector, as `--call` names it.
        """

        def write(value: Point) -> str:
            if not isinstance(value, np.ndarray):
                return source(value) if isinstance(value, frozenset) else show(value)
            if kind == "tuples":
                return show(tuple(value.tolist()))
            maker = {"arrays": "np.array", "tensors": "torch.tensor"}.get(kind)
            return f"{maker}({source(value.tolist())})" if maker else show(value)

        arguments = self._arguments(self.layout.values(x, write), self.layout.values(y, write))
        takes = self.owner.takes if self.owner else ()
        arguments += [f"{name}={show(v)}" for name, v in params.items() if name not in takes]
        callee, method = self.name, self.name.rpartition(".")[2]
        if self.owner and self.owner.code == "None":
            arguments.insert(0, "None")
        elif self.owner:
            callee = f"{self.owner.code.format(*(show(params[name]) for name in takes))}.{method}"
        elif self.layout.word == "method":
            callee = f"{arguments.pop(0)}.{method}"
        return f"{callee}({', '.join(arguments)})"

    def _spread(self) -> str:
        count = len(self.order) // 2
        known = {(): "", halves(count): "spread", interleaved(count): "interleaved"}
        return known.get(self.order, "scattered") if self.order else ""

    def _arguments(self, first: Sequence[str], second: Sequence[str]) -> list[str]:
        if self.order and self.layout.word == "method":
            arguments = [self.layout.template.format(*first), *second]
        elif self.order:
            arguments = [[*first, *second][at] for at in self.order]
        else:
            arguments = [self.layout.template.format(*parts) for parts in (first, second)]
        if self.keywords:
            return [f"{name}={text}" for name, text in zip(self.keywords, arguments, strict=True)]
        return arguments

    def _code(self) -> str:
        arguments = self._arguments(self.layout.code("x"), self.layout.code("y"))
        takes = self.owner.takes if self.owner else ()
        if self.owner:
            arguments.insert(0, self.owner.code.format(*takes) if takes else "owner")
        inputs = ", ".join(["x", "y", *takes])
        return f"lambda {inputs}, **params: original({', '.join(arguments)}, **params)"

    def _scope(self) -> dict[str, Any]:
        modules = {"math": math, "np": np} if self.layout.radians else {}
        for conversion in filter(None, self.layout.conversions):
            modules |= conversion.modules
        return {**modules, **self.layout.scope, **(self.owner.scope if self.owner else {})}


def qualified(value: Any) -> str:
    """Python for a value of a standard type, given that its module is imported."""
    module = type(value).__module__
    if module == "builtins":
        return show(value)
    return f"{module}.{repr(value).removeprefix(f'{module}.')}"


def halves(count: int) -> tuple[int, ...]:
    """The order of `x1, y1, x2, y2`, for points of `count` coordinates."""
    return tuple(range(2 * count))


def interleaved(count: int) -> tuple[int, ...]:
    """The order of `x1, x2, y1, y2`."""
    return tuple(at + side for at in range(count) for side in (0, count))


def _stem(name: Any) -> str:
    """A name that is the same for the argument `lng1` and the column `Longitude`."""
    word = str(name).lower().strip("_0123456789")
    return {"latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon"}.get(word, word)


def _import(name: str, value: Any) -> str:
    if isinstance(value, ModuleType):
        return f"import {name}"
    # A file may have been loaded under another name than its own, or have no importable name.
    module, file = value.__module__, getattr(inspect.getmodule(value), "__file__", None) or ""
    renamed = module.endswith("_") and module != "__main__" and not file.endswith("_.py")
    if renamed or not module.replace(".", "_").isidentifier():
        return f"{name} = d.__globals__[{name!r}]"
    outer, dot, inner = value.__qualname__.partition(".")
    lines = [] if value.__module__ == "__main__" else [f"from {value.__module__} import {outer}"]
    if inner.isidentifier():
        lines.append(f"{name} = {outer}{dot}{inner}")
    return "\n".join(lines)
