"""The recogniser of edit distances: what it accepts, and that it accepts nothing else."""

import ast
import inspect
import itertools
import linecache
import math
import random
import runpy
import sys
import textwrap
from fractions import Fraction
from pathlib import Path

import pytest

import axiomcheck
from axiomcheck import domains
from axiomcheck._formula.alignment import Alignment, Costs
from axiomcheck._prove.alignment import prove_alignment
from axiomcheck._trace.alignment import agreeing_length

STYLES = {
    style.__name__: style
    for style in runpy.run_path(str(Path(__file__).with_name("edit_distances.py")))["STYLES"]
}
UNIT = Costs(1, 1, 1)
AXIOMS = ["nonnegativity", "identity", "separation", "symmetry", "triangle"]
MUTANTS = 50
_files = itertools.count()


def defined(source, name="d"):
    source = f"import functools\nimport numpy as np\n{source}"
    file, scope = f"<edit distance {next(_files)}>", {}
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    exec(compile(source, file, "exec"), scope)
    return scope[name]


def changed(style, *edits):
    source = inspect.getsource(STYLES[style])
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return defined(source, style)


def reach(function, costs=UNIT, most=5, **params):
    return agreeing_length(function, params, costs, range(most + 1), True, math.inf)


def pairs(most):
    """Each pair of words of up to `most` letters from three, and one with no letter in common."""
    words = ["".join(w) for n in range(most + 1) for w in itertools.product("abc", repeat=n)]
    return [(x, y) for x in words for y in words if x[:1] in "a"] + [("a" * most, "b" * most)]


def weighted(a, b, insert, delete, replace):
    row = [j * insert for j in range(len(b) + 1)]
    for p in a:
        above, row = row, [row[0] + delete]
        for j, q in enumerate(b):
            row.append(min(above[j] + replace * (p != q), above[j + 1] + delete, row[j] + insert))
    return row[-1]


def weighted_with_branches(a, b, insert, delete, replace):
    row = [j * insert for j in range(len(b) + 1)]
    for p in a:
        above, row = row, [row[0] + delete]
        for j, q in enumerate(b):
            other = min(above[j] + replace, above[j + 1] + delete, row[j] + insert)
            row.append(above[j] if p == q else other)
    return row[-1]


@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_recognised(style):
    assert reach(STYLES[style]) == 5


@pytest.mark.parametrize("function", [weighted, weighted_with_branches])
@pytest.mark.parametrize("costs", [(2, 2, 3), (1, 2, 1), (1, 1, 5), (0, 1, 1), (1, 1, 0.5)])
def test_constant_costs_are_recognised_and_no_others(function, costs):
    params = dict(zip(Costs._fields, costs, strict=True))
    exact = Costs(*map(Fraction, costs))
    assert reach(function, exact, **params) == 5
    assert all(function(x, y, *costs) == exact.distance(x, y) for x, y in pairs(3))
    assert reach(function, exact._replace(insert=exact.insert + 1), **params) == 0


def test_negative_costs_are_not_recognised():
    """With these, the diagonal step is not the cheapest where the letters are equal."""
    costs = Costs(-1, -1, 1)
    assert weighted_with_branches("a", "a", *costs) != costs.distance("a", "a")
    assert reach(weighted_with_branches, costs, **costs._asdict()) is None


def test_replacements_may_be_left_out_only_if_they_are_never_cheaper():
    without = changed("table_with_branches", "- 1], table[i - 1][j - 1])", "- 1])")
    assert reach(without, Costs(1, 1, 2)) == 5
    assert reach(without, Costs(1, 1, Fraction(3, 2))) == 0


