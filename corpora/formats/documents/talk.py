"""Transcripts: captions, and the exports that put a name or a time before each turn."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from corpora.blocks import Block, Document, Kind, check_length
from corpora.formats.documents.plain import list_in
from corpora.source import Source

Line = tuple[int, str, str]  # its number, place and text

_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIME = rf"[\[(]?(?P<time>{_CLOCK})(?: ?[AP]M)?(?: ?[-\u2013] ?{_CLOCK})?[\])]?"
_NAME = r"\[?(?P<name>[^\W\d_][\w.'\u2019@#&|/ ,-]{0,45}?(?: ?\([^()\d][^()]{0,40}\))?)\]?"
_SAID = r"(?:\s+(?P<said>.*))?"
# The ways to say who speaks. A transcript keeps to one, which is found by trying each.
_HEADS = [
    re.compile(head)
    for head in (
        rf"{_NAME}\s+(?:[-\u2013|\u2022] )?{_TIME}(?::?$|(?<=[\])]):?\s|:\s|\t)\s*(?P<said>.*)",
        rf"{_TIME}\s*(?:[-\u2013|] )?{_NAME}(?::\s|\t|(?<=\])\s|:?$)\s*(?P<said>.*)",
        rf"(?:>> ?|- )?{_NAME} ?(?::|(?<=\])|(?=\t))(?:\s+{_TIME})?{_SAID}",
    )
]
_CUE = re.compile(rf"({_CLOCK}) ?(?:--> ?{_CLOCK}.*|,{_CLOCK})")
_LONE_TIME = re.compile(_TIME)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]*>|\{\\an\d\}")
_NEW_VOICE = re.compile(r"(?:>>|-)\s*")
_EVENT = re.compile(r".{0,60} (?:started|stopped) transcription|Transcribed by https?://\S+")
# Labels that recur in a guide as names do in a transcript.
_NOT_A_NAME = re.compile(
    r"(?:q|question|answer|ans|note|probe|prompt|follow.?up|example|tip|hint|source|category"
    r"|competency|purpose|rating|score|level|difficulty|tag|topic|type|date|time|comment|if"
    r"|(?:look|listen) for|red flag|step|section|part)s?\b.*|(?:what|why|how) .*|.* answers?",
    re.IGNORECASE,
)
_MOST_SPEAKERS = 30


class _Speech(NamedTuple):
    number: int
    place: str
    speaker: str
    second: float | None
    text: str


def resembles(source: Source) -> bool:
    """Whether the text opens as a transcript does."""
    return bool(turns_of(_lines(source.opening[:20_000])))


def read(source: Source) -> Iterator[Document]:
    """The turns of a transcript."""
    text = source.text
    check_length(text.count("\n") // 4, "captions")
    turns = turns_of(_lines(text))
    # Without times, what seem to be names may be labels before the questions of a list.
    is_sure = not turns or any(turn.times for turn in turns)
    yield Document(turns, None if is_sure else list_in(text))


def turns_of(lines: Sequence[Line]) -> list[Block]:
    """The turns in these lines, or none if they are no transcript."""
    if any(_CUE.fullmatch(text) for _, _, text in lines[:50]):
        return _joined(_captions(lines))
    head = max(_HEADS, key=lambda head: len(_speakers(lines[:200], head)))
    if not _is_conversation(lines[:200], head):
        return []
    return _joined(_speeches(lines, head, set(_speakers(lines, head))))


def clock(second: float) -> str:
    """A time as a player shows it: 0:05 or 1:02:03."""
    minutes, seconds = divmod(int(second), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _lines(text: str) -> list[Line]:
    lines = enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), start=1)
    return [(number, f"line {number}", line) for number, line in lines if line]


def _speakers(lines: Iterable[Line], head: re.Pattern[str]) -> list[str]:
    """The name on each line that has one. A name that comes once must look like one."""
    matches = (head.fullmatch(text) for _, _, text in lines)
    names = [(m["name"].strip(), m["time"]) for m in matches if m and len(m["name"].split()) < 7]
    counts = Counter(name for name, _ in names)
    return [
        name
        for name, time in names
        if not _NOT_A_NAME.fullmatch(name)
        and (counts[name] > 1 or name.istitle() or name.isupper() or (time and name[0].isupper()))
    ]


def _is_conversation(lines: Sequence[Line], head: re.Pattern[str]) -> bool:
    """Whether a few speakers take turns, all through the lines."""
    names = _speakers(lines, head)
    counts = Counter(names)
    regulars = [name for name in names if counts[name] > 1 or len(names) == len(lines) < 4]
    changes = sum(a != b for a, b in pairwise(regulars))
    if not changes or len(counts) > _MOST_SPEAKERS or len(regulars) < 0.6 * len(names):
        return False
    # A guide's labels stand among its questions. In talk, every question is somebody's.
    matches = [head.fullmatch(text) for _, _, text in lines]
    is_named = [bool(match and match["name"].strip() in counts) for match in matches]
    is_spoken = [bool(match and not match["said"]) for match in matches]
    asking = [n for n, line in enumerate(lines) if line[2].endswith("?")]
    stray = sum(
        not is_named[n] and not is_spoken[n - 1] and lines[n][2][0].isupper() for n in asking
    )
    is_timed = sum(bool(match and match["time"]) for match in matches) > len(names) / 2
    in_turn = (
        changes >= max(min(len(regulars) / 5, 10), len(set(regulars)))
        and len(regulars) >= len(lines) / 12
    )
    return in_turn and (is_timed or stray <= len(asking) / 2)


def _speeches(lines: Iterable[Line], head: re.Pattern[str], names: set[str]) -> Iterator[_Speech]:
    """Text before the first name is a title, and text without a name is the last speaker's."""
    speaker, second = "", None
    for number, place, text in lines:
        if match := _LONE_TIME.fullmatch(text):
            second = _seconds(match["time"])
            continue
        if (match := head.fullmatch(text)) and match["name"].strip() in names:
            speaker, text = match["name"].strip(), match["said"] or ""
            second = _seconds(match["time"]) if match["time"] else second
        if speaker and text and not _EVENT.fullmatch(text):
            yield _Speech(number, place, speaker, second, text)


