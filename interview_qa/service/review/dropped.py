"""Files dropped on the service's page. Nothing is kept: the page holds the file and its labels."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import anyio
from fastapi import HTTPException, Request, Response

from corpora.errors import CorpusError, TooManyRowsError
from corpora.options import ReadOptions
from interview_qa.categorizer import Categorizer
from interview_qa.labelling.duplicates import find_duplicates
from interview_qa.labelling.store import Decision
from interview_qa.service import schemas
from interview_qa.service.apart import Apart, OverLimitError
from interview_qa.service.bodies import MAX_BYTES, MAX_QUESTIONS, json_response, parse
from interview_qa.service.review.export import Labels, download, export
from interview_qa.service.review.files import choices_for, context_of, options_of, read_file
from interview_qa.service.review.opinions import opinions_of
from interview_qa.service.site import Site

Result = TypeVar("Result")

READING_SECONDS = 30
READING_MEMORY = 1_000_000_000


class DroppedFiles:
    """A small file can unpack into any amount of work, so files are read apart, within limits."""

    def __init__(self, categorizer: Callable[[], Categorizer]) -> None:
        self._categorizer = categorizer
        self._reader = Apart(seconds=READING_SECONDS, memory=READING_MEMORY)
        self._turn = anyio.CapacityLimiter(1)

    def add_to(self, site: Site) -> None:
        """Add the endpoints."""
        site.add_post("/review", self.review, schemas.Review, schemas.FILE_BODY)
        site.add_post("/review/export", self.export, most=2 * MAX_BYTES)
        site.at_stop.callback(self._reader.close)

    async def review(self, request: Request, body: bytes) -> Response:
        """The rows of a table, document or transcript, each with its prediction."""
        categorizer, upload = self._categorizer(), (body, *_name_and_options(request))

        def work() -> Response:
            try:
                described, context = self._apart(_describe, *upload)
            except CorpusError as error:
                refusal: dict[str, Any] = {"detail": str(error)}
                with suppress(CorpusError, HTTPException):
                    refusal["reading"] = self._apart(choices_for, *upload)
                return json_response(refusal, 422)
            return json_response(_with_opinions(described, context, categorizer))

        return await anyio.to_thread.run_sync(work, limiter=self._turn)

    async def export(self, request: Request, body: bytes) -> Response:
        """The body is a line of JSON with the labels, and then the file once more."""
        line, _, data = body.partition(b"\n")
        job = (_export, parse(line, Labels), data, *_name_and_options(request))
        return download(*await anyio.to_thread.run_sync(self._apart, *job, limiter=self._turn))

    def _apart(self, work: Callable[..., Result], *arguments: object) -> Result:
        try:
            return self._reader.call(work, *arguments)
        except TooManyRowsError as error:
            raise HTTPException(413, f"{error} The review command takes any number.") from error
        except OverLimitError as error:
            raise HTTPException(413, f"The file is too much work to read here: {error}.") from error


def _name_and_options(request: Request) -> tuple[str, ReadOptions]:
    query = request.query_params
    return query.get("name", "upload"), options_of(query, MAX_QUESTIONS)


def _describe(data: bytes, name: str, options: ReadOptions) -> tuple[dict[str, Any], Any]:
    file = read_file(data, name, options)
    return file.describe(), context_of([file])


def _export(labels: Labels, data: bytes, name: str, options: ReadOptions) -> tuple[str, bytes]:
    return export([read_file(data, name, options)], labels)


def _with_opinions(
    described: dict[str, Any], context: dict[str, Any], categorizer: Categorizer
) -> dict[str, Any]:
    rows = described["rows"]
    questions = [row["question"] for row in rows]
    labels: list[Decision] = [row["categories"] for row in rows]
    predictions = categorizer.predictions(questions, **context)
    groups = find_duplicates(questions, encoder=categorizer.encoder, language=categorizer.language)
    return described | {
        "rows": [each.to_dict() | row for each, row in zip(predictions, rows, strict=True)],
        "opinions": opinions_of(predictions, labels) | {"duplicates": groups.tolist()},
    }
