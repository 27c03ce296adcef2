import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.reading import (
    check_standard_output,
    place,
    questions_or_files,
    tell_account,
)
from interview_qa.cli.terminal import counter, on_terminal, print_json, print_table, tell
from interview_qa.errors import InputError
from interview_qa.inputs import all_cores
from interview_qa.look import counted, percent

if TYPE_CHECKING:
    from corpora.table import Table
    from interview_qa.files.account import Account
    from interview_qa.files.batches import Batches
    from interview_qa.files.classifying import Classifying

_MOST_ON_TERMINAL = 1000

Output = Annotated[
    Path | None,
    Option(
        "-o",
        "--output",
        metavar="FILE",
        help="A .csv, .tsv, .xlsx, .json(l) or .parquet file; or a folder, for a folder's results.",
    ),
]


@o.reads_files(labels=False)
def classify(
    questions: o.Questions = None,
    inputs: o.Inputs = None,
    output: Output = None,
    model: o.Model = None,
    json: o.Json = False,
    top: Annotated[int, Option(min=1, metavar="N", help="Categories for each question.")] = 1,
    threshold: o.Threshold = None,
    context: o.Context = True,
    group_by: o.GroupBy = None,
    asked_by: o.AskedBy = None,
    show_passed_over: o.ShowPassedOver = False,
    threads: o.Threads = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share a folder's files over a Dask cluster.")
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Say which category each question belongs to."""
    typed, sources = questions_or_files(questions, inputs)
    output = None if output == Path("-") else output
    if json and output:
        raise InputError("Use either --json or -o. For a JSON Lines file, end its name in .jsonl.")
    if scheduler and not (output and len(sources) == 1 and Path(sources[0]).is_dir()):
        raise InputError("With --scheduler, give one folder with -i, and one for results with -o.")
    categorizer = o.load_model(model, threshold)
    if typed and not (output or group_by or top > 1):  # without the wait for pandas
        _print_records([categorizer.classify(q, asked_by=asked_by).to_dict() for q in typed], json)
        return

    from interview_qa.files.batches import Asking, read_batches, typed_batches
    from interview_qa.files.classifying import Classifying
    from interview_qa.files.targets import check_output

    threads = threads or all_cores()
    asking = Asking(context=context, group_by=group_by, asked_by=asked_by, threads=threads)
    with counter("Classifying", shown=bool(output) or not on_terminal()) as progress:
        job = Classifying(categorizer, asking, top, progress)
        if scheduler and output:
            from interview_qa.integrations.dask import run_on_cluster

            run_on_cluster(job, Path(sources[0]), reading, output, scheduler)
        elif output and sources:
            job.write_files([*sources], reading, output)
        elif output:
            check_output(output)
            job.write(typed_batches(typed, job.account), output)
        elif sources:
            check_standard_output(sources)
            _print(job, read_batches(sources, reading, job.account), json)
        else:
            _print(job, typed_batches(typed, job.account), json)
    tell_account(job.account, show_passed_over)
    if output:
        _tell_written(job.account, output)


def _print(job: "Classifying", batches: "Batches", json: bool) -> None:
    from corpora.writer.text import write_delimited, write_json_lines

    results = job.results(batches, ".jsonl" if json else ".tsv")
    if json:
        write_json_lines(results, sys.stdout.buffer)
    elif on_terminal():
        _print_first(results, list(job.categorizer.classify_many([], top=job.top).columns))
    else:
        write_delimited(results, sys.stdout.buffer, separator="\t", for_excel=False)


def _print_first(results: Iterable["Table"], names: list[str]) -> None:
    from corpora.table import values_of

    records: list[dict[str, Any]] = []
    origins, total = [], 0
    for table in results:
        room, total = _MOST_ON_TERMINAL - len(records), total + len(table.rows)
        columns = [values_of(column[:room]) for column in table.columns[-len(names) :]]
        for question, *row in zip(table.questions().iloc[:room], *columns, strict=True):
            records.append({"question": question} | dict(zip(names, row, strict=True)))
            origins.append((table.source, table.sheet))
    _print_records(records, json=False, origins=origins)
    if total > len(records):
        tell(f"Showing the first {len(records):,} of {total:,}. Save all with -o.")


def _print_records(
    records: list[dict[str, Any]], json: bool, origins: Iterable[tuple[str, str | None]] = ()
) -> None:
    if json:
        for record in records:
            print_json(record)
    elif on_terminal():
        shown = list(map(_for_people, records))
        if len(places := list(origins)) and len(set(places)) > 1:
            shown = [{"from": place(*at)} | row for at, row in zip(places, shown, strict=True)]
        print_table(list(shown[0] if shown else []), (list(row.values()) for row in shown))
    else:
        from corpora.cells import cell_text

        rows = (list(map(cell_text, record.values())) for record in records)
        print_table(list(records[0]), rows)


def _for_people(record: dict[str, Any]) -> dict[str, Any]:
    names = record.get("predicted_categories") or [record["predicted_category"] or ""]
    shown = {
        "question": record["question"],
        "category": ", ".join(names),
        "confidence": percent(record["confidence"]),
        "abstained": record["abstain_reason"],
    }
    places = [name.removeprefix("category_") for name in record if name.startswith("category_")]
    others = ((record[f"category_{n}"], record[f"confidence_{n}"]) for n in places)
    likeliest = ", ".join(f"{name} {chance:.0%}" for name, chance in others if name)
    return shown | ({"next likeliest": likeliest} if places else {})


def _tell_written(account: "Account", output: Path) -> None:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in account.abstained.most_common())
    files = f" in {counted(len(account.questions), 'file')}" if output.is_dir() else ""
    rows = counted(account.questions.total(), "row")
    tell(f"Wrote {rows}{files} to {output}. Abstained: {reasons or 'none'}.")
