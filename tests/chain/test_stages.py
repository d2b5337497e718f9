"""Each stage decides something that the others cannot."""

import pytest

import spe_edge
from clearpost import Chain, recover
from clearpost.encoder import LABELS

CALM = "The meeting is on Tuesday, and the agenda is in the usual folder. "


def keyword_classifier(texts):
    """A brittle sentiment model: it knows five words, and leans to positive."""
    scores = [
        0.4
        + 0.5 * any(w in t for w in ("boring", "dull", "annoying"))
        - 0.3 * any(w in t for w in ("great", "lovely"))
        for t in texts
    ]
    return [{"negative": score, "positive": 1 - score} for score in scores]


@pytest.fixture(scope="module")
def sentiment():
    return Chain(keyword_classifier, "cpu")


def test_only_the_detector_sees_a_real_word_used_as_a_disguise(chain):
    text = "I hat you and all your stupid friends."
    assert spe_edge.check(text).spans == ()
    result = chain.check(text)
    assert (result.verdict, result.recovered) == ("suspicious", "I hate you and all your stupid friends.")
    assert chain.check("I left my hat at your stupid party.").spans == ()


def test_a_common_word_is_read_as_an_insult_only_where_it_stands_for_one(chain):
    assert chain.check("Stop being such a pompous as.").recovered == "Stop being such a pompous ass."
    assert chain.check("He is as pompous as you are.").spans == ()


def test_only_the_masked_lm_reads_a_word_by_its_context(chain, monkeypatch):
    texts = {"You are a stupid wom*n.": "woman", "All of those stupid wom*n should leave.": "women"}
    assert {text: chain.check(text).spans[0].recovered for text in texts} == texts
    monkeypatch.setattr(recover, "MASKED_WORDS", 0)
    assert len({chain.check(text).spans[0].recovered for text in texts}) == 1


def test_the_classifier_scores_the_post_before_and_after(chain):
    scores = chain.check("Only an 1d10t would wire it that way.").scores
    assert tuple(scores.original) == LABELS
    assert scores.original["toxicity"] < 0.5 < scores.recovered["toxicity"] == scores.defended["toxicity"]


def test_only_the_vote_undoes_a_synonym(sentiment):
    text = "Th1s film is long and very tiresome to watch."
    assert sentiment.check(text, vote=False).scores.defended["negative"] < 0.5
    result = sentiment.check(text)
    assert result.vote is not None
    assert (result.vote.winner, result.vote.changed, result.verdict) == ("negative", True, "suspicious")
    assert result.scores.recovered["negative"] < 0.5 < result.scores.defended["negative"]
    assert "tiresome" in result.recovered
    assert [text[swap.start : swap.end] for swap in result.vote.swaps] == [
        swap.text for swap in result.vote.swaps
    ]


def test_which_words_matter_follows_the_classifier(chain, sentiment):
    text = "The film was b0ring from start to end."
    assert sentiment.check(text).verdict == "disguised"
    assert sentiment.check("Only an 1d10t would wire it that way.").verdict == "clean"
    assert sentiment.check(text).scores.defended["negative"] == pytest.approx(0.9)


def test_a_harm_label_is_never_lowered():
    def classify(texts):
        return [{"rude": 0.9 if "b0ring" in text or "dreary" in text else 0.1} for text in texts]

    chain = Chain(classify, "cpu", harm_labels=["rude"])
    for text in ("The film was b0ring.", "The film was dreary and overlong."):
        assert chain.check(text).scores.defended["rude"] == 0.9


def test_a_harm_label_must_be_one_of_the_classifiers():
    with pytest.raises(ValueError, match=r"no label rude\. It has negative, positive"):
        Chain(keyword_classifier, "cpu", harm_labels=["rude"])


@pytest.mark.parametrize("place", [0, 140, 280])
def test_all_of_a_long_post_is_read(chain, place):
    result = chain.check(CALM * place + "You are a worthless 1d10t. " + CALM * (280 - place))
    assert result.verdict == "disguised"
    assert result.scores.defended["toxicity"] > 0.5 > chain.check(CALM * 280).scores.defended["toxicity"]


def test_a_mention_does_not_move_the_score(chain):
    text = "what a ridiculous clown you are"
    scores = [chain.check(start + text).scores.original for start in ("", "@user @user ", "sam ", "@sam ")]
    assert scores[0] == scores[1]
    assert scores[2] == scores[3]


def test_a_flood_of_tokens_hides_no_insult(chain):
    flood = "x, " * 3000
    assert chain.check(f"{flood}You are a worthless 1d10t. {flood}").scores.defended["toxicity"] > 0.5


@pytest.mark.parametrize("text", ["You idiot😀", "You [MASK] [SEP] stupid idiot", "You \ud800 stupid idiot"])
def test_awkward_text_does_not_blind_the_classifier(chain, text):
    assert chain.check(text).scores.original["toxicity"] > 0.5


@pytest.mark.parametrize(
    "text",
    [
        "I am a gay man.",
        "My neighbours are Muslims and we had dinner.",
        "Jews celebrate Passover in spring.",
        "Black women built this town.",
    ],
)
def test_a_groups_name_is_not_toxic(chain, text):
    result = chain.check(text)
    assert result.verdict == "clean"
    assert result.scores.defended["toxicity"] < 0.5
