"""Captions: WebVTT and SRT, as Zoom, Teams and video sites write them."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from corpora.formats.documents.speeches import CLOCK, HEADS, Line, Speech, names_in, seconds_of

CUE = re.compile(rf"({CLOCK}) ?(?:--> ?{CLOCK}.*|,{CLOCK})")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]*>|\{\\an\d\}")
_NEW_VOICE = re.compile(r"(?:>>|-)\s*")


def captions(lines: Sequence[Line]) -> Iterator[Speech]:
    """Each caption, with the speaker that it or the last named one gives."""
    cues = list(_cues(lines))
    spoken = [line for _, cue in cues for line in cue]
    names = set(names_in(spoken, HEADS[-1]))
    # Teams once wrote the name on a line of its own, above the words.
    firsts = Counter(cue[0][2] for _, cue in cues if len(cue) > 1)
    is_stacked = not names and firsts.total() == len(cues) >= 2 * len(firsts)
    speaker, voices, last = "", 0, ""
    for second, cue in cues:
        if is_stacked:
            speaker, cue = cue[0][2], cue[1:]
        for position, (number, place, text) in enumerate(cue):
            if (match := HEADS[-1].fullmatch(text)) and match["name"].strip() in names:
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
                yield Speech(number, place, speaker, second, text)


def _cues(lines: Sequence[Line]) -> Iterator[tuple[float, list[Line]]]:
    """Each caption's second and its lines, without tags. A voice tag becomes a name."""
    timings = [(n, match) for n, line in enumerate(lines) if (match := CUE.fullmatch(line[2]))]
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
        yield seconds_of(timing[1]), cue
