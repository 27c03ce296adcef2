from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.outcome import CHECK_FAILED
from interview_qa.cli.terminal import heading, print_json, print_table, progress_bar, say, tell

if TYPE_CHECKING:
    from collections.abc import Iterator

    from corpora.table import Table
    from interview_qa.interviews.summary.summary import Summary

_MOST_SHOWN = 10


@o.reads_files(labels=False)
def summarize(
    files: o.Files,
    model: o.Model = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write a page (.html), .xlsx or .json."),
    ] = None,
    json: o.Json = False,
    context: o.Context = True,
    *,
    reading: ReadOptions,
) -> None:
    """Show what guides and transcripts cover and lack, and which questions are sensitive.

    A file that cannot be read is named, and the rest are summarized; the exit status is then 1.
    """
    from interview_qa.files.account import Account
    from interview_qa.files.targets import check_output
    from interview_qa.interviews.summary.files import summarize_files
    from interview_qa.interviews.summary.summary import suffix_of

    if output:
        suffix_of(output)
        check_output(output, *files)

    def watch(tables: "Iterator[Table]") -> "Iterator[Table]":
        """Say what was guessed of a table. What was found in a document is the summary itself."""
        for table in tables:
            yield from Account().follow([table]) if table.groups is None else [table]

    categorizer = o.load_model(model)
    with progress_bar("Summarizing") as progress:
        summary = summarize_files(
            files, categorizer, reading, context=context, watch=watch, progress=progress
        )
    if output:
        summary.save(output)
        tell(f"{summary.headline} Wrote {output}.")
    if json:
        print_json(summary.to_dict())
    elif not output:
        _print_summary(summary)
    for source, why in summary.unread.items():
        tell(f"Left out {source}: {why}")
    if summary.unread:
        raise Exit(CHECK_FAILED)


def _print_summary(summary: "Summary") -> None:
    from interview_qa.evaluation.report import plain
    from interview_qa.interviews.summary.page import short_names

    short = short_names(summary.questions["source"].unique()) | {"": ""}
    say(summary.headline)
    if summary.counts:
        say(f"Asked: {', '.join(f'{name} {count:,}' for name, count in summary.counts.items())}.")
    if summary.gaps:
        say(f"Never asked: {', '.join(summary.gaps)}.")

    for kind, units in summary.coverage.groupby("kind", sort=False):
        rows = []
        for unit in units.head(_MOST_SHOWN).to_dict("records"):
            name = short[unit["source"]]
            if kind != "file":
                name = f"{unit['name']} in {name}" if name else unit["name"]
            rows.append([name, unit["questions"], ", ".join(unit["lacks"]) or "nothing"])
        title = heading(f"{kind}s".capitalize(), len(rows), len(units))
        print_table([str(kind), "questions", "lacks"], rows, title)

    sensitive = plain(summary.sensitive.head(_MOST_SHOWN)).to_dict("records")
    if sensitive:
        say()
        say(heading("Sensitive", len(sensitive), len(summary.sensitive)))
    for row in sensitive:
        where = filter(None, [short[row["source"]], row["sheet"], row["place"], row["speaker"]])
        doubt = " (the model is unsure)" if row["unsure"] else ""
        say(row["part"], "  ")
        say(f"{row['ground'] or row['predicted_category']}{doubt}: {', '.join(where)}", "    ")
        if row["instead"]:
            say(f"Instead: {row['instead']}", "    ")

    repeats = summary.duplicates.groupby("group").agg(
        question=("question", "first"), times=("source", "size"), files=("source", "nunique")
    )
    if len(repeats):
        shown = repeats.nlargest(_MOST_SHOWN, "times")
        title = heading("Asked more than once", len(shown), len(repeats))
        print_table(list(shown.columns), shown.itertuples(index=False), title)
    say()
    say("For every question and each transcript's timeline, add -o summary.html.")
