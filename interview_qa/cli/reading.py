"""What a command reads, and what it says about that afterwards."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from interview_qa.cli.terminal import tell
from interview_qa.errors import InputError
from interview_qa.look import counted

if TYPE_CHECKING:
    from corpora.table import Table
    from interview_qa.files.account import Account

_ONE_WORD = re.compile(r"[\w',]+[?.]?", re.ASCII)


def questions_or_files(
    questions: list[str] | None, inputs: list[str] | None
) -> tuple[list[str], list[str]]:
    """The typed questions and the files to read. One of the two is empty."""
    questions, inputs = questions or [], inputs or []
    if inputs:
        # The shell makes "-i *.md" into "-i a.md b.md".
        if not all(map(os.path.exists, questions)):
            raise InputError("Give either questions or -i FILE, not both.")
        return [], inputs + questions
    if questions == ["-"] or not (questions or sys.stdin.isatty()):
        return [], ["-"]
    if not questions:
        raise InputError('Give a question in quotes, such as "Why this job?", or a file with -i.')
    if len(questions) > 3 and all(map(_ONE_WORD.fullmatch, questions)):
        tell("Note: Each word was taken for a question. Put quotes around a whole question.")
    for question in questions:
        if "." in question and os.path.isfile(question):  # noqa: PTH113 (Path raises on long text)
            raise InputError(f"{question} is a file. To read it, use -i {question}.")
    return questions, []


def check_standard_output(sources: list[str]) -> None:
    """Results that are appended to the input would be read again, without end."""
    from interview_qa.files.targets import check_output

    with suppress(OSError):  # it is no file
        check_output(Path(f"/dev/fd/{sys.stdout.fileno()}"), *sources)


def accounted(tables: Iterable["Table"], show_passed_over: bool = False) -> Iterator["Table"]:
    """The tables, with a line for each guess, and after the last, `tell_account`."""
    from interview_qa.files.account import Account

    account = Account()
    yield from account.follow(tables)
    tell_account(account, show_passed_over)


def tell_account(account: "Account", show_passed_over: bool) -> None:
    """Say how many questions the documents held, and how much of them was passed over."""
    if show_passed_over:
        for source, where, text in account.passed_over:
            tell(f"Passed over in {place(source, where)}: {text}")
    lengths: dict[str, list[int]] = {source: [] for source in account.documents}
    for source, _, text in account.passed_over:
        lengths.get(source, []).append(len(text.split()))
    for source, found in account.documents.items():
        tell(f"{source}: found {found}; passed over {_amount(lengths[source])}.")
    every = [length for passages in lengths.values() for length in passages]
    if len(lengths) > 1:
        total = counted(sum(account.questions[source] for source in lengths), "question")
        tell(f"Found {total} in {len(lengths):,} documents; passed over {_amount(every)}.")
    if every and not show_passed_over:
        tell("--show-passed-over lists that text.")


def _amount(lengths: list[int]) -> str:
    words = counted(sum(lengths), "word")
    return f"{counted(len(lengths), 'passage')} ({words})" if lengths else "nothing"


def place(*parts: str | None) -> str:
    """A file and a place in it, for people."""
    return ", ".join(filter(None, parts))
