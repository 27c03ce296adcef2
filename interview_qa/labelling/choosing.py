"""Which questions to label next.

One rule serves from the first label to the last. A labelled question covers those that resemble
it, and the next choice is the question that adds most cover. So typical questions come first, and
each differs from those before it. As labels come in, doubtful questions count for more.
"""

from collections.abc import Iterable
from functools import lru_cache
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from featurizers.embedding import Encoder
from featurizers.engine.kernels import Floats
from featurizers.text import MAX_QUESTION_LENGTH, has_words
from interview_qa.errors import InputError
from interview_qa.inputs import as_list, as_texts
from interview_qa.labelling.doubt import doubts
from interview_qa.labelling.given import given_labels
from interview_qa.labelling.meaning import AUTO, EncoderChoice, find_encoder
from interview_qa.labelling.neighbours import neighbours
from interview_qa.labelling.space import Space
from interview_qa.training.copies import fingerprints

_POOL = 16_000  # a longer file is sampled, until the sample runs low
_NEIGHBOURS = 16
# So many labelled questions are compared with the whole pool; the rest, with their neighbours.
_LANDMARKS = 1000
_MOST_LEARNT = 4000
_NEAR_TIE = 0.02  # the seed decides between gains this close


def next_to_label(
    questions: Iterable[object],
    categories: Iterable[object],
    n: int,
    *,
    encoder: EncoderChoice = AUTO,
    language: str = "en",
    seed: int = 0,
) -> list[int]:
    """The positions of the `n` questions most worth labelling, best first.

    `categories` holds each question's label, or list of labels, and None where there is none yet.
    Typical, varied questions come first, and then the doubtful ones. A copy of a labelled or chosen
    question never comes, so there may be fewer than `n`. `encoder` is as for `find_duplicates`.

    The vectors of the last call's questions are kept, so calling again is quick.
    """
    texts, labels = tuple(as_texts(as_list(questions))), as_list(categories)
    _check(len(texts), len(labels), n, seed)  # before the slow part
    source = encoder if isinstance(encoder, Encoder | None) else str(encoder)
    return _last_chooser(texts, source, language).choose(labels, n, seed=seed)


class Chooser:
    """Holds some questions' vectors. Making one is slow, and `choose` is quick."""

    def __init__(
        self, questions: Iterable[object], *, encoder: EncoderChoice = AUTO, language: str = "en"
    ) -> None:
        texts = as_texts(as_list(questions))
        # In the order of their fingerprints, any first few are a fair sample.
        _, firsts, copies = np.unique(fingerprints(texts), return_index=True, return_inverse=True)
        usable = np.array([_is_usable(texts[row]) for row in firsts], bool)
        self._positions = firsts[usable]
        self._distinct = np.where(usable, np.cumsum(usable) - 1, -1)[copies]  # for each position
        if distinct := [texts[row] for row in self._positions]:
            embedder = find_encoder(encoder, distinct, language)
            self._space = Space(distinct, _POOL, embedder, language)
            self._pool = _Pool(self._space[np.arange(min(len(distinct), _POOL))])

    def choose(
        self, categories: Iterable[object], n: int, *, skip: Iterable[int] = (), seed: int = 0
    ) -> list[int]:
        """As `next_to_label`. The positions in `skip`, and their copies, are not offered."""
        values = as_list(categories)
        _check(len(self._distinct), len(values), n, seed)
        labels = {int(self._distinct[row]): names for row, names in given_labels(values).items()}
        labels.pop(-1, None)
        skipped = self._distinct[list(skip)]
        is_open = np.ones(len(self._positions), bool)
        is_open[[*labels, *skipped[skipped >= 0]]] = False
        if not (n := min(n, int(is_open.sum()))):
            return []
        # Leave a choice: the pool holds twice as many open questions as are wanted.
        if (needed := np.flatnonzero(is_open)[: 2 * n][-1]) >= len(self._pool.vectors):
            self._pool = _Pool(self._space[np.arange(min(needed + _POOL, len(is_open)))])
        pool, labelled = self._pool, np.array(sorted(labels), np.int64)
        learnt = labelled[:_MOST_LEARNT]
        examples = self._space[learnt]
        cosines = pool.vectors @ examples[:_LANDMARKS].T
        weights = doubts(cosines, examples, [labels[row] for row in learnt])
        weights *= 1 + _NEAR_TIE * np.random.default_rng(seed).random(len(weights), np.float32)
        cover = cosines.max(axis=1, initial=0)
        if len(others := labelled[_LANDMARKS:][labelled[_LANDMARKS:] < len(cover)]):
            cover = np.maximum(cover, pool.reach[others].max(axis=0).toarray())
        chosen = pool.most_covering(n, is_open[: len(cover)], cover, weights)
        return [int(self._positions[row]) for row in chosen]


class _Pool:
    """The questions to choose from. `reach[a, b]` is how well a would cover b."""

    def __init__(self, vectors: Floats) -> None:
        rows, cosines = neighbours(vectors, _NEIGHBOURS)
        bounds = np.arange(0, rows.size + 1, rows.shape[1])
        nearest = sparse.csr_array((cosines.ravel(), rows.ravel(), bounds), (len(rows),) * 2)
        self.vectors, self.reach = vectors, nearest.T.tocsr()

    def most_covering(
        self, n: int, is_open: NDArray[np.bool_], cover: Floats, weights: Floats
    ) -> list[int]:
        """Greedily. A gain can only fall, so it is worked out anew only when it leads."""
        reach = self.reach
        added = np.maximum(reach.data - cover[reach.indices], 0)
        gains = sparse.csr_array((added, reach.indices, reach.indptr), reach.shape) @ weights
        gains[~is_open] = -1
        chosen: list[int] = []
        while len(chosen) < n:
            best = int(gains.argmax())
            span = slice(*reach.indptr[best : best + 2])
            rows, cosines = reach.indices[span], reach.data[span]
            gains[best] = np.maximum(cosines - cover[rows], 0) @ weights[rows]
            if gains.argmax() == best:
                chosen.append(best)
                gains[best] = -1
                cover[rows] = np.maximum(cover[rows], cosines)
                if len(chosen) < min(n, _LANDMARKS):
                    cover = np.maximum(cover, self.vectors @ self.vectors[best])
        return chosen


@lru_cache(maxsize=1)
def _last_chooser(questions: tuple[str, ...], encoder: EncoderChoice, language: str) -> Chooser:
    return Chooser(questions, encoder=encoder, language=language)


def _is_usable(question: str) -> bool:
    return len(question) <= MAX_QUESTION_LENGTH and has_words(question)


def _check(n_questions: int, n_categories: int, n: int, seed: int) -> None:
    if n_questions != n_categories:
        raise InputError(
            f"There are {n_questions} questions but {n_categories} categories. "
            "Give None for each question that has no label yet."
        )
    for name, value in (("n", n), ("seed", seed)):
        if not isinstance(value, Integral) or value < 0:
            raise InputError(f"`{name}` is a whole number from 0 up, but got {value!r}.")
