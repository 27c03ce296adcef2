import json
import random
from decimal import Decimal

import pytest
import yaml

from corpora.errors import CorpusError
from tests.corpora.reading import HELP, json_lines, pairs, questions, read, table

WHY, HOW = ["Why?", "a"], ["How?", "b"]
SHAPES = {
    "by id": {
        "q1": {"question": "Why?", "category": "a"},
        "q2": {"question": "How?", "category": "b"},
    },
    "questions as keys": {"Why?": "a", "How?": "b"},
    "an object for each": [{"a": "Why?"}, {"b": "How?"}],
    "a service's reply": {
        "message": "OK",
        "data": [{"text": "Why?", "tag": "a"}, {"text": "How?", "tag": "b"}],
    },
    "columns": {"text": ["Why?", "How?"], "label": ["a", "b"]},
    "pandas' split": {"columns": ["question", "label"], "index": [0, 1], "data": [WHY, HOW]},
    "wrapped pairs": {"data": [WHY, HOW]},
    "titled sections": {
        "title": "Guide",
        "sections": [
            {"title": "a", "intro": "Ask these first of all.", "items": ["Why?"]},
            {"title": "b", "items": ["How?"]},
        ],
    },
    "SQuAD": {
        "data": [
            {
                "title": title,
                "paragraphs": [
                    {
                        "context": "A long text.",
                        "qas": [{"question": asked, "answers": [{"text": "So"}]}],
                    }
                ],
            }
            for asked, title in (WHY, HOW)
        ]
    },
    "Rasa": {
        "rasa_nlu_data": {
            "common_examples": [
                {"text": text, "intent": intent, "entities": []} for text, intent in (WHY, HOW)
            ],
            "entity_synonyms": [{"value": "New York City", "synonyms": ["the big apple"]}],
        }
    },
    "replies that ask": {
        "intents": [
            {"tag": tag, "patterns": [text], "responses": ["Anything else?"]}
            for text, tag in (WHY, HOW)
        ]
    },
    "a quiz": [
        {"category": name, "question": text, "incorrect_answers": ["What else?"]}
        for text, name in (WHY, HOW)
    ],
    "cut into parts": {
        "a": [{"data": [{"text": "Wh", "userDefined": False}, {"text": "y?", "alias": "x"}]}],
        "b": ["How?"],
    },
    "a named label": [
        {"question": {"text": text}, "label": {"name": name}} for text, name in (WHY, HOW)
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_questions_are_found_with_their_categories(shape):
    assert pairs("a.json", SHAPES[shape]) == [WHY, HOW]


@pytest.mark.parametrize(
    ("name", "categories"),
    [
        ("subcat.yml", ["motivation", "motivation", "logistics", "python", "sql"]),
        ("scalar.yml", ["motivation", "motivation", "logistics"]),
        ("dupkey.yml", ["billing", "billing", "account", "billing"]),
        ("three-categories.json", ["query"] * 2 + ["complaint"] * 2 + ["greeting"] * 2),
        ("grouped-objects.json", ["teamwork", "teamwork", "pay"]),
    ],
)
def test_every_row_of_the_cases(name, categories):
    assert read(name)["category"].tolist() == categories


def test_a_chatbots_intents():
    assert pairs("intents.json") == HELP


def test_the_whole_trail_is_a_column():
    assert read("subcat.yml")["path"].tolist()[2:] == [
        "logistics",
        "technical / python",
        "technical / sql",
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"a": ["Why?"], "b": ["How?"], "a": ["Who?"]}', [WHY, HOW, ["Who?", "a"]]),
        ('{"question": "Why?", "label": "a", "question": "How?", "label": "b"}', [WHY, HOW]),
        ('{"label": "a", "question": "Why?", "question": "Who?"}', [WHY, ["Who?", "a"]]),
        ('{"question": "Why?", "label": "a", "label": "b"}', [["Why?", ["a", "b"]]]),
    ],
)
def test_a_repeated_key_keeps_both_values(content, expected):
    assert pairs("a.json", content) == expected


