import json

import pytest

from clearpost.files import FileError
from clearpost.files.posts import BadRow, Column, Post, read_posts

TEXTS = ["Hello, world", 'She said "no"; twice', "two\nlines", "café"]
CSV = 'id,text\n1,"Hello, world"\n2,"She said ""no""; twice"\n3,"two\nlines"\n4,café\n'
SEMICOLONS = 'id;text\n1;Hello, world\n2;"She said ""no""; twice"\n3;"two\nlines"\n4;café\n'


@pytest.fixture
def read(tmp_path):
    def rows(content, name="posts.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_posts(path, **options))

    return rows


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace("id;", "id\t").replace("1;", "1\t").replace(';"', '\t"').replace("4;", "4\t"),
        "\ufeff" + CSV,
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("\n2,", "\n\n,\n   \n2,") + ",\n,\n",
        "Forum export, March\n\n" + CSV,
        "Comments\n" + CSV,
        "Exported by,Admin\nDate,2024-03-01\n\n" + CSV,
        CSV.replace("id,text", "ID,Text "),
        CSV.replace("id,text", "id,Comment Text"),
        CSV.replace("id,", "id, ").replace(',"', ', "').replace("4,", "4, "),
        CSV.rstrip(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert [row.text for row in read(content)] == TEXTS


def test_rows_carry_the_line_they_start_on(read):
    assert [row.line for row in read(CSV)] == [2, 3, 4, 6]


def test_a_stray_quote_costs_only_its_own_row(read):
    rows = read('id,text\n1,"never closed\n2,second\n3,"third, quoted"\n4,"again\n5,last\n')
    assert [row.line for row in rows if isinstance(row, BadRow)] == [2, 5]
    assert [(row.line, row.text) for row in rows if isinstance(row, Post)] == [
        (3, "second"),
        (4, "third, quoted"),
        (6, "last"),
    ]


def test_a_row_that_does_not_fit_the_header_is_not_read_in_part(read):
    split, short, undecodable, good = read(b"id,text\n1,you,idiot\n2\n3,caf\xe9\n4,fine,,\n")
    assert "3 cells" in split.error
    assert "only 1" in short.error
    assert "UTF-8" in undecodable.error
    assert good == Post(5, "fine")


def test_one_column_keeps_its_commas_and_posts_that_look_like_headers(read):
    posts = ["well, message, then", "comment", "fine", "also fine"]
    assert [row.text for row in read("\n".join(["text", *posts]))] == posts


def test_a_cell_past_the_csv_modules_own_limit_is_read(read):
    assert len(read("id,text\n1," + "a" * 200_000)[0].text) == 200_000


def test_other_columns_are_found_by_name(read):
    author = Column("author", ["user_name"], "--keep")
    rows = read("User Name,words\nann,hi\n", text_column="Words", columns=[author])
    assert rows == [Post(2, "hi", {"author": "ann"})]


def test_json_lines_name_each_bad_row(read):
    lines = ['{"Body": "one"}', "{broken", "", '{"Body": 3}', "[1]", "[" * 100_000, '{"Body": "\\ud800"}']
    rows = read("\n".join(lines), "posts.jsonl")
    assert [row.line for row in rows if isinstance(row, BadRow)] == [2, 4, 5, 6]
    assert [row.text for row in rows if isinstance(row, Post)] == ["one", "\ud800"]


def test_plain_text_splits_at_line_ends_only(read):
    assert read("\ufeffone\u2028still\x0cone\r\n\r\n=two, too\r\n", "POSTS.TXT") == [
        Post(1, "one\u2028still\x0cone"),
        Post(3, "=two, too"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "who,words\nann,hi\n", '"who", "words". Name one with --text-column'),
        ("a.csv", "body,message\na,b\n", 'more than one column could be the text: "body", "message"'),
        ("a.csv", "1,hello\n2,comment\n3,bye\n", "no text column|header"),
        ("a.csv", "\n \n", "empty"),
        ("a.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("a.txt", "hello\nthere\n".encode("utf-16-le"), "not UTF-8"),
        ("a.txt", "你好\n再见\n".encode("utf-16"), "not UTF-8"),
        ("a.jsonl", '{"words": "hi"}', '"words"'),
        ("a.json", json.dumps([{"text": "a"}, {"text": "b"}]), "not JSON Lines"),
        ("a.json", json.dumps([{"text": "a", "tags": ["b"]}], indent=2), "not JSON Lines"),
        ("a.xlsx", b"PK\3\4", "Save a workbook as CSV"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(read, name, content, cause):
    with pytest.raises(FileError, match=cause):
        read(content, name)
