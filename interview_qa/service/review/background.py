"""Keep the learner up to date with the labels, in a process where it cannot delay a key press."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from corpora.atomic import replacing, write_new
from interview_qa.categorizer import Categorizer
from interview_qa.service.apart import Apart
from interview_qa.service.review.files import context_of
from interview_qa.service.review.learner import Learner
from interview_qa.service.review.sitting import Sitting
from interview_qa.storage.locations import free_paths

_PAUSE_SECONDS = 0.5

_learners: dict[str, Learner] = {}  # in the learner's process: that of the current edition


class Background:
    """`opinions` is the latest lesson, as JSON. `lesson` changes whenever it does."""

    def __init__(self, sitting: Sitting, start: Categorizer) -> None:
        self.opinions, self.lesson, self.problem = b"{}", 0, ""
        self._sitting, self._start = sitting, start
        self._process = Apart()
        self._learnt: tuple[str, int] = ("", 0)  # the edition and revision of the latest lesson
        self._saved: Path | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._keep_up, daemon=True).start()

    @property
    def is_behind(self) -> bool:
        """Whether there are labels that it has yet to learn from."""
        return self._learnt != (self._sitting.edition, self._sitting.revision)

    def save_model(self) -> Path:
        """Train on the labels as they are now. Later saves of this sitting replace this one."""
        model = self._ask(_model)
        if self._saved is None:
            self._saved = write_new(model, free_paths(self._sitting.files[0].name))
        else:
            with replacing(self._saved) as file:
                file.write(model)
        return self._saved

    def close(self) -> None:
        """Stop learning."""
        self._closed.set()
        self._process.close()

    def _keep_up(self) -> None:
        while not self._closed.is_set():
            if self.is_behind:
                state = self._sitting.edition, self._sitting.revision
                steps = [_lesson] if state[0] == self._learnt[0] else [_glance, _lesson]
                try:
                    for step in steps:
                        self.opinions, self.lesson = self._ask(step), time.time_ns() // 1000
                    self.problem = ""
                except Exception as error:  # labelling goes on, and the next change tries again
                    self.problem = f"The model could not learn from the labels: {error}"
                self._learnt = state
            self._closed.wait(_PAUSE_SECONDS)

    def _ask(self, step: Callable[..., bytes]) -> bytes:
        sitting = self._sitting
        with sitting.lock:
            edition, files = sitting.edition, sitting.files
            labels, decided = sitting.labels(), frozenset(sitting.decisions())
        if not self._process.call(_knows, edition):
            questions = [question for file in files for question in file.questions]
            learner = Learner(self._start, questions, context_of(files))
            self._process.call(_meet, edition, learner)
        return self._process.call(step, edition, labels, decided)


def _knows(edition: str) -> bool:
    return edition in _learners


def _meet(edition: str, learner: Learner) -> None:
    if not _learners and sys.platform != "win32":
        os.nice(10)  # the browser and the server come first
    _learners.clear()
    _learners[edition] = learner


def _glance(edition: str, *labels: Any) -> bytes:
    return json.dumps(_learners[edition].glance(*labels) | {"edition": edition}).encode()


def _lesson(edition: str, *labels: Any) -> bytes:
    return json.dumps(_learners[edition].lesson(*labels) | {"edition": edition}).encode()


def _model(edition: str, labels: Any, decided: object) -> bytes:
    return _learners[edition].train(labels).to_bytes()
