"""Arguments and options that several commands share."""

import functools
import glob
import inspect
import os
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corpora.options import ReadOptions

if TYPE_CHECKING:
    from interview_qa.categorizer import Categorizer


Command = Callable[..., None]


class Preset(StrEnum):
    fast = "fast"
    accurate = "accurate"


def _text(*names: str, metavar: str, help: str) -> object:
    return Option(*names, metavar=metavar, help=help, show_default=False)


def _column(noun: str) -> object:
    return _text(metavar="NAME", help=f"The {noun} column's name, or its position from 1.")


def _matching(names: list[str] | None) -> list[str]:
    """Windows' shells leave *.csv to the program. A name that matches nothing stays as it is."""
    return [
        found
        for name in names or []
        for found in (not os.path.lexists(name) and sorted(glob.glob(name))) or [name]  # noqa: PTH207
    ]


_MODEL_HELP = (
    "A built-in name (interview, interview-accurate), a name in classifier_models/, or a path."
)

Questions = Annotated[
    list[str] | None, Argument(metavar="QUESTION", help="Each in quotes.", show_default=False)
]
Corpora = Annotated[
    list[str],
    Argument(
        metavar="CORPUS",
        help="Files, - for standard input, or: interview, trec, trec-fine, banking77, clinc150.",
        callback=_matching,
    ),
]
Files = Annotated[
    list[str],
    Argument(metavar="FILE", help="Files, folders, or - for standard input.", callback=_matching),
]
Inputs = Annotated[
    list[str] | None,
    Option(
        "-i",
        "--input",
        metavar="FILE",
        help="Read questions from a file, a folder or -. Repeat it for several.",
        show_default=False,
        callback=_matching,
    ),
]
Model = Annotated[str | None, _text("-m", "--model", metavar="MODEL", help=_MODEL_HELP)]
Threshold = Annotated[
    float | None,
    Option(min=0, max=1, metavar="T", help="Abstain below this confidence, not the model's own."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

AnswerColumn = Annotated[str | None, _column("answer")]
Split = Annotated[str | None, _text(metavar="NAME", help="A named corpus's split, such as test.")]

PresetChoice = Annotated[Preset, Option(help="accurate adds a sentence embedding.")]
Language = Annotated[str, Option(metavar="CODE", help="Any language that spaCy has.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Seeds the splits and the training.")]

Answers = Annotated[
    str | None, _text(metavar="FILE", help="Reply from this bank of questions and answers.")
]
Handlers = Annotated[str | None, _text(metavar="MODULE:ROUTER", help="Run your own router.")]

ShowPassedOver = Annotated[
    bool, Option("--show-passed-over", help="List the text that was not taken for a question.")
]
Context = Annotated[
    bool, Option(help="In documents and transcripts, use a question's section and speaker.")
]
GroupBy = Annotated[
    str | None,
    _text(
        "--group-by",
        metavar="COLUMN",
        help="Questions with the same value here inform each other. A column, source or sheet.",
    ),
]
AskedBy = Annotated[
    str | None,
    _text(metavar="WHO", help="interviewer, candidate, or a column that says which for each row."),
]
Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="How many cores to use. By default, all.")
]

_READING = {
    "question_column": Annotated[str | None, _column("question")],
    "sheet": Annotated[
        list[str] | None,
        _text(metavar="NAME", help="Only this sheet, or list in a JSON file. Repeat it for more."),
    ],
    "encoding": Annotated[
        str | None, _text(metavar="NAME", help="A text file's encoding, such as cp1250.")
    ],
    "interviewer": Annotated[
        list[str] | None,
        _text(metavar="NAME", help="Who interviews, in a transcript. Repeat it for a panel."),
    ],
}
_READING_LABELS = {
    "category_column": Annotated[str | None, _column("category")],
    "label_separator": Annotated[
        str | None, _text(metavar="TEXT", help='What stands between labels in a cell, such as ",".')
    ],
}


def reads_files(*, labels: bool) -> Callable[[Command], Command]:
    """Give a command the options for reading. It gets them as one argument, `reading`."""
    options: dict[str, Any] = _READING | (_READING_LABELS if labels else {})

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            chosen = {name: given.pop(name) for name in options}
            command(**given, reading=ReadOptions(**chosen))

        # Typer takes the options from the signature and the annotations.
        own = inspect.signature(command).parameters.values()
        parameters = [parameter for parameter in own if parameter.name != "reading"] + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in options.items()
        ]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def load_model(model: str | None, threshold: float | None = None) -> "Categorizer":
    from interview_qa.categorizer import Categorizer

    categorizer = Categorizer.load() if model is None else Categorizer.load(model)
    return categorizer if threshold is None else categorizer.with_threshold(threshold)
