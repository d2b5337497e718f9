import random
from dataclasses import replace

import numpy as np
import pytest

from spe_edge.encoder import Encoder, tokens, word_logits
from spe_edge.spe_model import DIMENSIONS, SIGNATURE_DIMENSIONS, Mix
from spe_edge.training import Task, best_threshold, build, calibrate, train

CUES = {"calm": ["lovely", "thanks", "kind"], "very rude": ["rotten", "dolt", "twerp"]}


def tone(filler_words, seed=0):
    dice = random.Random(seed)

    def post(label):
        return " ".join([dice.choice(CUES[label]), *(f"w{dice.randrange(filler_words)}" for _ in range(5))])

    return Task("tone", [(post(label), label) for label in list(CUES) * 150], scored="very rude")


@pytest.mark.parametrize(("filler_words", "quantized"), [(400, True), (30, False)])
def test_parity_with_fasttext(tmp_path, filler_words, quantized):
    task = tone(filler_words)
    build([task]).save(tmp_path)
    model = Encoder.load(tmp_path).model
    rows = {word: row for row, word in enumerate(model.words)}
    theirs, ours = train(task, rows), model.classifiers["tone"]
    assert theirs.is_quantized() == quantized
    places = {model.words[row]: place for place, row in enumerate(ours.rows())}
    # With a high knee, levelling is slight, so the run-time table must point where fastText does.
    unlevelled = Encoder(replace(model, mix=Mix({"tone": 2.5}, knee=10)))
    end = theirs.get_input_vector(theirs.get_word_id("</s>"))
    rude, calm = ours.labels.index("very rude"), ours.labels.index("calm")

    for text, _ in [*tone(filler_words, seed=1).examples[:40], ("Unheard-of DOLT!", "")]:
        line, known = " ".join(tokens(text)), [places[word] for word in tokens(text) if word in places]
        mean = (ours.vectors()[known].sum(axis=0) + end) / (len(known) + 1)
        np.testing.assert_allclose(mean, theirs.get_sentence_vector(line), atol=1e-5)

        logit = word_logits(ours, "very rude")[known].sum() + end @ (ours.output[rude] - ours.output[calm])
        chances = dict(zip(*theirs.predict(line, k=2), strict=True))
        assert 1 / (1 + np.exp(-logit / (len(known) + 1))) == pytest.approx(
            chances[theirs.labels[rude]], abs=1e-4
        )

        block = unlevelled.encode([text])[0, SIGNATURE_DIMENSIONS:][:DIMENSIONS]
        total = theirs.get_sentence_vector(line) * (len(known) + 1) - end
        assert block @ total / np.linalg.norm(block) / np.linalg.norm(total) > 0.999


def test_a_built_spe_scores_and_compares_by_its_own_task():
    spe = Encoder(build([tone(30)]))
    assert spe.scores("what a twerp")["tone"] > 0.9
    assert spe.scores("how lovely")["tone"] < 0.1
    assert spe.similarity("w1 dolt", "w1 twerp") > spe.similarity("w1 dolt", "w1 lovely")


def test_the_seed_settles_the_weights():
    first, again, other = (build([tone(30)], seed=seed).classifiers["tone"].vectors() for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_averaging_and_concatenating():
    model = build([tone(30), replace(tone(30, seed=1), name="other", scored=None)])
    joined, averaged = (
        Encoder(replace(model, mix=replace(model.mix, averaged=choice))).encode(["w1 dolt"])[0]
        for choice in (False, True)
    )
    joined, averaged = (vector[SIGNATURE_DIMENSIONS:-2] / vector[-1] for vector in (joined, averaged))
    np.testing.assert_allclose(joined.reshape(2, DIMENSIONS).sum(axis=0), averaged, atol=1e-5)


def test_calibration_puts_the_threshold_between_the_kinds():
    pairs = [("w1 dolt", "w1 twerp", True), ("w1 dolt", "w1 kind", False)]
    spe = Encoder(calibrate(build([tone(30)]), pairs))
    assert [spe.similarity(a, b) >= spe.threshold for a, b, _ in pairs] == [True, False]
    with pytest.raises(ValueError, match="both kinds"):
        calibrate(spe.model, pairs[:1])


def test_the_best_threshold_has_the_fewest_errors():
    similarities = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9])
    assert best_threshold(similarities, np.array([0, 1, 0, 0, 0, 1, 1], bool)) == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ([], "at least one task"),
        ([tone(5), tone(5)], "name of its own"),
        ([Task("t", [("a", "x"), ("b", "x")])], "two different labels"),
        ([Task("t", [("...", "x"), ("!", "y")])], "two different labels"),
        ([replace(tone(5), scored="angry")], "one of them 'angry'"),
        ([Task("t", [("a", "x"), ("b", "y")], scored="x")], "at least 5 texts"),
        ([Task("t", [("a" * 50, "x"), ("b" * 50, "y")])], "no word"),
    ],
)
def test_unusable_tasks_are_refused(tasks, message):
    with pytest.raises(ValueError, match=message):
        build(tasks)
