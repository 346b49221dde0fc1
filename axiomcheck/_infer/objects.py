"""Objects and dicts as points: from the fields that the code reads to a domain and a layout."""

import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeGuard

import numpy as np

from axiomcheck import domains
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.points import source as python
from axiomcheck._infer import kinds, missing, source, standard
from axiomcheck._infer.binding import Conversion, PointForm, qualified
from axiomcheck._infer.recording import DEEPEST, Field, record
from axiomcheck._infer.tables import Tables, find_ids
from axiomcheck._infer.trying import Function, Tester
from axiomcheck.domains._given import Listed

# Three values show every pattern of equality among three points.
CATEGORIES = ("a", "b", "c")
# Intervals and boxes list their lower ends first, and x before y.
_UPPER = re.compile(r"(.*_)?(end|stop|right|bottom|high|hi|upper)(_.*)?|.*max.*|[xyz]2", re.I)
_AXIS = re.compile(r"(?:min|max)?_?([xyz])_?(?:min|max|\d)?", re.I)

Values = dict[Field, Point]


@dataclass(frozen=True)
class Objects:
    layout: PointForm
    # None if the point has a single field, whose kind is then found as that of a whole point is.
    domain: Domain | None
    hint: Any = None  # that field's annotation


@dataclass(frozen=True)
class Reader:
    """Finds the fields of the points of one function."""

    given: Function  # as the user wrote it
    function: Function  # of two points
    tester: Tester
    tables: Tables

    def read(self, hint: Any, home: type | None) -> Objects | None:
        """Try the annotated class, then a class of the module that fits, then bare attributes."""
        if standard.is_standard(hint):
            return None
        if is_own_class(hint) and (found := self._read(self._constructed(hint), home)):
            return found
        bare = Field()
        record(self.function, bare, self._samples(), self.tester)
        for maker in self._classes(bare):
            if maker is not hint and (found := self._read(self._constructed(maker), home)):
                return found
        return self._read(bare, home)

    def _constructed(self, maker: type) -> Field:
        return _arguments_of(
            maker, {name.strip("_") for name in source.names_used(self.given, maker)}
        )

    def _samples(self) -> list[Point]:
        ids = [ids[0] for ids in self.tables.values()]
        sizes = (kinds.vectors(dim)[0] for dim in (3, 2, 4))
        return ["abc", frozenset({0, 1}), *sizes, 1, *ids, kinds.BAGS.samples[0]]

    def _classes(self, bare: Field) -> Iterator[type]:
        """The module's classes that have all that was read, or whose objects can be subtracted."""
        inner = source.innermost(self.given)
        for value in list(inner.__globals__.values()) if inner and not bare.keyed else ():
            if is_own_class(value) and inner and value.__module__ == inner.__module__:
                known = {*self._constructed(value).children, *dir(value)}
                if set(bare.children) <= known and (bare.children or "__sub__" in known):
                    yield value

    def _read(self, root: Field, home: type | None) -> Objects | None:
        if not record(self.function, root, self._samples(), self.tester):
            return None
        _sort(root)
        values = {leaf: _sample(leaf, at) for at, leaf in enumerate(root.leaves())}
        named = set(source.names_used(self.given, root.maker or home))
        read = [leaf for leaf in values if self._is_read(root, leaf, values, named)]
        for node in root.nodes():
            faked = node.sample is None and standard.is_standard(node.hint)
            if faked and (node.children or node.computed):
                raise standard.question(node.hint, f"The field {node.path[-1]} is")
        if not read or not self.tester.gives_number(
            self._varying(root, read[0], values), *[values[read[0]]] * 2
        ):
            return None
        names = [leaf.path[-1] for leaf in read]
        if len(set(names)) < len(names):
            names = ["_".join(leaf.path) for leaf in read]
        scope: dict[str, Any] = {}
        gaps = {leaf: f"{{{at}}}" for at, leaf in enumerate(read)}
        fixed = {k: _escaped(_constant(k, v, scope)) for k, v in values.items() if k not in gaps}
        word = (
            "method" if root.maker and root.maker is home else "dicts" if root.keyed else "objects"
        )
        unread = tuple(leaf.path[-1] for leaf in fixed)
        fields, conversions = zip(*(self._field(root, leaf, values) for leaf in read), strict=True)
        layout = PointForm(
            _code(root, gaps | fixed, scope), (None,), tuple(names), word, scope, unread
        )
        if any(conversions):
            layout = replace(layout, conversions=conversions)
        if len(read) == 1 and not isinstance(fields[0], Listed):
            return Objects(layout, fields[0] if conversions[0] else None, read[0].hint)
        if all(field == kinds.SCALAR.domain for field in fields):
            whole = all(leaf.hint is int for leaf in read)
            domain = (domains.integers if whole else domains.real)(len(read))
            return Objects(replace(layout, parts=tuple(range(len(read)))), domain)
        domain = domains.records(dict(zip(names, fields, strict=True)))
        return Objects(replace(layout, parts=tuple(names), arrays=False), domain)

    def _varying(
        self, root: Field, leaf: Field, values: Values, second: Values | None = None
    ) -> Function:
        """The distance as a function of one field. The others are equal, or `second` in y."""

        def distance(u: Point, v: Point, **params: Any) -> Any:
            x = root.build({**values, leaf: u}.__getitem__)
            y = root.build({**(second or values), leaf: v}.__getitem__)
            return self.function(x, y, **params)

        return distance

    def _is_read(self, root: Field, leaf: Field, values: Values, named: set[str]) -> bool:
        """A constructor may need arguments, such as a name, that the distance never looks at."""
        if not root.maker or leaf.computed or leaf.compared or leaf.path[-1] in named:
            return True
        value, function = values[leaf], self._varying(root, leaf, values)
        if kind := standard.annotated(leaf.hint, function, self.tester):
            return any(kind.values(function, self.tester))
        others = (
            [value * k for k in (0.75, 1.25, 9)]
            if leaf.sample is None
            else ["xyz", *self._samples()]
        )
        same = self.tester.value(function, value, value)
        return any(abs(self.tester.value(function, value, other) - same) > 0 for other in others)

    def _field(self, root: Field, leaf: Field, values: Values) -> tuple[Domain, Conversion | None]:
        function = self._varying(root, leaf, values)
        if kind := standard.annotated(leaf.hint, function, self.tester):
            return kind.domain, kind.layout.conversions[0]
        domain = self._domain(function, leaf)
        if domain == kinds.SCALAR.domain and leaf.computed:
            for marker in missing.markers(self.given):
                if self._skips(root, leaf, values, marker):
                    return kinds.GAPPED, missing.AS_NONE if marker is None else None
        elif isinstance(domain, Listed) and self._matches_all(function, domain):
            domain = Listed([*domain, None])
        return domain, None

    def _skips(self, root: Field, leaf: Field, values: Values, marker: Point) -> bool:
        def distance_to(other: Values) -> float:
            return self.tester.value(self._varying(root, leaf, values, other), marker, values[leaf])

        changed = (
            values | {other: "xyz" if isinstance(value, str) else 2 * value}
            for other, value in values.items()
            if other is not leaf and isinstance(value, str | int | float | np.ndarray)
        )
        return missing.is_skipped(distance_to, [values, *changed])

    def _matches_all(self, function: Function, categories: Listed) -> bool:
        """Whether None is skipped, and so at distance 0 from two categories that are apart."""
        first, last = categories[0], categories[-1]
        distance = partial(self.tester.value, function)
        return distance(None, first) == distance(None, last) == 0 < distance(first, last)

    def _domain(self, function: Function, leaf: Field) -> Domain:
        tester, literals = self.tester, [value for value in leaf.compared if value is not None]
        if ids := find_ids(function, self.tables, tester):
            return ids
        if leaf.hint is bool:
            return Listed([False, True])
        if leaf.sample is None and leaf.compared and not leaf.computed:
            categories = list(
                dict.fromkeys([*filter(str.__instancecheck__, literals), *CATEGORIES])
            )
            numeric = leaf.hint in (int, float) or not all(isinstance(v, str) for v in literals)
            if not numeric and tester.values(function, categories):
                return Listed(categories)
        if leaf.hint not in (int, float) and (kind := kinds.annotated(leaf.hint, function, tester)):
            if kind.domain == kinds.STRINGS.domain and not tester.tells_apart(
                function, kind.samples
            ):
                return Listed(list(CATEGORIES))
            if kind.layout == PointForm():
                return kind.domain
        if leaf.sample is not None and (kind := kinds.symbols(function, tester)):
            return kind.domain
        for dim in () if leaf.hint in (int, float) else (3, 2, 4):
            if tester.tells_apart(function, kinds.vectors(dim)):
                return domains.real(dim)
        if leaf.sample is None:
            return kinds.SCALAR.domain
        plain = (kind for kind in kinds.others(function, tester) if kind.layout == PointForm())
        return next((k.domain for k in plain if k.values(function, tester)), Listed([leaf.sample]))


