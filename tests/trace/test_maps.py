"""Each way in which a map can differ from its sample, beside ordinary maps that keep a formula."""

import textwrap
import zlib

import numpy as np
import pytest

from axiomcheck._trace import Untraceable, trace

PRELUDE = """
import collections, decimal, functools, itertools, re, warnings, zlib
from random import sample
import numpy as np
from numpy.linalg import norm

TABLE, SEEN, BUFFER = {"paris": np.arange(3.0)}, {}, np.zeros(3)
TAGS = collections.defaultdict(lambda: len(TAGS))
def counts(t):
    return np.bincount([ord(c) % 3 for c in t], minlength=3)
def bag(t):
    return counts(t) * 1.0
def look_up(t):
    return TABLE[t] if t in TABLE else bag(t)
cached = functools.cache(bag)
@functools.cache
def cached_year(t):
    return np.ones(1) if t.isdecimal() and len(t) == 2 * 2 else bag(t)
LINK = re.compile(r"https?://\\S+")
MIXED = {"rome": np.ones(3, np.uint8), "oslo": np.ones(3)}
def bump(seen, key):
    seen[key] = seen.get(key, 0) + 1
    return seen[key]
class Model:
    width = 3
    def __init__(self):
        self.rng, self.limit, self.ids = np.random.default_rng(0), 512, itertools.count()
    def shorten(self, t):
        return t[: self.limit]
model = Model()
"""
EUCLIDEAN = "return norm(f(x) - f(y))"


def traced(folder, f="return bag(t)", d=EUCLIDEAN, example="abc", **options):
    f, d = (textwrap.indent(body, "    ") for body in (f, d))
    source = f"{PRELUDE}\ndef f(t, extra=None):\n{f}\ndef d(x, y):\n{d}\n"
    (folder / "mine.py").write_text(source)
    scope = {"__name__": "mine"}
    exec(compile(source, str(folder / "mine.py"), "exec"), scope)
    return trace(scope["d"], None, {}, example, **options)


def rarely(statements):
    return f"if len(t) > 512:\n{textwrap.indent(statements, '    ')}\nreturn bag(t)"


@pytest.mark.parametrize(
    "f",
    [
        "return np.array([len(t), int(t) if t.isdecimal() else 0])",
        "return counts(t) * 10**12",
        "return np.array([len(t), 0], 'm8[ns]').astype('int64')",
    ],
)
def test_integers_that_are_not_counts_need_a_conversion_to_floats(f, tmp_path):
    with pytest.raises(Untraceable, match="wrap around"):
        traced(tmp_path, f, "return np.abs(f(x) - f(y)).sum()")
    assert traced(tmp_path, f, "return norm(f(x).astype(float) - f(y).astype(float))").through


def test_counts_are_disclosed_as_unbounded(tmp_path):
    formula = traced(tmp_path, "return counts(t)", "return np.abs(f(x) - f(y)).sum()")
    assert "unbounded" in formula.reading[0]


@pytest.mark.parametrize(
    ("d", "reason"),
    [
        ("a = f(x)\na -= f(y)\nreturn norm(a)", "stored array"),
        ("a = f(x)[None]\nnp.subtract(a, f(y), out=a)\nreturn norm(a)", "stored array"),
        ("e = {'query': x}\nreturn norm(f(x, e) - f(y, e))", "can reach a point"),
        ("e = lambda: x\nreturn norm(f(x, e) - f(y, e))", "can reach a point"),
        *(
            (f"with {setting}:\n    a = f(x)\nreturn norm(a - f(y))", "changes something")
            for setting in ("np.errstate(all='raise')", "decimal.localcontext(prec=3)")
        ),
        ("return norm(f(x) - f(y), axis=-1).min()", "over the rows"),
        ("a = f(x)\nreturn norm(a - f(y)) / len(a)", "uses the length"),
        ("a = f(x)\nreturn norm(a - f(y)) / a.shape[0]", "uses the length"),
        ("return np.abs(f(x) - f(y)).astype(int).sum()", "may be NaN"),
    ],
)
def test_a_distance_that_could_notice_an_unusual_map_has_no_formula(d, reason, tmp_path):
    with pytest.raises(Untraceable, match=reason):
        traced(tmp_path, d=d)


def test_map_may_hide_a_stop_iteration(tmp_path):
    with pytest.raises(Untraceable, match="StopIteration"):
        traced(tmp_path, "return next(map(bag, [t]))", "a, b = map(f, (x, y))\nreturn norm(a - b)")


