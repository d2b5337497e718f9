import numpy as np
import pytest

from scripts.theses import pairs
from scripts.theses.lin_published import variants
from scripts.theses.saved import each, saved
from scripts.theses.tables import percent, won_back


def test_lins_three_rounds_make_155_variants_each_filled_in_its_own_context():
    asked = []

    def fills(before, after):
        asked.append((before, after))
        return ["a", "bb", "ccc", "dddd", "eeeee"]

    found = variants(["A dull, bad film.", "Avoid it."], [(0, 2, 6), (1, 0, 5), (0, 8, 11)], fills)
    assert len(set(found)) == 155
    assert (found[0], found[5], found[-1]) == (
        "A a, bad film. Avoid it.",
        "A a, bad film. a it.",
        "A eeeee, eeeee film. eeeee it.",
    )
    assert (asked[0], asked[-1]) == (("A ", ", bad film."), ("A eeeee, ", " film."))


def test_a_stopped_run_resumes_without_repeating_work(tmp_path):
    asked = []

    def answer(number):
        asked.append(number)
        return number * 10

    assert each(tmp_path, "run", 0, [1, 2], answer) == [10, 20]
    (progress,) = (tmp_path / "theses").iterdir()
    progress.write_text(progress.read_text() + '["cut off mid-wri')
    for _ in range(2):
        assert each(tmp_path, "run", 0, [1, 2, 3], answer) == [10, 20, 30]
    assert asked == [1, 2, 3]


def test_other_inputs_start_afresh(tmp_path):
    assert [
        saved(tmp_path, "x", seed, lambda made=made: made) for seed, made in ((0, "a"), (0, "b"), (1, "c"))
    ] == ["a", "a", "c"]


def test_intervals_and_the_share_won_back():
    assert percent([True] * 81 + [False] * 182) == "30.8 (25.5 to 36.6)"  # Newcombe's worked example
    bare = np.array([[True, False]] * 40 + [[True, True]] * 50 + [[False, False]] * 10)
    defended = bare.copy()
    defended[:30, 1], defended[40:50, 1] = True, False  # thirty mended, ten spoiled
    share, low, high = won_back(defended, bare, 1)
    assert share == pytest.approx(50)
    assert 10 < low < 40
    assert 60 < high < 90


def test_no_reported_swap_word_is_tuned_on():
    assert pairs.swap_words("reported").isdisjoint(pairs.swap_words("tuning"))
    assert all(a != b and "{" not in a + b for a, b, _ in pairs.swaps("reported") + pairs.swaps("tuning"))
