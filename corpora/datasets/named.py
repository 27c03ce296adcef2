"""Corpora by name: the project's own, and public ones that are downloaded on first use."""

import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from corpora.errors import CorpusError
from corpora.formats.delimited import read_delimited
from corpora.formats.lines import numbered_lines
from corpora.formats.trec import read_trec
from corpora.options import ReadOptions
from corpora.table import Table, texts_of

INTERVIEW = "interview"
OFF_TOPIC = "off_topic"
CACHE_SETTING = "INTERVIEW_QA_CACHE"
HOST = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Download:
    cached_as: str
    address: str
    sha256: str
    part: str | None = None  # the key of a list in a JSON file


@dataclass(frozen=True)
class PublicCorpus:
    credit: str
    splits: dict[str, Download]


_TREC_AT = "harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/raw"
_BANKING_AT = "PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b"
_TREC = PublicCorpus(
    "TREC question classification, by Li and Roth (2002); distributed for research",
    {
        "train": Download(
            "trec/train_5500.label",
            f"{_TREC_AT}/TREC.train",
            "9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
        ),
        "test": Download(
            "trec/TREC_10.label",
            f"{_TREC_AT}/TREC.test",
            "033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e",
        ),
    },
)
PUBLIC = {
    "trec": _TREC,
    "trec-fine": _TREC,
    "banking77": PublicCorpus(
        "BANKING77, by Casanueva et al. (2020); CC BY 4.0",
        {
            "train": Download(
                "banking77/train.csv",
                f"{_BANKING_AT}/banking_data/train.csv",
                "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
            ),
            "test": Download(
                "banking77/test.csv",
                f"{_BANKING_AT}/banking_data/test.csv",
                "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
            ),
        },
    ),
    "clinc150": PublicCorpus(
        "CLINC150, by Larson et al. (2019); CC BY 3.0",
        {
            split: Download(
                "clinc150/data_full.json",
                "clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json",
                "36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0",
                split,
            )
            for split in ("train", "val", "test", "oos_train", "oos_val", "oos_test")
        },
    ),
}
NAMES = (INTERVIEW, *PUBLIC)


def is_named(source: object) -> bool:
    """A Path, or a string such as "./trec", is always a file."""
    return source in NAMES


def read_named(name: str, split: str | None) -> Table:
    splits = ["train", OFF_TOPIC] if name == INTERVIEW else list(PUBLIC[name].splits)
    split = split or "train"
    if split not in splits:
        raise CorpusError(f"it has no split {split!r}. It has: {', '.join(splits)}.")
    if name == INTERVIEW:
        return _read_interview(split)
    download = PUBLIC[name].splits[split]
    data = _fetch(download, PUBLIC[name].credit)
    if download.cached_as.endswith(".label"):
        return read_trec(data.decode("latin-1"), fine=name == "trec-fine")
    if download.part:
        pairs = json.loads(data)[download.part]
        return Table.of_questions((row, q, c) for row, (q, c) in enumerate(pairs, start=1))
    return next(read_delimited([data.decode()], ",", ReadOptions()))


def _read_interview(split: str) -> Table:
    """A file for each category; or a folder, with a file for each of its grounds."""
    folder = Path(__file__).with_name(INTERVIEW)
    found = [
        (number, line, *(*path.relative_to(folder).with_suffix("").parts, "")[:2])
        for path in sorted(folder.rglob("*.txt"))
        if (path.stem == OFF_TOPIC) == (split == OFF_TOPIC)
        for number, line in numbered_lines(path.read_text("utf-8"))
    ]
    numbers, *columns = map(list, zip(*found, strict=True))
    return Table(["question", "category", "ground"], list(map(texts_of, columns)), numbers)


def _fetch(download: Download, credit: str) -> bytes:
    import pooch

    path = Path(os.environ.get(CACHE_SETTING) or pooch.os_cache("interview-qa"), download.cached_as)
    address = f"{HOST}/{download.address}"
    if not path.exists():
        logging.getLogger(__name__).warning("Downloading %s.", credit)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(address, download.sha256, path.name, path.parent)
        return path.read_bytes()
    except ValueError as error:
        raise CorpusError(f"the download from {address} does not have the known hash.") from error
    except OSError as error:
        raise CorpusError(
            f"cannot download {address} ({type(error).__name__}). Save it as {path} yourself, or "
            f"point {CACHE_SETTING} to a folder that has it."
        ) from error
