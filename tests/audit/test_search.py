from random import Random

import pytest

from clearpost.audit import edits
from clearpost.audit.attacks import published_attacks
from clearpost.audit.search import Attack, Change, search
from clearpost.audit.vectors import SHIPPED, WordVectors
from clearpost.files import FileError

POST = "What a stupid, ugly idea that was."


def keywords(texts):
    """Right while either insult is there; "stupid" weighs more."""
    return [0.6 * ("stupid" in text) + 0.3 * ("ugly" in text) - 0.2 for text in texts]


def shout(word, dice):
    return [word.upper()]


def test_the_weightiest_words_are_changed_and_no_others():
    outcome = search(POST, keywords, Attack([shout]), budget=100)
    assert (outcome.fooled, outcome.text) == (True, "What a STUPID, UGLY idea that was.")
    assert outcome.changes == (Change(7, 13, "STUPID"), Change(15, 19, "UGLY"))
    assert outcome.queries == 1 + 7 + 2


@pytest.mark.parametrize(
    "limit",
    [
        {"max_words": 1},
        {"top_words": 1},
        {"may_change": lambda word: word != "ugly"},
        {"constraint": lambda original, candidate: "ugly" in candidate},
    ],
)
def test_each_limit_stops_the_attack(limit):
    outcome = search(POST, keywords, Attack([shout], **limit), budget=100)
    assert (outcome.right_before, outcome.fooled, outcome.text) == (True, False, POST)


def test_a_post_that_the_victim_gets_wrong_is_not_attacked():
    outcome = search("A fine idea.", keywords, Attack([shout]), budget=100)
    assert (outcome.right_before, outcome.fooled, outcome.queries) == (False, False, 1)


@pytest.mark.parametrize("budget", [1, 2, 5, 12])
def test_the_budget_is_never_passed(budget):
    asked = []

    def stubborn(texts):
        asked.extend(texts)
        return [1.0] * len(texts)

    assert search(POST, stubborn, Attack([edits.insert, edits.swap]), budget).queries == len(asked) == budget


def test_a_post_with_more_words_than_the_budget_is_still_attacked():
    post = " ".join(f"word{number}" for number in range(300)) + " stupid"
    assert search(post, keywords, Attack([shout]), budget=50).fooled


def test_the_seed_decides_the_edits():
    texts = [search(POST, keywords, Attack([edits.insert]), 100, seed).text for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (edits.repeat, {"oof", "off"}),
        (edits.delete, {"o", "f"}),
        (edits.swap, {"fo"}),
        (edits.look_alike, {"0f"}),
        (edits.next_key, {"if", "pf", "kf", "lf", "od", "og", "or", "ot", "oc", "ov"}),
    ],
)
def test_an_edit_changes_one_character(edit, expected):
    assert {new for seed in range(200) for new in edit("of", Random(seed))} == expected


def test_herel_needs_a_closer_text_than_lin():
    attacks = published_attacks(WordVectors.shipped(), similarity=lambda a, b: 0.8)
    fooled = {name: search(POST, keywords, attack, 200).fooled for name, attack in attacks.items()}
    assert fooled == {"herel": False, "lin-character": True, "lin-word": True, "lin-mixed": True}


def test_the_shipped_table_is_small_and_keeps_letter_case():
    assert SHIPPED.stat().st_size <= 1_200_000
    assert WordVectors.shipped().nearest("Stupid", 2) == ["Dumb", "Silly"]
    assert WordVectors.shipped().nearest("zzxqy", 2) == []


def test_a_users_vectors_are_read_or_refused_by_line(tmp_path):
    file = tmp_path / "vectors.vec"
    file.write_text("4 2\nbig 1 0\n, 1 0\nlarge 0.9 0.1\nsmall -1 0\n")
    assert WordVectors.read(file).nearest("big", 10) == ["large", "small"]
    file.write_text("big 1 0\nlarge 0.9 oops\n")
    with pytest.raises(FileError, match="line 2"):
        WordVectors.read(file)
