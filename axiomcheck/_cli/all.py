"""axiomcheck all"""

from pathlib import Path

import click

from axiomcheck._cli import options
from axiomcheck._cli.output import finish
from axiomcheck._cli.progress import watching
from axiomcheck._core.distance import Effort
from axiomcheck._core.errors import InputError
from axiomcheck._report import markdown, terminal
from axiomcheck._report.files import require_ours, stems, write_generated
from axiomcheck._report.text import printable
from axiomcheck._targets.running import check_all, discover


@click.command("all")
@click.option(
    "--out",
    type=options.PATH,
    default="reports",
    show_default=True,
    metavar="DIR",
    help="The folder for the reports.",
)
@click.option("--no-builtins", is_flag=True, help="Check only the project's own distances.")
@options.calls
@options.timeout
@options.seed
@options.config
@options.json
@options.junit
def all_(
    out: Path,
    no_builtins: bool,
    calls: int,
    timeout: float,
    seed: int,
    config: Path | None,
    json_file: Path | None,
    junit: Path | None,
) -> None:
    """Check every registered distance, and write reports.

    These are the built-in distances, those in [tool.axiomcheck] and those of installed packages.
    Each is compared with what it declares, so known failures exit 0.

    \b
    Examples:
      axiomcheck all
      axiomcheck all --no-builtins --junit axioms.xml
    """
    targets, failures = discover(config, not no_builtins, timeout)
    if not targets and not failures:
        raise InputError("There is nothing to check: no distance is listed in [tool.axiomcheck].")
    names = [target.label for target in targets]
    pages = stems([*names, *(failure.result.name for failure in failures)])
    index, *paths = (out / f"{stem}.md" for stem in ("README", *pages))
    for path in (index, *paths):
        require_ours(path)
    with watching(names) as watcher:
        outcomes = check_all(targets, config, Effort(seed, calls, timeout), watcher) + failures
    files = {path: markdown.page(o.result) for path, o in zip(paths, outcomes, strict=True)}
    files[index] = markdown.overview(outcomes, pages, seed)
    write_generated({path: markdown.document(blocks) for path, blocks in files.items()})
    text = f"{terminal.overview(outcomes)} Proofs and counterexamples: {printable(str(index))}"
    finish(text, outcomes, json_file, junit, seed)
