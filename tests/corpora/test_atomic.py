import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from corpora.atomic import replacing, replacing_together, write_new
from corpora.errors import CorpusError

posix = pytest.mark.skipif(os.name != "posix", reason="needs owners and /dev/fd")
NAMES = [Path("a.txt"), Path("deep/b.txt")]


def write(path, data=b"new"):
    with replacing(Path(path)) as file:
        file.write(data)


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_failure_leaves_the_old_file_and_no_draft():
    write("out", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(Path("out")) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert contents() == {"out": "old"}


def test_a_read_only_file_is_refused():
    write("out", b"old")
    Path("out").chmod(0o444)
    with pytest.raises(CorpusError, match="read-only"):
        write("out")
    assert contents() == {"out": "old"}


@posix
def test_another_users_file_is_refused(monkeypatch):
    write("out", b"old")
    monkeypatch.setattr(os, "geteuid", lambda: Path("out").stat().st_uid + 1)
    with pytest.raises(CorpusError, match="another user"):
        write("out")
    assert contents() == {"out": "old"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root gives files away")
def test_root_keeps_the_owner():
    write("out", b"old")
    os.chown("out", 1234, 4321)
    write("out")
    assert (Path("out").stat().st_uid, Path("out").stat().st_gid) == (1234, 4321)


@posix
def test_permissions_and_links_are_kept():
    write("out", b"old")
    Path("out").chmod(0o600)
    Path("link").symlink_to("out")
    write("link")
    assert Path("link").is_symlink()
    assert (Path("out").read_text(), Path("out").stat().st_mode & 0o777) == ("new", 0o600)


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_is_appended_to(name):
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("earlier\n")
    code = (
        "import sys, pathlib, corpora.atomic as a\nprint('before')\n"
        "with a.replacing(pathlib.Path(sys.argv[1])) as f: f.write(b'page\\n')\nprint('after')"
    )
    with Path("log").open("a") as log:
        subprocess.run([sys.executable, "-c", code, name], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\nbefore\npage\nafter\n"


def test_writers_at_once_get_a_name_each():
    names = [Path(f"model-{number}") for number in range(16)]
    with ThreadPoolExecutor(16) as pool:
        paths = list(pool.map(lambda number: write_new(b"%d" % number, names), range(16)))
    assert contents() == {path.name: str(number) for number, path in enumerate(paths)}
    assert len(set(paths)) == 16


def fill(data, fail=False):
    with replacing_together(Path("out"), NAMES) as stage:
        for name in NAMES:
            write(stage / name, data)
            if fail:
                raise KeyboardInterrupt


def test_a_set_of_files_replaces_the_old_set_and_nothing_else():
    fill(b"old")
    write("out/README", b"mine")
    fill(b"new")
    assert contents("out") == {"a.txt": "new", "deep/b.txt": "new", "README": "mine"}


def test_a_set_that_fails_half_way_leaves_the_old_set():
    fill(b"old")
    with pytest.raises(KeyboardInterrupt):
        fill(b"new", fail=True)
    assert contents("out") == {"a.txt": "old", "deep/b.txt": "old"}


@pytest.mark.parametrize("failing", range(4))
def test_a_move_that_fails_puts_the_old_set_back(monkeypatch, failing):
    fill(b"old")
    moves, rename = iter(range(100)), Path.rename

    def unreliable(path, target):
        if next(moves) == failing:
            raise PermissionError("it is open elsewhere")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", unreliable)
    with pytest.raises(CorpusError, match="open elsewhere"):
        fill(b"new")
    assert contents("out") == {"a.txt": "old", "deep/b.txt": "old"}