def _captions(lines: Sequence[Line]) -> Iterator[_Speech]:
    cues = list(_cues(lines))
    spoken = [line for _, cue in cues for line in cue]
    names = set(_speakers(spoken, _HEADS[2]))
    # Teams once wrote the name on a line of its own, above the words.
    firsts = Counter(cue[0][2] for _, cue in cues if len(cue) > 1)
    is_stacked = not names and firsts.total() == len(cues) >= 2 * len(firsts)
    speaker, voices, last = "", 0, ""
    for second, cue in cues:
        if is_stacked:
            speaker, cue = cue[0][2], cue[1:]
        for position, (number, place, text) in enumerate(cue):
            if (match := _HEADS[2].fullmatch(text)) and match["name"].strip() in names:
                speaker, text = match["name"].strip(), match["said"] or ""
            elif not names and not is_stacked and (change := _NEW_VOICE.match(text)):
                speaker, voices, text = (
                    f"Speaker {voices % 2 + 1}",
                    voices + 1,
                    text[change.end() :],
                )
            elif text == last and not position and not is_stacked:
                continue  # rolling captions show each line twice
            last = text
            if text:
                yield _Speech(number, place, speaker, second, text)


def _cues(lines: Sequence[Line]) -> Iterator[tuple[float, list[Line]]]:
    """Each caption's second and its lines, without tags. A voice tag becomes a name."""
    timings = [(n, match) for n, line in enumerate(lines) if (match := _CUE.fullmatch(line[2]))]
    ends = [n for n, _ in timings[1:]] + [len(lines)]
    for (start, timing), end in zip(timings, ends, strict=True):
        cue: list[Line] = []
        for number, place, text in lines[start + 1 : end]:
            after_gap = bool(cue) and number > cue[-1][0] + 1
            is_id = end < len(lines) and number == lines[end][0] - 1 == lines[end - 1][0]
            if after_gap and (is_id or text.startswith(("NOTE", "STYLE"))):
                break
            text = html.unescape(_TAG.sub("", _VOICE.sub(r"\n[\1] ", text)))
            cue += [(number, place, part.strip()) for part in text.split("\n") if part.strip()]
        yield _seconds(timing[1]), cue


def _joined(speeches: Iterable[_Speech]) -> list[Block]:
    """What one speaker says in a row is one turn."""
    turns = []
    for speaker, group in groupby(speeches, lambda speech: speech.speaker):
        parts, times, offset = list(group), [], 0
        for part in parts:
            if part.second is not None:
                times.append((offset, part.second))
            offset += len(part.text) + 1
        text, first = " ".join(part.text for part in parts), parts[0]
        place = clock(times[0][1]) if times else first.place
        turns.append(
            Block(text, Kind.TURN, first.number, place, speaker=speaker, times=tuple(times))
        )
    return turns


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))
