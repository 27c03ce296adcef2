"""Where a categorizer's name points."""

from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

from corpora.atomic import check_writable
from interview_qa.errors import ModelError
from interview_qa.storage.container import (
    MODELS_FOLDER,
    SUFFIX,
    Location,
    is_model,
    path_of,
    read_file,
)

DEFAULT_MODEL = "interview"
BUILT_IN = (DEFAULT_MODEL, "interview-accurate")
BUILT_IN_FOLDER = Path(__file__).parent / "built_in"


def find_model(model: Location) -> Path:
    if model in BUILT_IN:
        return path_of(model, BUILT_IN_FOLDER)
    for path in (path_of(model), Path(model)):
        if path.exists():
            return path
    saved = sorted(path.stem for path in MODELS_FOLDER.glob(f"*{SUFFIX}"))
    raise ModelError(
        f"There is no model {model}. Give a path, or one of: {', '.join([*BUILT_IN, *saved])}."
    )


def free_paths(corpus: str) -> Iterator[Path]:
    """Where a model of this corpus could go, in order: under its name, and then with a number."""
    stem = Path(corpus).name.partition(".")[0].strip("- ") or "model"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return (path_of(name) for name in names if name not in BUILT_IN)


def place_for_model(model: Location) -> Path:
    if model in BUILT_IN:
        raise ModelError(f"The name {model!r} always loads the built-in model. Choose another.")
    path = path_of(model)
    occupied = path.suffix != SUFFIX and path.is_file() and path.stat().st_size > 0
    if occupied and not is_model(read_file(path)):
        raise ModelError(f"{path} exists and is not a model, so it was not replaced.")
    check_writable(path)
    return path
