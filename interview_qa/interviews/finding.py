"""From a document's blocks to a table of its questions."""

from dataclasses import replace

from corpora.blocks import Document
from corpora.errors import naming
from corpora.table import Table, texts_of
from interview_qa.interviews.found import Findings, Found
from interview_qa.interviews.prose import find_in_prose
from interview_qa.interviews.talk import find_in_talk


def table_of(document: Document) -> Table:
    """The document's questions, with an account of what was passed over."""
    with naming(document.source):
        findings = (find_in_talk if document.is_talk else find_in_prose)(document)
        table = _table(findings, document) if findings else document.as_list
        assert table is not None  # a finder declines only a document that may be a list
        document.options.check_rows(len(table.rows))
    return replace(table, source=document.source, options=document.options)


def _table(findings: Findings, document: Document) -> Table:
    questions = findings.questions
    columns = {
        "question": [found.question for found in questions],
        "category": [found.section for found in questions],
        "place": [found.place for found in questions],
        "section": [found.section for found in questions],
        "speaker": [found.speaker for found in questions],
        "asked_by": [found.asked_by for found in questions],
        "answer": ["\n".join(found.answer) for found in questions],
        "probes": ["\n".join(found.probes) for found in questions],
        "follows": [found.follows for found in questions],
    }
    for name in ("category", "probes", "follows"):
        if not any(columns[name]):
            del columns[name]
    return Table(
        list(columns),
        list(map(texts_of, columns.values())),
        [found.number for found in questions],
        guessed={} if "category" in columns else {"category": ()},  # an empty `section` is none
        guess=_account(findings, document),
        passed_over=[
            (block.place, f"{block.speaker}: {block.text}" if block.speaker else block.text)
            for block in findings.passed_over
        ],
        groups=[f"{document.source}: {_group(found, document)}" for found in questions],
        asked_by=[found.asked_by or None for found in questions],
    )


def _group(found: Found, document: Document) -> str:
    """A section's questions tend to be of one kind. In talk, so are a question's follow-ups."""
    return (found.follows or found.question) if document.is_talk else found.section


def _account(findings: Findings, document: Document) -> str:
    unit = "turn" if document.is_talk else "block"
    account = f"{_counted(len(findings.questions), 'question')} in "
    account += _counted(len(document.blocks), unit)
    if findings.interviewers:
        account += f", with {' and '.join(findings.interviewers)} interviewing"
    return account


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
