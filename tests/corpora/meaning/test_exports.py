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
