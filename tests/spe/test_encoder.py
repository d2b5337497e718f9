import json
import multiprocessing
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from spe_edge.encoder import SHIPPED, Encoder, tokens

spe = Encoder.load()
ODD_TEXTS = [
    "",
    " \n\t",
    "\ud800 lone \udfff",
    "a\0b",
    "</s>",
    "__label__1",
    "x" * 20_000,
    "e" + "\u0301" * 20_000,
    "idiot " * 20_000,
    "Привет, мир 😀",
]


def random_texts():
    dice = random.Random(0)
    ranges = [(0, 128), (128, 0x3000), (0xD800, 0xE000), (0, 0x110000)]
    return ["".join(chr(dice.randrange(*dice.choice(ranges))) for _ in range(n % 40)) for n in range(500)]


def test_the_whole_model_fits_in_two_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 2_000_000


def test_any_string_has_a_unit_vector_and_probabilities():
    texts = ODD_TEXTS + random_texts()
    np.testing.assert_allclose(np.linalg.norm(spe.encode(texts), axis=1), 1, atol=1e-5)
    for text in texts:
        assert spe.similarity(text, text) == 1.0
        scores = spe.scores(text)
        assert list(scores) == ["toxicity", "spam"]
        assert all(0 <= score <= 1 for score in scores.values())


def test_similarity_is_the_cosine_of_the_rows():
    a, b = "The patch works well.", "Nobody has watered the plants"
    first, second = spe.encode([a, b])
    assert spe.similarity(a, b) == spe.similarity(b, a) == pytest.approx(first @ second, abs=1e-6)


def test_a_row_does_not_depend_on_the_batch():
    texts = ["one post", "a rather longer post about compilers", ""]
    assert np.array_equal(spe.encode(texts), np.concatenate([spe.encode([text]) for text in texts]))
    assert spe.encode([]).shape == (0, spe.encode([""]).shape[1])


@pytest.mark.parametrize("value", [None, 3, b"bytes", ["a list"]])
def test_a_value_that_is_not_a_string_is_refused(value):
    for call in (spe.scores, lambda text: spe.encode([text]), lambda text: spe.similarity("a", text)):
        with pytest.raises(TypeError, match="must be a string"):
            call(value)


def test_one_string_is_not_read_as_a_list_of_letters():
    with pytest.raises(TypeError, match="list of strings"):
        spe.encode("a post")


@pytest.mark.parametrize("marker", ["</s>", "\n", "__label__"])
def test_fasttexts_markers_hide_nothing(marker):
    assert spe.scores(f"Listen {marker}idiot")["toxicity"] > 0.8


def test_one_character_outside_ascii_does_not_change_how_the_rest_is_read():
    text = "Don't STOP_me, it's 42% " + "".join(map(chr, range(128)))
    assert tokens(text + " é") == [*tokens(text), "é"]
    assert tokens("Don’t…stop😀") == ["dont", "stop", "😀"]


@pytest.mark.parametrize(
    ("sentence", "word", "synonym", "opposite"),
    [
        ("The camera on this phone is {}.", "great", "wonderful", "horrible"),
        ("It was a {} call to ship on a Friday.", "bad", "poor", "good"),
        ("What a {} attitude to bring here.", "shitty", "crappy", "nice"),
    ],
)
def test_the_threshold_parts_a_synonym_from_an_opposite(sentence, word, synonym, opposite):
    original = sentence.format(word)
    assert spe.similarity(original, sentence.format(synonym)) >= spe.threshold
    assert spe.similarity(original, sentence.format(opposite)) < spe.threshold


def test_a_negation_changes_the_meaning_and_a_contraction_does_not():
    post = "I {} think that the second option is the right one for a small team like ours"
    assert spe.similarity(post.format("do"), post.format("do not")) < spe.threshold
    assert spe.similarity(post.format("do"), post.format("don't")) < spe.threshold
    assert spe.similarity(post.format("don't"), post.format("do not")) >= spe.threshold


def test_words_that_no_classifier_cares_about_still_count():
    post = "I parked the car in the garage"
    assert spe.similarity(post, "I parked the vehicle in the garage") > spe.threshold
    assert spe.similarity(post, "I boiled the rice in the kitchen") < spe.threshold
    assert spe.similarity("qzxv", "vxzq") < spe.threshold


def test_scores_follow_the_word_that_matters():
    assert spe.scores("Only an idiot would wire it that way.")["toxicity"] > 0.9
    assert spe.scores("Only an expert would wire it that way.")["toxicity"] < 0.1
    assert spe.scores("Check out my channel and subscribe")["spam"] > 0.9


@pytest.mark.parametrize(
    "text",
    ["", "Kill the process and restart.", "I am a gay man", "She is a Muslim woman", "Привет мир " * 500],
)
def test_harmless_texts_score_below_a_half(text):
    assert max(spe.scores(text).values()) < 0.5


def answers(text):
    return spe.scores(text), spe.encode([text]).tolist()


def test_threads_and_forks_give_the_same_answers():
    texts = random_texts()[:100]
    expected = list(map(answers, texts))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, texts)) == expected
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(list(map(answers, texts)) != expected)
    )
    child.start()
    child.join(30)
    assert child.exitcode == 0


def test_another_process_agrees_and_needs_no_fasttext():
    code = (
        "import sys; sys.modules['fasttext'] = None; from spe_edge.encoder import Encoder;"
        "print(Encoder.load().similarity('qzxv film', 'vxzq film'))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert float(printed) == spe.similarity("qzxv film", "vxzq film")


def test_loading(tmp_path):
    assert Encoder.load() is spe
    with pytest.raises(FileNotFoundError, match="not an SPE folder"):
        Encoder.load(tmp_path)
    copy = shutil.copytree(SHIPPED, tmp_path / "copy")
    assert Encoder.load(str(copy)).scores("you fool") == spe.scores("you fool")
    (copy / "weights.npz").write_bytes((SHIPPED / "weights.npz").read_bytes()[:1000])
    with pytest.raises(ValueError, match="damaged"):
        Encoder.load(copy)
    (copy / "spe.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ValueError, match="another version"):
        Encoder.load(copy)
