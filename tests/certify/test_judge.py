"""Rounding never refutes, and the slightest real failure does: with a formula and without."""

import math

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.integrate import quad
from scipy.special import expit, ndtr

import axiomcheck
from axiomcheck import check
from axiomcheck._calling import rounding
from axiomcheck._calling.measure import Measure
from axiomcheck._calling.under_test import FunctionUnderTest
from axiomcheck._certify.case import Case
from axiomcheck._certify.exact.closed_form import closed_form
from axiomcheck._certify.judge import Judge
from axiomcheck._certify.observed import excess
from axiomcheck._core.axioms import IDENTITY, NONNEGATIVITY, SEPARATION, TRIANGLE
from axiomcheck._formula.expr import ONE, ZERO
from axiomcheck._trace import trace
from axiomcheck.domains._parse import as_domain

either_way = pytest.mark.parametrize("traced", [True, False], ids=["formula", "black box"])


def judge_of(function, spec, traced):
    domain = as_domain(spec)
    formula = trace(function, domain._shape(), {}) if traced else None
    return Judge(Measure(FunctionUnderTest(function), domain, formula))


def case_of(judge, axiom, *points):
    return Case(axiom, (), {}, ()).at(
        judge.measure.under_test, tuple(np.array(p, float) for p in points)
    )


def euclidean(x, y):
    return np.sqrt(np.sum((x - y) ** 2))


def by_dot_products(x, y):
    return np.sqrt(np.maximum(x @ x + y @ y - 2 * (x @ y), 0))


def cosine(x, y):
    return 1 - x @ y / (norm(x) * norm(y))


@either_way
@pytest.mark.parametrize("function", [euclidean, by_dot_products])
def test_collinear_points_never_refute_euclid(function, traced):
    judge, rng = judge_of(function, "real(dim=3)", traced), np.random.default_rng(0)
    cases = []
    for _ in range(400):
        x, step = rng.normal(size=(2, 3)) * 10 ** rng.uniform(-4, 4, (2, 1))
        cases.append(case_of(judge, TRIANGLE, x, x + rng.random() * step, x + step))
    artefacts = [case for case in cases if case.excess > 0]
    assert len(artefacts) > 20
    assert not any(judge.rule(case).broken for case in artefacts)


@pytest.mark.parametrize(("traced", "evidence"), [(True, "interval"), (False, "observed")])
def test_one_part_in_a_billion_refutes(traced, evidence):
    judge = judge_of(lambda x, y: norm(x - y) ** (1 + 1e-9), "real", traced)
    ruling = judge.rule(case_of(judge, TRIANGLE, [0], [1], [2]))
    assert ruling.broken
    assert judge.witness(ruling).evidence == evidence


def test_a_closed_form_comes_with_an_exact_refutation():
    judge = judge_of(cosine, "nonzero", True)
    witness = judge.witness(judge.rule(case_of(judge, TRIANGLE, [1, 0], [1, 1], [0, 1])))
    assert witness.evidence == "exact"
    assert witness.exact[0].text == "1"
    assert "√2" in witness.exact[1].text


def test_a_closed_form_is_given_up_once_it_grows():
    def nested(x, y):
        gap = np.sum((x - y) ** 2)
        for _ in range(8):
            gap = gap + np.sin(gap) ** 2 / np.sqrt(100 + gap)
        return gap

    formula = judge_of(nested, "real", True).measure.formula
    assert closed_form(formula, [ZERO], [ONE], {}) is None


@either_way
def test_an_irrational_tie_at_zero_refutes_separation(traced):
    judge = judge_of(cosine, "nonzero", traced)
    case = case_of(judge, SEPARATION, [1, 1], [2, 2])
    assert case.largest > 0
    assert judge.rule(case).broken


@either_way
def test_floats_beside_the_sphere_do_not_certify_a_negative_distance(traced):
    judge = judge_of(lambda x, y: 1 - x @ y, "sphere", traced)
    points = ([math.cos(t), math.sin(t)] for t in range(200))
    cases = [case_of(judge, axiom, p, p) for p in points for axiom in (NONNEGATIVITY, IDENTITY)]
    artefacts = [case for case in cases if case.excess > 0]
    assert artefacts
    assert not any(judge.rule(case).broken for case in artefacts)