def test_follow_ups_are_questions_of_the_same_category():
    assert pairs("a.json", [{"question": "Why?", "label": "a", "then": ["Who?"]}]) == [
        WHY,
        ["Who?", "a"],
    ]


def test_only_the_users_turns_of_a_chat():
    turns = [("user", "How do I pay?"), ("assistant", "Which card?"), ("user", "the blue one")]
    chat = json_lines({"messages": [{"role": role, "content": text} for role, text in turns]})
    assert questions("a.jsonl", chat) == ["How do I pay?", "the blue one"]


def test_an_answer_beneath_its_question():
    assert read("a.json", {"Why?": "Because it is the best."})["answer"].tolist() == [
        "Because it is the best."
    ]


def test_what_is_in_no_row_is_accounted_for():
    found = table("a.json", {"version": 2, "data": [{"question": "Why?"}, 7]})
    assert found.passed_over == [("version", "2"), ("data / item 2", "7")]


def test_a_row_without_its_question_is_still_a_row():
    rows = [{"question": "Why?", "x": {"y": 1}}, {"question": None}, {"question": "???"}]
    assert questions("a.json", rows) == ["Why?", "", "???"]


def test_dotted_paths_name_nested_fields():
    flat = [{"data": {"a": "Why?", "b": "How?"}, "meta": {"kind": "a"}}]
    assert pairs("a.json", flat, question_column="data.a", category_column="meta.kind") == [WHY]
    listed = {"groups": [{"n": "b", "asked": [{"a": "Why?", "b": "How?"}]}]}
    assert pairs("a.json", listed, question_column="asked.b", category_column="n") == [HOW]


def test_serialized_json_is_never_a_question():
    with pytest.raises(CorpusError, match=r"'data' does not hold text.*dotted path"):
        questions("a.json", [{"data": {"text": "Why?"}}], question_column="1")


def test_nested_values_come_back_as_they_came():
    assert table("nested.json").columns[2][0] == {"w": Decimal("0.25"), "n": 2}
    assert read("nested.json")["meta"][0] == '{"w": 0.25, "n": 2}'


def test_lists_can_be_chosen():
    splits = {"train": [WHY], "val": [HOW], "test": [["Who?", "c"]]}
    assert pairs("a.json", splits, sheet=["train", "val"]) == [WHY, HOW]


KEYS = [
    "billing",
    "Culture fit",
    "python",
    "data",
    "items",
    "questions",
    "query",
    "q1",
    "007",
    "no",
    "a",
    "topics",
    "notes",
]
FORMS = ["Why is {} so?", "Tell me about {}.", "What would you do with {}?", "{}, and then what?"]


def plant(chance, planted, depth=0, key=None):
    """A random value. It holds a question, and all of its questions are added to `planted`."""

    def question():
        forms = FORMS[:1] if key in ("notes", "topics") else FORMS  # a note may well say "Tell"
        planted.append(chance.choice(forms).format(f"case {len(planted)}"))
        return planted[-1]

    shape = chance.choice(
        ["list", "object", "group"] * (depth < 4) + ["text", "record"] * (depth > 0)
    )
    if shape == "text":
        return question()
    if shape == "record":
        extras = {"id": 7, "answer": "It depends on the day.", "category": "pay", "meta": {"n": 1}}
        return {chance.choice(["question", "text"]): question()} | dict(
            chance.sample(list(extras.items()), 2)
        )
    count = chance.randint(1, 4)
    if shape == "object":
        return {key: plant(chance, planted, depth + 1, key) for key in chance.sample(KEYS, count)}
    items = [plant(chance, planted, depth + 1) for _ in range(count)]
    return (
        items
        if shape == "list"
        else {"name": "pay", chance.choice(["questions", "entries"]): items}
    )


@pytest.mark.parametrize(("name", "dump"), [("a.json", json.dumps), ("a.yml", yaml.safe_dump)])
def test_planted_questions_all_come_back(name, dump):
    refused = 0
    for seed in range(250):
        value = plant(random.Random(seed), planted := [])
        try:
            assert sorted(questions(name, dump(value))) == sorted(planted), value
        except CorpusError:
            refused += 1
    assert refused < 5
