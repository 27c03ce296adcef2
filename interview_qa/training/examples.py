"""A corpus's features, made once for all the fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurizers.custom import CustomBlock, Featurizer, custom_features, matrix_of
from featurizers.embedding import Encoder
from featurizers.engine.counting import Counts
from featurizers.engine.kernels import Ints
from featurizers.templates import FeatureSpec
from featurizers.tokenizer import Tokenizer
from featurizers.vectorizer import CUSTOM, EMBEDDING, count, tokenizer_for
from interview_qa.inputs import all_cores


@dataclass(frozen=True, eq=False)
class Examples:
    questions: list[str]
    tokenizer: Tokenizer
    spec: FeatureSpec
    counts: Counts
    custom: CustomBlock | None
    encoder: Encoder | None
    blocks: dict[str, Any]  # each further block of features: (questions, its width)
    scarce: bool  # so few rows that even loose word pairs, and pairs seen once, are worth having

    @classmethod
    def of(
        cls,
        questions: list[str],
        language: str,
        featurizers: Sequence[Featurizer],
        encoder: Encoder | None,
        *,
        scarce: bool,
        advance: Callable[[], object],
    ) -> "Examples":
        """`advance` is called for each question that is embedded."""
        tokenizer, custom = tokenizer_for(language), None
        spec = FeatureSpec() if scarce else FeatureSpec().without("near")
        blocks: dict[str, Any] = {}
        if featurizers:
            dicts = [custom_features(question, featurizers) for question in questions]
            custom = CustomBlock(featurizers, sorted({name for own in dicts for name in own}))
            blocks[CUSTOM] = matrix_of(dicts, custom.columns).astype(np.float32)
        if encoder:
            blocks[EMBEDDING] = encoder.embed(questions, threads=all_cores(), advance=advance)
        counts = count(questions, tokenizer, spec)
        return cls(questions, tokenizer, spec, counts, custom, encoder, blocks, scarce)

    def blocks_at(self, rows: Ints) -> dict[str, Any]:
        return {name: block[rows] for name, block in self.blocks.items()}