@either_way
@pytest.mark.parametrize(
    ("function", "x", "y"),
    [
        (lambda x, y: norm(np.tanh(x) - np.tanh(y)), 20, 30),
        (lambda x, y: np.sum((x - y) ** 100) ** 0.01, 0, 1e-4),
        (by_dot_products, 1e9, 1e9 + 1),
        (lambda x, y: norm(np.log(1 + np.exp(x)) - np.log(1 + np.exp(y))), -1000, -900),
        (lambda x, y: norm(np.log(np.tanh(x)) - np.log(np.tanh(y))), 4830.3, 4833.3),
        (lambda x, y: norm(np.exp(-np.exp(-x)) - np.exp(-np.exp(-y))), -100, -200),
    ],
    ids=["saturation", "underflow", "cancellation", "softplus", "log of tanh", "Gumbel"],
)
def test_a_zero_that_floats_made_does_not_refute_separation(function, x, y, traced):
    judge = judge_of(function, "real", traced)
    case = case_of(judge, SEPARATION, [x], [y])
    assert case.largest == 0
    assert not judge.rule(case).broken


def test_an_underflow_that_raises_no_flag_does_not_refute_separation():
    judge = judge_of(lambda x, y: norm(ndtr(x) - ndtr(y)), "real", False)
    for x, y in (-40, -50), (-100, -1000), (-38.6, -38.7):
        case = case_of(judge, SEPARATION, [x], [y])
        assert case.largest == 0
        assert not judge.rule(case).broken


@pytest.mark.parametrize(("curve", "broken"), [(np.tanh, False), (lambda t: t.clip(0, 9), True)])
def test_between_clouds_of_two_sizes_saturation_differs_from_a_cut_off(curve, broken):
    def hausdorff(x, y):
        gaps = np.abs(curve(x) - curve(y).T)
        return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())

    judge = judge_of(hausdorff, "clouds(dim=1)", False)
    assert judge.rule(case_of(judge, SEPARATION, [[20]], [[20], [30]])).broken is broken


@pytest.mark.parametrize("curve", [math.tanh, expit, lambda t: min(t, 10)])
def test_on_listed_points_an_exact_zero_refutes_whatever_its_cause(curve):
    found = check(lambda x, y: abs(curve(x) - curve(y)), domain=[*range(60)])
    assert found["separation"].verdict == "refuted"


def test_a_saturating_layer_is_not_refuted(black_box):
    weights = np.random.default_rng(0).normal(size=(16, 4))
    found = black_box(lambda x, y: norm(np.tanh(weights @ x) - np.tanh(weights @ y)), "real(dim=4)")
    assert found.findings["separation"].verdict == "unrefuted"


def test_jaccard_in_float16_is_not_refuted(black_box):
    def jaccard(x, y):
        return 1 - float(np.float16(len(x & y) / len(x | y)))

    found = black_box(jaccard, "sets(universe=64, min_size=1)")
    assert found.findings["triangle"].verdict == "unrefuted"


@pytest.mark.parametrize(("power", "verdict"), [(1, "unrefuted"), (1.01, "refuted")])
def test_the_error_of_a_solver_is_a_note_and_hides_no_clear_failure(black_box, power, verdict):
    def length(x, y):
        return abs(quad(lambda t: 1 + abs(math.sin(t)), x, y)[0]) ** power

    found = black_box(length, "scalar(low=-10, high=10)", calls=1000)
    assert found.findings["triangle"].verdict == verdict
    assert any(note.startswith("Solver error") for note in found.notes) is (power == 1)


def newton(x, y, power=1):
    square = float(np.sum((x - y) ** 2))
    root = max(square, 1.0) if square else 0.0
    while abs(root * root - square) > 1e-8 * square:
        root = (root + square / root) / 2
    return root**power


def bisection(x, y, power=1, tolerance=1e-6):
    low, high = 0.0, np.abs(x - y).sum()
    for _ in range(99):
        if high - low <= tolerance * high:
            break
        middle = (low + high) / 2
        low, high = (middle, high) if middle < norm(x - y) else (low, middle)
    return high**power


@pytest.mark.parametrize("solver", [newton, bisection])
@pytest.mark.parametrize(("power", "verdict"), [(1, "unrefuted"), (1.01, "refuted")])
def test_a_loop_that_ends_at_a_tolerance_is_a_solver(black_box, solver, power, verdict):
    found = black_box(solver, params={"power": power}, calls=1000)
    assert found.findings["triangle"].verdict == verdict
    assert any(note.startswith("Solver error") for note in found.notes) is (power == 1)


def test_a_loop_that_ends_at_a_count_is_no_solver(black_box):
    def slightly_convex(x, y):
        total, at = 0.0, 0
        while at < len(x):
            total, at = total + abs(x[at] - y[at]), at + 1
        return total ** (1 + 1e-6)

    assert black_box(slightly_convex, calls=1000).findings["triangle"].verdict == "refuted"