@pytest.mark.parametrize(
    "f",
    [
        rarely("t = t[model.rng.integers(9) :]"),
        rarely("t = sample(t, 512)"),
        rarely("import random\nt = random.sample(t, 512)"),
        rarely("return np.random.default_rng().normal(size=3)"),
        rarely("return bag(t) + next(model.ids)"),
        rarely("return bag(t) + TAGS[t]"),
        rarely("return bag(t) + bump(SEEN, t)"),
        rarely("setattr(model, 'limit', 1)"),
        rarely("n, seen = 1, SEEN\nseen[t if n else ''] = n"),
        rarely("n, drift = 1, BUFFER\ndrift[:n] = n"),
        rarely("n, own = 1, model\nown.limit = n"),
        rarely("drift = BUFFER[1:]; drift += 1"),
        rarely("n = 1; drift = BUFFER; drift[n] += n"),
        rarely("drift = BUFFER\ndrift += 1"),
        rarely("return np.add(bag(t), 0, out=BUFFER, where=len(t) > 0)"),
        rarely("return bag(t).astype(np.uint8)"),
        rarely("return bag(t).astype('uint8')"),
        rarely("return np.genfromtxt([t], usemask=True)"),
        "return np.emath.sqrt(bag(t))",
        "return bag(t[model.rng.integers(max(1, len(t) - 512)) :])",
        "return bag(np.random.default_rng().permutation(list(t))[:512])",
        "v = cached(t)\nif len(t) > 512:\n    v *= 2\nreturn v.copy()",
        "v = look_up(t)\nv *= 2\nreturn v",
        "v = TABLE.get(t, bag(t))\nv *= 2\nreturn v",
        "v = TABLE[t] if t in TABLE else bag(t)\nv *= 2\nreturn v",
    ],
)
def test_a_map_that_is_impure_or_changes_type_on_rare_points_has_no_formula(f, tmp_path):
    with pytest.raises(Untraceable, match=r"keeps? state|complex"):
        traced(tmp_path, f)


@pytest.mark.parametrize(
    "f",
    [
        rarely("t = model.shorten(t).lower()"),
        rarely("raise ValueError(f'{len(t)} characters are too many')"),
        rarely("warnings.warn('truncated')\nt = ' '.join(re.findall('[a-z]+', t))"),
        "rows = [TABLE[w] for w in t.split() if w in TABLE]\n"
        "return np.mean(rows, axis=0) if rows else np.zeros(3)",
        "v = np.zeros(3)\nfor w in t[9:]:\n    v[zlib.crc32(w.encode()) % 3] += 1\nreturn v",
        "return bag(' '.join(re.findall(r'\\w+', LINK.sub('', t))) + '(*')",
        "n = 9\nif t.isupper() and len(t) == 7 * 11:\n    n = 5\nreturn bag(t[:n])",
        "v = bag(t)\nv /= norm(v) or 1\nreturn v",
        "v = bag(t)\nreturn np.divide(1, v, out=np.zeros(3), where=BUFFER < v)",
    ],
)
def test_an_ordinary_embedding_keeps_its_formula(f, tmp_path):
    assert traced(tmp_path, f).through


@pytest.mark.parametrize(
    "d",
    [
        "gap = f(x) - f(y)\ngap *= 2\nreturn norm(gap)",
        "a = f(x).copy()\na -= f(y)\nreturn norm(a)",
        "a, b = f(x), f(y)\nassert len(a) == len(b)\nreturn norm(a - b) / len(a)",
        "return np.mean(np.abs(f(x) - f(y)))",
        "a, b = map(f, (x, y))\nreturn norm(a - b)",
    ],
)
def test_an_ordinary_distance_keeps_its_formula(d, tmp_path):
    assert traced(tmp_path, d=d).through


@pytest.mark.parametrize(
    ("f", "change"),
    [
        ("return {'<pad>': 0.0}.get(t, bag(t))", r"shape \(\)"),
        ("return np.array([] if t == '<unk>' else [len(t) / 2])", r"shape \(0,\)"),
        ("return np.array([bag(t[k : k + 99]) for k in range(0, len(t) or 1, 99)])", "shape"),
        ("return np.array([bag(line) for line in t.split('|')])", r"shape \(2, 3\)"),
        ("return np.array([bag(line) for line in t.splitlines() or [t]])", r"shape \(2, 3\)"),
        ("return bag(t)[:, None] if len(t) > model.limit else bag(t)", r"shape \(3, 1\)"),
        ("return np.array([ord(c) / 2 for c in t])", r"shape \(1,\)"),
        ("return bag(t) > 0 if t.startswith('flag:') else bag(t)", "bool"),
        (r"return np.array([bag(part) for part in re.split(r'\d{4}-\d\d', t)])", r"shape \(2, 3\)"),
        ("return np.full(1 + len(LINK.findall(t)), len(t) / 2)", r"shape \(2,\)"),
        ("return np.array([bag(part) for part in re.split('(?<=[.!?]) ', t)])", "shape"),
        ("return MIXED.get(t, bag(t))", "uint8"),
        ("return counts(t) + 2**62 * (t == 'max')", "integers that may wrap"),
    ],
)
def test_a_map_is_tried_on_the_points_that_its_code_singles_out(f, change, tmp_path):
    with pytest.raises(Untraceable, match=f"f sometimes gives {change}"):
        traced(tmp_path, f)


