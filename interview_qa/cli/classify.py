import sys
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.terminal import (
    on_terminal,
    percent,
    print_json,
    print_table,
    progress_bar,
    tell,
)
from interview_qa.errors import InputError

if TYPE_CHECKING:
    from corpora.table import Table
    from interview_qa.categorizer import Categorizer

_ROWS_PER_STEP = 1 << 16
_MOST_ON_TERMINAL = 1000


def classify(
    questions: o.Questions = None,
    source: o.Input = None,
    output: Annotated[
        Path | None,
        Option(
            "-o", "--output", metavar="FILE", help="A .csv, .tsv, .xlsx, .json(l) or .parquet file."
        ),
    ] = None,
    model: o.Model = None,
    json: o.Json = False,
    top: Annotated[int, Option(min=1, metavar="N", help="Categories for each question.")] = 1,
    threshold: o.Threshold = None,
    question_column: o.QuestionColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share a folder of Parquet files over Dask.")
    ] = None,
) -> None:
    """Say which category each question belongs to."""
    source = o.question_source(questions, source)
    output = None if output == Path("-") else output
    if json and output:
        raise InputError("Use either --json or -o. For a JSON Lines file, end its name in .jsonl.")
    categorizer = o.load_model(model, threshold)
    if scheduler or (source and source != "interview" and Path(source).is_dir()):
        if not (source and output and Path(source).is_dir()):
            raise InputError(
                "Give a folder of Parquet files with -i, and one for the results with -o."
            )
        _classify_folder(categorizer, Path(source), output, scheduler, top, question_column)
    elif source is None and output is None:
        _print_records([_record(categorizer, question, top) for question in questions or []], json)
    else:
        reading = ReadOptions(question_column=question_column, sheet=sheet, encoding=encoding)
        _classify_table(categorizer, _read(questions, source, output, reading), output, json, top)


def _record(categorizer: "Categorizer", question: str, top: int) -> dict[str, Any]:
    if top > 1:
        return _records([question], categorizer.classify_many([question], top=top))[0]
    return categorizer.classify(question).to_dict()  # without the wait for pandas


def _records(questions: list[str], predictions: Any) -> list[dict[str, Any]]:
    rows = predictions.astype(object).where(predictions.notna(), None).to_dict("records")
    return [{"question": question} | row for question, row in zip(questions, rows, strict=True)]


def _print_records(records: list[dict[str, Any]], json: bool) -> None:
    if json:
        for record in records:
            print_json(record)
        return
    if on_terminal():
        records = list(map(_for_people, records))
    print_table(list(records[0] if records else []), (list(record.values()) for record in records))


def _for_people(record: dict[str, Any]) -> dict[str, Any]:
    question, category, confidence, reason, *others = record.values()
    shown = {"question": question, "category": category, "confidence": percent(confidence)}
    pairs = zip(others[::2], others[1::2], strict=True)
    likeliest = ", ".join(f"{name} {chance:.0%}" for name, chance in pairs if name)
    return shown | {"abstained": reason} | ({"next likeliest": likeliest} if others else {})


def _read(
    questions: list[str] | None, source: str | None, output: Path | None, reading: ReadOptions
) -> "Table":
    from corpora.reader import read_table
    from corpora.table import Table
    from interview_qa.files.classifying import check_target
    from interview_qa.inputs import as_question

    if output:
        check_target(output, *filter(None, [source]))
    if source is not None:
        return read_table(source, reading)
    typed = [
        as_question(question).encode(errors="replace").decode() for question in questions or []
    ]
    return Table.of_questions((row, question, "") for row, question in enumerate(typed, start=1))


def _classify_table(
    categorizer: "Categorizer", table: "Table", output: Path | None, json: bool, top: int
) -> None:
    import pandas as pd
    import pyarrow as pa

    from corpora.writer import write_table
    from corpora.writer.text import write_delimited, write_json_lines
    from interview_qa.files.classifying import with_predictions

    questions, parts = table.questions(), []
    step = _ROWS_PER_STEP if categorizer.record.preset == "fast" else 512
    with progress_bar("Classifying") as report:
        for start in range(0, max(len(questions), 1), step):
            part = questions.iloc[start : start + step]
            parts.append(categorizer.classify_many(part, top=top, threads=min(pa.cpu_count(), 8)))
            report((start + step) / (len(questions) + step))
    predictions = pd.concat(parts)
    if output:
        write_table(with_predictions(table, predictions), output)
        reasons = predictions["abstain_reason"].value_counts()
        detail = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items()) or "none"
        tell(f"Wrote {len(predictions):,} rows to {output}. Abstained: {detail}.")
    elif json:
        write_json_lines([with_predictions(table, predictions)], sys.stdout.buffer)
    elif on_terminal():
        shown = slice(_MOST_ON_TERMINAL)
        _print_records(_records(questions.iloc[shown].tolist(), predictions.iloc[shown]), json)
        if len(questions) > _MOST_ON_TERMINAL:
            tell(
                f"Showing the first {_MOST_ON_TERMINAL:,} of {len(questions):,}. Save all with -o."
            )
    else:
        results = with_predictions(table, predictions)
        write_delimited([results], sys.stdout.buffer, separator="\t", for_excel=False)


def _classify_folder(
    categorizer: "Categorizer",
    source: Path,
    target: Path,
    scheduler: str | None,
    top: int,
    question_column: str | None,
) -> None:
    from interview_qa.files.classifying import classify_file, parquet_jobs

    jobs = parquet_jobs(source, target)
    with progress_bar("Classifying") as report:
        if scheduler:
            from interview_qa.integrations.dask import classify_on_cluster

            done = classify_on_cluster(
                categorizer, jobs, scheduler, top=top, question_column=question_column
            )
        else:
            done = starmap(
                partial(classify_file, categorizer, top=top, question_column=question_column), jobs
            )
        for count, _ in enumerate(done, start=1):
            report(count / len(jobs))
    tell(f"Wrote {len(jobs):,} files to {target}.")
