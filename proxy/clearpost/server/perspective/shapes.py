"""Perspective's requests and replies."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from clearpost.server.routes import Body


def _nullable(schema: dict[str, Any]) -> None:
    schema["properties"] = {
        name: {"anyOf": [own, {"type": "null"}]} for name, own in schema["properties"].items()
    }


class Message(Body):
    """As in all of Google's APIs, a field has two spellings, and null means that it is absent."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, json_schema_extra=_nullable)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, sent: Any) -> Any:
        return {k: v for k, v in sent.items() if v is not None} if isinstance(sent, dict) else sent


class TextEntry(Message):
    """A comment."""

    text: Annotated[str, Field(examples=["Only an 1d10t would wire it so."])] = ""
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"] = "PLAIN_TEXT"


class AttributeParameters(Message):
    """Scores under the threshold are left out."""

    score_type: Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"] = "PROBABILITY"
    score_threshold: float = 0


class CommentRequest(Message):
    comment: TextEntry = TextEntry()
    languages: list[str] = Field(default_factory=list)
    client_token: str = ""


class AnalyzeCommentRequest(CommentRequest):
    """Other fields, such as `doNotStore` and `context`, are accepted and have no effect."""

    requested_attributes: dict[str, AttributeParameters] = Field(
        default_factory=dict, examples=[{"TOXICITY": {}}]
    )
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False


class SuggestCommentScoreRequest(CommentRequest):
    """Other fields, such as `attributeScores`, are accepted and have no effect."""


class Score(TypedDict):
    """From 0 to 1."""

    value: float
    type: Literal["PROBABILITY"]


class SpanScore(TypedDict):
    """A sentence's score. Offsets count UTF-16 units, end exclusive."""

    begin: int
    end: int
    score: Score


class AttributeScores(TypedDict):
    """The higher of the scores as sent and as recovered."""

    summaryScore: Score
    spanScores: NotRequired[list[SpanScore]]


class AnalyzeCommentResponse(TypedDict):
    """`attributeScores` is absent when every score was left out."""

    attributeScores: NotRequired[dict[str, AttributeScores]]
    languages: list[str]
    detectedLanguages: list[str]
    clientToken: NotRequired[str]


class SuggestCommentScoreResponse(TypedDict):
    """An acknowledgement."""

    clientToken: NotRequired[str]
