from pathlib import Path

import pytest

from interview_qa.interviews.reading import find_questions, read_corpus
from tests.conftest import ROOT
from tests.corpora.documents.making import word

CASES = ROOT / "tests" / "cases"
ASKED = [
    "Why did you leave your last job?",
    "Tell me about a time you missed a deadline.",
    "How do you plan your week?",
]
ANSWER = "The best replies are short and end with a result."


def found(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return find_questions(name)


def each(layout):
    return "".join(layout.format(q=q, a=ANSWER, n=n) for n, q in enumerate(ASKED, start=1))


@pytest.mark.parametrize(
    ("name", "questions"),
    {
        "md-details.md": ["When would you add a message queue?", "Explain ack timeouts"],
        "md-bold.md": ["When does a cache make things slower?", "Describe one eviction policy."],
        "md-headings.md": [
            "What does an index cost?",
            "Explain write-ahead logging.",
            "Why would you split a table?",
        ],
        "md-paragraphs.md": [
            "Tell me how you would retry a failed payment.",
            "How would you cap requests? Give two ways.",
            "Why do clocks drift?",
        ],
        "md-toc.md": ["How do you settle a dispute over design?"],
        "md-nested-answers.md": ["What does a reverse proxy do?"],
        "stars.md": [line[2:] for line in (CASES / "stars.md").read_text().splitlines()],
        "code.md": [
            "What does a*b*c print?",
            "Is 2*3*4 equal to 24?",
            "What does this print?\nprint(1)",
            "Tell me about yourself.",
        ],
    }.items(),
)
def test_each_case_gives_its_questions_and_no_more(name, questions):
    assert find_questions(CASES / name)["question"].tolist() == questions


WITH_ANSWERS = {
    "headings.md": each("## {n}. {q}\n\n{a}\n\n"),
    "bold.md": each("**{q}**\n{a}\n\n"),
    "run-in.md": each("- **{q}** {a}\n"),
    "nested.md": each("- {q}\n  - {a}\n"),
    "labels.txt": each("Q: {q}\nA: {a}\n\n"),
    "indented.txt": each("{n}. {q}\n   {a}\n"),
    "alternating.txt": each("{q}\n{a}\n"),
    "terms.html": "<dl>" + each("<dt>{q}<dd>{a}"),
    "classes.html": each('<div class="ask">{q}</div><div class="tell">{a}</div>'),
    "items.docx": word(*(p for q in ASKED for p in ((q, "List Number"), ANSWER))),
    "table.docx": word([["No.", "Ask", "Guidance"], *(["1", q, ANSWER] for q in ASKED)]),
}


@pytest.mark.parametrize("name", WITH_ANSWERS)
def test_every_layout_gives_the_same_questions_and_answers(name):
    rows = found(name, WITH_ANSWERS[name])
    assert rows[["question", "answer"]].to_numpy().tolist() == [[q, ANSWER] for q in ASKED]


@pytest.mark.parametrize(
    "layout",
    [
        "{n}. {q}\n   - Who helped?\n",
        "{q}\n\nProbes:\n\n- Who helped?\n\n",
        "{q}\n\nFollow-up: Who helped?\n\n",
    ],
)
def test_probes_stay_with_their_question(layout):
    rows = found("a.md", each(layout))
    assert rows[["question", "probes"]].to_numpy().tolist() == [[q, "Who helped?"] for q in ASKED]


def test_advice_to_the_interviewer_stays_out():
    advice = "## Before\n- Take notes.\n- Thank the candidate for coming.\n## Ask\n"
    assert found("a.md", advice + each("- {q}\n"))["question"].tolist() == ASKED


def test_a_title_that_asks_does_not_swallow_the_questions_under_it():
    assert found("a.md", "# What should you ask?\n" + each("- {q}\n"))["question"].tolist() == ASKED


def test_questions_under_a_numbered_topic_take_it_as_their_section():
    rows = found("a.md", "1. Habits\n" + each("   - {q}\n"))
    assert rows[["question", "section"]].to_numpy().tolist() == [[q, "Habits"] for q in ASKED]


def test_a_markdown_list_keeps_every_item_under_its_heading():
    Path("a.md").write_text(
        "# Bank\n## Replace a broken card\n- my card broke\n## NA\nQ3: Wo ist es?\n- [ ] hello"
    )
    rows = read_corpus("a.md")[["question", "category"]].to_numpy().tolist()
    assert rows == [
        ["my card broke", "Replace a broken card"],
        ["Wo ist es?", "NA"],
        ["hello", "NA"],
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "| Question | Type |\n|--|--|\n| Why us? | a |\n| my card broke | b |\n"),
        ("a.docx", word("Bank", [["Question", "Type"], ["Why us?", "a"], ["my card broke", "b"]])),
    ],
    ids=["markdown", "word"],
)
def test_a_document_that_is_one_table_is_read_as_a_table(name, content):
    found(name, content)
    assert read_corpus(name).to_numpy().tolist() == [["Why us?", "a"], ["my card broke", "b"]]
