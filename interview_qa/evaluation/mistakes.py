"""The questions that a model got wrong, and the words that misled it."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from featurizers.text import normalise
from interview_qa.categorizer import Categorizer
from interview_qa.evaluation.protocol import Result
from interview_qa.evaluation.verdicts import listed

_MISLEADING_WORDS = 3


def mistakes_of(predictions: pd.DataFrame, results: Sequence[Result], wrong: Any) -> pd.DataFrame:
    """The rows at the positions `wrong`, most confident first, with their `misleading_words`."""
    result_of_row = np.repeat(range(len(results)), [len(result.predicted) for result in results])
    parts = []
    for number, result in enumerate(results):
        rows = predictions.iloc[np.sort(wrong[result_of_row[wrong] == number])]
        words = pd.Series(_misleading_words(result.model, rows), dtype=object)
        parts.append(rows.assign(misleading_words=words.to_numpy()))
    return pd.concat(parts).sort_values("confidence", ascending=False, kind="stable")


def _misleading_words(model: Categorizer, rows: pd.DataFrame) -> list[list[str]]:
    """None where the best guess is right, or where context and not the words led to it."""
    truths = list(map(listed, rows["category"]))
    rivals = [next(filter(model.categories.__contains__, true), None) for true in truths]
    explanations = model.explain_many(rows["question"], against=rivals)
    return [
        [word for word, lead in explanation.leads_by_word().items() if lead > 0][:_MISLEADING_WORDS]
        if explanation.prediction.category == guess and guess not in true
        else []
        for explanation, guess, true in zip(
            explanations, rows["predicted_category"], truths, strict=True
        )
    ]


def marked(question: str, misleading: Collection[str], words: Iterable[str]) -> list[str]:
    """The question in pieces, of which every second one is a misleading word.

    Reading all its `words` from left to right cuts it as the model did: inside "don't", and
    between Chinese words, but not inside "cannon" for "can".
    """
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    if not (misleading and pattern):
        return [question]
    plain = ""
    origins: list[tuple[int, int]] = []
    # A letter is normalised with the accents that follow it.
    for letter in re.finditer(r"(?s).[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", question):
        plain += normalise(letter[0]).lower()
        origins += [letter.span()] * (len(plain) - len(origins))
    cuts = [0]
    for word in re.finditer(pattern, plain):
        if word[0] in misleading:
            cuts += max(origins[word.start()][0], cuts[-1]), origins[word.end() - 1][1]
    return [question[start:stop] for start, stop in pairwise([*cuts, len(question)])]
