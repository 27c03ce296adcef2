"""python -m benchmarks [PART ...] [--data FOLDER]; docs/benchmarks.md has the methods."""

import argparse
import os
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

PARTS = (
    *("accuracy", "built_in", "few_labels", "labelling", "documents"),
    *("speed", "field", "scale", "reading", "interfaces", "summary", "load"),
)

parser = argparse.ArgumentParser(prog="benchmarks")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
parser.add_argument("--data", type=Path, help="the folder of public measuring sets")
parser.add_argument("--setfit", metavar="PYTHON", help="a Python that has SetFit installed")
parser.add_argument("--release", help="a checkout of another release, to time beside this one")
parser.add_argument("--chart", help="where to draw accuracy against throughput")
options = parser.parse_args()

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
warnings.simplefilter("ignore")
read_corpus, data = import_module("interview_qa").read_corpus, options.data
stream = data / "stream" / "questions.txt.gz" if data else "clinc150"
options.questions = read_corpus(stream)["question"].tolist()
options.paraphrases = data and data / "paraphrases.csv"
for part in options.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"benchmarks.{part}").run(options, Path(folder))
