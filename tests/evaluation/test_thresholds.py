import pandas as pd
import pytest

from interview_qa import Categorizer, evaluate
from interview_qa.evaluation.thresholds import thresholds_for_targets
from tests.evaluation.conftest import quietly


def table_for(confidences, right):
    def guesses_at(threshold):
        reasons = [None if confidence >= threshold else "uncertain" for confidence in confidences]
        return pd.DataFrame(
            {"confidence": confidences, "abstain_reason": reasons, "right": right, "counts": True}
        )

    return thresholds_for_targets(guesses_at)


def test_a_threshold_is_the_shortest_decimal_that_drops_just_enough():
    table = table_for([0.61, 0.7312, 0.7389, *[0.9] * 18], [False, False, *[True] * 19])
    assert table["threshold"].tolist() == [0, 0.7, 0.738]
    assert table["coverage"].tolist() == [1, 20 / 21, 19 / 21]


def test_a_precision_out_of_reach_has_no_threshold():
    assert table_for([0.5, 0.9], [True, False]).isna().all(axis=None)


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_each_threshold_gives_exactly_its_figures(interview, preset):
    names = ["background", "behavioral", "motivation", "sensitive"]
    corpus = interview[interview["category"].isin(names)]
    train, test = corpus.iloc[::25], corpus.iloc[1::25]
    model = quietly(Categorizer.train, train["question"], train["category"], preset=preset)
    table = quietly(evaluate, model, test["question"], test["category"]).thresholds.dropna()
    assert table["threshold"].max() > 0
    for target, threshold, coverage, precision in table.itertuples():
        strict = model.with_threshold(float(f"{threshold:g}"))
        report = quietly(evaluate, strict, test["question"], test["category"])
        assert (1 - report.abstention_rate, report.answered_accuracy) == pytest.approx(
            (coverage, precision)
        )
        assert precision >= target


def test_the_curve_never_counts_an_unfamiliar_question_as_answered(built_in):
    report = quietly(
        evaluate, built_in, ["Why do you want this job?", "xqzv plorb"], ["motivation"] * 2
    )
    assert report.predictions["abstain_reason"][1] == "unfamiliar"
    assert report.coverage[["coverage", "precision"]].to_numpy().tolist() == [[0.5, 1]]
