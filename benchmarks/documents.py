"""How well and how fast questions are found in documents and in talk.

`python -m benchmarks.documents FOLDER` shows the misses on a folder of either kind.
"""

import re
import resource
import sys
import textwrap
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

from benchmarks.measuring import cpu_seconds
from corpora.formats.documents.talk import clock
from corpora.options import ReadOptions
from interview_qa.interviews.reading import find_questions, found_in, parse_tables
from tests.corpora.documents.making import pdf

TRANSCRIPTS = Path(__file__).parent / "data" / "transcripts"
_WORDS_AN_HOUR = 9000


def run(options: Namespace, folder: Path) -> None:
    if options.data:
        score_documents(options.data / "documents")
    score_transcripts(TRANSCRIPTS / "held_out")
    time_pdf(_long_pdf(options.questions, folder / "bank.pdf"))
    time_transcripts(1000)


def score_documents(folder: Path, *, show_misses: bool = False) -> None:
    """Each NAME.EXT is scored against the lines of NAME.questions.txt."""
    scores = []
    for listing in sorted(folder.glob("*.questions.txt")):
        wanted = listing.read_text("utf-8").splitlines()
        for path in sorted({*folder.glob(listing.name.replace("questions.txt", "*"))} - {listing}):
            found = find_questions(path)["question"].tolist()
            extra, missed = unmatched(found, wanted)
            scores.append(2 * (len(found) - len(extra)) / (len(found) + len(wanted)))
            print(f"{path.name}: F1 {scores[-1]:.3f}, {len(missed)} missed, {len(extra)} extra")
            for sign, texts in (("-", missed), ("+", extra)) if show_misses else ():
                print(*(f"    {sign} {text[:150]!r}\n" for text in texts), sep="", end="")
    print(f"Mean F1 {fmean(scores):.3f}, lowest {min(scores):.3f}, of {len(scores)} documents")


def unmatched(found: Sequence[str], wanted: Sequence[str]) -> tuple[list[str], list[str]]:
    """What is left of each after pairing them, closest first, down to a word overlap of 0.6."""
    left, right = dict(enumerate(map(_words, found))), dict(enumerate(map(_words, wanted)))
    pairs = [(len(a & b) / len(a | b), i, j) for i, a in left.items() for j, b in right.items()]
    for overlap, i, j in sorted(pairs, reverse=True):
        if overlap >= 0.6 and i in left and j in right:
            del left[i], right[j]
    return [found[i] for i in left], [wanted[j] for j in right]


def score_transcripts(folder: Path, *, show_misses: bool = False) -> None:
    """A marked question is found if the rows from its turn hold 60% of its words."""
    counts: Counter[str] = Counter()
    for path in sorted(folder.glob("*.txt")):
        header, *turns = path.read_text("utf-8").splitlines()
        interviewers = set(header.partition(": ")[2].split(", "))
        cues = (f"{clock(n)}.0 --> {clock(n + 1)}.0\n{turn}\n\n" for n, turn in enumerate(turns))
        captions = re.sub("[{}]", "", "WEBVTT\n\n" + "".join(cues))
        (table,) = parse_tables(captions.encode(), "call.vtt", ReadOptions())
        found = found_in(table)
        named = table.guess.partition(", with ")[2].removesuffix(" interviewing").split(" and ")
        counts.update(files=1, right_roles=set(named) == interviewers)
        for number, turn in enumerate(turns):
            rows = found["question"][found["place"] == clock(number)].tolist()
            side = "interviewer" if turn.partition(":")[0] in interviewers else "candidate"
            marked = list(map(_words, re.findall(r"\{(.*?)\}", turn)))
            hits = sum(len(words & _words(" ".join(rows))) >= 0.6 * len(words) for words in marked)
            counts.update({f"{side} asked": len(marked), f"{side} found": hits})
            if not marked:
                counts.update({f"{side} other": 1, f"{side} false": bool(rows)})
            if show_misses and (hits < len(marked) or (rows and not marked)):
                print(f"    {side}: {turn}\n        {rows}")
    print(f"{folder.name}: roles right in {counts['right_roles']} of {counts['files']}")
    for side in ("interviewer", "candidate"):
        print(f"  {side}'s questions found: {_share(counts, f'{side} found', f'{side} asked')}")
        print(f"  other turns with a false one: {_share(counts, f'{side} false', f'{side} other')}")


def time_pdf(path: Path) -> None:
    """Finding a PDF's questions, beside its library's extraction of the bare text."""
    import pypdfium2

    def extract() -> list[str]:
        return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]

    pairs = [(cpu_seconds(extract), cpu_seconds(find_questions, path)) for _ in range(9)]
    library, ours = map(min, zip(*pairs, strict=True))
    print(f"{len(extract())} pages: {ours:.3f} s, PDFium {library:.3f} s, {ours / library:.2f}x")


def _long_pdf(questions: Sequence[str], path: Path) -> Path:
    """100 full pages of bold questions, each with a paragraph beneath."""
    asked = (re.sub(r"[^A-Za-z0-9 ?,]", "", question) for question in cycle(questions))
    told = cycle(turn.partition(": ")[2] for turn in _turns() if "{" not in turn and ". " in turn)
    pages = []
    for _ in range(100):
        lines, height = [], 730
        while height > 140:
            answer = re.sub(r"[^\w .,']", "", " ".join(islice(told, 2)), flags=re.ASCII)
            for text, font in ((next(asked), "Bold"), (answer, "Plain")):
                for line in textwrap.wrap(text, 88)[:5]:
                    lines.append((72, height := height - 14, line, 11, font))
                height -= 8
        pages.append(lines)
    path.write_bytes(pdf(*pages))
    return path


def time_transcripts(count: int) -> None:
    """Time and peak memory after a tenth of the one-hour transcripts, and after all."""
    turns = cycle(_turns())
    start = time.process_time()
    for number in range(1, count + 1):
        list(parse_tables("".join(_an_hour(turns)).encode(), "call.vtt", ReadOptions()))
        if number in (count // 10, count):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{number} hours of talk: {time.process_time() - start:.1f} s, {peak:.0f} MB")


def _turns() -> list[str]:
    files = sorted((TRANSCRIPTS / "development").glob("*.txt"))
    return [turn for path in files for turn in path.read_text("utf-8").splitlines()[1:]]


def _an_hour(turns: Iterator[str]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    n_words = 0
    while n_words < _WORDS_AN_HOUR:
        turn, at = re.sub("[{}]", "", next(turns)), clock(n_words * 3600 / _WORDS_AN_HOUR)
        n_words += len(turn.split()) - 2
        yield f"{at}.000 --> {at}.900\n{turn}\n\n"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) or {text}


def _share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{counts[part]} of {counts[whole]} ({counts[part] / max(counts[whole], 1):.1%})"


if __name__ == "__main__":
    chosen = Path(sys.argv[1])
    score = score_documents if any(chosen.glob("*.questions.txt")) else score_transcripts
    score(chosen, show_misses=True)