@pytest.mark.parametrize(
    "style, edits, longest",
    [
        # A cap on the cells, or on the result.
        ("two_rows", ("min(row[j + 1]", "min(3, row[j + 1]"), 3),
        ("two_rows", ("return row[-1]", "return min(row[-1], 3)"), 3),
        ("two_rows", ("    row = list", "    a, b = a[:4], b[:4]\n    row = list"), 4),
        # A band that leaves out the cells far from the diagonal.
        ("two_rows", ("(a[i] != b[j])))", "(a[i] != b[j])) if abs(i - j) < 3 else 99)"), 3),
        # Each of the three steps is needed.
        ("two_rows", ("row[j + 1] + 1, ", ""), 1),
        ("two_rows", ("below[j] + 1, ", ""), 1),
        ("two_rows", ("a[i] != b[j]", "a[i] != b[j] or a[i] == 'é'"), 0),
        ("two_rows", ("a[i] != b[j]", "a[i] is not b[j]"), 0),
        ("two_rows", ("a[i] != b[j]", "a[i] != b[0]"), 1),
        ("two_rows", ("a[i] != b[j]", "a[i].lower() != b[j].lower()"), 0),
        # The real code raises if a variable has no value yet, even one that it has no use for.
        ("two_rows", ("    return row", "    unused = [below]\n    return row"), None),
        # The answer for equal words counts too.
        ("one_row_with_shortcuts", ("return 0", "return int(len(a) > 2)"), 2),
        ("one_row_with_shortcuts", ("a == b:", "a[:3] == b[:3]:"), 0),
        ("one_row_with_shortcuts", ("row[j] + 1 < best", "row[j] + 1 > best"), 0),
        # Rows that are one list, and number types that wrap around.
        ("table_with_branches", ("[[0] * (len(b) + 1) for _ in range(len(a) + 1)]",
                                 "[[0] * (len(b) + 1)] * (len(a) + 1)"), 0),
        ("numpy_table", ("dtype=int", "dtype='uint8'"), None),
        # A memo whose key leaves out an argument, or which gives something else back.
        ("memo", ("(i, j) in known", "(i, i) in known", "known[i, j]", "known[i, i]"), 1),
        ("memo", ("            return known[i, j]", "            return known[i, j] + 1"), 1),
        ("memo", ("    known = {}\n", "", "(a, b):", "(a, b, known={}):"), None),
    ],
)  # fmt: skip
def test_a_variant_is_recognised_only_as_far_as_it_agrees(style, edits, longest):
    found = reach(changed(style, *edits))
    assert found is None or (longest is not None and found <= longest)


def test_a_table_of_whole_numbers_truncates_a_fractional_cost():
    edits = "int(a[i - 1] != b[j - 1])", "0.5 * (a[i - 1] != b[j - 1])"
    half = Costs(1, 1, Fraction(1, 2))
    assert reach(changed("numpy_table", *edits), half) == 0
    assert reach(changed("numpy_table", *edits, "dtype=int", "dtype=float"), half) == 5


@pytest.mark.parametrize(
    "body",
    [
        # The real cache keeps the value from before the change.
        """
        extra = 1
        @functools.cache
        def f():
            return extra
        f()
        extra = 0
        return levenshtein(a, b) + f()
        """,
        # Only one arm of the real code fills the cache before the change.
        """
        extra = 0
        @functools.cache
        def f():
            return extra
        if a and b:
            unused = f() if a[0] == b[0] else 0
        extra = len(a)
        return levenshtein(a, b) + f()
        """,
        # A write in a cached function happens on its first call, whichever arm makes it.
        """
        calls = []
        @functools.cache
        def f():
            calls.append(1)
            return 0
        if a and b:
            unused = f() if a[0] == b[0] else 0
        return levenshtein(a, b) + len(calls) - int(bool(a and b))
        """,
        # An iterator is used up by one arm only.
        """
        rest = enumerate(a)
        if a and b and a[0] == b[0]:
            list(rest)
        return levenshtein(a, b) + (len(list(rest)) if b else 0)
        """,
        # The length of a list depends on the letters.
        """
        seen = []
        if a and b and a[0] == b[0]:
            seen.append(1)
        return levenshtein(a, b) + len(seen)
        """,
        # Two keys are one if their letters are equal.
        """
        seen = {}
        if a and b:
            seen[a[0]] = 1
            return levenshtein(a, b) + (b[0] in seen)
        return levenshtein(a, b)
        """,
        # The text of a cost depends on its value.
        """
        if a and b:
            return levenshtein(a, b) + len("%s" % (a[0] == b[0])) - len("%s" % (a[0] != b[0]))
        return levenshtein(a, b)
        """,
        # A variable is set after the branch in which one arm has left the turn.
        """
        extra = 0
        for p in a[:1]:
            for q in b[:1]:
                if p != q:
                    if p != q:
                        continue
                extra = 1
        return levenshtein(a, b) + extra
        """,
        # NumPy's truth values add up as `or` does, though they are equal to 1.
        """
        if a and b:
            same = a[0] == b[0]
            return levenshtein(a, b) + (same + 1) - int(same + (np.int64(1) == 1))
        return levenshtein(a, b)
        """,
        # The names of the translation are not the code's to set.
        """
        _0item = 1
        for extra in [0]:
            pass
        for extra in [0]:
            extra = _0item
        return levenshtein(a, b) + extra
        """,
    ],
)
def test_state_that_depends_on_the_letters_is_refused(body):
    correct = inspect.getsource(STYLES["two_rows"]).replace("two_rows", "levenshtein")
    d = defined(f"{correct}\ndef d(a, b):{textwrap.indent(textwrap.dedent(body), '    ')}")
    assert any(d(x, y) != UNIT.distance(x, y) for x, y in pairs(1))
    assert reach(d) in (None, 0)