@pytest.mark.parametrize(
    ("place", "low", "verdict"),
    [
        (lambda day: day // 30, 700_000, "refuted"),
        (lambda day: day // 30 / 4, 700_000, "refuted"),
        (lambda day: float(np.float16(day)), 40_000, "unrefuted"),
    ],
)
def test_near_whole_numbers_at_distance_0_count_unless_16_bits_explain_it(
    black_box, place, low, verdict
):
    domain = f"whole(low={low}, high={low + 20_000})"
    found = black_box(lambda x, y: abs(place(x) - place(y)), domain, calls=1000)
    assert found.findings["separation"].verdict == verdict


@pytest.mark.parametrize(
    ("kind", "offset", "spread", "seed"), [(np.float32, 1e6, 300, 0), (np.float64, 1e9, 10, 1)]
)
def test_listed_points_far_from_the_origin_neither_refute_nor_prove_euclid(
    kind, offset, spread, seed, opaque
):
    points = list(offset + spread * np.random.default_rng(seed).normal(size=(30, 3)))
    found = check(opaque(lambda x, y: by_dot_products(kind(x), kind(y))), domain=points)
    assert found["triangle"].verdict == "unrefuted"


@pytest.mark.parametrize(
    ("weight", "broken"),
    [(lambda e: 2.0**-e, False), (lambda e: float(e < 64), True)],
    ids=["swamped", "ignored"],
)
def test_an_element_lost_in_a_sum_differs_from_one_that_is_ignored(weight, broken):
    judge = judge_of(lambda x, y: sum(map(weight, x | y)) - sum(map(weight, x & y)), "sets", False)
    points = frozenset({26, 38}), frozenset({26, 38, 80})
    assert judge.rule(Case(SEPARATION, points, {}, (0.0,))).broken is broken


def test_a_deliberate_tolerance_refutes_separation():
    judge = judge_of(lambda x, y: 0 if norm(x - y) < 1e-3 else norm(x - y), "real", False)
    assert judge.rule(case_of(judge, SEPARATION, [1], [1.0005])).broken


@pytest.mark.parametrize("kind", [np.float64, np.float32], ids=["cancellation", "float32"])
@pytest.mark.parametrize("modes", [True, False], ids=["rounding modes", "none"])
def test_noise_is_a_note_that_gives_its_size(kind, modes, monkeypatch, black_box):
    if not modes:
        monkeypatch.setattr(excess, "directed_modes", tuple)
        monkeypatch.setattr(excess.noise, "directed_modes", tuple)
    domain = "real(dim=8, low=-100, high=100)"
    found = black_box(lambda x, y: by_dot_products(kind(x), kind(y)), domain, calls=3000)
    assert {finding.verdict for finding in found.findings.values()} == {"unrefuted"}
    assert any("the triangle inequality can be off by " in note for note in found.notes)


@pytest.mark.skipif(not rounding.directed_modes(), reason="no rounding modes here")
def test_the_rounding_mode_is_restored_after_an_exception():
    one, tiny, up = float("1"), float("1e-30"), rounding.directed_modes()[1]
    assert rounding.under(up, lambda: one + tiny) > 1
    with pytest.raises(ZeroDivisionError):
        rounding.under(up, lambda: one / 0)
    assert one + tiny == 1


@pytest.mark.parametrize(("width", "unit"), [(1, 3), (60, 60)])
def test_quantisation_steps_of_any_height_break_separation(opaque, width, unit):
    report = axiomcheck.check(
        opaque(lambda x, y: abs(x // width - y // width) / unit), domain="scalar"
    )
    assert report["separation"].verdict == "refuted"


@pytest.mark.parametrize("low", [0, 0.5, 2])
def test_saturation_in_half_precision_is_rounding(opaque, low):
    def d(x, y):
        return float(abs(np.float16(np.tanh(x)) - np.float16(np.tanh(y))))

    report = axiomcheck.check(opaque(d), domain=f"scalar(low={low}, high=100)")
    assert report["separation"].verdict == "unrefuted"


def test_a_sum_that_wraps_around_is_no_overflow_of_floats():
    def wrapping(a, b):
        return int(np.uint8(200) + np.uint8(56 + 40 * min(abs(len(a) - len(b)), 2) ** 2))

    assert check(wrapping, domain="strings", calls=600)["triangle"].verdict == "refuted"


def test_no_tolerance_is_advised_for_a_failure_by_whole_numbers():
    report = check(lambda a, b: abs(a - b) // 1024, domain="whole", calls=600)
    assert report["triangle"].verdict == "refuted" and "--tolerance" not in repr(report)
