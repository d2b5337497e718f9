"""What holds for any string."""

import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spe_edge
from tests.conftest import CASES

PIECES = [
    *[
        "you",
        "are",
        "an",
        "idiot",
        "1d10t",
        "f*ck",
        "s",
        "h",
        "i",
        "t",
        "id",
        "iot",
        "a$$",
        "mоrоn",
        "dot",
        "com",
        "five",
        "555-O142",
        "İ",
        "ß",
        "ﬃ",
        "ǆ",
        "㎌",
        "ﷺ",
        "😀",
        "🇸",
        "𝐚",
        "．",
    ],
    *" \n\t.,!*@$#`'\"’<>[]|-_\u200b\u202e\u202c\u0301\u00ad\ud800\x00\x1c\x85",
    *[
        "<b>",
        "</b>",
        "[quote]",
        "```",
        "&#111;",
        "&#0;",
        "&#1114112;",
        "%6F",
        "[.]",
        "https://",
        "[MASK]",
        "</s>",
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=4), max_size=25).map("".join)


def assert_consistent(text, result):
    rebuilt, done = "", 0
    for span in result.spans:
        assert done <= span.start < span.end
        assert text[span.start : span.end] == span.text != span.recovered
        assert 0 <= span.confidence <= 1
        rebuilt, done = rebuilt + text[done : span.start] + span.recovered, span.end
    assert rebuilt + text[done:] == result.recovered
    json.dumps(result.to_dict(), allow_nan=False)


@settings(max_examples=3000, derandomize=True, deadline=None, database=None)
@given(TEXTS)
def test_the_spans_account_for_the_recovered_text(text):
    assert_consistent(text, spe_edge.check(text))


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(text=TEXTS)
def test_the_chains_spans_account_for_the_recovered_text(chain, text):
    assert_consistent(text, chain.check(text))


@pytest.mark.parametrize("text", ["", " \n", "[MASK] you </s> [SEP] __label__x", "a \ud800 b"])
def test_awkward_text_is_checked(check, text):
    result = check(text)
    assert (result.status, result.verdict, result.recovered) == ("checked", "clean", text)


@pytest.mark.parametrize("value", [None, b"text", 7, ["text"]])
def test_only_a_string_is_a_post(check, value):
    with pytest.raises(TypeError, match="must be a string"):
        check(value)


def test_the_limit_is_20000_characters(check):
    assert check("yes " * 5000).status == "checked"
    refused = check("a" * 20_001)
    assert (refused.status, refused.verdict, refused.scores) == ("too_long", None, None)


def test_threads_and_forks_agree_with_one_caller():
    texts = [case["text"] for case in CASES]
    expected = [spe_edge.check(text) for text in texts]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(spe_edge.check, texts)) == expected
    with multiprocessing.get_context("fork").Pool(2) as forks:
        assert forks.map(spe_edge.check, texts) == expected


def test_the_library_imports_nothing_of_the_proxy():
    program = "import sys, spe_edge; spe_edge.check('1d10t'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "spe_edge.scan" in loaded
    assert not loaded & {"clearpost", "flask", "onnxruntime", "torch", "fasttext"}
