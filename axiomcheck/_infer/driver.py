"""The order in which the kinds of point are tried, and the words that report the guess."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from axiomcheck import domains
from axiomcheck._calling.adapting import Adapted, adapt
from axiomcheck._calling.calling import BINDING_WORDS, read_call
from axiomcheck._core.distance import Budget, Distance
from axiomcheck._core.domain import Domain
from axiomcheck._core.errors import InputError
from axiomcheck._core.params import first_setting
from axiomcheck._core.silence import silence
from axiomcheck._infer import arrays, kinds, missing, reporting, source, standard
from axiomcheck._infer.binding import Binding, PointForm
from axiomcheck._infer.objects import Objects, Reader, is_own_class
from axiomcheck._infer.places import find_places
from axiomcheck._infer.signatures import read_signature
from axiomcheck._infer.tables import find_ids, find_tables
from axiomcheck._infer.trying import Function, Tester

_BUILT = frozenset({"method", "objects", "dicts"})


@dataclass(frozen=True)
class Inferred:
    binding: Binding
    adapted: Adapted


def infer(distance: Distance, budget: Budget) -> Inferred:
    """The function's points and the way to call it. Raises InputError where it has to ask."""
    inference = _Inference(distance, budget)
    found = inference.guess() if distance.domain is None else inference.on(distance.domain)
    adapted = found.adapted
    guessed = adapted.domain if distance.domain is None else None
    notes = (*adapted.notes, *reporting.notes(found.binding, adapted.calling, guessed))
    function, vectors = adapted.under_test.function, kinds.vectors(3)[:2]
    if guessed == domains.scalar() and inference.tester.gives_array(function, *vectors):
        notes += (reporting.NO_SUM,)
    dim = shape.dim if guessed and (shape := guessed._shape()) else None
    is_real = guessed == domains.real(dim)
    if is_real and missing.skips_entries(distance.function, function, dim or 3, inference.tester):
        notes += (reporting.NO_NAN.format(domains.real(dim, missing=True)),)
    return replace(found, adapted=replace(adapted, notes=notes))


@silence()
def with_owner(distance: Distance) -> Distance:
    """The distance as a function of two points, if it is a method that also needs its object."""
    binding = _Inference(distance, Budget()).binding
    if not binding.owner or binding.order:
        return distance
    return replace(distance, function=binding.bind(distance.function))