def is_own_class(hint: Any) -> TypeGuard[type]:
    """Whether this is a class that is written in Python, and is made by calling it."""
    if not isinstance(hint, type) or issubclass(hint, Enum | dict | BaseException):
        return False
    written = (source.innermost(getattr(hint, name)) for name in ("__init__", "__new__"))
    return any(written) and not standard.is_standard(hint)


def _arguments_of(maker: type, named: set[str], path: tuple[str, ...] = ()) -> Field:
    """A field for each argument of the constructor that is required, or may hold coordinates."""
    node, skipped = Field(path, maker=maker), False
    hints = source.annotations(maker) | source.annotations(source.innermost(maker.__init__))  # type: ignore[misc]
    try:
        arguments = inspect.signature(maker).parameters
    except (TypeError, ValueError):
        return node
    for name, argument in arguments.items():
        hint, default = hints.get(name), argument.default
        optional = default is not argument.empty and type(default) not in (int, float)
        if argument.kind is argument.VAR_KEYWORD or (
            optional and node.children and name not in named
        ):
            skipped = True
            continue
        child = Field((*path, name), hint=hint)
        if is_own_class(hint) and len(child.path) < DEEPEST:
            child = _arguments_of(hint, named, child.path)
        child.by_name = skipped or argument.kind is argument.KEYWORD_ONLY
        child.starred = argument.kind is argument.VAR_POSITIONAL
        if isinstance(hint, type) and issubclass(hint, Enum):
            child.sample = next(iter(hint))
        elif isinstance(hint, type) and hint in standard.KINDS:
            child.sample = standard.example(hint)
        elif hint in (str, np.ndarray) or child.starred:
            child.sample = "abc" if hint is str else kinds.vectors(3)[0]
        node.children[name] = child
    return node