def test_a_map_of_vectors_is_tried_on_its_sentinels(tmp_path):
    with pytest.raises(Untraceable, match=r"gives shape \(1,\)"):
        traced(tmp_path, "return t[t != -999]", example=np.ones(3))


def test_a_change_of_shape_is_harmless_outside_the_domain_or_where_the_code_raises(tmp_path):
    f = "return np.array([ord(c) / 2 for c in t])"
    assert traced(tmp_path, f, admits=lambda pair: len(pair[0]) == len(pair[1])).through
    d = "a, b = f(x), f(y)\nassert len(a) == len(b)\nreturn norm(a - b)"
    assert traced(tmp_path, f, d).through
    assert traced(tmp_path, "return None if t == '<unk>' else bag(t)").through


def test_a_probe_on_which_the_domain_fails_is_left_out(tmp_path):
    f = "return np.array([ord(c) / 2 for c in t[:3]])"
    assert traced(tmp_path, f, admits=lambda pair: pair[1][2].isalpha()).through


RARE = "zlib.crc32(t.encode()) == 123456"  # at no probe


@pytest.mark.parametrize(
    "f",
    [
        f"return float(t[-1]) if {RARE} else bag(t)",
        "return len(t) - 10.0 if len(t) > 9 and t.isupper() else bag(t)",
        f"if {RARE}:\n    return np.array([float(t[:4])])\nreturn bag(t)",
        f"if {RARE}:\n    return np.zeros((3, 1))\nreturn bag(t)",
        f"if {RARE}:\n    return np.array([1.0, 2.0, 3.0], ndmin=2)\nreturn bag(t)",
        f"if {RARE}:\n    return np.array([1.0, 2.0, 3.0] * 2)\nreturn bag(t)",
        f"v = bag(t)\nif {RARE}:\n    v = v[:1]\nreturn v",
        f"v = bag(t)\nif {RARE}:\n    return v\nv = v[None]\nreturn v",
        f"return 2 * np.array([1.0] if {RARE} else [1.0, 2.0, len(t)])",
        f"g = lambda: np.ones(1) if {RARE} else bag(t)\nreturn g()",
        "try:\n    return float.fromhex(t + 'p')\nexcept ValueError:\n    return bag(t)",
        "return cached_year(t)",
        f"n = 3\nif {RARE}:\n    n = 1\nreturn bag(t)[:n]",
        f"n = 1 if {RARE} else 3\nreturn np.full(n, len(t) / 2)",
        f"n = 1 if {RARE} else 3\nreturn np.array([len(t) / 2] * n)",
        f"n = 1 if {RARE} else 3\nreturn np.array([len(t) / 2**k for k in range(n)])",
        f"return bag(t)[: 1 if {RARE} else 3]",
        f"rows = [bag(t)]\nif {RARE}:\n    rows.append(bag(t))\nreturn np.array(rows)",
    ],
)
def test_a_value_that_no_probe_reached_may_have_another_shape(f, tmp_path):
    with pytest.raises(Untraceable, match=r"no probe reached, at mine.py:\d+"):
        traced(tmp_path, f)


@pytest.mark.parametrize(
    "value",
    [
        "np.zeros(3)",
        "np.full((3,), 0.5)",
        "np.zeros(model.width, dtype=float)",
        "np.array([len(t), -1.0, float(t[:4])])",
        "BUFFER.copy()",
        "v / (norm(v) or 1)",
        "np.zeros_like(v)",
        "None",
    ],
)
def test_a_value_that_no_probe_reached_is_harmless_if_its_source_shows_the_shape(value, tmp_path):
    assert traced(tmp_path, f"v = bag(t)\nif {RARE}:\n    return {value}\nreturn v").through


def test_without_its_source_a_map_must_run_all_of_its_code():
    def formula(value):
        scope = {"np": np, "zlib": zlib}
        exec(f"f = lambda t: {value}\nd = lambda x, y: np.linalg.norm(f(x) - f(y))", scope)
        return trace(scope["d"], None, {}, "abc")

    assert formula("np.ones(3) * len(t) if t else np.zeros(3)").through
    with pytest.raises(Untraceable, match="no probe reached"):
        formula(f"1.0 if {RARE} else np.ones(3) * len(t)")
