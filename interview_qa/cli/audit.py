from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from corpora.labels import first_few
from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.reading import accounted
from interview_qa.cli.terminal import (
    heading,
    on_terminal,
    print_json,
    print_table,
    progress_bar,
    say,
    tell,
)

_WITHOUT_LABELS = ("duplicates", "near_duplicates")


@o.reads_files(labels=True)
def audit(
    corpora: o.Corpora,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write the rows without their duplicates."),
    ] = None,
    json: o.Json = False,
    top: Annotated[
        int, Option(min=1, metavar="N", help="On a terminal, how many of each kind to show.")
    ] = 25,
    preset: Annotated[
        o.Preset, Option(help="accurate compares questions by meaning, not only by words.")
    ] = o.Preset.fast,
    language: o.Language = "en",
    seed: o.Seed = 0,
    show_passed_over: o.ShowPassedOver = False,
    *,
    reading: ReadOptions,
) -> None:
    """Find duplicates, and faults in any labels.

    Those are conflicting labels, likely wrong labels and tiny categories.
    """
    from interview_qa.evaluation import audit as auditing
    from interview_qa.files.deduplicating import Bank, check_target

    if output:
        check_target(output, corpora)
    bank = Bank(corpora, reading, partial(accounted, show_passed_over=show_passed_over))
    with progress_bar("Auditing") as progress:
        found = auditing.audit(
            bank.corpus.questions,
            bank.corpus.categories,
            preset=preset.value,
            language=language,
            seed=seed,
            progress=progress,
        )
    if output:  # before the findings, whose reader may stop early
        kept = len(found.groups) - bank.write_without_duplicates(found.groups, output)
        tell(f"Wrote {kept:,} of {len(found.groups):,} rows to {output}.")
        if disputed := kept - found.groups.nunique():
            tell(f"Duplicates kept because their labels differ: {disputed:,}.")
    findings = found.to_dict()
    if json:
        print_json(findings)
        return
    has_labels = any(labels is not None for labels in bank.corpus.labels())
    for kind, title in auditing.TITLES.items():
        if has_labels or kind in _WITHOUT_LABELS:
            _show(title, findings[kind], top if on_terminal() else None, has_labels)


def _show(title: str, findings: list[dict[str, Any]], top: int | None, has_labels: bool) -> None:
    title = heading(title, len(findings[:top]), len(findings))
    if not findings:
        say()
        say(title)
        return
    rows = findings[:top]
    if "categories" in rows[0] and "questions" in rows[0]:  # rewordings are read one under another
        rows = [
            {"group": number, "row": row, "question": question, "category": category}
            for number, group in enumerate(rows, 1)
            for question, category, row in zip(*group.values(), strict=True)
        ]
    header = [name for name in rows[0] if has_labels or name != "category"]
    print_table(header, ([_cell(row[name]) for name in header] for row in rows), title)


def _cell(value: object) -> object:
    if isinstance(value, list):
        return first_few([_label(item) for item in value], most=12)
    return f"{value:,.0f}" if isinstance(value, float) else value


def _label(item: object) -> object:
    """One row's label, among those of several rows."""
    if isinstance(item, list):
        return f"[{', '.join(item)}]"
    return "(none)" if item is None else item
