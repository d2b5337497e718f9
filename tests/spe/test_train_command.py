import json
import subprocess
import sys

import pytest

from spe_edge.encoder import Encoder
from spe_edge.labelled import read_examples, read_pairs
from spe_edge.train import main

EXAMPLES = [('Nice, "really" nice', "0"), ("You twerp\nreally", "1")]
POSTS = [(f"{cue} number {n}", label) for n in range(20) for cue, label in (("lovely", 0), ("twerp", 1))]


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,label\n"Nice, ""really"" nice",0\n"You twerp\nreally",1'),
        (
            "a.csv",
            '\ufeffMy posts\r\n\r\n Label ;id;"Text"\r\n'
            'FALSE;1;"Nice, ""really"" nice"\r\n;;\r\nYes. ;2;"You twerp\r\nreally"\r\n',
        ),
        ("a.tsv", 'text\tlabel\nNice, "really" nice\t0.0\n"You twerp\nreally"\t1.0\n'),
        (
            "a.jsonl",
            '{"text": "Nice, \\"really\\" nice", "label": false}\n\n'
            '{"Text": "You twerp\\nreally", "label": 1}\n',
        ),
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, name, content):
    assert read_examples(write(tmp_path / name, content)) == EXAMPLES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "needs a header row"),
        ("a.csv", "post,kind\nhello,1\n", "columns text, label"),
        ("a.csv", "text,label,text\na,1,b\n", "two columns named 'text'"),
        ("a.csv", "text,label\nhello\n", "line 2: expected one value for 'label'"),
        ("a.csv", "text,label\nhello, you,1\n", "line 2: too many cells"),
        ("a.csv", 'text,label\n"hello,1\nbye,0\n', "Check its quotes"),
        ("a.csv", "text,label\ncafé,1\n".encode("cp1252"), "not UTF-8"),
        ("a.jsonl", '{"text": "a", "label": 1}\n[1]\n', "line 2: expected one JSON object"),
        ("a.jsonl", '{"text": "a", "label": ["x", "y"]}\n', "line 1: expected one value for 'label'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_examples(write(tmp_path / name, content))


def test_a_pairs_label_must_be_yes_or_no(tmp_path):
    with pytest.raises(ValueError, match="line 2: the label must be 1"):
        read_pairs(write(tmp_path / "pairs.csv", "text,text2,label\na,b,maybe\n"))


def test_the_command_builds_an_spe_that_loads(tmp_path):
    write(tmp_path / "abuse.csv", "text,label\n" + "".join(f"{text},{label}\n" for text, label in POSTS))
    moods = (json.dumps({"text": text, "label": ("Glad", "Cross")[label]}) for text, label in POSTS)
    write(tmp_path / "mood.jsonl", "\n".join(moods))
    write(tmp_path / "pairs.csv", "text,text2,label\nlovely day,a lovely day,1\nlovely day,twerp day,0\n")
    options = "abuse.csv mood.jsonl --score mood=Glad --pairs pairs.csv --out spe"
    subprocess.run([sys.executable, "-m", "spe_edge.train", *options.split()], cwd=tmp_path, check=True)

    spe = Encoder.load(tmp_path / "spe")
    scores = spe.scores("you twerp")
    assert scores["abuse"] > 0.8
    assert scores["mood"] < 0.2
    assert spe.threshold == pytest.approx(
        (spe.similarity("lovely day", "a lovely day") + spe.similarity("lovely day", "twerp day")) / 2,
        abs=1e-5,
    )


def test_the_command_overwrites_nothing_and_leaves_nothing_after_an_error(tmp_path):
    posts = str(write(tmp_path / "posts.csv", "text,label\nhello,a\n"))
    with pytest.raises(SystemExit, match="already exists"):
        main([posts, "--out", str(tmp_path)])
    with pytest.raises(SystemExit, match="two different labels"):
        main([posts, "--out", str(tmp_path / "spe")])
    with pytest.raises(SystemExit, match="--score names 'other'"):
        main([posts, "--out", str(tmp_path / "spe"), "--score", "other=a"])
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]
