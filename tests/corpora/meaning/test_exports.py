import pytest

from corpora.errors import CorpusError
from tests.corpora.reading import HELP, json_lines, pairs, table


def annotation(name="topic", **value):
    return {"result": [{"from_name": name, "value": value}]}


def task(*annotations, **more):
    return {"id": 1, "data": {"text": "Why?"}, "annotations": list(annotations), **more}


@pytest.mark.parametrize("options", [{}, {"question_column": "data.text"}])
def test_label_studio(options):
    assert pairs("labelstudio.json", **options) == HELP


def test_a_label_studio_task_keeps_its_data():
    assert table("a.json", [task()]).columns[1] == [{"text": "Why?"}]


def test_label_studio_gives_the_last_annotation_that_stands():
    cancelled = annotation(choices=["c"]) | {"was_cancelled": True}
    tasks = [task(annotation(choices=["a"]), annotation(choices=["b"]), cancelled)]
    assert pairs("a.json", tasks) == [["Why?", "b"]]


def test_label_studio_predictions_are_not_labels():
    tasks = [
        task(annotation(taxonomy=[["top", "a"]])),
        task(predictions=[annotation(choices=["b"])]),
    ]
    assert pairs("a.json", tasks) == [["Why?", "a"], ["Why?", ""]]


def test_label_studio_with_two_controls_needs_a_choice():
    both = {
        "result": annotation("area", choices=["a"])["result"]
        + annotation("tone", choices=["b"])["result"]
    }
    with pytest.raises(CorpusError, match="'area' and 'tone'"):
        pairs("a.json", [task(both)])
    assert pairs("a.json", [task(both)], category_column="tone") == [["Why?", "b"]]


def test_label_studio_as_csv():
    content = "annotation_id,annotator,id,lead_time,sentiment,text\n1,1,7,2.5,glad,Why?"
    assert pairs("a.csv", content) == [["Why?", "glad"]]


def test_prodigy_choices():
    assert pairs("prodigy-choice.jsonl") == HELP
    lines = json_lines({"text": "Why?", "label": "TASK", "accept": ["a", "b"], "answer": "accept"})
    assert pairs("a.jsonl", lines) == [["Why?", ["a", "b"]]]


def test_label_studio_tasks_are_rows_whatever_their_text_is_called():
    texts = ["hi", "book a table for two", "When do you open?"]
    tasks = [task(annotation(taxonomy=[["top", "a"]]), data={"body": text}) for text in texts]
    assert pairs("a.json", tasks) == [[text, "a"] for text in texts]


def test_doccano_comments_are_not_questions():
    lines = json_lines(*[{"text": "hi", "label": ["a"], "Comments": ["Is this right?"]}] * 2)
    assert pairs("a.jsonl", lines) == [["hi", "a"]] * 2


@pytest.mark.parametrize("mark", ["entityType", "parameterId"])
def test_dialogflow_gives_whole_phrases_under_their_intents(mark):
    def intent(name, *phrases):
        return {
            "name": f"projects/bot/agent/intents/{name}",
            "displayName": name,
            "trainingPhrases": [{"name": "x", "type": "EXAMPLE", "parts": p} for p in phrases],
            "parameters": [{"displayName": "size", "prompts": ["For how many?"]}],
            "messages": [{"text": {"text": ["What else can I do?"]}}],
        }

    cut = [{"text": "a table for "}, {"text": "two", mark: "size"}]
    intents = [intent("book", cut), intent("greet", [{"text": "hi"}]), intent("fallback")]
    assert pairs("a.json", {"intents": intents}) == [["a table for two", "book"], ["hi", "greet"]]
