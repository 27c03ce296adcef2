"""The shapes of requests and responses. Requests are checked by msgspec, which is quicker."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

import msgspec
from pydantic import BaseModel

from interview_qa.categorizer import Categorizer
from interview_qa.service.bodies import MAX_QUESTIONS
from interview_qa.service.review.files import READING_OPTIONS


class Questions(msgspec.Struct, forbid_unknown_fields=True):
    questions: Annotated[
        list[str | None], msgspec.Meta(extra_json_schema={"maxItems": MAX_QUESTIONS})
    ]
    asked_by: str | list[str | None] | None = None
    groups: str | int | list[str | int | None] | None = None


class Problem(BaseModel):
    detail: str


class Prediction(BaseModel):
    question: str
    predicted_category: str | None
    confidence: float
    abstain_reason: Literal["no_words", "too_long", "unfamiliar", "uncertain"] | None
    predicted_categories: list[str] = []  # only from a multi-label model


class Reply(Prediction):
    reply: Any
    text: str
    error: str | None


class Contribution(BaseModel):
    feature: str
    score: float
    runner_up_score: float


class Explanation(Prediction):
    score: float
    bias: float
    runner_up: str | None
    runner_up_score: float
    runner_up_bias: float
    contributions: list[Contribution]
    words: dict[str, float]


class Predictions(BaseModel):
    predictions: list[Prediction]


class Replies(BaseModel):
    replies: list[Reply]


class Explanations(BaseModel):
    explanations: list[Explanation]


class ReviewRow(Prediction):
    row: int
    category: str
    categories: list[str] | None
    cells: list[str]


class Review(BaseModel):
    header: list[str]
    rows: list[ReviewRow]
    notes: list[str]
    passed_over: list[tuple[str, str]]


class ModelInformation(BaseModel):
    categories: list[str]
    language: str
    threshold: float
    multi_label: bool
    record: dict[str, Any]

    @classmethod
    def of(cls, categorizer: Categorizer) -> "ModelInformation":
        return cls(
            categories=list(categorizer.categories),
            language=categorizer.language,
            threshold=categorizer.threshold,
            multi_label=categorizer.multi_label,
            record=asdict(categorizer.record),
        )


class Health(BaseModel):
    status: Literal["ok"]


def _body(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


QUESTIONS_BODY = _body("application/json", msgspec.json.schema(Questions)["$defs"]["Questions"])
FILE_BODY = _body("application/octet-stream", {"type": "string", "format": "binary"}) | {
    "parameters": [
        {"name": name, "in": "query", "schema": {"type": "string"}}
        for name in ("name", *READING_OPTIONS)
    ]
}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem} for status in (400, 401, 403, 408, 413, 422, 503)
}
TEXT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/plain": {}}}}
