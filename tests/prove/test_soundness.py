"""No law that is proved of a random formula is refuted by the search.

The grammar mixes each rule's pattern with near misses. FORMULAS=5000 makes a long run of it.
"""

import os
import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from axiomcheck._core.distance import Budget, Distance
from axiomcheck._core.errors import InputError
from axiomcheck._core.observations import Observation, Observations
from axiomcheck._core.params import parse_param
from axiomcheck._core.properties import GEOMETRY
from axiomcheck._core.silence import silence
from axiomcheck._engine.check import restarting
from axiomcheck._engine.prepare import prepare
from axiomcheck._engine.proving import prove
from axiomcheck._engine.searching import search
from axiomcheck._prove.prover import Prover
from axiomcheck._prove.rules import LAST_RESORTS, RULES
from axiomcheck._targets.parse import formula_function
from axiomcheck.domains._parse import parse_domain

FORMULAS = int(os.environ.get("FORMULAS", 0))
BATCH = 50

# <name> is a fresh draw. In a formula's production, [name] is one draw that may be repeated.
GRAMMAR = {
    "c": ["1", "1", "2", "2", "0.5", "3", "0", "-1", "0.99", "1.01"],
    "a": ["0.5", "0.5", "1", "2", "2", "3", "(1/3)", "1.5", "0.51", "p", "(1/p)"],
    "one": ["1", "1", "1", "1", "2", "0.9", "1.1", "0"],
    "two": ["2", "2", "2", "1", "3", "1.9"],
    "map": ["#"] * 5
    + ["#^2", "#^3", "atan(#)", "sqrt(#)", "log(#)", "abs(#)", "max(#, 0)"]
    + ["sqrt(2*#*#)", "sort(#)", "cumsum(#)"],
    "gap": ["([map]x - [map]y)"] * 6 + ["(<map>x - <map>y)", "(x - <one>*y)"],
    "term": [
        "abs(<gap>)",
        "abs(<gap>)",
        "<gap>^2",
        "abs(<gap>)^<a>",
        "<f>(<term>)",
        "max(<gap>, 0)",
        "max(<gap>, -<c>*<gap>)",
        "(x != y)",
        "abs(x-y)/(abs(x) + <one>*abs(y) + <c>)",
        "(x-y)^2/(x+y)^<one>",
        "(x*log(2*x/(x+y)) + <one>*y*log(2*y/(x+y)))",
        "min((x-y) % 2, <two> - (x-y) % 2)",
        "min(abs(x-y), <two> - abs(x-y))",
        "where(x == y, 0, abs(x) + <c>*abs(y))",
        "abs(sin(<gap>))",
        "abs(x - y - 2*floor((x-y)/<two> + 0.5))",
        "abs(<gap>)/cumsum(0*x + 1)^<a>",
    ],
    "f": [
        "log(<one> + #)",
        "min(#, <c>)",
        "max(#, <c>)",
        "(#/(<c> + #))",
        "(1 - exp(-#))",
        "(exp(#) - 1)",
        "tanh(#)",
        "atan(#)",
        "ceil(#)",
        "floor(#)",
        "sqrt(# + <c>)",
        "(<c>*# + abs(# - 1) - 1)",
        "where(# < <c>, #, <c>)",
        "where(# > 0, <c> + #, 0)",
    ],
    "q": ["sum((x-y)^2)"] * 4 + ["sum(<gap>^2)", "sum(abs(x-y))"],
    "cos": ["(x@y/(norm(x)*norm(y)))"] * 3 + ["(x@y)", "(x@y/(norm(x)*norm(y) + <c>))"],
    "d": [
        "sum(<term>)",
        "sum(<term>)",
        "max(<term>)",
        "mean(<term>)",
        "min(<term>)",
        "sum(abs(<gap>)^[a])^(1/[a])",
        "(<d>)^<a>",
        "(<d>)^<a>",
        "<f>(<d>)",
        "<f>(<d>)",
        "<c>*(<d>)",
        "abs(<d>)",
        "(<d> + <d>)",
        "(<c>*[d] - [d])",
        "max(<d>, <d>)",
        "min(<d>, <d>)",
        "(<d>)*(<d>)",
        "where(p > 1, <d>, <d>)",
        "(<one> - <cos>)",
        "(1 - abs(<cos>))",
        "acos(<cos>)",
        "acos(clip(<cos>, -1, 1))",
        "(1 - <one>*sum(min(x, y)))",
        "(max(<gap>) - <one>*min(<gap>))",
        "acosh(1 + <two>*<q>/((1 - x@x)*(<one> - y@y)))",
        "norm(x-y)/(norm(x) + norm(y) + <c>*norm(x-y) + <c>)",
        "sum(abs(x-y))/(sum(max(x, y)) + <c>)",
        "sqrt(<q>)/sqrt((<one> + x@x)*(<one> + y@y))",
        "sqrt(<q>)/(max(norm(x), norm(y)) + <c>)",
        "sum(x + y - 2*min(x, y))/sum(<c> + abs(x-y))",
        "where(sum(x) == 0, <one>*sum(y), <d>)",
        "sum(x*log(x/y) + <one>*(y - x))",
        "min(norm(x-y), norm(x + <one>*y))",
        "(sum(abs(x-y)) - max(abs(x-y))/<two>)",
    ],
    "s": ["1", "1", "1", "1", "0.5", "2", "3", "-1", "0"],
    "b": ["0.5", "1", "1", "2", "2", "1.5", "2.2", "3", "1.1", "p"],
    "r": ["norm(<gap>)"] * 3 + ["sqrt(sum(abs(<gap>)))", "sum(abs(<gap>))", "max(abs(<gap>))"],
    "n": [
        *["<r>", "(<r>)^<b>", "(<n>)^<b>", "(<n>)^<b>", "(<n> + <s>*<n>)", "<s>*(<n>)", "<d>"],
        *["<f>(<n>)", "log(1 + <n>)", "([n]/(<s> + [n]))", "max(<n>, <n>)", "(<n>)*(<n>)"],
        *["sum(<term>)", "sum(min(abs(<gap>), <c>))", "min(<r>, <c>)", "sum(abs(x-y)^[b])^(1/[b])"],
        *["max(x != y)", "sum(x != y)", "max(<s>*(x != y))", "max(floor(x) != floor(<one>*y))"],
        *["(1 - <cos>^<b>)", "acos(<cos>)^<a>", "(1 - exp(-<n>))", "sum(abs(x-y))/sum(x + y)"],
        *["where(max(abs(x-y)) == 0, 0, <s> + <n>)", "abs(sum(<map>x) - sum(<map>y))"],
        *["(sum(x + y) - <two>*sum(min(x, y)))", "sum((x-y)*(x-y)*<s>) + <s>*sum(x-y)^2"],
    ],
    "k": [
        *["exp(-<s>*(<n>))", "exp(-<n>)", "exp(-(<r>)^<b>)", "<c>^(<n>)", "(<s> + <n>)^(-<a>)"],
        *["1/(<s> + <n>)", "(<k> + <s>*<k>)", "(<k>)*(<k>)", "(<k>)^<b>", "(<k>)/(<k>)", "<cos>"],
        *["(x@y + <c>)^<b>", "exp(<s>*<k>)", "tanh(<k>)", "sum([map]x*[map]y)", "(<s>*<k> + <c>)"],
        *["sum(<map>x*<map>y)", "sum(min(<map>x, <map>y))", "sum(min(x, y))", "sum(max(x, y))"],
        *["sum(max(<c> - <s>*abs(<gap>), 0))", "max(1 - <r>, 0)", "sum(cos(<s>*<gap>))"],
        *["(1 + <one>*[r])*exp(-[r])", "(1 + [r] + [r]^2/(1 + <two>))*exp(-[r])"],
        *["where(max(abs(x-y)) == 0, <s>, <k>)", "(norm(x)^[b] + norm(y)^[b] - norm(x-y)^[b])"],
        *["sum(x)*(<k>)*sum(<map>y)", "sum(x*y/(<s> + x + y))", "(<c> - <n>)"],
    ],
    # The rules for these depend on the dimension, and the constants lie on both sides of each edge.
    "w": ["0.3", "0.5", "0.57", "1", "1", "1.5", "2", "4", "-1", "-3", "p"],
    "nu": ["0.5", "1", "1", "1.5", "1.5", "2", "2", "3", "p"],
    "e": ["norm(x - y)"] * 6 + ["<r>", "<c>*norm(x - y)", "norm(x - y)^<b>"],
    "radial": [
        *["exp(-[e])*cos(<w>*[e])"] * 2,
        *["exp(-<s>*[e])*cos(<w>*[e])", "exp(-<e>)*cos(<w>*<e>)"],
        *["max(<c> - <e>, 0)^<nu>", "max(1 - <e>, 0)^<nu>", "max(1 - <e>, <c> - 1)^<nu>"],
        "where([e] < <one>, (1 - [e])^<nu>, 0)",
    ],
}
DOMAINS = [
    *["real", "real", "positive", "positive", "nonzero", "nonnegative", "sphere", "ball", "ball"],
    *["simplex", "simplex(positive=True)", "binary", "real(low=0, high=2)"],
    *["real(dim=1)", "real(dim=2)", "positive(dim=2)", "integers(dim=2)"],
]
SPACES = ["real(dim=1)", "real(dim=2)", "real(dim=2)", "real(dim=3)", "real(dim=3)", "real"]
SUITED = {"acosh": "ball", "(x+y)": "positive", "log(x": "positive", "min(x, y)": "simplex"}
RANGES = ["p>=1", "p>0", "0<p<=1", "1<=p<=2", "p=0.5", "p=2"]
DEEPEST = 3
# For each rule, the seed of a formula that it applies to.
REACHING = {
    "inner_product": 0, "pull_back": 0, "even_power": 0, "total": 0, "scale": 2,
    "concave_transform": 2, "one_point": 2, "rewritten": 2, "power": 4,
    "few_coordinates": 5, "absolute": 5, "angle": 7, "gauge": 8, "one_fraction": 9, "maximum": 18,
    "ptolemy": 18, "written_out": 18, "steinhaus": 21, "preserving_transform": 28, "circle": 31,
    "special_cases": 43, "gathered": 47, "sign_quotient": 60, "root_of_square": 126,
    "negative_type": 231, "hyperbolic": 355, "parameter_branch": 825,
}  # fmt: skip


