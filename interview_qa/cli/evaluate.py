import math
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.outcome import CHECK_FAILED
from interview_qa.cli.reading import accounted
from interview_qa.cli.terminal import (
    heading,
    interval,
    print_json,
    print_table,
    progress_bar,
    say,
    tell,
)
from interview_qa.cli.train import OffTopic, TargetPrecision
from interview_qa.errors import InputError
from interview_qa.look import percent

if TYPE_CHECKING:
    from corpora.table import Table
    from interview_qa.evaluation.comparison import Comparison
    from interview_qa.evaluation.report import Report

_MOST_CONFUSIONS, _MOST_CHANGES = 8, 20
_NONE = "(none)"


@o.reads_files(labels=True)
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
    asked_by: o.AskedBy = None,
    group_by: o.GroupBy = None,
    preset: o.PresetChoice = o.Preset.fast,
    language: o.Language = "en",
    seed: o.Seed = 0,
    target_precision: TargetPrecision = 0.9,
    off_topic: OffTopic = None,
    split: o.Split = None,
    *,
    reading: ReadOptions,
) -> None:
    """Show recall, precision and F-beta for each category.

    It measures a saved model, by default the built-in one. With --folds it trains its own, and
    the options of train apply.
    """
    from corpora.datasets.named import PUBLIC
    from interview_qa.evaluation import comparison, runs
    from interview_qa.evaluation.notes import keeping_notes
    from interview_qa.files.learning import built_in_off_topic, questions_in
    from interview_qa.files.merging import merge_corpora
    from interview_qa.files.targets import check_output

    if folds and (model or against or threshold is not None):
        raise InputError(
            "--folds trains its own models, so it goes without -m, --against and --threshold."
        )
    if not folds and (preset != o.Preset.fast or language != "en" or off_topic):
        raise InputError(
            "--preset, --language and --off-topic apply to training. Add --folds 5, or use -m."
        )
    if html:
        check_output(html, *corpora, *(off_topic or ()))
    if not folds and all(name in PUBLIC for name in corpora):
        split = split or "test"
    with keeping_notes() as notes:
        context_in = partial(_context, asked_by=asked_by, group_by=group_by)
        corpus = merge_corpora(
            corpora, replace(reading, split=split), extra=context_in, watch=accounted
        )
    labelled = corpus.questions, corpus.categories
    context: dict[str, Any] = dict(corpus.extra)
    if folds:
        with progress_bar("Cross-validating") as progress:
            report = runs.cross_validate(
                *labelled,
                folds=folds,
                beta=beta,
                **context,
                preset=preset.value,
                language=language,
                seed=seed,
                target_precision=target_precision,
                off_topic=questions_in(off_topic or ()) + built_in_off_topic(corpora, corpus),
                progress=progress,
            )
    else:
        report = runs.evaluate(o.load_model(model, threshold), *labelled, beta=beta, **context)
    settings = {"--threshold": threshold, "--asked-by": asked_by, "--group-by": group_by}
    if given := [f"{flag} {value}" for flag, value in settings.items() if value is not None]:
        notes.append(f"Measured with {' and '.join(given)}.")
    report.notes[:0] = notes

    changes = None
    if against:
        with warnings.catch_warnings(action="ignore"):  # they would not say which model is meant
            before = runs.evaluate(o.load_model(against), *labelled, **context)
        changes = comparison.compare(before, report, earlier=Path(against).name)
        for note in changes.notes:
            tell(f"Note: {note}")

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


def _context(table: "Table", asked_by: str | None, group_by: str | None) -> dict[str, Any]:
    """Only what was asked for. A document's own context comes from the headings being measured."""
    from interview_qa.files.context import with_context

    known = with_context(table, context=False, group_by=group_by, asked_by=asked_by)
    given = {"asked_by": known.asked_by, "groups": known.groups}
    context = {name: values for name, values in given.items() if values is not None}
    if table.groups is not None and any(len(set(values)) > 1 for values in context.values()):
        raise InputError(
            f"{table.source} is a document, whose headings are the labels being measured, so they "
            "cannot also be context. Give --group-by source, or one role to --asked-by."
        )
    if group_by and known.groups == table.categories().tolist():
        raise InputError("--group-by names the categories that are being measured.")
    return context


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
        confusions = report.confusions.head(_MOST_CONFUSIONS).fillna(_NONE).itertuples(index=False)
        print_table(["category", "taken for", "count"], confusions, "Commonest confusions")
    say()
    questions, accuracy = f"{len(report.predictions):,} questions", percent(report.accuracy)
    score = f"Accuracy {accuracy} on {questions}"
    if report.multi_label:
        score = f"Micro F1 {percent(report.micro_f1)} on {questions}; wholly right {accuracy}"
    say(
        f"{score}; "
        f"mean recall {percent(report.macro_recall)}; "
        f"calibration error {report.calibration_error:.3f}."
    )
    rest = report.answered_accuracy
    guess = "best guess " * report.multi_label
    right = "" if math.isnan(rest) else f"; {guess}right on {percent(rest)} of the rest"
    say(f"Abstained on {percent(report.abstention_rate)}{right}.")


def _print_comparison(changes: "Comparison") -> None:
    from interview_qa.evaluation.verdicts import listed

    print_table(
        ["category", "recall before", "recall after", "fixed", "broken", "support"],
        (
            [name, percent(before), percent(after), *counts]
            for name, before, after, *counts in changes.categories.itertuples()
        ),
        changes.headline,
    )
    for title, rows in (("Fixed", changes.fixed), ("Broken", changes.broken)):
        if len(rows):
            shown = [
                [*about, ", ".join(listed(before)) or _NONE, ", ".join(listed(after)) or _NONE]
                for *about, before, after in rows.head(_MOST_CHANGES).itertuples()
            ]
            print_table(["row", *rows.columns], shown, heading(title, len(shown), len(rows)))
