"""Each contender with its good settings. All but ours get their text already prepared.

`python -m benchmarks.peers NAME FOLDER TEXT` loads a saved one and predicts once.
"""

import re
import sys
from pathlib import Path
from typing import Any


class Contender:
    name: str
    sample: int | None = None  # slow ones are timed on this many questions
    model: Any

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / type(self).__name__

    def prepare(self, questions: list[str]) -> Any:
        return [" ".join(re.findall(r"\w+|[^\w\s]", q.lower())) for q in questions]

    def prepare_training(self, questions: list[str], labels: list[str]) -> Any:
        return self.prepare(questions), labels

    def train(self, prepared: Any) -> None:
        raise NotImplementedError

    def predict(self, prepared: Any) -> Any:
        return self.model.predict(prepared)

    def labels(self, predicted: Any) -> list[str]:
        return list(predicted)

    def prepare_one(self, question: str) -> Any:
        return self.prepare([question])

    def predict_one(self, prepared: Any) -> Any:
        return self.predict(prepared)

    def save(self) -> None:
        import joblib

        joblib.dump(self.model, self.path)

    def load(self) -> None:
        import joblib

        self.model = joblib.load(self.path)


class Ours(Contender):
    name, preset = "interview-qa", "fast"

    def prepare(self, questions: list[str]) -> Any:
        return questions

    def train(self, prepared: Any) -> None:
        from interview_qa import Categorizer

        self.model = Categorizer.train(*prepared, preset=self.preset)

    def predict(self, prepared: Any) -> Any:
        return self.model.classify_many(prepared)

    def labels(self, predicted: Any) -> list[str]:
        return list(predicted["predicted_category"])

    def prepare_one(self, question: str) -> Any:
        return question

    def predict_one(self, prepared: Any) -> Any:
        return self.model.classify(prepared)

    def save(self) -> None:
        self.model.save(self.path)

    def load(self) -> None:
        from interview_qa import Categorizer

        self.model = Categorizer.load(self.path)


class OursAccurate(Ours):
    name, preset, sample = "interview-qa accurate", "accurate", 1000


class FastText(Contender):
    name = "fastText"

    def prepare_training(self, questions: list[str], labels: list[str]) -> Any:
        path = self.folder / "train.ft"
        pairs = zip(labels, self.prepare(questions), strict=True)
        path.write_text("".join(f"__label__{label} {text}\n" for label, text in pairs))
        few = len(set(labels)) < 10
        return path, {"epoch": 50} if few else {"epoch": 100, "minn": 3, "maxn": 5}

    def train(self, prepared: Any) -> None:
        import fasttext

        path, options = prepared
        shared = {"wordNgrams": 2, "dim": 50, "bucket": 200_000, "lr": 0.5, "loss": "ova"}
        self.model = fasttext.train_supervised(str(path), thread=1, verbose=0, **shared, **options)

    def labels(self, predicted: Any) -> list[str]:
        return [labels[0].removeprefix("__label__") for labels in predicted[0]]

    def prepare_one(self, question: str) -> Any:
        return self.prepare([question])[0]

    def save(self) -> None:
        self.model.save_model(str(self.path))

    def load(self) -> None:
        import fasttext

        self.model = fasttext.load_model(str(self.path))


class VowpalWabbit(Contender):
    """Reads batches from a file, which is its quickest way."""

    name = "Vowpal Wabbit"

    def prepare_one(self, question: str) -> Any:
        return "| " + super().prepare([question])[0].replace(":", "COLON").replace("|", "BAR")

    def prepare(self, questions: list[str]) -> Any:
        path = self.folder / f"{len(questions)}.vw"
        path.write_text("".join(f"{self.prepare_one(question)}\n" for question in questions))
        return path

    def prepare_training(self, questions: list[str], labels: list[str]) -> Any:
        self.names, path = sorted(set(labels)), self.folder / "train.vw"
        pairs = zip(labels, map(self.prepare_one, questions), strict=True)
        path.write_text("".join(f"{self.names.index(label) + 1} {text}\n" for label, text in pairs))
        return path

    def train(self, prepared: Any) -> None:
        options = f"--oaa {len(self.names)} --ngram 2 -b 22 --passes 10 -c -k --holdout_off"
        self._workspace(f"{options} -d {prepared} -f {self.path}").finish()

    def predict(self, prepared: Any) -> Any:
        self._workspace(f"-i {self.path} -t -d {prepared} -p {self.folder}/out.vw").finish()

    def labels(self, predicted: Any) -> list[str]:
        return [self.names[int(n) - 1] for n in (self.folder / "out.vw").read_text().split()]

    def predict_one(self, prepared: Any) -> Any:
        return self.model.predict(prepared)

    def save(self) -> None:
        self.load()  # training wrote the file

    def load(self) -> None:
        self.model = self._workspace(f"-i {self.path} -t")

    def _workspace(self, options: str) -> Any:
        import vowpalwabbit

        return vowpalwabbit.Workspace(f"{options} --quiet")


class ScikitLearn(Contender):
    name, sample = "scikit-learn", 10_000

    @staticmethod
    def pipeline() -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline, make_union
        from sklearn.svm import LinearSVC

        words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\S+", sublinear_tf=True)
        characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
        return make_pipeline(make_union(words, characters), LinearSVC())

    def train(self, prepared: Any) -> None:
        self.model = self.pipeline().fit(*prepared)


class SpacyTextcat(Contender):
    name, sample = "spaCy textcat", 10_000

    def train(self, prepared: Any) -> None:
        import spacy
        from spacy.training import Example

        self.model, names = spacy.blank("en"), sorted(set(prepared[1]))
        network = {"exclusive_classes": True, "ngram_size": 2, "no_output_layer": False}
        self.model.add_pipe(
            "textcat", config={"model": {"@architectures": "spacy.TextCatBOW.v3"} | network}
        )
        examples = [
            Example.from_dict(self.model.make_doc(text), {"cats": {n: n == label for n in names}})
            for text, label in zip(*prepared, strict=True)
        ]
        optimizer = self.model.initialize(lambda: examples)
        optimizer.learn_rate = 0.03
        for _ in range(10):
            for batch in spacy.util.minibatch(examples, 256):
                self.model.update(batch, sgd=optimizer)

    def predict(self, prepared: Any) -> Any:
        return [max(doc.cats, key=doc.cats.get) for doc in self.model.pipe(prepared)]

    def save(self) -> None:
        self.model.to_disk(self.path)

    def load(self) -> None:
        import spacy

        self.model = spacy.load(self.path)


class MiniLM(Contender):
    name, sample = "MiniLM + logistic regression", 1000
    encoder: Any = None

    def train(self, prepared: Any) -> None:
        from sklearn.linear_model import LogisticRegression

        self.model = LogisticRegression(C=30, max_iter=500).fit(
            self._embed(prepared[0]), prepared[1]
        )

    def predict(self, prepared: Any) -> Any:
        return self.model.predict(self._embed(prepared))

    def _embed(self, texts: list[str]) -> Any:
        from featurizers.embedding import Encoder

        self.encoder = self.encoder or Encoder()
        return self.encoder.embed(texts)[:, : self.encoder.width // 2]


CONTENDERS = [Ours, FastText, VowpalWabbit, ScikitLearn, SpacyTextcat, OursAccurate, MiniLM]

if __name__ == "__main__":
    contender = globals()[sys.argv[1]](Path(sys.argv[2]))
    contender.load()
    contender.predict_one(contender.prepare_one(sys.argv[3]))