@pytest.mark.parametrize(
    "source",
    [
        # The cache keeps a result from before the change.
        """
        EXTRA = 1
        @functools.cache
        def d(a, b):
            return levenshtein(a, b) + EXTRA
        d("a", "a")
        EXTRA = 0
        """,
        """
        @functools.wraps(levenshtein)
        @functools.cache
        def d(a, b):
            return levenshtein(a, b) + 1
        """,
        """
        def d(a, b):
            least = functools.cache(min)
            return levenshtein(a, b) if least(len(a), len(b)) else 0
        """,
        # A cache takes NumPy's True for 1, though it adds up otherwise.
        """
        def d(a, b):
            @functools.cache
            def twice(pair):
                return int(1 if pair[0] + pair[0] == 2 else 0)
            twice((np.int64(1) == 1, 0))
            return levenshtein(a, b) + twice((1, 0)) - 1
        """,
        """
        def d(a, b):
            row = [1]
            row += np.ones(1, dtype=int)
            return levenshtein(a, b) + row[0] - 1
        """,
        # Floats are rounded.
        """
        def d(a, b):
            return int(levenshtein(a, b) + 0.4 - 0.4)
        """,
        """
        def d(a, b):
            if len(a) != 1 or len(b) != 1:
                return levenshtein(a, b)
            return (9007199254740992 if a[0] == b[0] else 9007199254740993) + -9007199254740992.0
        """,
        pytest.param(
            """
            def d(a, b):
                seen = []
                def f(x: seen.append(1)):
                    pass
                return levenshtein(a, b) + len(seen)
            """,
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="annotations are lazy"),
        ),
        """
        __extra, _Words__extra = 0, 1
        class Words:
            @staticmethod
            def d(a, b):
                return levenshtein(a, b) + __extra
        d = Words.d
        """,
    ],
)
def test_what_python_does_unlike_the_translation_is_refused(source):
    correct = inspect.getsource(STYLES["two_rows"]).replace("two_rows", "levenshtein")
    d = defined(correct + textwrap.dedent(source))
    assert any(d(x, y) != UNIT.distance(x, y) for x, y in pairs(1))
    assert reach(d) in (None, 0)


def test_the_function_is_called_on_each_pair_of_lengths():
    """The translation takes the minimum of an iterator, which NumPy hands back as it is."""
    rare = "    if len(a) == 13 and len(b) == 2: 1 + np.min(reversed([0]))\n    return row"
    d, domain = changed("two_rows", "    return row", rare), domains.strings(max_size=13)
    assert reach(d, most=13) == 13
    assert not axiomcheck.check(d, domain=domain, calls=200)["triangle"].proof


@pytest.mark.parametrize(
    "source",
    [
        """
        def d(a, b):
            @functools.cache
            def f(cell):
                i, j = cell
                if not i or not j:
                    return i + j
                replaced = f((i - 1, j - 1)) + (a[i - 1] != b[j - 1])
                return min(replaced, f((i - 1, j)) + 1, f((i, j - 1)) + 1)
            return f((len(a), len(b)))
        """,
        """
        def d(a, b):
            row = list(range(len(b) + 1))
            for i, p in enumerate(a):
                ways = [min(u + (p != q), v + 1) for q, (u, v) in zip(b, zip(row, row[1:]))]
                row = [i + 1]
                for way in ways:
                    row.append(min(way, row[-1] + 1))
            return row[-1]
        """,
    ],
)
def test_tuples_may_be_cached_and_unpacked(source):
    assert reach(defined(textwrap.dedent(source))) == 5


