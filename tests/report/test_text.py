"""Users' text stays text, as a Markdown parser and an XML parser see it."""

from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from axiomcheck._report.text import code, escape, fence, for_notebook, math, printable, table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|&~$#!-+=.:1a \n\x1b", "<b>", "&amp;", "```", "1. ", "---"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda parts: f"{''.join(parts)}z")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=300)
AWKWARD = "a|b <script>*c*</script> [d](e) `f` \x1b[31m\x00\n# g"


def rendered(markdown):
    return ElementTree.fromstring(f"<page>{PARSER.render(markdown)}</page>")


@quick
@given(texts)
def test_escaped_text_renders_as_itself(text):
    (paragraph,) = rendered(escape(text))
    assert (paragraph.tag, len(paragraph), paragraph.text) == ("p", 0, printable(text).strip())


@quick
@given(texts)
def test_text_and_code_keep_to_their_cells(text):
    text = f"a{text}"
    plain, coded, last = rendered(table(["", "", ""], [[escape(text), code(text), "end"]])).iter(
        "td"
    )
    assert (plain.text, coded[0].text, last.text) == (printable(text), printable(text), "end")


@quick
@given(texts)
def test_a_fence_cannot_be_closed_from_within(text):
    assert [part.tag for part in rendered(fence(text, "python"))] == ["pre"]


def test_a_notebook_gets_dollars_for_mathematics_only():
    theirs = [escape("$`a`$"), code("$`a`$"), fence("'$`a`$'", "python")]
    ours = [math(r"\sqrt{2}"), fence(r"\frac{1}{2}", "math")]
    expected = [*theirs, r"$\sqrt{2}$", r"$$\frac{1}{2}$$"]
    assert for_notebook([*theirs, *ours]) == "\n\n".join(expected)


@pytest.mark.parametrize("part", ["name", "docstring", "point", "error"])
def test_awkward_text_in_every_format(shell, part):
    name, docstring, point, error = (
        AWKWARD if part == which else which for which in ("name", "docstring", "point", "error")
    )
    shell.write("pyproject.toml", '[tool.axiomcheck]\nmodules = ["own.py"]')
    shell.write(
        "own.py",
        f"""
        from axiomcheck import register

        @register(name={name!r}, domain=["", "x", {point!r}, "fails"])
        def d(x, y):
            {docstring!r}
            if "fails" in (x, y):
                raise ValueError({error!r})
            return (len(x) - len(y)) ** 2
        """,
    )
    done = shell.run("all", "--no-builtins", "--junit", "out.xml")
    assert done.exit_code == 1
    assert "\x00" not in done.output
    assert ElementTree.parse("out.xml").getroot().get("failures") == "2"
    pages = [rendered(path.read_text("utf-8")) for path in shell.folder.glob("reports/*")]
    assert any("<script>*c*</script> [d](e)" in "".join(page.itertext()) for page in pages)
    for page in pages:
        assert page.find(".//script") is None
        assert len(page.findall(".//h1")) == 1
        assert all(link.get("href").endswith(".md") for link in page.iter("a"))
