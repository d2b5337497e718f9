import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clearpost.files import FileError
from clearpost.store import EntryError
from clearpost.store.entries import tidy
from clearpost.store.wordfile import parse, render

WORDS = ["idiot", "scam*", "cheap pills"]


@pytest.mark.parametrize(
    "saved",
    [
        "idiot\nscam*\ncheap pills",
        "\ufeffidiot\r\nscam*\r\ncheap pills\r\n",
        "idiot\rscam*\rcheap pills\r",
        "\n idiot \n\n\nscam*\t\ncheap\u00a0pills\n  \n",
        '"idiot"\n"scam*"\n"cheap pills"\n',
        "# Our list\nidiot\n# sales\nscam*\ncheap pills\n",
        "idiot,friend\nscam*,deal\ncheap pills,medicine\n",
        "idiot,,true\nscam*\ncheap pills\n",
        "idiot,,\n,,\nscam*,,\ncheap pills,,\n",
        "idiot;friend\nscam*;deal\ncheap pills;a, b\n",
        "idiot\tfriend\nscam*\tdeal\ncheap pills\tmedicine\n",
        "WORD\nidiot\nscam*\ncheap pills\n",
        "sep=;\nAction;Word\nflag;idiot\nflag;scam*\n;\nblock;cheap pills\n",
        "Our list, as of May\n\nWord;Note\nidiot;\nscam*;a, b\ncheap pills;x\n",
        "Our list,,\n,,\nid,Watched word,note\n1,idiot,\n2,scam*,\n3,cheap pills,\n",
        "Watched words\n\nword\nidiot\nscam*\ncheap pills\n",
        "Watched words\nword,replacement\nidiot,a\nscam*,b\ncheap pills,c\n",
        "Our forum's list\nword\nidiot\nscam*\ncheap pills\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    assert parse(saved.encode()).words == WORDS


@pytest.mark.parametrize("entry", ["tl;dr", "well, actually", "#scam", 'six" nail', "'tis"])
def test_punctuation_in_one_entry_does_not_split_it(entry):
    assert parse(f"idiot\n{entry}\nscam*\n".encode()).words == ["idiot", entry, "scam*"]


def test_a_header_keeps_later_lookalikes_and_commas_as_entries():
    assert parse(b"word\nterms\n1,000 dollars\n").words == ["terms", "1,000 dollars"]


def test_what_is_left_out_is_said():
    assert parse(b"idiot\nscam*\n").notes == []
    assert [note.split()[0] for note in parse(b"word,note\nidiot,rude\n").notes] == ["Read", "Left"]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"", "no entry"),
        (b"word\n", "no entry"),
        (b"idiot\n***\n", "Line 2: .* letter or a digit"),
        (b"idiot\nsh[i1]t\n", "Line 2: .* regular expression"),
        (b"idiot\n\n" + b"x" * 101, "Line 3: .* 100 characters"),
        (b'idiot\n"scam\nfraud\n', "Line 2: a quotation mark"),
        (b'idiot\n"scam\nfraud"\n', "Line 2: A quotation mark"),
        (b"idiot\ncaf\xe9\n", "Line 2 is not UTF-8"),
        ("idiot\n".encode("utf-16"), "Line 1 is not UTF-8"),
        (b"idiot, scam, fraud\n", "Line 1 could be one entry, several"),
        (b"idiot\n1,000 dollars\nscam\n", "Line 2 could be one entry, several"),
        (b"idiot\nscam\nword\nfraud\n", "Line 3 could be a header"),
        (b"Our list\n\nidiot\nscam\n", "Line 1 could be a title"),
        (b"Values,\nidiot,friend\nscam,deal\n", "Line 1 could be a title"),
        (b"id,slur\n1,idiot\n2,scam\n", "Line 2 could be"),
        (b"word,note\nwell, actually,rude\n", "Line 2 has more columns"),
        (b"x\n" * 1_500_001, "3,000,000 bytes"),
        (b"\n" * 200_000 + b"x", "50,000 entries"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_doubtful_file_is_refused_with_its_line(saved, message):
    with pytest.raises(FileError, match=message):
        parse(saved)


def test_an_export_has_no_header_that_discourse_would_take_for_a_word():
    assert render(WORDS, "watched", "csv") == b"idiot\r\nscam*\r\ncheap pills\r\n"


def test_a_plain_export_refuses_what_it_cannot_hold():
    with pytest.raises(EntryError, match="Export CSV"):
        render(["i\nd\ni\no\nt"], "allowed", "txt")


pieces = st.sampled_from([*"ab ,;\t\n\r\"'=@#\ufeff\u00a0é", "word", "watched words", "sep=;", "true"])
forms = st.lists(pieces, max_size=4).map("".join).filter(str.strip).map(lambda text: tidy("allowed", text))


@given(st.lists(forms, min_size=1, max_size=5))
@settings(max_examples=500, derandomize=True, deadline=None)
def test_any_list_survives_export_and_import(entries):
    assert parse(render(entries, "allowed", "csv"), "allowed").words == entries
