from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.reading import accounted
from interview_qa.cli.terminal import interval, print_table, progress_bar, tell
from interview_qa.errors import InputError
from interview_qa.look import percent

if TYPE_CHECKING:
    from interview_qa.categorizer import Categorizer


def _option(*names: str, metavar: str, help: str) -> object:
    return Option(*names, metavar=metavar, help=help, show_default=False)


OffTopic = Annotated[
    list[str] | None, _option(metavar="FILE", help="Examples of text that the model should refuse.")
]
TargetPrecision = Annotated[
    float,
    Option(
        min=0, max=1, metavar="P", help="Abstain as needed for this share of answers to be right."
    ),
]
_Corpora = Annotated[list[str] | None, *o.Corpora.__metadata__]
_Output = Annotated[
    str | None,
    _option(
        "-o",
        "--output",
        metavar="MODEL",
        help="A name in classifier_models/, or a path. By default, the last corpus's name.",
    ),
]
_Preset = Annotated[
    o.Preset | None,
    Option(
        help="accurate adds a sentence embedding.", show_default="fast; accurate with --describe"
    ),
]
_Encoder = Annotated[
    str | None,
    _option(metavar="NAME", help="For the accurate preset: a Hugging Face model or a folder."),
]
_Unlabelled = Annotated[
    list[str] | None,
    _option(
        metavar="FILE",
        help="A sample of real traffic. With --describe or --distil, questions to learn from.",
    ),
]
_Descriptions = Annotated[
    str | None,
    _option(
        "--describe", metavar="FILE", help='The categories, one "name" or "name: sentence" a line.'
    ),
]
_Distil = Annotated[
    bool, Option("--distil", help="Let an accurate model teach a fast one, on the unlabelled rows.")
]
_MinRecall = Annotated[
    list[str] | None,
    _option(metavar="NAME=R", help="Raise a category's held-out recall to R, at the others' cost."),
]
_Overriding = Annotated[
    list[str] | None,
    _option(metavar="NAME", help="A category that wins if any sentence or clause has it."),
]
_CandidateAsks = Annotated[
    list[str] | None, _option(metavar="NAME", help="A category that only the candidate asks.")
]


@o.reads_files(labels=True)
def train(
    corpora: _Corpora = None,
    output: _Output = None,
    preset: _Preset = None,
    language: o.Language = "en",
    seed: o.Seed = 0,
    target_precision: TargetPrecision = 0.9,
    min_recall: _MinRecall = None,
    off_topic: OffTopic = None,
    unlabelled: _Unlabelled = None,
    descriptions: _Descriptions = None,
    distil: _Distil = False,
    overriding: _Overriding = None,
    candidate_asks: _CandidateAsks = None,
    encoder: _Encoder = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train a model, and show its recall on held-out rows.

    "train interview mine.csv" adds your rows and categories to the built-in corpus. Where a
    question has two labels, that of the later file wins. With no labels yet, use
    "train bank.csv --describe categories.txt".
    """
    from corpora.atomic import write_new
    from interview_qa.files.learning import train_from_files
    from interview_qa.storage.locations import free_paths, place_for_model

    if output is not None:
        place_for_model(output)  # refuse before the work is done
    with progress_bar("Training") as report:
        categorizer = train_from_files(
            *corpora or [],
            preset=preset and preset.value,
            language=language,
            seed=seed,
            target_precision=target_precision,
            min_recall=dict(map(_wanted_recall, min_recall or [])),
            off_topic=off_topic or (),
            unlabelled=unlabelled or (),
            descriptions=descriptions,
            distil=distil,
            overriding=overriding,
            candidate_asks=candidate_asks,
            encoder=encoder,
            progress=report,
            watch=accounted,
            **asdict(reading),
        )
    if output is None:
        source = (corpora or [descriptions or ""])[-1]
        path = write_new(categorizer.to_bytes(), free_paths(source))
    else:
        path = categorizer.save(output)
    name = output or path.stem
    tell(f"Trained on {_learnt_from(categorizer)} and saved {path}. Use it with: -m {name}")
    if any(categorizer.record.held_out_support):
        _print_held_out(categorizer)
        _tell_what_was_measured(categorizer)


def _wanted_recall(text: str) -> tuple[str, float]:
    name, _, share = text.rpartition("=")
    try:
        if name:
            return name, float(share)
    except ValueError:
        pass
    raise InputError(f"`min_recall` takes a category and a share, as in returns=0.9, not {text!r}.")


def _learnt_from(categorizer: "Categorizer") -> str:
    record = categorizer.record
    labels = "labels" if categorizer.multi_label or record.distilled else "questions"
    counted = f"{sum(record.support):,} {labels}"
    if record.distilled:
        return f"{counted} from an accurate model"
    counted = counted if any(record.support) else "descriptions alone"
    return counted + (f", with {record.n_unlabelled:,} unlabelled," if record.n_unlabelled else "")


def _print_held_out(categorizer: "Categorizer") -> None:
    import numpy as np

    from interview_qa.perceptron.metrics import ratio, wilson_interval

    record = categorizer.record
    correct, held = np.array(record.held_out_correct), np.array(record.held_out_support)
    recall, (low, high) = ratio(correct, held), wilson_interval(correct, held)
    columns: dict[str, Any] = {
        "category": categorizer.categories,
        "agreement" if record.distilled else "held-out recall": list(map(percent, recall)),
        "95% interval": list(map(interval, low, high)),
        "held out": held,
        "questions": record.support,
    }
    if before := record.held_out_correct_unshifted:
        columns["before --min-recall"] = list(map(percent, ratio(before, held)))
    rows = ([column[k] for column in columns.values()] for k in np.argsort(recall, kind="stable"))
    print_table(list(columns), rows)


def _tell_what_was_measured(categorizer: "Categorizer") -> None:
    record = categorizer.record
    held, before = sum(record.held_out_support), record.held_out_correct_unshifted
    figure = percent(sum(record.held_out_correct) / held)
    figure += f", from {percent(sum(before) / held)} before --min-recall" if before else ""
    if record.distilled:
        tell(f"It agrees with its teacher on {figure}. For its accuracy, use evaluate.")
        return
    measure = "recall" if categorizer.multi_label else "accuracy"
    tell(f"Held-out {measure} {figure}. The saved model learnt from every row.")
    if not all(record.held_out_support):
        tell(
            "Recall is not measurable (n/a) for a category with fewer than two distinct questions."
        )
    if categorizer.multi_label:
        tell("A category applies from a probability of 50%, whatever the target precision.")
    elif record.calibrated and record.held_out_precision is not None:
        allowance = (
            "the threshold allows for as much as your unlabelled sample has"
            if record.n_unlabelled
            else "the threshold allows for a guess at that, and --unlabelled fits it to a sample"
        )
        tell(
            f"From a confidence of {categorizer.threshold:.2f} it answers "
            f"{record.held_out_answered:.0%} of held-out rows, and {record.held_out_precision:.0%} "
            f"of those answers are right. The target precision, {record.target_precision:.0%}, "
            "covers questions like these. It does not cover traffic that fits no category: "
            f"{allowance}."
        )
