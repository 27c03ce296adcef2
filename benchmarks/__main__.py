"""python -m benchmarks [PART ...] [--stream FILE] [--real FILE]"""

import argparse
import os
import tempfile
import warnings
from importlib import import_module
from pathlib import Path

PARTS = ("accuracy", "speed", "scale", "interfaces", "load")

parser = argparse.ArgumentParser(prog="benchmarks")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
parser.add_argument("--stream", help="distinct questions to time; by default, CLINC150's")
parser.add_argument("--real", help="labelled interview questions for the built-in models")
parser.add_argument("--chart", help="where to draw accuracy against throughput")
options = parser.parse_args()

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
warnings.simplefilter("ignore")
stream = import_module("interview_qa").read_corpus(options.stream or "clinc150")
options.questions = stream["question"].tolist()
for part in options.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"benchmarks.{part}").run(options, Path(folder))