def expand(name, rng, depth=0):
    choices = GRAMMAR[name]
    if depth >= DEEPEST:
        choices = [c for c in choices if not re.search(rf"[<\[]{name}[>\]]", c)]
    shared = {}

    def draw(match):
        kind, inner, argument = match["kind"], match["name"], match["argument"]
        if kind == "<" or inner not in shared:
            shared[inner] = expand(inner, rng, depth + 1)
        if not argument:
            return shared[inner]
        if argument.startswith("("):
            argument = f"({expand(argument[2:-2], rng, depth + 1)})"
        return shared[inner].replace("#", argument)

    pattern = r"(?P<kind>[<\[])(?P<name>\w+)[>\]](?P<argument>[xy]|\(<\w+>\))?"
    return re.sub(pattern, draw, rng.choice(choices))


def examined(seed, start="d"):
    """From "d" it is asked about the axioms, from "n" about all laws, and otherwise as a kernel."""
    rng = random.Random(seed)
    text = expand(start, rng)
    params = dict([parse_param(rng.choice(RANGES))]) if re.search(r"\bp\b", text) else {}
    suited = [domain for part, domain in SUITED.items() if part in text]
    suited += SPACES * (start == "radial")
    domain = rng.choice(suited if suited and rng.random() < 0.7 else DOMAINS)
    distance = Distance(f"{text} on {domain}", formula_function(text), parse_domain(domain), params)
    laws = tuple(GEOMETRY) * (start == "n")
    distance = replace(distance, kernel=start not in ("d", "n"), properties=laws)
    return prepare(distance, Budget(seed, calls=1500))