class _Inference:
    def __init__(self, distance: Distance, budget: Budget) -> None:
        self.distance, self.budget, self.given = distance, budget, distance.function
        self.asked = read_call(distance.call)
        setting = first_setting(distance.params)
        file = next((code.co_filename for code in source.codes(self.given)), "")
        self.tester = Tester(self.given, budget, setting, file)
        self.signature = read_signature(self.given, self.tester, self.asked)
        self.binding = self.signature.binding
        self.tables = find_tables(self.given, self.binding.owner and self.binding.owner.value)

    def on(self, domain: Domain) -> Inferred:
        """With a given domain, only the way from its points to the function's is left to find."""
        if self.binding.order:
            return self._adapt(self._laid_over(self.binding.layout, domain), domain)
        hint, function = self.signature.hint, self.binding.bind(self.given)
        annotated = standard.annotated(hint, function, self.tester)
        converted = [kind.layout for kind in (annotated, kinds.DATES, kinds.COMPLEX) if kind]
        for layout in converted:
            # Code for dicts may give numbers on arrays by accident, so arrays are not tried first.
            if layout.word in (self.asked or {"dicts"}):
                return self._adapt(self._laid_over(layout, domain), domain)
        plain = self._laid_over(PointForm(), domain)
        try:
            if not self.asked & _BUILT:
                return self._adapt(plain, domain)
        except InputError:
            if objects := self._objects():
                return self._adapt(self._laid_over(objects.layout, domain), domain)
            for layout in converted:
                with suppress(InputError):
                    return self._adapt(self._laid_over(layout, domain), domain)
            raise
        objects = self._objects()
        if not objects and "dicts" not in self.asked:
            return self._adapt(plain, domain)
        layout = objects.layout if objects else kinds.SAME_KEYS.layout
        return self._adapt(self._laid_over(layout, domain), domain)

    def guess(self) -> Inferred:
        if self.binding.order:
            count, function = len(self.binding.layout.parts), self.binding.bind(self.given)
            floats = self.signature.hint is not int and self.tester.values(
                function, kinds.vectors(count)
            )
            whole = not floats and self.tester.values(function, kinds.vectors(count, whole=True))
            return self._placed(self.binding, (domains.integers if whole else domains.real)(count))
        # A library's container, such as a Series or a Tensor, is not made from its arguments.
        hint = self.signature.hint
        objects_first = self.asked & _BUILT or (is_own_class(hint) and not hasattr(hint, "ndim"))
        if objects_first and (objects := self._objects()):
            return self._built(objects)
        return self._plain(self.binding, hint, not objects_first)

    def _plain(self, binding: Binding, hint: Any, or_objects: bool = False) -> Inferred:
        """Guess what a point is, or else the only field of one, which `binding` then builds on."""
        if self.asked - set(BINDING_WORDS):  # any other word asks for vectors
            return self._vectors(binding)
        function, tester = binding.bind(self.given), self.tester
        if ids := find_ids(function, self.tables, tester):
            return self._adapt(binding, ids)
        kind = standard.annotated(hint, function, tester) or kinds.annotated(hint, function, tester)
        if not kind and standard.is_standard(hint):
            raise standard.question(hint, f"The points of {binding.name} are")
        numeric = kinds.is_numeric_array(hint)
        if not (kind or numeric):
            named = kinds.speaks_of_text(self.given, binding.layout.names or self.signature.points)
            kind = kinds.symbols(function, tester, named)
        if kind:
            return self._of_kind(binding, kind)
        try:
            found = self._vectors(binding)
        except InputError:
            if other := self._other(binding, numeric, or_objects):
                return other
            raise
        shape = found.adapted.domain._shape()
        if shape and arrays.is_flat(found.adapted.under_test.function, shape.dim or 3, tester):
            return self._other(binding, numeric, or_objects, must_vary=True) or found
        return found

    def _other(
        self, binding: Binding, numeric: bool, or_objects: bool, must_vary: bool = False
    ) -> Inferred | None:
        """A kind on which the distances vary is better than one on which they only exist."""
        function, tester, answering = binding.bind(self.given), self.tester, []
        simple = () if numeric else kinds.others(function, tester)
        for kind in chain(simple, arrays.tables(function, tester), arrays.special_vectors()):
            if len(values := kind.values(function, tester)) > 1:
                return self._of_kind(binding, kind)
            answering += [kind] if values else []
        if or_objects and (objects := self._objects()):
            return self._built(objects)
        return self._of_kind(binding, answering[0]) if answering and not must_vary else None

    def _vectors(self, binding: Binding) -> Inferred:
        found = self._adapt(binding, None)
        function, shape = found.adapted.under_test.function, found.adapted.domain._shape()
        assert shape
        dim = shape.dim or arrays.guarded_size(function, self.tester)
        if dim in (None, 2) and (places := self._places(binding, found.adapted.calling.option)):
            return places
        if dim is None and not self.asked and self._takes_unequal_lengths(function):
            return self._adapt(binding, domains.series(), found.adapted.calling.option)
        return found if dim == shape.dim else self._adapt(binding, domains.real(dim))

    def _takes_unequal_lengths(self, function: Function) -> bool:
        tester = self.tester
        return arrays.aligns(function, tester) or arrays.evens_out_lengths(
            self.given, function, tester
        )

    def _of_kind(self, binding: Binding, kind: kinds.PointKind) -> Inferred:
        if kind.layout != PointForm():
            binding = replace(binding, layout=binding.layout.around(kind.layout))
        return self._placed(binding, kind.domain, kind.call)

    def _built(self, objects: Objects) -> Inferred:
        binding = self._with(objects.layout)
        if objects.domain is None:
            return self._plain(binding, objects.hint)
        return self._placed(binding, objects.domain)

    def _placed(self, binding: Binding, domain: Domain, call: str = "") -> Inferred:
        """The function on this domain, or on places if it takes two numbers as those."""
        places = self._places(binding, call) if domain == domains.real(2) else None
        return places or self._adapt(binding, domain, call)

    def _places(self, binding: Binding, call: str) -> Inferred | None:
        given = self.given
        if "tuples" in call:
            given = _on_tuples(given)
        found = find_places(given, binding, self.tester)
        return self._adapt(*found, call) if found else None

    def _objects(self) -> Objects | None:
        reader = Reader(self.given, self.binding.bind(self.given), self.tester, self.tables)
        return reader.read(self.signature.hint, None if self.binding.owner else self.signature.home)

    def _with(self, layout: PointForm) -> Binding:
        return replace(self.binding, layout=layout)

    def _laid_over(self, layout: PointForm, domain: Domain) -> Binding:
        return self._with(replace(layout, radians="radians" in self.asked).over(domain))

    def _adapt(self, binding: Binding, domain: Domain | None, call: str = "") -> Inferred:
        words = ",".join(self.asked - set(BINDING_WORDS)) or call
        bound = replace(self.distance, function=binding.bind(self.given), domain=domain, call=words)
        return Inferred(binding, adapt(bound, self.budget))


def _on_tuples(function: Any) -> Any:
    def convert(value: Any) -> Any:
        return tuple(value.tolist()) if isinstance(value, np.ndarray) else value

    return lambda *args, **params: function(*map(convert, args), **params)
