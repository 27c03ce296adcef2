"""Figures for Prometheus. Their labels are routes, statuses and categories, never questions."""

import collections
import functools
import os
import time
from collections.abc import Iterable

import prometheus_client as prometheus
from fastapi import Response
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interview_qa.prediction import Prediction

SHARED_FOLDER_SETTING = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    """One app's figures. Where workers share a folder, each reports the sum of all."""

    def __init__(self) -> None:
        self._registry = prometheus.CollectorRegistry()
        counter = functools.partial(
            prometheus.Counter, namespace="interview_qa", registry=self._registry
        )
        requests = counter("requests", "Requests answered.", ["path", "status"])
        answers = counter("predictions", "Questions given a category.", ["category"])
        abstentions = counter("abstentions", "Questions given no answer.", ["reason"])
        times = prometheus.Histogram(
            "interview_qa_request_seconds",
            "Time from a request's headers to its answer.",
            ["path"],
            buckets=_SECONDS,
            registry=self._registry,
        )
        self.reloads = counter("reloads", "Times that a worker read the model again.", ["outcome"])
        # Looking labels up takes longer than counting.
        self._requests, self._answers, self._abstentions = (
            functools.cache(figure.labels) for figure in (requests, answers, abstentions)
        )
        self._times = functools.cache(times.labels)

    def count(self, predictions: Iterable[Prediction]) -> None:
        """Count each answer under its categories, and each abstention under its reason."""
        outcomes = collections.Counter((p.abstain_reason, *p.categories) for p in predictions)
        for (reason, *categories), n_questions in outcomes.items():
            for figure in [self._abstentions(reason)] if reason else map(self._answers, categories):
                figure.inc(n_questions)

    def timing(self, app: ASGIApp) -> ASGIApp:
        """Middleware that counts and times every request."""

        async def timed(scope: Scope, receive: Receive, send: Send) -> None:
            start = time.perf_counter()

            async def note(message: Message) -> None:
                if message["type"] == "http.response.start":
                    # The route's own path, since the one asked for may be any text.
                    path = getattr(scope.get("route"), "path", "other")
                    self._requests(path, message["status"]).inc()
                    self._times(path).observe(time.perf_counter() - start)
                await send(message)

            await app(scope, receive, note)

        return timed

    def response(self) -> Response:
        """The figures in Prometheus's text format."""
        registry = self._registry
        if SHARED_FOLDER_SETTING in os.environ:
            registry = prometheus.CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        text = prometheus.generate_latest(registry)
        return Response(text, media_type=prometheus.CONTENT_TYPE_LATEST)
