"""The sentences that every format shares, as plain text."""

import math
from collections.abc import Iterable, Sequence

from axiomcheck._core.axioms import AXIOMS, IDENTITY, TRIANGLE, Axiom
from axiomcheck._core.findings import Evidence, Finding, Repair, Result, Undefined, Verdict, Witness
from axiomcheck._core.params import Params, describe_params
from axiomcheck._core.points import show

EVIDENCE = {
    Evidence.EXACT: "certified in exact arithmetic",
    Evidence.INTERVAL: "certified in interval arithmetic",
    Evidence.OBSERVED: "observed, well beyond the function's rounding noise",
}
_LEADS = {
    Verdict.UNREFUTED: "No proof",
    Verdict.INCONCLUSIVE: "No verdict",
    Verdict.REFUTED: "The step that fails",
}
# Enough to check by hand; more are shown where a violation would not be visible in these.
DIGITS = 4
FLOAT_DIGITS = 17
# A longer closed form is no help in a line that is checked by hand.
LONGEST_EXACT = 16


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def subject(name: str, domain: str, params: Params) -> str:
    """Such as "minkowski (p ≥ 1) on real vectors"."""
    return name + (f" ({describe_params(params)})" if params else "") + (domain and f" on {domain}")


def findings(result: Result) -> list[Finding]:
    """The axioms, then any properties that were asked about."""
    return [*result.findings.values(), *result.properties.values()]


def label(verdict: Verdict) -> str:
    return "REFUTED" if verdict is Verdict.REFUTED else str(verdict)


def standing(result: Result) -> str:
    """The answer in a word or two. Only five proofs make it "metric"."""
    if result.broken:
        return "not a metric"
    if _with(result, Verdict.INCONCLUSIVE):
        return "inconclusive"
    if _with(result, Verdict.UNREFUTED):
        return "not refuted"
    return "metric where defined" if result.undefined else "metric"


def kind(result: Result) -> str:
    """The class, as far as it is known."""
    if not result.broken or result.kind is None:
        return standing(result)
    settled = len(result.broken) + len(_with(result, Verdict.PROVED)) == len(result.findings)
    return result.kind if settled else f"at best a {result.kind}"


def answer(result: Result) -> str:
    """The answer in one sentence, to follow the subject."""
    proved = _with(result, Verdict.PROVED)
    if result.broken:
        broken = listed(map(named, _with(result, Verdict.REFUTED)))
        rest = f", which leaves {'' if 'best' in kind(result) else 'a '}{kind(result)}"
        return f"is not a metric: it breaks {broken}{rest if result.kind else ''}."
    if unsettled := _with(result, Verdict.INCONCLUSIVE):
        return f"could not be judged: the check of {listed(map(named, unsettled))} is inconclusive."
    if unproved := _with(result, Verdict.UNREFUTED):
        what = listed(map(named, unproved)) if proved else "any axiom"
        return f"is not refuted: no counterexample was found, but there is no proof of {what}."
    where = " wherever it is defined" if result.undefined else ""
    return f"is a metric{where}: all five axioms are proved."


def named(axiom: Axiom) -> str:
    return "the triangle inequality" if axiom is TRIANGLE else axiom.title


def tried(finding: Finding) -> str:
    noun = ("point", "pair", "triple", "moved pair")[len(finding.axiom.points) - 1]
    return f"{finding.tried:,} {noun}{'' if finding.tried == 1 else 's'}"


def grounds(finding: Finding) -> str:
    """What stands beside a verdict."""
    if finding.proof:
        return finding.proof.summary
    parts = [finding.closest, finding.partial and f"proved for {finding.partial}"]
    if finding.verdict is Verdict.UNREFUTED:
        return "; ".join(filter(None, [f"held on {tried(finding)}", *parts]))
    if finding.evidence:
        return "; ".join(filter(None, [EVIDENCE[finding.evidence], worst(finding), parts[1]]))
    return "; ".join(filter(None, [f"{tried(finding)} tried" if finding.tried else "", *parts]))


def worst(finding: Finding) -> str:
    ratio = finding.worst_ratio
    return f"worst ratio found {ratio_text(ratio)}" if ratio and ratio > 1 else ""


def ratio_text(ratio: float) -> str:
    """With the digits that tell it from 1."""
    return "∞" if math.isinf(ratio) else f"{ratio:.{_digits(ratio, 1)}g}"


