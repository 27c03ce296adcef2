"""Where a categorizer's name points."""

from pathlib import Path

from interview_qa.container import MODELS_FOLDER, SUFFIX, Location, path_of
from interview_qa.errors import ModelError

DEFAULT_MODEL = "interview"
BUILT_IN = (DEFAULT_MODEL, "interview-accurate")
BUILT_IN_FOLDER = Path(__file__).parent / "models"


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


def place_for_model(model: Location) -> Path:
    if model in BUILT_IN:
        raise ModelError(f"The name {model!r} always loads the built-in model. Choose another.")
    return path_of(model)
