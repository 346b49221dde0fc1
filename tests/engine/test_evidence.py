"""The order of evidence: the function's own answers, then its formula, then a guess."""

import json
import math
import threading
import warnings

import numpy as np
import pytest
from numpy.linalg import norm

from axiomcheck import audit, check
from axiomcheck._certify.match import Match

either_way = pytest.mark.parametrize("hidden", [False, True], ids=["formula", "black box"])


def verdicts(report):
    return {key: finding.verdict for key, finding in report.items()}


def refuted(report):
    return {key for key, verdict in verdicts(report).items() if verdict == "refuted"}


def manhattan(x, y):
    return np.abs(x - y).sum()


class TestAFormulaThatIsNotTheFunction:
    def test_it_is_set_aside_at_once_if_samples_show_it(self, misread):
        misread("sum(abs(x-y))")
        report = check(lambda x, y: manhattan(x, y) ** 2, domain="real")
        assert "proved" not in verdicts(report).values()
        assert "set aside" in report["symmetry"].reason

    def test_the_match_visits_the_constants_of_the_code(self, misread):
        misread("sum(abs(x-y)) + 0*sum(x - 999)")
        report = check(lambda x, y: 1 if x[0] == -999 else manhattan(x, y), domain="real")
        assert "set aside" in report["identity"].reason

    def test_a_violation_that_only_the_search_meets_ends_every_proof(self, misread, monkeypatch):
        misread("sum(abs(x-y))")
        monkeypatch.setattr("axiomcheck._engine.prepare.match", lambda *_: Match())
        report = check(lambda x, y: manhattan(x, y) * (12 if manhattan(x, y) > 4 else 1))
        assert refuted(report) == {"triangle"}
        assert "proved" not in verdicts(report).values()
        assert any("calling the function alone" in note for note in report.notes)


class TestResidues:
    def test_a_negative_one_is_a_note(self):
        def mixed(x, y):
            return 0.9 * manhattan(x, y) + 0.1 * norm(x - y) + (1 - 0.9 - 0.1) * np.any(x != y)

        assert not refuted(check(mixed))

    @pytest.mark.parametrize("rest", [1 - 0.7 - 0.3, np.cos(np.pi / 2)])
    def test_a_positive_one_separates_nothing_but_keeps_the_triangle(self, rest):
        report = check(
            lambda x, y: np.array([0.7, 0.3, rest]) @ np.abs(x - y), domain="real(dim=3)"
        )
        assert report["separation"].verdict != "proved"
        assert report["triangle"].verdict == "proved"

    def test_a_small_constant_with_none_beside_it_means_what_it_says(self):
        report = check(lambda x, y: 1.380649e-23 * math.e * manhattan(x, y))
        assert set(verdicts(report).values()) == {"proved"}

    def test_an_epsilon_added_on_purpose_still_breaks_identity(self):
        report = check(lambda x, y: np.sqrt(np.sum((x - y) ** 2) + np.finfo(float).eps))
        assert refuted(report) == {"identity"}

    def test_a_bound_is_read_as_the_same_number_in_the_code_is(self):
        ring = lambda x, y: min(abs(x - y), 3 * 1.1 - abs(x - y))  # noqa: E731
        assert refuted(check(ring, domain=f"scalar(low=0, high={3 * 1.1})")) == {"separation"}

    def test_the_end_of_a_range_too(self):
        report = check("(49*w - 1)*sum(abs(x-y))", params="w>=1/49")
        assert verdicts(report)["nonnegativity"] == "proved"


