import pytest

from corpora.blocks import Kind
from tests.corpora.documents.making import blocks_of, word

TURNS = [
    ("Host 1", "0:05", "Why us?"),
    ("Guest", "0:09", "I like it."),
    ("Host 1", "0:15", "Why?"),
    ("Guest", "0:20", "It is near."),
]


def each(layout, head=""):
    return head + "".join(
        layout.format(name=name, time=time, text=text, n=n)
        for n, (name, time, text) in enumerate(TURNS, start=1)
    )


CUE = "00:0{time}.000 --> 00:0{time}.900\n"
TIMED = {
    "zoom.vtt": each("{n}\n" + CUE + "{name}: {text}\n\n", "WEBVTT\n\n"),
    "teams.vtt": each("a1-{n}\n" + CUE + "<v {name}>{text}</v>\n\n", "WEBVTT\n\nNOTE hi\n\n"),
    "call.srt": each("{n}\r\n" + CUE.replace(".", ",") + "{name}: <i>{text}</i>\r\n\r\n"),
    "renamed.txt": each(CUE + "{name}: {text}\n\n", "WEBVTT\n\n"),
    "old-teams.txt": each("0:{time}.0 --> 0:{time}.9\n{name}\n{text}\n"),
    "otter.txt": each("{name}  {time}\n{text}\n\n") + "Transcribed by https://example.org",
    "no-break-spaces.txt": each("{name}  {time}\n{text}\n").replace(" ", "\xa0"),
    "brackets.txt": each("[00:0{time}] {name}: {text}\n"),
    "parentheses.txt": each("{name} ({time}): {text}\n"),
    "zoom-captions.txt": each("[{name}] 00:0{time}\n{text}\n\n"),
    "time-first.txt": each("00:0{time} {name}\n{text}\n"),
    "lone-times.txt": each("00:0{time}\n{name}: {text}\n"),
    "bold.md": each("**{name}** ({time}): {text}\n\n", "# Call\n\n"),
    "teams.docx": word("Call", *(f"\n{name}   {time}\n{text}" for name, time, text in TURNS)),
    "table.docx": word([[time, name, text] for name, time, text in TURNS]),
}


@pytest.mark.parametrize("name", TIMED)
def test_every_export_gives_the_same_turns(name):
    assert [(b.speaker, b.place, b.text) for b in blocks_of(name, TIMED[name])] == TURNS


@pytest.mark.parametrize("layout", ["{name}: {text}\n", "{name}:\n{text}\n\n"])
def test_names_without_times_give_turns_by_line(layout):
    blocks = blocks_of("a.txt", each(layout, "Notes from the call\n"))
    assert [(b.speaker, b.text) for b in blocks] == [(name, text) for name, _, text in TURNS]


def test_captions_of_one_speaker_join_and_keep_their_times():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nA: Why\n\n00:02.500 --> 00:03.000\nA: us?\n"
    (turn,) = blocks_of("a.vtt", text)
    assert (turn.text, turn.times) == ("Why us?", ((0, 1.0), (4, 2.5)))


def test_rolling_captions_give_each_line_once():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nwhy do\n\n00:02.000 --> 00:03.000\nwhy do\nyou ask\n"
    assert [turn.text for turn in blocks_of("a.vtt", text)] == ["why do you ask"]


@pytest.mark.parametrize(
    "text",
    [
        "Q: Why us?\nA: I like it.\n" * 3,
        "1. Describe a failure.\nGood: owns it\nPoor: blames others\n" * 4,
    ],
)
def test_the_labels_of_a_guide_are_not_speakers(text):
    assert Kind.TURN not in {block.kind for block in blocks_of("a.txt", text)}
