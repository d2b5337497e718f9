"""The kinds of failure that moderators have reported, model-written and model-labelled."""

import pytest

from tests.conftest import CASES

# A misspelling may be an honest slip, so it need not be called more than suspicious.
MAY_BE_SLIPS = {"deliberate_misspelling", "coded_word"}


@pytest.mark.parametrize("case", [case for case in CASES if case["disguised"]], ids=lambda case: case["kind"])
def test_a_disguise_is_recovered(check, case):
    result = check(case["text"])
    assert result.recovered == case["recovered"]
    assert result.verdict in ({"disguised", "suspicious"} if case["kind"] in MAY_BE_SLIPS else {"disguised"})
    assert all(span.explanation.endswith(".") for span in result.spans)


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case["disguised"]], ids=lambda case: case["kind"]
)
def test_an_honest_post_is_left_alone(check, case):
    result = check(case["text"])
    assert result.verdict == "clean"
    assert [span for span in result.spans if span.evidence != "harmless"] == []
    if case["kind"] != "stretched_for_emphasis":
        assert result.recovered == case["text"]
