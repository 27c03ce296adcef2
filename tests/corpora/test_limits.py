"""Small files that would unpack to gigabytes, read in a process with little memory and time."""

import gzip
import io
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

CAPPED = """
import resource, sys
from interview_qa import CorpusError, read_corpus
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (1500 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
try: read_corpus(sys.argv[1])
except CorpusError as error: print(error)
"""


def edited_workbook(engine, member, old, new):
    original, edited = io.BytesIO(), io.BytesIO()
    pd.DataFrame({"question": ["Why?"]}).to_excel(original, engine=engine, index=False)
    with (
        zipfile.ZipFile(original) as source,
        zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        assert old in source.read(member)
        for name in source.namelist():
            target.writestr(
                name, source.read(name).replace(old, new) if name == member else source.read(name)
            )
    return edited.getvalue()


SHEET = "xl/worksheets/sheet1.xml"
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
REPEATED = b'<table:table-row table:number-rows-repeated="90000000">'
FILES = {
    "zeros.csv.gz": (lambda: gzip.compress(b"a" * 10_000_000) * 400, "100 times its size"),
    "padded.xlsx": (
        lambda: edited_workbook(
            "xlsxwriter", SHEET, b"<sheetData>", b"<sheetData>" + b" " * 50_000_000
        ),
        "100 times",
    ),
    "far.xlsx": (
        lambda: edited_workbook("xlsxwriter", SHEET, b'r="A2"', b'r="XFD1048576"'),
        "stray cell",
    ),
    "repeated.ods": (
        lambda: edited_workbook("odf", "content.xml", b"<table:table-row>", REPEATED),
        "stray cell",
    ),
    "deep.json": (lambda: b"[" * 1_000_000, "nested"),
    "nested.jsonl": (
        lambda: b'{"question": "Why?", "x": ' + b"[" * 99 + b"]" * 99 + b"}",
        "nested",
    ),
    "deep.yml": (lambda: b"[" * 1_000_000, "nest"),
    "nested.yml": (lambda: b"- " * 99 + b"Why?", "nested"),
    "laughs.yml": (LAUGHS.encode, "aliases"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", FILES)
def test_refused_under_a_cap(name, python):
    make, message = FILES[name]
    Path(name).write_bytes(make())
    assert message in python(CAPPED, name)
