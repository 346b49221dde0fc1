import json

import pytest


def test_a_sweep_writes_its_page_its_plot_and_json(shell):
    arguments = ["abs(x - y)^a", "--domain", "scalar", "--param", "a=0.5..2", "--json", "-"]
    done = shell.run("sweep", *arguments, "--report", "out/my sweep.md")
    assert done.exit_code == 0
    first, *_, last = json.loads(done.stdout)["results"][0]["axioms"]["triangle"]["stretches"]
    assert (first["verdict"], first["high"], last["verdict"]) == ("proved", 1, "refuted")
    assert shell.files() == ["out/my sweep.md", "out/my-sweep-ratios.svg"]
    assert "](my-sweep-ratios.svg)" in (shell.folder / "out/my sweep.md").read_text("utf-8")


@pytest.mark.parametrize("param", ["p=2", "p>=1"])
def test_a_sweep_needs_a_finite_range(shell, param):
    done = shell.run("sweep", "minkowski", "--param", param)
    assert done.exit_code == 2
    assert "p=0.25..4" in done.stderr
