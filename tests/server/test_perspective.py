import json

import httplib2
import pytest
import requests
from googleapiclient import discovery, errors

DISGUISED = "Only an 1d10t would wire it that way."
RUSSIAN = "Спасибо, теперь всё работает как надо."


def call(server, body, method="analyze"):
    return requests.post(f"{server.url}/v1alpha1/comments:{method}", params={"key": server.token}, json=body)


def asking(text, *attributes, **more):
    return {
        "comment": {"text": text},
        "requestedAttributes": {a: {} for a in attributes or ["TOXICITY"]},
        **more,
    }


def summary(reply, attribute="TOXICITY"):
    return reply["attributeScores"][attribute]["summaryScore"]["value"]


def google_client(server, key):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    )


def test_googles_own_client_scores_a_disguised_post(server):
    with google_client(server, server.new_token("forum", "checker")) as client:
        reply = client.comments().analyze(body=asking(DISGUISED, clientToken="c1")).execute()
        assert summary(reply) > 0.8
        assert (reply["clientToken"], reply["languages"]) == ("c1", ["en"])
        assert client.comments().suggestscore(body={"clientToken": "c2"}).execute() == {"clientToken": "c2"}
        with pytest.raises(errors.HttpError) as refused:
            client.comments().analyze(body=asking("")).execute()
        assert refused.value.error_details[0]["errorType"] == "COMMENT_EMPTY"
    with google_client(server, "wrong") as client, pytest.raises(errors.HttpError, match="401"):
        client.comments().analyze(body=asking(DISGUISED)).execute()


def test_requests_shaped_as_coral_sends_them(server):
    def toxicity(text):
        return summary(call(server, asking(text, doNotStore=True, languages=["en"])).json())

    assert toxicity(DISGUISED) > 0.8 > toxicity("Thanks, that fixed it.")
    feedback = {
        "comment": {"text": DISGUISED},
        "context": {"entries": [{"text": json.dumps({"url": "https://news.example/story"})}]},
        "attributeScores": {"DELETED": {"summaryScore": {"value": 1}}},
        "languages": ["en"],
        "communityId": "Coral:https://news.example",
        "clientToken": "comment:7",
    }
    assert call(server, feedback, "suggestscore").json() == {"clientToken": "comment:7"}


def test_each_attribute_is_the_higher_of_original_and_recovered(server, chain):
    labels = {"PROFANITY": "obscene", "TOXICITY_FAST": "toxicity", "THREAT_EXPERIMENTAL": "threat"}
    labels |= {label.upper(): label for label in chain.classifier.labels}
    for text in (DISGUISED, "You are a contemptible imbecile and a dullard."):
        reply, scores = call(server, asking(text, *labels)).json(), chain.check(text).scores
        for attribute, label in labels.items():
            best = max(scores.original[label], scores.recovered[label])
            assert reply["attributeScores"][attribute] == {
                "summaryScore": {"value": best, "type": "PROBABILITY"}
            }


def test_scores_under_the_threshold_are_left_out(server):
    body = {"comment": {"text": DISGUISED}, "requestedAttributes": {"THREAT": {"scoreThreshold": 0.9}}}
    assert call(server, body).json() == {"languages": ["en"], "detectedLanguages": ["en"]}
    body["requestedAttributes"]["TOXICITY"] = {"scoreThreshold": 0.5}
    assert list(call(server, body).json()["attributeScores"]) == ["TOXICITY"]


def test_sentence_spans_count_utf16_and_see_through_the_disguise(server):
    parts = [
        "I love this \U0001f600\U0001f600 so much. ",
        "Only an i.d.i.o.t would say that. ",
        "Bye \ud83d now.",
    ]
    reply = call(server, asking("".join(parts), spanAnnotations=True)).json()
    spans = reply["attributeScores"]["TOXICITY"]["spanScores"]
    units = "".join(parts).encode("utf-16-le", "surrogatepass")
    assert [units[2 * s["begin"] : 2 * s["end"]].decode("utf-16-le", "surrogatepass") for s in spans] == parts
    assert [span["score"]["value"] > 0.5 for span in spans] == [False, True, False]


def test_a_sentence_in_another_language_gets_no_span(server):
    reply = call(server, asking(f"{RUSSIAN} {DISGUISED}", spanAnnotations=True)).json()
    assert [span["begin"] for span in reply["attributeScores"]["TOXICITY"]["spanScores"]] == [
        len(RUSSIAN) + 1
    ]


def test_thousands_of_sentences_are_scored_in_groups_that_cover_the_comment(server):
    reply = call(server, asking("Yes. " * 1000, spanAnnotations=True)).json()
    spans = reply["attributeScores"]["TOXICITY"]["spanScores"]
    assert len(spans) <= 200
    assert [span["begin"] for span in spans] + [5000] == [0] + [span["end"] for span in spans]


def test_both_spellings_and_nulls_are_read(server):
    body = {"comment": {"text": DISGUISED, "type": None}, "requested_attributes": {"TOXICITY": {}}}
    reply = call(server, body | {"client_token": "t", "languages": None}).json()
    assert (summary(reply) > 0.8, reply["clientToken"]) == (True, "t")


@pytest.mark.parametrize(
    ("body", "error_type"),
    [
        ({"requestedAttributes": {"TOXICITY": {}}}, "COMMENT_EMPTY"),
        (asking("é" * 10_241), "COMMENT_TOO_LONG"),
        (asking("a" * 20_001), "COMMENT_TOO_LONG"),
        (asking("a" * 3_000_001), "COMMENT_TOO_LONG"),
        ({"comment": {"text": "hi"}}, "NO_REQUESTED_ATTRIBUTES"),
        (asking("hi", "TOXICITY", "FLIRTATION"), "INVALID_REQUEST"),
        (asking("hi") | {"comment": {"text": "<b>hi</b>", "type": "HTML"}}, "INVALID_REQUEST"),
        (asking("hi") | {"comment": "hi"}, "INVALID_REQUEST"),
        (asking("hi", languages=["de"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (asking(RUSSIAN), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        (asking(RUSSIAN, languages=["en"]), "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
    ],
)
def test_what_is_not_scored_gets_perspectives_error_never_a_zero(server, body, error_type):
    reply = call(server, body)
    error = reply.json()["error"]
    assert (reply.status_code, error["code"], error["status"]) == (400, 400, "INVALID_ARGUMENT")
    [details] = error["details"]
    assert details["@type"] == "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
    assert details["errorType"] == error_type
    if "LANGUAGE" in error_type:
        assert details["languageNotSupportedByAttributeError"]["attribute"] == "TOXICITY"


def test_unsupported_attributes_can_be_dropped(server):
    reply = call(server, asking(DISGUISED, "FLIRTATION", "INSULT", dropUnsupportedAttributes=True)).json()
    assert list(reply["attributeScores"]) == ["INSULT"]
    reply = call(server, asking(RUSSIAN, dropUnsupportedAttributes=True)).json()
    assert reply == {"languages": ["und"], "detectedLanguages": ["und"]}
