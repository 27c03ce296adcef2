"""Each feature through each interface, on inputs that nothing was tuned to."""

import json
import random
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import distributed
import pandas as pd
import spacy
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from spacy.lang.de.stop_words import STOP_WORDS as GERMAN

import interview_qa as iq
from benchmarks.load import fetch, serving
from benchmarks.measuring import COMMAND, interleaved, labelled, process, seconds, show
from benchmarks.peers import ScikitLearn

SIZES = (10, 10_000)


def run(options: Namespace, folder: Path) -> None:
    _interfaces(options.questions, folder)
    _formats(options.questions, folder)
    _files(options.questions, folder)
    _corpora()
    _feature_dicts()


def _median(work: Callable[..., object], *arguments: object) -> float:
    return interleaved({"": partial(seconds, work, *arguments)}, 3)[""]


def _interfaces(stream: list[str], folder: Path) -> None:
    model, corpus = iq.Categorizer.load(), iq.read_corpus("interview")
    classifier = iq.QuestionClassifier().fit(corpus["question"], corpus["category"])
    lengths = ("long" if len(question) > 60 else "short" for question in corpus["question"])
    labels = list(map(list, zip(corpus["category"], lengths, strict=True)))
    tagger = iq.Categorizer.train(corpus["question"], labels)
    blank, nlp = spacy.blank("en"), spacy.blank("en")
    nlp.add_pipe("interview_qa")
    bank = iq.answering_router(iq.AnswerBank(model, stream[-1000:], stream[-1000:]))

    def command(name: str, questions: list[str]) -> None:
        (folder / "in.json").write_text(json.dumps(questions))
        process(*COMMAND, name, "-i", folder / "in.json")

    def frame(questions: list[str]) -> dd.DataFrame:
        return dd.from_pandas(pd.DataFrame({"question": questions}), npartitions=4)

    cluster = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": None}
    with serving(*COMMAND, "serve") as (port, _), distributed.Client(**cluster):
        works = {
            "classify_many": model.classify_many,
            "classify, one by one": lambda questions: list(map(model.classify, questions)),
            "route_many, guidance": iq.guidance_router(model).route_many,
            "route_many, 1,000 stored answers": bank.route_many,
            "route_many, with a time limit": iq.guidance_router(model).with_timeout(30).route_many,
            "classify_many, asked_by": partial(model.classify_many, asked_by="interviewer"),
            "classify_many, groups of 20": lambda questions: model.classify_many(
                questions, groups=[number // 20 for number in range(len(questions))]
            ),
            "classify_many, several labels": tagger.classify_many,
            "route_many, several labels": iq.Router(tagger, fallback=id).route_many,
            "find_duplicates": iq.find_duplicates,
            "explain_many": model.explain_many,
            "scikit-learn predict": classifier.predict,
            "spaCy nlp.pipe": lambda questions: list(nlp.pipe(questions)),
            "spaCy nlp.pipe without us": lambda questions: list(blank.pipe(questions)),
            "HTTP /classify": lambda qs: fetch(port, "/classify", json.dumps({"questions": qs})),
            "HTTP /route": lambda qs: fetch(port, "/route", json.dumps({"questions": qs})),
            "Dask": lambda questions: iq.classify_dask(model, frame(questions)).compute(),
            "Dask without us": lambda questions: (
                frame(questions).map_partitions(pd.DataFrame.copy).compute()
            ),
            "classify -i, whole process": partial(command, "classify"),
            "route -i, whole process": partial(command, "route"),
        }
        rows = [
            [name, *(1000 * _median(work, stream[:n]) for n in SIZES)]
            for name, work in works.items()
        ]
    show("Interfaces", ["Interface", *(f"{n:,} questions, ms" for n in SIZES)], rows)


def _formats(stream: list[str], folder: Path) -> None:
    model, source, rows = iq.Categorizer.load(), folder / "source.parquet", []
    pd.DataFrame({"question": stream[:50_000]}).to_parquet(source)
    peers = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="calamine"),
        "jsonl": partial(pd.read_json, lines=True),
        "json": pd.read_json,
        "parquet": pd.read_parquet,
    }
    for suffix, peer in peers.items():
        path = folder / f"out.{suffix}"
        times = (
            _median(iq.classify_file, model, source, path),
            _median(iq.read_corpus, path),
            _median(peer, path),
        )
        rows.append([suffix, *(1000 * time for time in times)])
    for suffix, start, line in (
        ("txt", "", "{}"),
        ("md", "# a\n", "- {}"),
        ("yml", "nlu:\n- intent: a\n  examples: |\n", "    - {}"),
    ):
        path = folder / f"list.{suffix}"
        path.write_text(start + "\n".join(map(line.format, stream[:50_000])))
        rows.append([suffix, "", 1000 * _median(iq.read_corpus, path), ""])
    show(
        "Formats, 50,000 rows",
        ["Format", "Classify and write, ms", "Read, ms", "pandas reads, ms"],
        rows,
    )


