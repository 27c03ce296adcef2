import dataclasses
import functools
import hashlib
import http.server
import json
import threading
from pathlib import Path

import pytest

from corpora.datasets import named
from interview_qa import CorpusError, read_corpus

FILES = {
    "trec": "NUM:date When did the café open ?\n".encode("latin-1"),
    "banking77": b"text,category\nIs my card here?,card\n",
    "clinc150": json.dumps({"train": [["set an alarm", "alarm"]]}).encode(),
}


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Stand-ins for the public files, on a local server."""
    for name, content in FILES.items():
        Path(name + ".data").write_bytes(content)
        splits = named.PUBLIC[name].splits
        stand_in = dataclasses.replace(
            splits["train"], address=f"{name}.data", sha256=hashlib.sha256(content).hexdigest()
        )
        monkeypatch.setitem(splits, "train", stand_in)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(named, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("INTERVIEW_QA_CACHE", str(tmp_path / "cache"))
        yield
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "row", "credit"),
    [
        ("trec", ["When did the café open ?", "NUM"], "Li and Roth"),
        ("trec-fine", ["When did the café open ?", "NUM:date"], "Li and Roth"),
        ("banking77", ["Is my card here?", "card"], "Casanueva"),
        ("clinc150", ["set an alarm", "alarm"], "Larson"),
    ],
)
def test_downloaded_once_with_credit(served, caplog, name, row, credit):
    assert read_corpus(name).iloc[0, :2].tolist() == row
    Path(name.removesuffix("-fine") + ".data").unlink()
    assert read_corpus(name).iloc[0, :2].tolist() == row
    assert caplog.text.count(credit) == 1


def test_a_wrong_hash_a_failed_download_and_an_unknown_split(served):
    Path("trec.data").write_text("NUM:date Something else ?")
    with pytest.raises(CorpusError, match="known hash"):
        read_corpus("trec")
    assert list(Path("cache/trec").iterdir()) == []
    Path("trec.data").unlink()
    with pytest.raises(CorpusError, match=r"cannot download.*INTERVIEW_QA_CACHE"):
        read_corpus("trec")
    with pytest.raises(CorpusError, match="It has: train, test"):
        read_corpus("trec", split="dev")
