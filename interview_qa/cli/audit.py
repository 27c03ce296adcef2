from typing import Annotated

from typer import Option

from corpora.labels import first_few
from corpora.options import ReadOptions
from interview_qa.cli import options as o
from interview_qa.cli.terminal import (
    heading,
    on_terminal,
    print_json,
    print_table,
    progress_bar,
    say,
)

_TITLES = {
    "conflicts": "Conflicting labels",
    "suspects": "Likely wrong labels",
    "duplicates": "Duplicates",
    "tiny_categories": "Tiny categories",
}


def audit(
    corpora: o.Corpora,
    json: o.Json = False,
    top: Annotated[
        int, Option(min=1, metavar="N", help="On a terminal, how many of each kind to show.")
    ] = 25,
    preset: o.PresetChoice = o.Preset.fast,
    language: o.Language = "en",
    seed: o.Seed = 0,
    question_column: o.QuestionColumn = None,
    category_column: o.CategoryColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
) -> None:
    """Find faults in a labelled corpus.

    They are conflicting labels, likely wrong labels, duplicates and tiny categories.
    """
    from interview_qa.evaluation.audit import audit as find_faults
    from interview_qa.files.merging import merge_corpora

    reading = ReadOptions(
        question_column=question_column,
        category_column=category_column,
        sheet=sheet,
        encoding=encoding,
    )
    corpus = merge_corpora(corpora, reading, keep_copies=True)
    with progress_bar("Auditing") as progress:
        findings = find_faults(
            corpus.questions,
            corpus.categories,
            preset=preset.value,
            language=language,
            seed=seed,
            progress=progress,
        ).to_dict()
    if json:
        print_json(findings)
        return
    for kind, title in _TITLES.items():
        if shown := findings[kind][: top if on_terminal() else None]:
            rows = ([_cell(value) for value in finding.values()] for finding in shown)
            print_table(list(shown[0]), rows, heading(title, len(shown), len(findings[kind])))
        else:
            say()
            say(heading(title, 0, 0))


def _cell(value: object) -> object:
    if isinstance(value, list):
        return first_few(value, most=12)
    return f"{value:,.0f}" if isinstance(value, float) else value
