"""Who says what, in the exports that put a name or a time before each turn."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpora.formats.documents.markers import split_marker

Line = tuple[int, str, str]  # its number, place and text

CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIME = rf"[\[(]?(?P<time>{CLOCK})(?: ?[AP]M)?(?: ?[-\u2013] ?{CLOCK})?[\])]?"
_NAME = r"\[?(?P<name>[^\W\d_][\w.'\u2019@#&|/ ,-]{0,45}?(?: ?\([^()\d][^()]{0,40}\))?)\]?"
_SAID = r"(?:\s+(?P<said>.*))?"
# The ways to say who speaks. A transcript keeps to one, which is found by trying each.
HEADS = [
    re.compile(head)
    for head in (
        rf"{_NAME}\s+(?:[-\u2013|\u2022] )?{_TIME}(?::?$|(?<=[\])]):?\s|:\s|\t)\s*(?P<said>.*)",
        rf"{_TIME}\s*(?:[-\u2013|] )?{_NAME}(?::\s|\t|(?<=\])\s|:?$)\s*(?P<said>.*)",
        rf"(?:>> ?|- )?{_NAME} ?(?::|(?<=\]))(?:\s+{_TIME})?{_SAID}",
    )
]
_LONE_TIME = re.compile(_TIME)
_EVENT = re.compile(r".{0,60} (?:started|stopped) transcription|Transcribed by https?://\S+")
# Labels that recur in a guide as names do in a transcript.
_NOT_A_NAME = re.compile(
    r"(?:q|question|answer|ans|note|probe|prompt|follow.?up|example|tip|hint|source|category"
    r"|competency|purpose|rating|score|level|difficulty|tag|topic|type|date|time|comment|if"
    r"|(?:look|listen) for|red flag|step|section|part|situation|task|action|result|pro|con)s?\b.*"
    r"|(?:what|why|how) .*|.* answers?",
    re.IGNORECASE,
)
_MOST_SPEAKERS = 30


class Speech(NamedTuple):
    """A line or caption that somebody said."""

    number: int
    place: str
    speaker: str
    second: float | None
    text: str


def names_in(lines: Iterable[Line], head: re.Pattern[str]) -> list[str]:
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


def is_conversation(lines: Sequence[Line], head: re.Pattern[str]) -> bool:
    """Whether a few speakers take turns, all through the lines."""
    names = names_in(lines, head)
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
    listed = sum(
        not named and bool(split_marker(line[2])[0])
        for named, line in zip(is_named, lines, strict=True)
    )
    is_guide = stray > len(asking) / 2 or listed > 1 + len(regulars) / 8
    is_timed = sum(bool(match and match["time"]) for match in matches) > len(names) / 2
    in_turn = (
        changes >= max(min(len(regulars) / 5, 10), len(set(regulars)))
        and len(regulars) >= len(lines) / 12
    )
    return in_turn and (is_timed or not is_guide)


def speeches(lines: Iterable[Line], head: re.Pattern[str], names: set[str]) -> Iterator[Speech]:
    """Text before the first name is a title, and text without a name is the last speaker's."""
    speaker, second = "", None
    for number, place, text in lines:
        if match := _LONE_TIME.fullmatch(text):
            second = seconds_of(match["time"])
            continue
        if (match := head.fullmatch(text)) and match["name"].strip() in names:
            speaker, text = match["name"].strip(), match["said"] or ""
            second = seconds_of(match["time"]) if match["time"] else second
        if speaker and text and not _EVENT.fullmatch(text):
            yield Speech(number, place, speaker, second, text)


def seconds_of(time: str) -> float:
    """A time such as 1:02:03.5 in seconds."""
    parts = time.replace(",", ".").split(":")
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))
