"""Users' text stays text: in a terminal, in Markdown and in XML."""

import re
from collections.abc import Iterable

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~$#@]
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore inside a word is no emphasis
    | ^[-+=] | :(?=//) | (?<=www)\.""",
    re.VERBOSE,
)
# Escapes and code are matched too, so that what only looks like mathematics is passed over.
_MATH = re.compile(
    r"""^```math\n(?P<block>.*?)\n```$
    | \$`(?P<inline>[^`]*)`\$
    | \\. | (?P<ticks>`+).*?(?P=ticks)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def printable(text: str) -> str:
    """One line, with control characters spelled out. Safe for a terminal and legal in XML."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def joined(message: str) -> str:
    """An error's cause and its next step, which have a line each, as one paragraph."""
    return re.sub(r"\n *", " ", message)


def escape(text: str) -> str:
    """Markdown that shows the text as it is, in a paragraph, a heading or a table."""
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def code(text: str) -> str:
    """An inline code span. `table` makes it safe in a cell."""
    ticks = _ticks(text, 1)
    pad = " " if "`" in text or not text else ""
    return f"{ticks}{pad}{printable(text)}{pad}{ticks}"


def fence(text: str, language: str) -> str:
    ticks = _ticks(text, 3)
    return "\n".join([ticks + language, *map(printable, text.splitlines()), ticks])


def math(latex: str) -> str:
    """Inline mathematics, in the one form whose backslashes GitHub leaves alone."""
    return "$`" + printable(latex).replace("`", "'") + "`$"


def image(alt: str, address: str) -> str:
    return f"![{escape(alt)}]({address})"


def table(header: list[str], rows: list[list[str]]) -> str:
    """A table of cells that are Markdown already. GitHub splits at any bare |, even in code."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def for_notebook(blocks: Iterable[str]) -> str:
    """Markdown with its mathematics in dollar signs alone, as Jupyter reads it."""

    def convert(match: re.Match[str]) -> str:
        if match["block"]:
            return f"$${match['block']}$$"
        return f"${match['inline']}$" if match["inline"] else match[0]

    return _MATH.sub(convert, paragraphs(blocks))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
