"""Short ways to read a file that a test has just made up."""

import io
import json
from pathlib import Path

import openpyxl

from corpora.options import ReadOptions
from corpora.reader import parse_parts, parse_table

CASES = Path(__file__).parents[1] / "cases"
HELP = [
    ["How do I reset my password?", "account"],
    ["Can I change my login email?", "account"],
    ["Why is my account locked?", "account"],
    ["Why was I charged twice?", "billing"],
    ["Where can I find my invoice?", "billing"],
    ["Can I pay by bank transfer?", "billing"],
]
HELP_QUESTIONS = [question for question, _ in HELP]


def _bytes(name, content):
    if content is None:
        return (CASES / name).read_bytes()
    if isinstance(content, list | dict):
        content = json.dumps(content)
    return content if isinstance(content, bytes) else content.encode()


def table(name, content=None, **options):
    """Of the content, or else of the case with that name."""
    return parse_table(_bytes(name, content), name, ReadOptions(**options))


def parts(name, content=None, **options):
    return list(parse_parts(_bytes(name, content), name, ReadOptions(**options)))


def read(name, content=None, **options):
    return table(name, content, **options).to_corpus()


def pairs(name, content=None, **options):
    return read(name, content, **options)[["question", "category"]].to_numpy().tolist()


def questions(name, content=None, **options):
    return table(name, content, **options).questions().tolist()


def json_lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(file := io.BytesIO())
    return file.getvalue()