def reasons(result: Result) -> list[str]:
    """Why axioms are open, and where a proof breaks down. A shared cause is given once."""
    causes: dict[tuple[Verdict, str], list[Axiom]] = {}
    for finding in findings(result):
        if finding.reason and finding.verdict in _LEADS:
            causes.setdefault((finding.verdict, finding.reason), []).append(finding.axiom)
    lines = []
    for (verdict, reason), axioms in causes.items():
        which = f" for {listed(map(named, axioms))}" if len(axioms) < len(AXIOMS) else ""
        lines.append(sentence(f"{_LEADS[verdict]}{which}: {reason}"))
    return lines


def scopes(result: Result) -> list[str]:
    """What the proofs cover. Each is named only where they differ."""
    shared: dict[str, list[str]] = {}
    for finding in findings(result):
        if finding.proof:
            shared.setdefault(finding.proof.scope, []).append(named(finding.axiom))
    return [
        sentence(f"Scope of {listed(names) if len(shared) > 1 else 'the proofs'}: {scope}")
        for scope, names in shared.items()
    ]


def assignments(names: str, points: Sequence[object], params: Params) -> list[str]:
    pairs = zip(names, points, strict=False)
    return [f"{name} = {show(value)}" for name, value in (*pairs, *params.items())]


def terms(axiom: Axiom) -> list[str]:
    """The distances that the axiom compares: d(x,z), d(x,y), d(y,z)."""
    return [f"d({axiom.points[i]},{axiom.points[j]})" for i, j in axiom.pairs]


def numbers(axiom: Axiom, witness: Witness) -> list[str]:
    """A counterexample's distances, with enough digits to see the violation."""
    return [f"{value + 0:.{_precision(axiom, witness)}g}" for value in witness.values]


def violation(axiom: Axiom, witness: Witness) -> str:
    """The broken claim with its numbers, on one line."""
    names, rounded = terms(axiom), numbers(axiom, witness)
    digits, values = _precision(axiom, witness), witness.values
    exact = [value.text for value in witness.exact]
    if not exact or max(map(len, exact)) > LONGEST_EXACT:
        exact = [""] * len(values)
    sides = [
        name + _equals(closed, value, digits)
        for name, closed, value in zip(names, exact, values, strict=True)
    ]
    if axiom is TRIANGLE:
        parts = [closed or number for closed, number in zip(exact[1:], rounded[1:], strict=True)]
        detour = " + ".join(
            f"({part})" if " " in part or part[0] == "-" else part for part in parts
        )
        total = _equals("", values[1] + values[2], digits)
        unrounded = all(_equals("", value, digits).startswith(" =") for value in values[1:])
        sign = "=" if exact[0] or unrounded else "≈"
        return f"{sides[0]}  >  {names[1]} + {names[2]} {sign} {detour}{total}"
    if len(sides) == 2:
        return f"{sides[0]}  ≠  {sides[1]}"
    if axiom is IDENTITY:
        return f"{sides[0]}, not 0"
    if axiom.key == "nonnegativity":
        return f"{sides[0]}  <  0"
    if values[0] == 0 or witness.evidence is not Evidence.OBSERVED:
        return f"{names[0]} = 0, although x ≠ y"
    return f"{sides[0]}, which is 0 but for rounding, although x ≠ y"


def undefined(case: Undefined) -> str:
    arguments = [*map(show, case.points), *(f"{k}={show(v)}" for k, v in case.params.items())]
    return f"d({', '.join(arguments)}) {case.outcome}"


def repair(fix: Repair) -> str:
    """Such as "sqrt(d) keeps the order of neighbours. Proved: ..."."""
    parts = [sentence(f"{fix.title} {fix.remark}".strip())]
    for verdict in Verdict:
        titles = [AXIOMS[key].title for key, found in fix.verdicts.items() if found is verdict]
        if titles:
            which = "all five axioms" if len(titles) == len(AXIOMS) else ", ".join(titles)
            parts.append(f"{verdict.capitalize()}: {which}.")
    return " ".join(parts)


def _with(result: Result, verdict: Verdict) -> list[Axiom]:
    return [f.axiom for f in result.findings.values() if f.verdict is verdict]


def _equals(closed: str, value: float, digits: int) -> str:
    number = f"{value + 0:.{digits}g}"
    if closed == number:
        return f" = {closed}"
    sign = "=" if math.isclose(float(number), value, rel_tol=1e-14) else "≈"
    return f" = {closed} {sign} {number}" if closed else f" {sign} {number}"


def _precision(axiom: Axiom, witness: Witness) -> int:
    claim = axiom.about(witness.values)
    return _digits(claim.left, claim.right)


def _digits(a: float, b: float) -> int:
    """Significant digits that show two of the difference."""
    gap = abs(a - b) / max(abs(a), abs(b)) if a != b else 1
    if not 0 < gap < math.inf:
        return DIGITS
    return min(max(DIGITS, 2 - math.floor(math.log10(gap))), FLOAT_DIGITS)
