import os
import pickle
import signal
from pathlib import Path

import dask.dataframe as dd
import distributed
import numpy as np
import pandas as pd
import pytest
import spacy
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from interview_qa import QuestionClassifier, classify_dask


def test_scikit_learn(sample):
    x, y = sample["question"], sample["category"]
    with pytest.raises(NotFittedError):
        QuestionClassifier().predict(x)
    assert clone(QuestionClassifier(seed=3)).seed == 3
    pipeline = make_pipeline(
        FunctionTransformer(lambda texts: texts.str.lower()), QuestionClassifier()
    )
    assert cross_val_score(pipeline, x, y, cv=3).min() > 0.55
    search = GridSearchCV(QuestionClassifier(), {"seed": [0, 1]}, cv=2, scoring="neg_log_loss").fit(
        x, y
    )
    best = pickle.loads(pickle.dumps(search.best_estimator_))
    assert (
        best.predict(x.to_frame()).tolist()
        == best.categorizer_.classify_many(x)["predicted_category"].tolist()
    )


@pytest.mark.parametrize("labels", [[10, 2], ["A", "a"], [True, False]])
def test_scikit_learn_labels_come_back_as_they_went(helpdesk, labels):
    x, y = helpdesk["question"][:32], np.repeat(labels, 16)
    classifier = QuestionClassifier().fit(x, y)
    np.testing.assert_array_equal(classifier.predict(x), y)
    assert classifier.predict_proba([""]).tolist() == [[0.5, 0.5]]


def test_spacy_component_survives_saving_without_its_original_file(small, python):
    path = small.save("mine")
    nlp = spacy.blank("en")
    nlp.add_pipe("interview_qa", config={"model": str(path)})
    questions = ["Where is my parcel?", "", "My card failed"]
    docs = list(nlp.pipe(questions, batch_size=2))
    assert [doc.cats for doc in docs] == small.probabilities(questions).to_dict("records")
    assert [doc._.abstain_reason for doc in docs] == [None, "no_words", None]
    nlp.to_disk("pipeline")
    path.unlink()
    assert python(
        "import spacy; print(spacy.load('pipeline')('Where is my parcel?').cats)"
    ).strip() == str(docs[0].cats)


def test_the_spacy_entry_point_is_light(python):
    code = "import spacy, sys; spacy.blank('en'); print({'numba', 'pandas'} & set(sys.modules))"
    assert python(code) == "set()\n"


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def test_dask_output_is_the_same_after_a_worker_is_killed(client, built_in, interview):
    def die_once(partition, marker, partition_info=None):
        if partition_info and partition_info["number"] == 5 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return partition

    marker, frame = Path("killed").resolve(), dd.from_pandas(interview, npartitions=12)
    result = classify_dask(built_in, frame)
    result = result.map_partitions(die_once, marker, meta=result._meta).compute()
    assert marker.exists()
    expected = interview.join(built_in.classify_many(interview["question"]))
    pd.testing.assert_frame_equal(result.astype(expected.dtypes), expected)

    def unpacked():
        from interview_qa.integrations import dask

        return len(dask._unpacked)

    assert max(client.run(unpacked).values()) == 1


def test_a_parquet_folder_on_a_cluster_equals_one_process(client, cli, sample):
    Path("in/deeper").mkdir(parents=True)
    parts = ["a.parquet", "b.parquet", "deeper/a.parquet", "empty.parquet"]
    for number, part in enumerate(parts):
        sample.iloc[number * 10 : number * 10 + 10 * (number < 3)].to_parquet(
            f"in/{part}", index=False
        )
    cli("classify", "-i", "in", "-o", "alone")
    cli("classify", "-i", "in", "-o", "shared", "--scheduler", client.scheduler.address)
    assert len(pd.read_parquet("shared")) == 30
    assert all(
        Path("alone", part).read_bytes() == Path("shared", part).read_bytes() for part in parts
    )
    assert "apart from" in cli("classify", "-i", "in", "-o", "in/out", status=2).stderr
