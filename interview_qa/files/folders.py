"""A folder of results that mirrors a folder of questions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corpora.atomic import is_stream, replacing_together
from corpora.reader import files_in, pass_over
from corpora.writer import can_write
from interview_qa.errors import InputError
from interview_qa.files.targets import check_output
from interview_qa.storage.container import Location


def is_folder_job(sources: Sequence[Location], target: Path) -> bool:
    """Whether one folder's results go to another, and not into one file."""
    if len(sources) != 1 or not Path(sources[0]).is_dir() or is_stream(target):
        return False
    if not target.exists() and target.suffix == ".parquet":  # the usual name of a data set
        return all(path.suffix.lower() == ".parquet" for path in files_in(Path(sources[0])))
    return target.is_dir() or not can_write(target.name)


@contextmanager
def staged_jobs(source: Path, target: Path) -> Iterator[dict[Path, Path]]:
    """Each file under the source, and where to write its results. They appear all together."""
    outer, inner = sorted([source.resolve(), target.resolve()], key=lambda path: len(path.parts))
    if inner.is_relative_to(outer) or target.is_file():
        raise InputError("The output must be a folder apart from the input folder.")
    names = {path: _result_name(path.relative_to(source)) for path in files_in(source)}
    results = set(names.values())
    if len(results) < len(names):
        twin = next(path for path, name in names.items() if source / name in names.keys() - {path})
        raise InputError(f"{twin} and {twin}.csv would have the same results file. Rename one.")
    kinds = {name.suffix.lower() for name in results}
    for old in target.rglob("*"):
        name = old.relative_to(target)
        is_hidden = any(part.startswith((".", "_")) for part in name.parts)
        if name in results:
            check_output(old, source / name)
        elif old.suffix.lower() in kinds and old.is_file() and not is_hidden:
            raise InputError(f"{target} holds other results, such as {name}. Choose a new folder.")
    with replacing_together(target, list(names.values())) as stage:
        yield (drafts := {path: stage / name for path, name in names.items()})
        pass_over(source, [path for path in drafts if not drafts[path].exists()], len(drafts))


def _result_name(name: Path) -> Path:
    return name if can_write(name.name) else name.with_name(f"{name.name}.csv")