def _sample(leaf: Field, position: int) -> Point:
    if leaf.sample is not None:
        return leaf.sample
    return position + 1 if leaf.hint is int else float(position + 1)


def _constant(leaf: Field, value: Point, scope: dict[str, Any]) -> str:
    """Python for a field that is not read. A module that it needs is added to `scope`."""
    if leaf.sample is None or not standard.is_standard(type(value)):
        return python(value)
    module = type(value).__module__
    scope[module] = sys.modules[module]
    return qualified(value)


def _sort(node: Field) -> None:
    """Put attributes in their usual order. A constructor has an order of its own."""

    def rank(name: str) -> tuple[bool, str]:
        axis = _AXIS.fullmatch(name)
        return bool(_UPPER.fullmatch(name)), axis[1].lower() if axis else "~"

    if not node.maker:
        node.children = {name: node.children[name] for name in sorted(node.children, key=rank)}
    for child in node.children.values():
        _sort(child)


def _code(node: Field, leaves: dict[Field, str], scope: dict[str, Any]) -> str:
    """Python for the point, as a template. The classes that it names are added to `scope`."""
    parts = {name: _code(child, leaves, scope) for name, child in node.children.items()}
    if node.maker:
        scope[node.maker.__name__] = node.maker
        marks = {
            k: f"{k}=" if c.by_name else "*" if c.starred else "" for k, c in node.children.items()
        }
        return f"{node.maker.__name__}({', '.join(marks[k] + text for k, text in parts.items())})"
    if not parts:
        code = leaves[node]
    elif node.keyed:
        code = "{{" + ", ".join(f"{_escaped(repr(k))}: {text}" for k, text in parts.items()) + "}}"
    else:
        scope["SimpleNamespace"] = SimpleNamespace
        code = f"SimpleNamespace({', '.join(f'{k}={text}' for k, text in parts.items())})"
    return f"lambda: {code}" if node.called else code


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
