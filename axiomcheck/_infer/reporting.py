"""Telling the user what was inferred, and writing counterexamples as their own calls."""

from collections.abc import Mapping
from dataclasses import replace

from axiomcheck import domains
from axiomcheck._calling.calling import Calling
from axiomcheck._core.domain import Domain, Point
from axiomcheck._core.errors import InputError
from axiomcheck._core.findings import Finding, Result, Witness
from axiomcheck._core.params import Params
from axiomcheck._infer import kinds
from axiomcheck._infer.binding import Binding
from axiomcheck.domains._parse import parse_domain
from axiomcheck.domains._records import Records

# A longer call is no help to a reader, and neither is a longer list of them.
LONGEST_CALL, MOST_CALLS = 300, 6
NO_SUM = (
    "On vectors the function returns an array. If it is meant for them, a sum or norm is missing."
)
NO_NAN = (
    'The function skips NaN, which was not tried. If entries may be missing, pass --domain "{!r}".'
)


def notes(binding: Binding, calling: Calling, guessed: Domain | None) -> list[str]:
    """The guess, with the options that repeat it. Real vectors are the default and need none."""
    said = []
    call = option(binding, calling)
    if guessed is not None and (guessed != domains.real() or not binding.is_plain):
        options = [f'--domain "{guessed!r}"'] if _can_be_typed(guessed) else []
        options += [f"--call {call}"] if call != Calling().option else []
        same = f", the same as {' '.join(options)}" if options else ", which --domain overrides"
        said.append(f"The points are a guess from the code{same}.")
    elif binding.words:
        points = f"its points as {binding.point}" if binding.point else "two points"
        said.append(f"The function is given {points} (--call {call}).")
    if binding.owner and binding.owner.code != "None":
        made = binding.owner.code.format(*binding.owner.takes)
        said.append(f"The method is called on {made}.")
    if unread := binding.layout.unread:
        said.append(
            f"The function was not seen to read {', '.join(unread)}, so all points have the same."
        )
    return said


def option(binding: Binding, calling: Calling) -> str:
    """The whole way of calling, as `--call` takes it."""
    plain = calling.is_plain and binding.words
    return ",".join(binding.words if plain else [*binding.words, calling.option])


def in_users_terms(result: Result, binding: Binding, calling: Calling, domain: Domain) -> Result:
    """The result with the points named as the function has them, and each call written out."""
    if binding.is_plain:
        return result

    def written(x: Point, y: Point, params: Params) -> str:
        call = binding.written(x, y, params, calling.kind[0]) if calling.form == "pairs" else ""
        return call if len(call) <= LONGEST_CALL else ""

    def spelled(witness: Witness) -> Witness:
        points, pairs = witness.points, witness.law.pairs
        calls = tuple(written(points[i], points[j], witness.params) for i, j in pairs[:MOST_CALLS])
        return replace(witness, calls=calls) if all(calls) and len(pairs) <= MOST_CALLS else witness

    def each(findings: Mapping[str, Finding]) -> dict[str, Finding]:
        return {
            k: replace(f, witnesses=tuple(map(spelled, f.witnesses))) for k, f in findings.items()
        }

    return replace(
        result,
        domain=_described(binding, domain) if result.domain == domain.describe() else result.domain,
        findings=each(result.findings),
        properties=each(result.properties),
        undefined=tuple(replace(c, call=written(*c.points, c.params)) for c in result.undefined),
        call=option(binding, calling),
    )


def _described(binding: Binding, domain: Domain) -> str:
    layout, noun = binding.layout, binding.point
    count = len(layout.parts)
    if layout.word == "dicts" and layout.template != "{0}":
        noun = f"dicts with {', '.join(layout.names)}"
    elif layout.template.startswith("SimpleNamespace"):
        noun = f"objects with {', '.join(layout.names)}"
    if noun and layout.parts != (None,):
        numbers = {domains.real(count): "real", domains.integers(count): "whole"}
        if kind := next((word for known, word in numbers.items() if known == domain), ""):
            return f"{noun} of {kind} numbers"
    if isinstance(domain, Records):
        signs = {domains.scalar(low=0): "≥ 0", domains.scalar(positive=True): "> 0"}
        bounds = [
            f"{name} {sign}"
            for name, field in domain._fields.items()
            for known, sign in signs.items()
            if field == known
        ]
        gaps = [name for name, field in domain._fields.items() if field == kinds.GAPPED]
        bounds += [f"{' and '.join(gaps)} may be missing"] if gaps else []
        return f"{noun}, where {', '.join(bounds)}" if bounds else noun
    if layout.word == "dicts" and layout.conversions and (shape := domain._shape()):
        noun = "dicts that all have the same keys" if shape.positive else noun
    return f"{noun}, made of {domain.describe()}" if layout.word else domain.describe()


def _can_be_typed(domain: Domain) -> bool:
    try:
        return repr(parse_domain(repr(domain))) == repr(domain)
    except InputError:
        return False
