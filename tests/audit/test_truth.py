import pytest

from clearpost.audit.figures import interval
from clearpost.audit.truth import Judge
from clearpost.files import FileError

HARM = Judge(["toxicity", "spam"], ["toxicity", "spam"], exclusive=False)
SENTIMENT = Judge(["NEGATIVE", "POSITIVE"], [], exclusive=True)


def test_margins_where_labels_are_scored_alone():
    scores = {"toxicity": 0.2, "spam": 0.9}
    margins = [HARM.margin(truth, scores) for truth in ("toxicity", "spam", "any", "none")]
    assert margins == pytest.approx([-0.3, 0.4, 0.4, -0.4])


def test_margins_where_one_label_wins():
    assert SENTIMENT.margin("POSITIVE", {"NEGATIVE": 0.7, "POSITIVE": 0.3}) == pytest.approx(-0.4)


def test_an_attacker_wins_by_getting_a_post_left_unscored():
    assert HARM.margin("toxicity", None) < 0 < HARM.margin("none", None)
    assert SENTIMENT.margin("POSITIVE", None) < 0


def test_label_values_as_people_write_them():
    assert list(HARM.truths(["1.0", "FALSE", " Spam", "rude"], {"Rude": "toxicity"}).values()) == [
        "any",
        "none",
        "spam",
        "toxicity",
    ]
    assert SENTIMENT.truths(["0", "positive"], {}) == {"0": "NEGATIVE", "positive": "POSITIVE"}


def test_labels_that_the_classifier_lacks_are_named():
    with pytest.raises(FileError, match=r'no label "2", "neutral"\. It takes: NEGATIVE, POSITIVE'):
        SENTIMENT.truths(["neutral", "positive", "2"], {})


def test_wilsons_interval():
    assert interval(5, 10) == pytest.approx([0.2366, 0.7634], abs=1e-4)
    assert interval(0, 10) == pytest.approx([0, 0.2775], abs=1e-4)
