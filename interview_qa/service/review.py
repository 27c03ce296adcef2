"""An uploaded file's rows, with a prediction for each."""

import threading
import warnings
from typing import Any

from corpora.errors import CorpusWarning
from corpora.options import ReadOptions
from corpora.reader import parse_table
from interview_qa.categorizer import Categorizer
from interview_qa.service.bodies import MAX_QUESTIONS, too_many_questions

_lock = threading.Lock()  # Python's warning filters are shared by all threads


def review(
    categorizer: Categorizer, data: bytes, name: str, options: ReadOptions
) -> dict[str, Any]:
    """Notices go to the caller and not to the log, since they can quote the file."""
    with (
        _lock,
        warnings.catch_warnings(record=True, action="always", category=CorpusWarning) as notes,
    ):
        table = parse_table(data, name, options)
        if len(table.rows) > MAX_QUESTIONS:
            raise too_many_questions()
        corpus = table.to_corpus()
    rows = zip(
        table.rows,
        categorizer.predictions(corpus["question"]),
        corpus.to_numpy().tolist(),
        strict=True,
    )
    return {
        "header": list(corpus.columns[2:]),
        "rows": [
            prediction.to_dict() | {"row": row, "category": category, "cells": cells}
            for row, prediction, (_, category, *cells) in rows
        ],
        "notes": [str(note.message) for note in notes],
    }
