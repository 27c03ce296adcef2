"""Write files so that a failure leaves the old ones whole, and no one else's is lost."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from corpora.errors import CorpusError

_MOST_LINKS = 40  # as many as Linux follows


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place, owner and permissions once it is complete.

    A stream, such as a pipe or /dev/stdout, is written to where it stands.
    """
    with _naming(path):
        if is_stream(path):
            with _open_stream(path) as file:
                yield file
            return
        check_writable(path)
        final = path.resolve()
        with _draft_in(final.parent) as draft:
            with _durable(draft) as file:
                _inherit(final, draft)  # first, so that private text is never open to others
                yield file
            draft.replace(final)


def write_new(data: bytes, paths: Iterable[Path]) -> Path:
    """Write to the first of the paths that is free. Two processes never get the same one."""
    for path in paths:
        with _naming(path):
            if os.path.lexists(path):
                continue
            with _draft_in(path.parent) as draft, suppress(FileExistsError):
                with _durable(draft) as file:
                    file.write(data)
                path.touch(exist_ok=False)
                draft.replace(path)
                return path
    raise CorpusError("Every name is taken.")


@contextmanager
def replacing_together(folder: Path, names: Sequence[Path]) -> Iterator[Path]:
    """A hidden folder to write these files in. All then take their places in `folder`, or none.

    If one is not written, the old file of its name goes all the same.
    """
    for name in names:
        check_writable(folder / name)
    with _naming(folder):
        stage = _hidden_in(folder)
        try:
            yield stage / "new"
            old = [name for name in names if (folder / name).exists()]
            new = [name for name in names if (stage / "new" / name).exists()]
            for name in {*old} & {*new}:
                _inherit(folder / name, stage / "new" / name)
            # The old all leave before the new come, so that not even a kill can mix them.
            moves = [(folder / name, stage / "old" / name) for name in old]
            moves += [(stage / "new" / name, folder / name) for name in new]
            with ExitStack() as undo:
                for source, target in moves:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    undo.callback(source.rename(target).rename, source)
                undo.pop_all()
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def check_writable(path: Path) -> None:
    """Refuse a file that is not ours to replace, though its folder would let us."""
    with _naming(path):
        if is_stream(path) or not path.exists():
            return
        about = path.stat()
        if stat.S_ISDIR(about.st_mode):
            raise OSError("it is a folder")
        if not (about.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise OSError("it is read-only")
        if sys.platform != "win32" and os.geteuid() not in (0, about.st_uid):
            raise OSError("it belongs to another user")


def is_stream(path: Path) -> bool:
    """Whether the path is a pipe, a device, or a name for a file that this process has open."""
    return _descriptor(path) is not None or (
        path.exists() and not (path.is_file() or path.is_dir())
    )


def _descriptor(path: Path) -> int | None:
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    raise OSError("its links lead in a circle")


def _open_stream(path: Path) -> BinaryIO:
    if (descriptor := _descriptor(path)) is None:
        return path.open("wb")
    sys.stdout.flush()
    return os.fdopen(os.dup(descriptor), "wb")  # opening it by name would empty a log


def _inherit(old: Path, new: Path) -> None:
    if not old.exists():
        return
    if sys.platform != "win32":
        about = old.stat()
        with suppress(PermissionError):  # a group that we have left, or a disk without owners
            os.chown(new, about.st_uid, about.st_gid)
    shutil.copymode(old, new)


def _hidden_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f".{secrets.token_hex(8)}.part"


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    draft = _hidden_in(folder)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _durable(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CorpusError(f"Cannot write {path}: {error.strerror or error}.") from error
