"""How fast each tabular format is read, and whether a large file's memory stays flat."""

import gzip
import json
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import yaml

from benchmarks.measuring import process, show

_READ = """
import sys
from corpora.options import ReadOptions
from corpora.reader import read_parts
for part in read_parts(sys.argv[1], ReadOptions()):
    part.questions()
"""
_BLOCK = 100_000  # rows


def run(options: Namespace, folder: Path) -> None:
    block = pd.DataFrame(
        {
            "id": range(_BLOCK),
            "question": np.resize(np.array(options.questions, object), _BLOCK),
            "category": [f"category {n % 20}" for n in range(_BLOCK)],
        }
    )
    rows = []
    for name in ("a.csv", "a.csv.gz", "a.jsonl", "a.parquet"):
        for blocks in (10, 100):
            _write_large(block, blocks, folder / name)
            rows.append((name, blocks * _BLOCK, *_usage(folder / name)))
        (folder / name).unlink()
    records = block.to_dict("records")
    grouped = {name: list(rows["question"]) for name, rows in block.groupby("category")}
    for name, value in {"rows": records, "wrapped": {"data": records}, "grouped": grouped}.items():
        (folder / f"{name}.json").write_text(json.dumps(value))
        (folder / f"{name}.yml").write_text(yaml.dump(value, Dumper=yaml.CSafeDumper))
        rows += [(path.name, _BLOCK, *_usage(path)) for path in sorted(folder.glob(f"{name}.*"))]
    show("Reading, whole process", ["File", "Rows", "s", "Peak MB"], rows)


def _write_large(block: pd.DataFrame, blocks: int, path: Path) -> None:
    if path.suffix == ".parquet":
        table = pa.Table.from_pandas(block)
        pyarrow.parquet.write_table(pa.concat_tables([table] * blocks), path)
        return
    if path.suffix == ".jsonl":
        first = rest = block.to_json(orient="records", lines=True).encode()
    else:
        first, rest = (block.to_csv(index=False, header=has).encode() for has in (True, False))
    if path.suffix == ".gz":
        first, rest = gzip.compress(first), gzip.compress(rest)
    with path.open("wb") as file:
        file.writelines([first, *[rest] * (blocks - 1)])


def _usage(path: Path) -> tuple[float, float]:
    seconds, peak = process(sys.executable, "-c", _READ, path)
    return seconds, peak
