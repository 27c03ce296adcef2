"""python worker.py JOB MODEL: time whichever interview_qa is on the path, in a new process.

It stands alone, so that it can run against an older release. MODEL is a file to train and save,
or a built-in name.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas  # noqa: F401  # imports are not what is timed
import spacy  # noqa: F401

from interview_qa import Categorizer

job, name = json.loads(Path(sys.argv[1]).read_text()), sys.argv[2]
cores = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, cores[:1])
times = {}


def microseconds(
    work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.process_time
) -> float:
    start = clock()
    work(*arguments)
    return 1e6 * (clock() - start)


if name.endswith(".safetensors"):
    Categorizer.train(job["questions"], job["labels"]).save(name)
    times["Training, s"] = microseconds(Categorizer.train, job["questions"], job["labels"]) / 1e6
for kind, stream in job["streams"].items():
    model = Categorizer.load(name)
    model.classify_many(job["questions"][:100])
    for label in ("First sight", "Second pass"):
        times[f"{label}, {kind}, µs"] = microseconds(model.classify_many, stream) / len(stream)

stream = job["streams"]["questions"]
model.classify_many(stream)
calls = []
for question in stream[:500]:
    start = time.perf_counter()
    model.classify(question)
    calls.append(time.perf_counter() - start)
times["One question, µs"] = 1e6 * statistics.median(calls)
os.sched_setaffinity(0, cores[:2])
elapsed = microseconds(lambda: model.classify_many(stream, threads=2), clock=time.perf_counter)
times["Second pass on two cores, questions, µs"] = elapsed / len(stream)
print(json.dumps(times))