class TestLargeErrors:
    def test_a_rounding_error_that_tips_a_branch_at_ordinary_points_is_a_bug(self, opaque):
        def tipped(x, y):
            # Only to the nearest do ten tenths fall short of 1 by exactly this much.
            return abs(x - y) + (x < y and np.cumsum([0.1 + 0 * x] * 10)[-1] == 0.9999999999999999)

        assert "symmetry" in refuted(check(opaque(tipped), domain="scalar(low=0, high=1)"))

    @either_way
    def test_honest_rounding_of_that_size_is_in_the_headline(self, hidden, opaque):
        def by_dot_products(x, y):
            x, y = x.astype(np.float32), y.astype(np.float32)
            return np.sqrt(max(x @ x + y @ y - 2 * (x @ y), 0))

        function = opaque(by_dot_products) if hidden else by_dot_products
        report = check(function, domain="real(dim=8, low=495, high=505)")
        assert not refuted(report)
        assert "numerically unsafe: rounding breaks the triangle" in repr(report).split("\n")[0]
        assert "numerically unsafe" in report.to_markdown().split("## ")[0]
        assert "unsafe" not in repr(check(function, domain="real(dim=8, low=-1, high=1)"))

    def test_rounding_at_enormous_points_is_not(self):
        assert "unsafe" not in repr(check(lambda x, y: np.sqrt(max(x @ x + y @ y - 2 * x @ y, 0))))


class TestInfinity:
    @either_way
    def test_a_cut_off_breaks_the_triangle_inequality(self, hidden, opaque):
        cut = lambda x, y: norm(x - y) if norm(x - y) <= 10 else math.inf  # noqa: E731
        report = check(opaque(cut) if hidden else cut)
        assert refuted(report) == {"triangle"}
        assert not report.undefined
        assert (
            json.loads(report.to_json())["results"][0]["axioms"]["triangle"]["values"][0] == "inf"
        )

    def test_parts_that_are_infinitely_far_apart_break_nothing(self):
        report = check(lambda x, y: abs(x - y) if (x > 0) == (y > 0) else math.inf, domain="scalar")
        assert not refuted(report)
        assert not report.undefined

    @pytest.mark.parametrize(
        "function",
        [
            lambda x, y: abs(np.exp(x) - np.exp(y)),
            lambda x, y: np.log(np.exp(abs(x - y))),
            np.errstate(all="ignore")(
                lambda x, y: np.sqrt(np.sqrt(np.abs(x - y) ** 400)) ** 0.01 + 0
            ),
        ],
    )
    def test_an_overflow_is_no_distance(self, function, opaque):
        assert "triangle" not in refuted(check(opaque(function), domain="scalar"))

    def test_nor_is_a_division_by_zero(self):
        report = check(lambda x, y: manhattan(x, y) / manhattan(x, -y), calls=1500)
        assert "returned inf" in [case.outcome for case in report.undefined]


class TestDimension1:
    def test_a_function_of_tuples_gets_tuples(self):
        report = check(lambda p, q: 0 if p == q else math.dist(p, q) ** 2)
        assert refuted(report) == {"triangle"}
        assert any("as tuples" in note for note in report.notes)

    def test_so_one_that_is_a_metric_only_on_the_line_is_refuted(self):
        def least_gap(p, q):
            return 0 if p == q else min(abs(a - b) for a, b in zip(p, q, strict=True))

        assert (
            refuted(check(least_gap))
            == refuted(check(least_gap, domain="real"))
            == {"separation", "triangle"}
        )

    def test_a_function_of_strings_gets_strings(self):
        def mismatches(a, b):
            return 0 if a == b else sum(a[k] != b[k] for k in range(min(len(a), len(b))))

        assert str(check(mismatches, calls=200)).startswith("mismatches on strings")

    def test_a_function_of_one_number_stays_there(self):
        report = check(lambda x, y: abs(x.item() - y.item()))
        assert set(verdicts(report).values()) == {"proved"}


@pytest.mark.parametrize(
    "text", ["mean(x) - mean(y)", "abs(x[0] - y[0])*(x[0] > 5)*(y[0] > 5) + sum(x - y)"]
)
def test_a_repair_still_tells_points_apart(text):
    assert not json.loads(check(text).to_json())["results"][0]["repairs"]


