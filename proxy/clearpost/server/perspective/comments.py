"""`comments:analyze` and `comments:suggestscore`."""

import spe_edge
from clearpost.server.perspective import PREFIX, sentences
from clearpost.server.perspective.errors import PerspectiveError, language_error
from clearpost.server.perspective.shapes import (
    AnalyzeCommentRequest,
    AnalyzeCommentResponse,
    AttributeScores,
    Score,
    SpanScore,
    SuggestCommentScoreRequest,
    SuggestCommentScoreResponse,
)
from clearpost.server.routes import Routes
from clearpost.server.service import service
from spe_edge import Result
from spe_edge.result import MAX_CHARACTERS

MAX_BYTES = 20 * 1024
# Any other attribute is the classifier's label of the same name.
SYNONYMS = {"PROFANITY": "OBSCENE", "TOXICITY_FAST": "TOXICITY"}
UNDETERMINED = "und"  # the chain knows that a comment is not English, but not what it is

routes = Routes()


@routes.add("POST", f"{PREFIX}comments:analyze", role="checker")
def analyze(body: AnalyzeCommentRequest) -> AnalyzeCommentResponse:
    """Score a comment: the higher of its scores as sent and as recovered."""
    text, labels = _text(body), _labels(body)
    reply = AnalyzeCommentResponse(languages=body.languages or ["en"], detectedLanguages=["en"])
    if body.client_token:
        reply["clientToken"] = body.client_token
    if not any(language[:3].lower() in ("en", "en-", "en_") for language in reply["languages"]):
        return _unscored(body, reply, body.languages)

    server = service()
    # Scoring each sentence reads the comment twice more.
    with server.lanes.turn([text] * (3 if body.span_annotations else 1)):
        # These clients act with no person looking, and a vote is a guess.
        result = server.chain.check(text, server.community.words().lists, vote=False)
        spans = _sentence_scores(text, result) if body.span_annotations and result.scores else []
    server.metrics.count_post(result)
    if result.scores is None:
        return _unscored(body, reply, [UNDETERMINED])

    for attribute, label in labels.items():
        threshold = body.requested_attributes[attribute].score_threshold
        value = max(result.scores.original[label], result.scores.recovered[label])
        if value < threshold:
            continue
        scores = AttributeScores(summaryScore=_score(value))
        if body.span_annotations:
            scores["spanScores"] = [
                SpanScore(begin=sentence.begin, end=sentence.end, score=_score(values[label]))
                for sentence, values in spans
                if values[label] >= threshold
            ]
        reply.setdefault("attributeScores", {})[attribute] = scores
    return reply


@routes.add("POST", f"{PREFIX}comments:suggestscore", role="checker")
def suggestscore(body: SuggestCommentScoreRequest) -> SuggestCommentScoreResponse:
    """Accept feedback, so that clients that send it keep working. Nothing is stored or learned."""
    return {"clientToken": body.client_token} if body.client_token else {}


def _text(body: AnalyzeCommentRequest) -> str:
    text = body.comment.text
    if not text:
        raise PerspectiveError("COMMENT_EMPTY", "Comment must be non-empty.")
    if len(text) > MAX_CHARACTERS or len(text.encode(errors="surrogatepass")) > MAX_BYTES:
        message = f"Comment text can have {MAX_BYTES:,} bytes and {MAX_CHARACTERS:,} characters."
        raise PerspectiveError("COMMENT_TOO_LONG", message)
    return text


def _labels(body: AnalyzeCommentRequest) -> dict[str, str]:
    """The classifier's label for each requested attribute."""
    if not body.requested_attributes:
        raise PerspectiveError("NO_REQUESTED_ATTRIBUTES", "Missing requested_attributes.")
    scored = {label.upper(): label for label in service().chain.classifier.labels}
    labels = {}
    for attribute in body.requested_attributes:
        name = attribute.removesuffix("_EXPERIMENTAL")
        if label := scored.get(name) or scored.get(SYNONYMS.get(name, name)):
            labels[attribute] = label
        elif not body.drop_unsupported_attributes:
            message = f"Unknown requested attribute: {attribute}. This server scores {', '.join(scored)}."
            raise PerspectiveError("INVALID_REQUEST", message)
    return labels


def _unscored(
    body: AnalyzeCommentRequest, reply: AnalyzeCommentResponse, languages: list[str]
) -> AnalyzeCommentResponse:
    if not body.drop_unsupported_attributes:
        raise language_error(next(iter(body.requested_attributes)), languages)
    reply["languages"], reply["detectedLanguages"] = body.languages or languages, languages
    return reply


def _sentence_scores(text: str, result: Result) -> list[tuple[sentences.Sentence, dict[str, float]]]:
    classifier, scored = service().chain.classifier, []
    for sentence in sentences.split(text, result):
        if spe_edge.check(sentence.recovered).status == "unsupported_language":
            continue  # a low score would pass for "harmless"
        readings = classifier(list(dict.fromkeys([sentence.original, sentence.recovered])))
        scored.append((sentence, {label: max(r[label] for r in readings) for label in classifier.labels}))
    return scored


def _score(value: float) -> Score:
    return Score(value=value, type="PROBABILITY")