def test_source_that_was_edited_after_import_is_not_trusted():
    wrong = changed("two_rows", "below[j] + 1", "below[j] + 2")
    file = wrong.__code__.co_filename
    *head, lines, _ = linecache.cache[file]
    lines = [line.replace("below[j] + 2", "below[j] + 1") for line in lines]
    linecache.cache[file] = *head, lines, file
    assert reach(wrong) is None


def mutant(style, rng):
    tree = ast.parse(inspect.getsource(STYLES[style]))
    parts = list(ast.walk(tree))
    names = sorted({p.id for p in parts if isinstance(p, ast.Name)} | {"max"})
    kinds = ast.Name | ast.Constant | ast.BinOp | ast.Compare | ast.Call
    part = rng.choice([p for p in parts if isinstance(p, kinds)])
    match part:
        case ast.Constant(int(number)):
            part.value = number + rng.choice([-1, 1, 2])
        case ast.Name(name):
            part.id = rng.choice([n for n in names if (len(n) == 1) == (len(name) == 1)])
        case ast.BinOp():
            part.op = rng.choice([ast.Add(), ast.Sub(), ast.Mult()])
        case ast.Compare():
            part.ops = [rng.choice([ast.Eq(), ast.NotEq(), ast.Lt(), ast.GtE()])]
        case ast.Call(_, [_, _, *_] as arguments):
            arguments.pop(rng.randrange(len(arguments)))
    return ast.unparse(tree)


@pytest.mark.parametrize("style", STYLES)
def test_no_mutant_is_recognised_where_it_differs(style):
    rng, reached = random.Random(0), set()
    for source in sorted({mutant(style, rng) for _ in range(MUTANTS)}):
        try:
            d = defined(source, style)
        except (AttributeError, NameError, TypeError):  # its decorator was changed
            continue
        reached.add(longest := reach(d, most=3))
        for x, y in pairs(longest) if longest is not None else []:
            assert d(x, y) == UNIT.distance(x, y), source
    assert {0, 3} <= reached


@pytest.mark.parametrize(
    "costs, open_laws",
    [
        (Costs(1, 1, 1), []),
        (Costs(1, 2, 1), ["symmetry"]),
        (Costs(1, 1, 0), ["separation"]),
        (Costs(0, 0, 1), ["separation"]),
        (Costs(1, 1, -1), AXIOMS),
    ],
)
def test_each_law_needs_its_condition_on_the_costs(costs, open_laws):
    proved = prove_alignment(Alignment(costs, 8, True, "character"), [*AXIOMS, "ultrametric"])
    assert list(proved.reasons) == [*open_laws, "ultrametric"]
    assert list(proved.proofs) == [key for key in AXIOMS if key not in open_laws]


@pytest.mark.parametrize(
    "domain, scope",
    [
        (domains.strings(max_size=6), "up to 6 characters"),
        (domains.tokens(min_size=1, max_size=6), "up to 6 words"),
    ],
)
def test_a_proof_covers_a_domain_with_a_max_size(domain, scope):
    report = axiomcheck.check("levenshtein", domain=domain, calls=200)
    assert all(report[key].proof.scope.startswith(scope) for key in AXIOMS)
    assert any(step.cited for step in report["triangle"].proof.steps)


def test_a_longer_domain_gets_a_partial_proof():
    report = axiomcheck.check("levenshtein", calls=200)
    assert report["triangle"].verdict == "unrefuted"
    assert report["triangle"].partial == "up to 12 characters"
    assert "proved for up to 12" in " ".join(repr(report).split())


def test_a_band_is_not_proved_beyond_where_it_agrees():
    banded = changed("two_rows", "(a[i] != b[j])))", "(a[i] != b[j])) if abs(i - j) < 5 else 99)")
    report = axiomcheck.check(banded, domain=domains.strings(max_size=6), calls=200)
    assert not any(report[key].proof for key in AXIOMS)
    assert report["identity"].partial == "up to 5 characters"
