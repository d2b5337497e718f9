import pytest
from hypothesis import given
from hypothesis import strategies as st

from clearpost.files import FileError
from clearpost.files.cells import as_text, from_text
from clearpost.files.output import whole_file
from clearpost.files.visible import visible


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_a_formula_becomes_text(formula):
    assert as_text(formula) == f"'{formula}"


def test_other_cells_are_left_alone():
    assert [as_text(cell) for cell in ("", "a=b", "'tis")] == ["", "a=b", "'tis"]
    assert from_text("'tis") == "'tis"


@given(st.text("'=- \ta"))
def test_from_text_undoes_as_text(value):
    assert from_text(as_text(value)) == value


def test_hidden_characters_and_escapes_are_spelt_out():
    text = "id\u200biot\x1b[2J\x9b\u202e\u3164\ud800\nnext"
    assert visible(text) == "id<U+200B>iot<U+001B>[2J<U+009B><U+202E><U+3164><U+D800>↵next"


def test_emoji_and_other_scripts_are_shown_as_they_are():
    text = "привет café 👩\u200d💻 ❤\ufe0f"
    assert visible(text) == text


def test_a_failed_report_leaves_the_old_one(tmp_path):
    report = tmp_path / "report.csv"
    report.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(report, []) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert report.read_text() == "old"
    assert list(tmp_path.iterdir()) == [report]


def test_a_private_report_stays_private(tmp_path):
    report = tmp_path / "report.csv"
    report.touch(0o600)
    with whole_file(report, []) as file:
        file.write("new")
    assert (report.read_text(), report.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_input_is_never_replaced_even_through_a_link(tmp_path):
    posts, link = tmp_path / "posts.csv", tmp_path / "link.csv"
    posts.write_text("text")
    link.symlink_to(posts)
    with pytest.raises(FileError, match="is an input"), whole_file(link, [None, posts]):
        pass
    assert posts.read_text() == "text"
