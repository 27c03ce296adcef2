"""What every job checks before it writes, so that no work is wasted and no file is lost."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from corpora.atomic import check_writable, is_stream
from interview_qa.errors import InputError
from interview_qa.storage.container import Location, is_model, read_file


def check_output(target: Location, *inputs: Location | None) -> None:
    """Refuse a target that is an input, lies in an input folder, is a model, or is not ours.

    Among the inputs, "-" is standard input, and None and names of no file are passed over.
    """
    path = Path(target)
    check_writable(path)
    if not path.is_file():
        return
    if any(_holds(source, path) for source in inputs if source is not None):
        raise InputError(f"{path} is also the input. Write the results to another file.")
    if os.access(path, os.R_OK) and is_model(read_file(path)):
        raise InputError(f"{path} is a model. Write the results to another file.")


def name_for_format(target: Path) -> str:
    """A stream such as /dev/stdout has no ending, and gets rows with tabs as a pipe does."""
    return "stream.tsv" if not target.suffix and is_stream(target) else target.name


def _holds(source: Location, path: Path) -> bool:
    with suppress(OSError, ValueError):
        if source == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        return path.samefile(source) or Path(source).resolve() in path.resolve().parents
    return False
