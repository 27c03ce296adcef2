"""Feed each parser and the model loader mutated files. Only our own errors may come out.

python -m benchmarks.fuzz TARGET [SECONDS]
"""

import io
import json
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import atheris
import numpy as np

# Numba cannot compile instrumented code, so the kernels' modules are imported first.
from interview_qa import decision, perceptron  # noqa: F401

with atheris.instrument_imports(include=["corpora", "interview_qa"]):
    from corpora import markdown, rasa  # noqa: F401
    from corpora.options import ReadOptions
    from corpora.reader import parse_table
    from corpora.writer import write_delimited, write_json_lines
    from interview_qa import Categorizer, read_corpus
    from interview_qa.errors import USER_ERRORS
    from interview_qa.storage import container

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
}
_SHEET = "xl/worksheets/sheet1.xml"


def _read(data: bytes, suffix: str) -> None:
    table = parse_table(data, f"fuzz.{suffix}", ReadOptions())
    write_delimited(table, io.BytesIO(), delimiter=",", for_excel=True)
    write_json_lines(table, io.BytesIO())
    table.to_corpus()


def _workbook_target() -> tuple[Callable[[bytes], None], list[bytes]]:
    """Mutates the whole file, and a sheet's XML inside a sound archive."""
    original = io.BytesIO()
    read_corpus("examples/answers.csv").assign(n=1.5).to_excel(original, engine="xlsxwriter")
    archive = zipfile.ZipFile(original)
    members = {name: archive.read(name) for name in archive.namelist()}

    def run(data: bytes) -> None:
        if not data.startswith(b"PK"):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as mutant:
                for name, content in (members | {_SHEET: data}).items():
                    mutant.writestr(name, content)
            data = packed.getvalue()
        _read(data, "xlsx")

    return run, [original.getvalue(), members[_SHEET]]


def _model_target() -> tuple[Callable[[bytes], None], list[bytes]]:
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
    if target in _TEXT_SEEDS:
        seeds = [seed.encode() for seed in _TEXT_SEEDS[target]]

        def run(data: bytes) -> None:
            _read(data, target)
    else:
        run, seeds = {"xlsx": _workbook_target, "model": _model_target}[target]()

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
