import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.outcome import CHECK_FAILED
from interview_qa.cli.terminal import (
    heading,
    interval,
    percent,
    print_json,
    print_table,
    progress_bar,
    say,
    tell,
)
from interview_qa.cli.train import OffTopic, TargetPrecision
from interview_qa.errors import InputError

if TYPE_CHECKING:
    from interview_qa.evaluation.comparison import Comparison
    from interview_qa.evaluation.report import Report

_MOST_CONFUSIONS, _MOST_CHANGES = 8, 20


def evaluate(
    corpora: o.Corpora,
    model: o.Model = None,
    folds: Annotated[
        int | None, Option(min=2, metavar="K", help="Cross-validate, and use no saved model.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Compare the model with this earlier one.")
    ] = None,
    json: o.Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write the full report.")] = None,
    min_recall: Annotated[
        float | None,
        Option(min=0, max=1, metavar="R", help="Exit with 1 if any category's recall is lower."),
    ] = None,
    beta: Annotated[float, Option(metavar="B", help="The weight of recall in F-beta.")] = 1.0,
    threshold: o.Threshold = None,
    preset: o.PresetChoice = o.Preset.fast,
    language: o.Language = "en",
    seed: o.Seed = 0,
    target_precision: TargetPrecision = 0.9,
    off_topic: OffTopic = None,
    split: o.Split = None,
    question_column: o.QuestionColumn = None,
    category_column: o.CategoryColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
) -> None:
    """Show recall, precision and F-beta for each category.

    It measures a saved model, by default the built-in one. With --folds it trains its own, and
    the options of train apply.
    """
    from corpora.datasets.named import PUBLIC
    from interview_qa.evaluation import comparison, runs
    from interview_qa.files.classifying import refuse_overwriting
    from interview_qa.files.learning import built_in_off_topic, questions_in
    from interview_qa.files.merging import merge_corpora

    if folds and (model or against or threshold is not None):
        raise InputError(
            "--folds trains its own models, so it goes without -m, --against and --threshold."
        )
    if not folds and (preset != o.Preset.fast or language != "en" or off_topic):
        raise InputError(
            "--preset, --language and --off-topic apply to training. Add --folds 5, or use -m."
        )
    if html:
        refuse_overwriting(html, *corpora, *filter(None, [model, against]))
    if not folds and all(name in PUBLIC for name in corpora):
        split = split or "test"
    reading = ReadOptions(
        question_column=question_column,
        category_column=category_column,
        sheet=sheet,
        encoding=encoding,
        split=split,
    )
    corpus = merge_corpora(corpora, reading)
    labelled = corpus.questions, corpus.categories
    if folds:
        with progress_bar("Cross-validating") as progress:
            report = runs.cross_validate(
                *labelled,
                folds=folds,
                beta=beta,
                preset=preset.value,
                language=language,
                seed=seed,
                target_precision=target_precision,
                off_topic=questions_in(off_topic or ()) + built_in_off_topic(corpora, corpus),
                progress=progress,
            )
    else:
        report = runs.evaluate(o.load_model(model, threshold), *labelled, beta=beta)
    changes = (
        comparison.compare(runs.evaluate(o.load_model(against), *labelled), report)
        if against
        else None
    )

    if html:
        method = f"{folds}-fold cross-validation" if folds else Path(model or "interview").name
        title = f"{', '.join(Path(name).name for name in corpora)}: {method}"
        report.save_html(html, title, comparison=changes)
        tell(f"Wrote {html}.")
    if json:
        print_json(report.to_dict() | ({"comparison": changes.to_dict()} if changes else {}))
    else:
        _print_report(report)
        if changes:
            _print_comparison(changes)
    if min_recall is not None and (weak := report.below(min_recall)):
        recalls = report.categories["recall"]
        named = ", ".join(f"{name} ({percent(recalls[name])})" for name in weak)
        tell(f"Recall is below {percent(min_recall)} for: {named}.")
        raise Exit(CHECK_FAILED)


def _print_report(report: "Report") -> None:
    print_table(
        ["category", "recall", "95% interval", "precision", f"F{report.beta:g}", "support"],
        (
            [
                name,
                percent(recall),
                interval(low, high),
                percent(precision),
                percent(fbeta),
                support,
            ]
            for name, recall, low, high, precision, fbeta, support in report.categories.itertuples()
        ),
    )
    if len(report.confusions):
        confusions = report.confusions.head(_MOST_CONFUSIONS).itertuples(index=False)
        print_table(["category", "taken for", "count"], confusions, "Commonest confusions")
    say()
    say(
        f"Accuracy {percent(report.accuracy)} on {len(report.predictions):,} questions; "
        f"mean recall {percent(report.macro_recall)}; "
        f"calibration error {report.calibration_error:.3f}."
    )
    rest = report.answered_accuracy
    right = "" if math.isnan(rest) else f"; right on {percent(rest)} of the rest"
    say(f"Abstained on {percent(report.abstention_rate)}{right}.")


def _print_comparison(changes: "Comparison") -> None:
    print_table(
        ["category", "recall before", "recall after", "fixed", "broken", "support"],
        (
            [name, percent(before), percent(after), *counts]
            for name, before, after, *counts in changes.categories.itertuples()
        ),
        f"Accuracy from {percent(changes.accuracy_before)} to {percent(changes.accuracy_after)}",
    )
    for title, rows in (("Fixed", changes.fixed), ("Broken", changes.broken)):
        if len(rows):
            shown = list(rows.head(_MOST_CHANGES).itertuples())
            print_table(["row", *rows.columns], shown, heading(title, len(shown), len(rows)))