def false_proofs(prepared, tally):
    proofs = prove(prepared, prepared.laws).proofs
    if not proofs:
        return []
    # The search is told of no proof, so that it spends all its calls.
    found = restarting(prepared, lambda given, seeds: search(given, given.laws, (), seeds))
    refuted = {key for key, seen in found.laws.items() if seen.witnesses}
    tally.update(proved=len(proofs), refuted=len(refuted), triangles="triangle" in proofs)
    return [(prepared.distance.name, prepared.params, key) for key in refuted & set(proofs)]


def false_laws(prepared, tally):
    """Each law that is claimed with its premises, or could be, is searched as a black box."""
    proofs, params, false = prove(prepared, prepared.laws).proofs, prepared.params, []
    premises_hold = Observations(
        dict.fromkeys(set(prepared.distance.axioms) - {"psd"}, Observation())
    )
    for key, law in prepared.laws.items():
        if law.premises and all(premise.key in proofs for premise in law.premises):
            with silence():
                found = search(prepared.without_formula(""), {key: law}, known=premises_hold)
            refuted = bool(found.laws[key].witnesses)
            tally.update({key: key in proofs, "proved": key in proofs, "refuted": refuted})
            false += [(prepared.distance.name, params, key)] * (refuted and key in proofs)
    return false