def test_a_repair_does_not_hide_a_zero_that_remains():
    def unit(text):
        counts = np.ones(3, np.float32) + [text.count(letter) for letter in "abc"]
        return (counts / np.linalg.norm(counts)).astype(np.float32)

    report = check(lambda x, y: 1 - float(unit(x) @ unit(y)), domain="strings", calls=1000)
    assert report["separation"].verdict == "refuted"
    fixes = " ".join(repr(report).split()).split("Fix:")[1:]
    assert fixes
    assert all("Refuted: separation" in fix for fix in fixes)


def test_checks_in_threads_leave_warnings_as_they_were():
    from flint import ctx

    check("cosine", calls=2000)  # libraries add filters of their own when they are imported
    before, reports = (list(warnings.filters), np.geterr(), ctx.prec), []

    def work():
        reports.append(check("cosine", calls=2000))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (warnings.filters, np.geterr(), ctx.prec) == before
    assert len({report.to_json() for report in reports}) == 1


def test_other_threads_are_still_warned_during_a_check():
    def noisy(x, y):
        warnings.warn("ours", stacklevel=1)
        thread = threading.Thread(target=warnings.warn, args=["theirs"])
        thread.start()
        thread.join()
        return abs(x - y)

    with warnings.catch_warnings(record=True, action="always") as caught:
        check(noisy, domain=[1, 2])
    assert {str(warning.message) for warning in caught} == {"theirs"}


class TestTolerance:
    @staticmethod
    def solved(x, y):
        return abs(x - y) + 1e-6 * math.sin(40 * x + 17 * y) ** 2 * (x != y)

    def test_a_tiny_failure_names_the_option_and_that_value_passes(self, opaque):
        report = check(opaque(self.solved), domain="scalar")
        assert refuted(report) == {"symmetry", "triangle"}
        advised = max(float(n.split()[-1][:-1]) for n in report.notes if "--tolerance" in n)
        again = check(opaque(self.solved), domain="scalar", tolerance=advised)
        assert not refuted(again)
        assert any(note.startswith("Within the tolerance") for note in again.notes)

    def test_a_larger_failure_is_still_found_and_shown_beyond_it(self):
        report = check("sum((x-y)^2)", tolerance=50)
        direct, *legs = report["triangle"].witnesses[0].values
        assert direct > sum(legs) + 50
        assert not any("--tolerance" in note for note in report.notes)

    def test_in_the_shell_and_the_settings(self, shell):
        text = "abs(x-y) + 0.000001*(x < y)"
        assert shell.check(text, "--domain", "scalar").exit_code == 1
        assert shell.check(text, "--domain", "scalar", "--tolerance", 1e-5).exit_code == 0
        assert shell.check(text, "--tolerance", -1).exit_code == 2
        entry = f'target = "{text}"\nname = "mine"\ndomain = "scalar"\ntolerance = 1e-5'
        shell.write("pyproject.toml", f"[[tool.axiomcheck.distances]]\n{entry}")
        assert shell.check("mine").exit_code == 0


class TestUltrametric:
    def test_on_a_function_it_changes_neither_class_nor_exit_code(self, shell):
        done = shell.check("euclidean", "--property", "ultrametric", "--report", "page.md")
        assert done.exit_code == 0
        line = "d(x,z) = 2  >  max(d(x,y), d(y,z)) = max(1, 1) = 1"
        assert line in done.stdout
        assert "print(max(d(x, y), d(y, z)))  # 1.0" in (shell.folder / "page.md").read_text()

    def test_on_a_matrix_and_on_rows(self):
        tree = [[0, 1, 3], [1, 0, 3], [3, 3, 0]]
        assert audit(tree, properties="ultrametric")["ultrametric"].verdict == "proved"
        assert "ultrametric" not in audit(tree)
        line = audit([[0], [1], [3]], metric="euclidean", properties="all")
        assert line["ultrametric"].points == ("0", "1", "2")
        assert "the ultrametric inequality" in line.to_markdown()

    def test_it_falls_with_a_premise(self, shell):
        (result,) = shell.results("sum(max(x-y, 0))", "--property", "ultrametric")
        found = result["properties"]["ultrametric"]
        assert (found["verdict"], found["premise"], len(found["points"])) == (
            "refuted",
            "symmetry",
            2,
        )
