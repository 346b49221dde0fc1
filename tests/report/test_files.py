import pytest

from axiomcheck import InputError
from axiomcheck._report.files import MARK, replacing, write, write_generated


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(shell):
    path = shell.write("page.md", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half of the new")
        raise KeyboardInterrupt
    assert (path.read_text(), shell.files()) == ("old", ["page.md"])


def test_one_file_of_the_users_stops_all_from_being_written(shell):
    theirs = shell.write("b.md", f"I quote: {MARK}")
    with pytest.raises(InputError, match="not written by axiomcheck"):
        write_generated({shell.folder / "a.md": MARK, theirs: MARK})
    assert shell.files() == ["b.md"]


def test_a_link_and_the_mode_are_kept(shell):
    real, link = shell.write("real.json", "old"), shell.folder / "link.json"
    real.chmod(0o600)
    link.symlink_to(real)
    write(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