def run(seeds, start="d"):
    tally, false = Counter(), []
    for seed in seeds:
        try:
            prepared = examined(seed, start)
        except InputError:  # too long, or nowhere defined
            continue
        tally["formulas"] += 1
        false += (false_proofs if start == "d" else false_laws)(prepared, tally)
    return tally, false


@pytest.mark.parametrize("first", range(0, FORMULAS or BATCH, BATCH))
def test_no_proved_axiom_is_refuted(first, record_property):
    tally, false = run(range(first, first + BATCH))
    record_property("tally", dict(tally))
    assert not false
    assert tally["triangles"]
    assert tally["refuted"]


@pytest.mark.parametrize("start", ["n", "k", "radial"])
@pytest.mark.parametrize("first", range(0, FORMULAS // 2 or BATCH, BATCH))
def test_no_proved_law_is_refuted(first, start, record_property):
    tally, false = run(range(first, first + (BATCH if FORMULAS else 20)), start)
    record_property("tally", dict(tally))
    assert not false
    assert tally["proved"]
    assert tally["refuted"]


def test_a_false_proof_of_a_law_would_be_caught(monkeypatch):
    monkeypatch.setattr("axiomcheck._prove.conditions.Facts.at_most", lambda *_: True)
    assert any(run([seed], "k")[1] for seed in range(40))


def test_a_proof_in_too_many_dimensions_would_be_caught(monkeypatch):
    monkeypatch.setattr("axiomcheck._prove.definiteness.radial._products", lambda *_: 1)
    assert any(run([seed], "radial")[1] for seed in range(40))


def test_a_false_proof_would_be_caught(monkeypatch):
    monkeypatch.setattr("axiomcheck._prove.conditions.Facts.at_most", lambda *_: True)
    assert run(range(10))[1]


@pytest.mark.parametrize("rule", [*RULES, *LAST_RESORTS], ids=lambda rule: rule.__name__)
def test_the_grammar_reaches_every_rule(rule, monkeypatch):
    applied, attempt = set(), Prover.attempt

    def recording(prover, tried, e):
        found = attempt(prover, tried, e)
        applied.add(found and tried)
        return found

    monkeypatch.setattr(Prover, "attempt", recording)
    assert not run([REACHING[rule.__name__]])[1]
    assert rule in applied
