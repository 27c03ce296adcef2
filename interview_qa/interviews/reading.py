"""The one way in for every file of questions: tables, documents and transcripts."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from corpora.blocks import Document
from corpora.columns import ANSWER
from corpora.errors import CorpusWarning, NoQuestionsError
from corpora.joining import join
from corpora.labels import first_few
from corpora.options import ReadOptions
from corpora.reader import Part, parse_parts, read_parts
from corpora.table import Table, texts_of

Location = str | os.PathLike[str]

_COLUMNS = ("question", "source", "place", "section", "speaker", "asked_by", "answer")
_FURTHER = ("probes", "follows", "group")


def find_questions(
    *sources: Location,
    interviewer: str | Sequence[str] | None = None,
    question_column: str | None = None,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The questions in guides, banks, transcripts, tables and folders of them, one a row.

    The columns are `question`, `source`, `place`, `section`, `speaker`, `asked_by` and `answer`;
    then `probes` (the follow-ups listed under it), `follows` (the question that it follows up)
    and `group` (for `classify_many`). What does not apply is an empty string. `interviewer`
    names the speakers who interview, if they are not to be worked out.
    """
    options = ReadOptions(
        interviewer=interviewer, question_column=question_column, sheet=sheet, encoding=encoding
    )
    frames = [found_in(table) for table in read_tables(sources, options)]
    empty = pd.DataFrame(columns=[*_COLUMNS, *_FURTHER], dtype="str")
    return pd.concat(frames or [empty], ignore_index=True)


def read_corpus(
    source: Location,
    *,
    question_column: str | None = None,
    category_column: str | None = None,
    label_separator: str | None = None,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    split: str | None = None,
    interviewer: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Question, category and the other columns of a file, a folder or a named corpus, as text.

    A missing question or category is an empty string. In a document, the heading above a
    question is its category.
    """
    options = ReadOptions(
        question_column=question_column,
        category_column=category_column,
        label_separator=label_separator,
        sheet=sheet,
        encoding=encoding,
        split=split,
        interviewer=interviewer,
    )
    return join(read_tables([source], options)).to_corpus()


def read_tables(sources: Iterable[Location], options: ReadOptions) -> Iterator[Table]:
    """Each source's tables, one at a time. A document gives a table of its questions."""
    for source in sources:
        yield from _as_tables(read_parts(source, options))


def parse_tables(data: bytes, name: str, options: ReadOptions) -> Iterator[Table]:
    """As `read_tables`, for a file that is already in memory."""
    return _as_tables(parse_parts(data, name, options))


def found_in(table: Table) -> pd.DataFrame:
    """A table's questions, with the columns of `find_questions`."""
    cells: dict[str, object] = dict.fromkeys((*_COLUMNS, *_FURTHER), "")
    if table.groups is not None:
        own = zip(table.header, table.columns, strict=True)
        cells |= {name: pd.array(texts_of(column), "str") for name, column in own if name in cells}
        cells["group"] = table.groups
    else:
        cells["place"] = np.char.add("row ", np.asarray(table.rows).astype(str))
        cells["section"] = table.sheet or ""
        if len(ANSWER.matches(table.header, None)) == 1:
            cells["answer"] = table.column(ANSWER).array
    cells |= {"question": table.questions().array, "source": table.source}
    found = pd.DataFrame(cells, dtype="str")
    return found[found["question"].str.strip() != ""].reset_index(drop=True)


def _as_tables(parts: Iterable[Part]) -> Iterator[Table]:
    """In a folder, a document without questions is passed over. Alone, it is an error."""
    barren: list[Table] = []
    is_empty = True
    for part in parts:
        if isinstance(part, Document):
            from interview_qa.interviews.finding import table_of

            if not len((part := table_of(part)).rows):
                barren.append(part)
                continue
        is_empty = False
        yield part
    if is_empty and barren:
        raise NoQuestionsError(f"{barren[0].source}: it is empty of questions ({barren[0].guess}).")
    if barren:
        names = first_few([table.source for table in barren])
        warnings.warn(f"Found no questions in {names}.", CorpusWarning, stacklevel=2)
