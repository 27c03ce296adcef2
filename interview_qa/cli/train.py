from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.terminal import interval, percent, print_table, progress_bar, tell

if TYPE_CHECKING:
    from interview_qa.categorizer import Categorizer
    from interview_qa.files.merging import Merged

OffTopic = Annotated[
    str | None, Option(metavar="FILE", help="Examples of text that the model should reject.")
]
TargetPrecision = Annotated[
    float,
    Option(
        min=0, max=1, metavar="P", help="Abstain as needed for this share of answers to be right."
    ),
]
EncoderSource = Annotated[
    str | None,
    Option(metavar="NAME", help="For the accurate preset: a Hugging Face model or a folder."),
]


def train(
    corpora: o.Corpora,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="MODEL",
            help="A name in classifier_models/, or a path. By default, the last corpus's name.",
        ),
    ] = None,
    preset: o.PresetChoice = o.Preset.fast,
    language: o.Language = "en",
    seed: o.Seed = 0,
    target_precision: TargetPrecision = 0.9,
    off_topic: OffTopic = None,
    encoder: EncoderSource = None,
    question_column: o.QuestionColumn = None,
    category_column: o.CategoryColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
) -> None:
    """Train a model, and show its recall on held-out rows.

    "train interview mine.csv" adds your rows and categories to the built-in corpus. Where a
    question has two labels, that of the later file wins.
    """
    from interview_qa.categorizer import Categorizer
    from interview_qa.files.merging import merge_corpora, note_conflicts
    from interview_qa.storage.locations import name_after, place_for_model

    name = name_after(corpora[-1]) if output is None else output
    place_for_model(name)  # refuse before the work is done
    reading = ReadOptions(
        question_column=question_column,
        category_column=category_column,
        sheet=sheet,
        encoding=encoding,
    )
    corpus = merge_corpora(corpora, reading)
    with progress_bar("Training") as report:
        categorizer = Categorizer.train(
            corpus.questions,
            corpus.categories,
            preset=preset.value,
            language=language,
            seed=seed,
            target_precision=target_precision,
            off_topic=off_topic_for(corpora, corpus, off_topic),
            encoder=encoder,
            progress=report,
        )
    note_conflicts(corpus)
    path = categorizer.save(name)
    n_questions = sum(categorizer.record.support)
    tell(f"Trained on {n_questions:,} questions and saved {path}. Use it with: -m {name}")
    _print_held_out(categorizer)


def off_topic_for(corpora: list[str], corpus: "Merged", source: str | None) -> list[str]:
    from corpora.datasets.named import INTERVIEW
    from corpora.reader import read_table
    from interview_qa.files.merging import built_in_off_topic

    own = [] if source is None else read_table(source, ReadOptions()).questions().tolist()
    return own + (built_in_off_topic(corpus) if INTERVIEW in corpora else [])


def _print_held_out(categorizer: "Categorizer") -> None:
    import numpy as np

    from interview_qa.perceptron.metrics import ratio, wilson_interval

    record = categorizer.record
    correct, held = np.array(record.held_out_correct), np.array(record.held_out_support)
    recall, (low, high) = ratio(correct, held), wilson_interval(correct, held)
    rows: list[list[Any]] = [
        [
            categorizer.categories[k],
            percent(recall[k]),
            interval(low[k], high[k]),
            held[k],
            record.support[k],
        ]
        for k in np.argsort(recall, kind="stable")
    ]
    print_table(["category", "held-out recall", "95% interval", "held out", "questions"], rows)
    if held.any():
        accuracy = percent(correct.sum() / held.sum())
        tell(f"Held-out accuracy {accuracy}. The saved model learnt from every row.")
    if not held.all():
        tell("Recall is not measurable (n/a) for a category with only one distinct question.")
