import pytest

from spe_edge import Filter, WordLists

WATCHED = ["zorblat", "Acme Widgets", "crypto*", "*coin", "pine*apple", "c++", "сахар"]
watching = Filter(watched=WATCHED)


@pytest.mark.parametrize(
    "form",
    [
        "z0rbl4t",
        "zоrblаt",
        "z o r b l a t",
        "z.o.r.b.l.a.t",
        "zor\u200bblat",
        "z*rblat",
        "zorrrblaaat",
        "zor blat",
        "𝐳𝐨𝐫𝐛𝐥𝐚𝐭",
        "zor<b></b>blat",
    ],
)
def test_a_watched_word_matches_through_a_disguise(form):
    result = watching.check(f"Ask me about {form} later.")
    assert (result.verdict, result.watched) == ("disguised", ("zorblat",))
    assert result.recovered == "Ask me about zorblat later."


def test_a_misspelt_watched_word_is_a_guess():
    result = watching.check("Ask me about zorbalt later.")
    assert (result.verdict, result.watched) == ("suspicious", ("zorblat",))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("ZORBLAT is here.", ("zorblat",)),
        ("I bought acme  widgets.", ("Acme Widgets",)),
        ("On cryptography and dogecoin.", ("crypto*", "*coin")),
        ("A pineapple, in C++.", ("pine*apple", "c++")),
        ("The word сахар means sugar.", ("сахар",)),
        ("Megazorblat and acme tools, widgets, coins, and plain C.", ()),
    ],
)
def test_a_plain_watched_word_is_listed_but_is_no_disguise(text, found):
    result = watching.check(text)
    assert (result.verdict, result.watched) == ("clean", found)


def test_a_phrase_and_a_wildcard_match_through_a_disguise():
    assert watching.check("I like 4cme w1dgets a lot.").watched == ("Acme Widgets",)
    assert watching.check("I like d0gec0in a lot.").watched == ("*coin",)


def test_one_word_of_a_phrase_is_not_watched_alone():
    assert watching.check("I like these w1dgets a lot.").verdict == "clean"


def test_allowing_a_form_removes_the_verdict_and_keeps_the_scores():
    allowing, text = Filter(allowed=["1d10t"]), "You are an 1d10t."
    assert allowing.check(text).verdict == "clean"
    assert allowing.check(text).scores == Filter().check(text).scores
    assert allowing.check("You are an id10t.").verdict == "disguised"


def test_bad_lists_are_refused():
    with pytest.raises(ValueError, match="no letter or digit"):
        WordLists(watched=["*"])
    with pytest.raises(TypeError, match="list of strings"):
        WordLists(watched="word")
