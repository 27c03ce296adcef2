"""Feed each parser and the model loader mutated files. Only our own errors may come out.

python -m benchmarks.fuzz TARGET [SECONDS]

A target is `model`, or a suffix: csv, json, yml, txt, parquet, xlsx, ods, md, html, vtt, docx, pdf.
"""

import io
import json
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import atheris
import numpy as np
import pandas as pd

# Numba cannot compile instrumented code, so the kernels' modules are imported first.
import interview_qa.model.decision
import interview_qa.perceptron.learning  # noqa: F401

with atheris.instrument_imports(include=["corpora", "interview_qa"]):
    from corpora import formats, source
    from corpora.joining import join
    from corpora.options import ReadOptions
    from corpora.writer import write_tables
    from interview_qa import Categorizer
    from interview_qa.errors import USER_ERRORS
    from interview_qa.interviews.reading import parse_tables
    from interview_qa.storage import container

    for kind in formats.FORMATS:  # or they would be imported later, and not instrumented
        import_module(f"{formats.__name__}.{kind.module}")

_TEXT_SEEDS = {
    "csv": [
        'sep=;\nTitle\n\nid;Question;Label;\n1;"Why ""us""?\nReally";a;\n2;"Agile" means?;b;\n',
        "Why us?,motivation\nHow old are you?,sensitive\nWhy now?,motivation\n",
        "question\nWell, why?\n'=1+1\n",
    ],
    "json": [
        '{"question": "Why?", "label": 0, "x": [1.10, {"y": null}]}\n{"question": "\\ud800"}',
        '{"data": {"a": ["Why?"], "b": ["How?"]}}',
        '{"question": {"0": "Why?"}, "category": {"0": "a"}}',
        '[["Why us here?", "a"], ["How so then?", "a"]]',
    ],
    "yml": [
        "nlu:\n- intent: a\n  examples: |\n    - To [Rome](city)\n- intent: b\n  examples:\n"
        "  - text: x\n",
        "a: &x\n- Why?\nb: *x\n",
    ],
    "md": [
        "---\na: b\n---\n# A\n1. **Why** [us](x)?\n   - How\n\nQ3: When?\n```\nx\n```\n",
        "| question | type |\n|---|---|\n| Why? | a |\n",
    ],
    "txt": [
        "Heading\n1. Why?\n- How?\nQ3: When?\n",
        "NUM:date When was it ?\nLOC:city Where ?\n",
        "__label__a Why us\nHow so __label__b\n",
    ],
    "html": ["<h2>A</h2><ol><li><b>Why us?</b><p>So.</p></ol><table><tr><td>How?<td>a</table>"],
    "vtt": ["WEBVTT\n\n1\n00:00:05.000 --> 00:00:08.000\n<v Speaker 1>Why us?</v>\n"],
}
_CASES = Path(__file__).parents[1] / "tests" / "cases"
_EXAMPLES = Path(__file__).parents[1] / "examples"
# In an archive, the part whose XML is mutated.
_PARTS = {"xlsx": "xl/worksheets/sheet1.xml", "ods": "content.xml", "docx": "word/document.xml"}

Target = tuple[Callable[[bytes], None], list[bytes]]


def _read(data: bytes, suffix: str) -> None:
    tables = list(parse_tables(data, f"fuzz.{suffix}", ReadOptions()))
    for name in ("out.csv", "out.jsonl"):
        write_tables(tables, io.BytesIO(), name)
    join(tables).to_corpus()


def _file_target(suffix: str) -> Target:
    """Starts from the test cases and examples of that kind."""
    if suffix in ("csv", "json"):
        source.PIECE = 256  # so that short files come in batches too
    paths = [*_CASES.glob(f"*.{suffix}*"), *_EXAMPLES.rglob(f"*.{suffix}")]
    seeds = [path.read_bytes() for path in paths if path.stat().st_size < 20_000]
    seeds += map(str.encode, _TEXT_SEEDS.get(suffix, []))
    if suffix == "pdf":
        page = [(72, 700, "Motivation", 14, "Bold"), (72, 680, "1. Why do you want this job?")]
        seeds.append(import_module("tests.corpora.documents.making").pdf(page, page))
    return partial(_read, suffix=suffix), seeds


def _archive_target(suffix: str) -> Target:
    """Mutates the whole file, and one part's XML inside a sound archive."""
    original = io.BytesIO()
    if suffix == "docx":
        document = import_module("docx").Document()
        document.add_heading("Motivation")
        document.add_paragraph("Why us?", "List Number")
        document.add_table(1, 2).cell(0, 0).text = "How?"
        document.save(original)
    else:
        frame = pd.read_csv(_CASES / "answers.csv").assign(n=1.5)
        frame.to_excel(original, engine="odf" if suffix == "ods" else "xlsxwriter")
    archive = zipfile.ZipFile(original)
    members = {name: archive.read(name) for name in archive.namelist()}

    def run(data: bytes) -> None:
        if not data.startswith(b"PK"):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as mutant:
                for name, content in (members | {_PARTS[suffix]: data}).items():
                    mutant.writestr(name, content)
            data = packed.getvalue()
        _read(data, suffix)

    return run, [original.getvalue(), members[_PARTS[suffix]]]


def _model_target() -> Target:
    """Mutates the whole file, and the header and arrays behind a sound checksum."""
    original = Categorizer.train(["Why us?", "How much?"], ["a", "b"]).to_bytes()
    header, arrays = container.unpack(original, "", "categorizer", dict)
    header["language"] |= {"endings": ["s?"], "exceptions": [], "probe": []}

    def run(data: bytes) -> None:
        if data.startswith(b"{"):
            try:
                data = container.pack("categorizer", json.loads(data), arrays)
            except (ValueError, RecursionError):
                return
        elif data.startswith(b"A") and len(data) > 1:
            name = sorted(arrays)[data[1] % len(arrays)]
            size = (len(data) - 2) // arrays[name].itemsize
            mutant = np.frombuffer(data, arrays[name].dtype, size, offset=2)
            data = container.pack("categorizer", header, {**arrays, name: mutant})
        categorizer = Categorizer.from_bytes(data)
        json.dumps(categorizer.classify("Why us?").to_dict(), allow_nan=False)

    seeds = [b"A" + bytes([n]) + arrays[name].tobytes() for n, name in enumerate(sorted(arrays))]
    return run, [original, json.dumps(header).encode(), *seeds]


def main(target: str, seconds: str = "600") -> None:
    warnings.simplefilter("ignore")
    if target == "model":
        run, seeds = _model_target()
    else:
        run, seeds = (_archive_target if target in _PARTS else _file_target)(target)

    def attempt(data: bytes) -> None:
        try:
            run(data)
        except USER_ERRORS:
            return

    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-"))
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-timeout=20", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(folder), *limits], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