def _files(stream: list[str], folder: Path) -> None:
    model, rows = iq.Categorizer.load(), []
    for size in (100, 20_000):
        frame = pd.DataFrame({"question": stream[:size]}).assign(group=lambda f: f.index // 20)
        (parts := folder / f"parts-{size}").mkdir()
        for number in range(100):
            frame.iloc[number::100].to_csv(parts / f"{number}.csv", index=False)
        frame.to_csv(folder / "one.csv", index=False)
        frame.to_excel(folder / "one.xlsx", index=False)
        bank = (f"### {question}\n\nAn answer stands here.\n" for question in frame["question"])
        (folder / "bank.md").write_text("\n".join(bank), "utf-8")
        jobs = {
            "One CSV file": ("one.csv", "out.csv", None),
            "The same, in groups of 20": ("one.csv", "out.csv", "group"),
            "100 CSV files into one": (parts, "out.csv", None),
            "100 CSV files into a folder": (parts, f"results-{size}", None),
            "CSV into a new workbook": ("one.csv", "out.xlsx", None),
            "A workbook into its copy": ("one.xlsx", "out.xlsx", None),
            "A Markdown bank, with context": ("bank.md", "out.csv", None),
        }
        classify = partial(iq.classify_file, model)
        rows.append(
            [
                1000 * _median(partial(classify, folder / source, folder / target, group_by=column))
                for source, target, column in jobs.values()
            ]
        )
    header = ["classify_file", "100 questions, ms", f"{len(frame):,} questions, ms"]
    show("Jobs on files", header, zip(jobs, *rows, strict=True))


def _corpora() -> None:
    """The German rows are random German words: fit for timing, and nothing else."""
    (questions, labels), chance, german = labelled("clinc150"), random.Random(0), sorted(GERMAN)
    names = sorted(set(labels))
    corpora = {
        "2 categories": (questions, [label < "m" for label in labels], "en"),
        "1,000 categories": (
            questions[:5000],
            [(names.index(y) * 7 + n % 7) % 1000 for n, y in enumerate(labels[:5000])],
            "en",
        ),
        "Long questions, 250 words": (
            [" ".join(questions[n : n + 30]) for n in range(2000)],
            [y < "m" for y in labels[:2000]],
            "en",
        ),
        "German": (
            [
                " ".join(
                    chance.choice(german) + chance.choice(["", "", "größe", "ung"])
                    for _ in range(9)
                )
                + "?"
                for _ in labels
            ],
            [y < "m" for y in labels],
            "de",
        ),
    }
    rows = []
    for name, (x, y, language) in corpora.items():
        ours, theirs = iq.QuestionClassifier(language=language), ScikitLearn.pipeline()
        training = seconds(ours.fit, x, y), seconds(theirs.fit, x, y)
        rows.append(
            [
                name,
                *training,
                len(x) / _median(ours.categorizer_.classify_many, x),
                len(x) / seconds(theirs.predict, x),
            ]
        )
    show(
        "Other corpora",
        ["Corpus", "Training, s", "scikit-learn's", "Questions/s", "scikit-learn's"],
        rows,
    )


def _feature_dicts() -> None:
    # scikit-learn's perceptron refuses the 64-bit indices that its vectorizer makes.
    narrow = FunctionTransformer(lambda x: csr_matrix((x.data, x.indices, x.indptr), x.shape))
    rows = []
    for size in (200, 10_000):
        questions, labels = (column[:size] for column in labelled("banking77"))
        dicts = [dict.fromkeys(question.lower().split(), 1) for question in questions]
        features = sorted({name for features in dicts for name in features})
        ours = iq.MultiClassPerceptron(
            sorted(set(labels)), features, zip(labels, dicts, strict=True), 1, 10
        )
        theirs = make_pipeline(DictVectorizer(), narrow, Perceptron(max_iter=10, tol=None))
        times = [
            _median(ours.train),
            _median(theirs.fit, dicts, labels),
            _median(ours.predict, dicts[0]),
            _median(theirs.predict, dicts[:1]),
        ]
        rows.append([f"{size:,}", *(1000 * time for time in times)])
    show(
        "MultiClassPerceptron",
        ["Dicts", "10 passes, ms", "scikit-learn's", "One prediction, ms", "scikit-learn's"],
        rows,
    )
