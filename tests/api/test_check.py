import json
import math
import re
from functools import partial

import numpy as np
import pytest
from hypothesis import strategies as st

import axiomcheck
from axiomcheck import InputError, domains

check = partial(axiomcheck.check, calls=400)


def power(x, y, p):
    return np.sum(np.abs(x - y) ** p)


def closure(p):
    return lambda x, y: power(x, y, p)


class Model:
    p = 2

    def distance(self, x, y):
        return power(x, y, self.p)

    __call__ = distance


@pytest.mark.parametrize(
    "squared",
    [
        lambda x, y: power(x, y, 2),
        closure(2),
        partial(power, p=2),
        Model().distance,
        Model(),
        "squared_euclidean",
        "scipy.spatial.distance:sqeuclidean",
        "sum((x - y)^2)",
    ],
)
def test_every_kind_of_callable_and_target(squared):
    x, y, z = check(squared)["triangle"].points
    assert power(x, z, 2) > power(x, y, 2) + power(y, z, 2)


def test_compiled_functions():
    import numba

    squared = numba.njit(lambda x, y: (x - y) ** 2)
    assert check(squared, domain="scalar")["triangle"].verdict == "refuted"
    assert {finding.verdict for finding in check(math.dist).values()} <= {"proved", "unrefuted"}


@pytest.mark.parametrize(
    "domain", ["scalar", domains.scalar, domains.scalar(low=0), st.integers(-9, 9), [0, 1, 2]]
)
def test_every_way_to_give_a_domain(domain):
    assert check(lambda x, y: (x - y) ** 2, domain=domain)["triangle"].verdict == "refuted"


def test_parameters_as_values_and_as_text():
    assert check(power, params={"p": 2})["triangle"].verdict == "refuted"
    assert check(power, params="p=1")["triangle"].verdict == "proved"
    assert check("minkowski", params="p=inf")["triangle"].verdict == "proved"


@pytest.mark.usefixtures("forgetting")
def test_a_registration_brings_its_domain():
    @axiomcheck.register(name="tiny", domain=[0, 1])
    def squared(x, y):
        return (x - y) ** 2

    assert check("tiny")["triangle"].verdict == check(squared)["triangle"].verdict == "proved"
    assert check(squared, domain=[0, 1, 2])["triangle"].verdict == "refuted"
    assert axiomcheck.load("tiny") is squared


@pytest.mark.parametrize(
    "arguments",
    [
        {"calls": 0},
        {"calls": 1.5},
        {"seed": -1},
        {"timeout": math.nan},
        {"domain": 3},
        {"params": 3},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        check("manhattan", **arguments)


def test_a_property_is_read_like_an_axiom():
    assert check("cosine", properties="translation")["translation"].verdict == "refuted"
    with pytest.raises(InputError, match="Unknown property"):
        check("cosine", properties=["rotation"])


def test_a_report_in_each_format(shell):
    report = axiomcheck.check("cosine", calls=300)
    done = shell.check("cosine", "--json", "-", "--report", "page.md")
    assert f"{report}\n" == done.stderr[-len(str(report)) - 1 :]
    assert report.to_json() == done.stdout
    page = (shell.folder / "page.md").read_text(encoding="utf-8")
    without_figures = re.sub(r"(## Where .*\n\n.*\n\n)?!\[.*\n\n", "", page)
    assert report.to_markdown() == without_figures != page
    assert "$$d(x, y) = " in report._repr_markdown_()
    assert "$`" not in report._repr_markdown_()


def test_a_report_has_no_truth_value_and_names_its_keys():
    report = check("correlation")
    assert report.undefined[0].outcome == "returned nan"
    with pytest.raises(TypeError, match="assert_metric"):
        bool(report)
    with pytest.raises(KeyError, match="nonnegativity"):
        report["non-negativity"]


def test_a_sweep_finds_where_minkowski_becomes_a_metric():
    report = axiomcheck.sweep("minkowski", params="p=0.25..4")
    below, *_, above = report["triangle"]
    assert (below.verdict, below.span.low) == ("refuted", 0.25)
    assert (above.verdict, above.span.low, above.span.high) == ("proved", 1, 4)
    assert "1 ≤ p ≤ 4" in str(report)
    assert "data:image/png" in report._repr_markdown_()
    assert json.loads(report.to_json())["results"][0]["parameter"] == "p"


def test_every_public_name_exists():
    assert all(getattr(axiomcheck, name) for name in axiomcheck.__all__)
