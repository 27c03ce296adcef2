"""What a model is to learn from beside its labelled rows, and how. Checked before any work."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from corpora.labels import label_key
from featurizers.custom import Featurizer, name_of
from featurizers.text import MAX_QUESTION_LENGTH, has_words
from interview_qa.errors import InputError
from interview_qa.inputs import as_list, as_names, as_texts
from interview_qa.model.categories import Categories
from interview_qa.storage.container import Location
from interview_qa.training.copies import fingerprints

# A model that has these categories treats them as the built-in ones do, unless told otherwise.
_OVERRIDING, _CANDIDATE_ASKS = "sensitive", "for_employer"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The options of `Categorizer.train`."""

    preset: str
    language: str
    seed: int
    target_precision: float
    off_topic: Iterable[object] = ()
    unlabelled: Iterable[object] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    min_recall: Mapping[str, float] = field(default_factory=dict)
    overriding: Iterable[str] | None = None
    candidate_asks: Iterable[str] | None = None
    featurizers: Sequence[Featurizer] = ()
    encoder: Location | None = None

    def __post_init__(self) -> None:
        if self.preset not in ("fast", "accurate"):
            raise InputError(f"There is no preset {self.preset!r}. Use fast or accurate.")
        if self.encoder is not None and self.preset != "accurate":
            raise InputError("Only the accurate preset uses an encoder.")
        if not 0 <= operator.index(self.seed) < 2**63:
            raise InputError(f"A seed is a whole number from 0 up, but got {self.seed}.")
        if not isinstance(self.min_recall, Mapping):
            raise InputError("`min_recall` gives each category a share, as in {'returns': 0.9}.")
        shares = [("target precision", self.target_precision)]
        for name, share in shares + [("recall", share) for share in self.min_recall.values()]:
            if not 0 <= share <= 1:
                raise InputError(f"A {name} lies between 0 and 1, but got {share}.")
        names = list(map(name_of, self.featurizers))
        if len(set(names)) < len(names):
            raise InputError(f"Each featurizer needs a name of its own, but got {names}.")

    def categories(self, names: tuple[str, ...], *, has_off_topic: bool) -> Categories:
        if len(names) < 2:
            raise InputError(
                f"Training needs at least two categories, but got only {list(names) or 'none'}."
            )
        plain = Categories(names, has_off_topic)

        def chosen(given: Iterable[str] | None, usual: str) -> tuple[str, ...]:
            wanted = filter(None, [plain.find(usual)]) if given is None else as_names(given)
            return tuple(names[column] for column in sorted(set(plain.columns(wanted))))

        plain.columns(self.min_recall)
        candidate_asks = chosen(self.candidate_asks, _CANDIDATE_ASKS)
        if len(candidate_asks) == len(names):
            raise InputError("`candidate_asks` must leave a category for the interviewer.")
        overriding = chosen(self.overriding, _OVERRIDING)
        return replace(plain, overriding=overriding, candidate_asks=candidate_asks)


def described(descriptions: Mapping[str, str | None] | Iterable[str]) -> dict[str, str]:
    """The text that stands for each category: its name in plain words, and any sentence."""
    given = (
        dict(descriptions.items())
        if hasattr(descriptions, "items")
        else dict.fromkeys(as_names(descriptions))
    )
    texts = {}
    for name, sentence in zip(as_texts(list(given)), as_texts(list(given.values())), strict=True):
        plain, own = label_key(name), sentence.strip()[:MAX_QUESTION_LENGTH]
        texts[name] = plain if label_key(own) in ("", plain) else f"{plain}: {own}"
        if not (plain and has_words(texts[name])):
            raise InputError(f"Each description needs a name and words, but got {name!r}: {own!r}.")
    return texts


def further_texts(values: Iterable[object], taken: Sequence[str] = ()) -> list[str]:
    """The texts that have words, less copies of each other and of those already taken."""
    texts = [text[:MAX_QUESTION_LENGTH] for text in as_texts(as_list(values)) if has_words(text)]
    if not texts:
        return []
    distinct = dict(zip(fingerprints(texts).tolist(), texts, strict=True))
    seen = set(fingerprints(taken).tolist())
    return [text for fingerprint, text in distinct.items() if fingerprint not in seen]
