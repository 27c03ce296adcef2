"""Whether summarizing one-hour transcripts takes time in step with their number."""

import random
import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import COMMAND, process, show
from interview_qa import read_corpus

SIZES = (100, 1000)

_TALK = Path(__file__).parent / "data" / "transcripts"
_HOUR, _WORDS_A_SECOND, _WORDS_A_CAPTION = 3600, 2.5, 12


def run(options: Namespace, folder: Path) -> None:
    rows = []
    for size in SIZES:
        calls, page = folder / str(size), folder / f"{size}.html"
        write_calls(calls, size)
        usage = process(*COMMAND, "summarize", calls, "-o", page)
        rows.append([f"{size:,}", *usage, page.stat().st_size / 1e6])
    show("Summarizing one-hour transcripts", ["Files", "Seconds", "Peak MB", "Page, MB"], rows)


def write_calls(folder: Path, count: int) -> None:
    """WebVTT files of 9,000 words. Sentences are spliced, so that no cache has met them."""
    corpus, chance = read_corpus("interview"), random.Random(0)
    questions = corpus["question"][corpus["category"] != "for_employer"].tolist()
    talk = "\n".join(path.read_text("utf-8") for path in sorted(_TALK.glob("*/*.txt")))
    sentences = [found.split() for found in re.findall(r"(?<=[.:] )[A-Z][^.?{}:\n]{30,}\.", talk)]

    def turns(interviewer: str) -> Iterator[tuple[str, list[str]]]:
        while True:
            yield interviewer, chance.choice(questions).split()
            for _ in range(chance.randint(1, 3)):
                pairs = (chance.sample(sentences, 2) for _ in range(chance.randint(5, 12)))
                yield "Speaker 2", [word for a, b in pairs for word in a[:5] + b[5:]]
                yield interviewer, [chance.choice(["Mm-hmm.", "Right.", "Okay."])]

    folder.mkdir()
    for number in range(count):
        cues, now = ["WEBVTT"], 0.0
        for speaker, words in turns("Speaker 1"):
            if now >= _HOUR:
                break
            for start in range(0, len(words), _WORDS_A_CAPTION):
                caption = words[start : start + _WORDS_A_CAPTION]
                began, now = now, now + len(caption) / _WORDS_A_SECOND
                cues.append(f"{_time(began)} --> {_time(now)}\n{speaker}: {' '.join(caption)}")
        (folder / f"call-{number:04}.vtt").write_text("\n\n".join(cues) + "\n", "utf-8")


def _time(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"
