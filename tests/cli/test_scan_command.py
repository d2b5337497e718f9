import csv
import json
import os
from itertools import count, islice
from pathlib import Path

import pytest

from clearpost import SetupError, scan
from clearpost.parallel import ordered_map

EXPORT = """id,author,body
7,ann,Only an 1d10t would wire it that way.
8,bob,one cell,too many
9,=cmd,=HYPERLINK(A1);=2+2
10,dee,Thanks for the help.
"""


@pytest.fixture
def export(tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT)
    return "export.csv"


def test_a_csv_report_has_every_row_and_runs_no_formula(clearpost, export):
    result = clearpost("scan", export, "--out", "report.csv", "--keep", "author")
    assert result.exit_code == 3
    assert "line 3 was skipped" in result.stderr
    assert "1 disguised" in result.stdout
    with Path("report.csv").open(encoding="utf-8-sig", newline="") as file:
        insult, bad, formula, thanks = csv.DictReader(file)
    assert (insult["id"], insult["recovered"]) == ("7", "Only an idiot would wire it that way.")
    assert float(insult["toxicity"]) > 0.5 > float(thanks["toxicity"])
    assert (bad["line"], bad["status"], bad["verdict"]) == ("3", "bad_row", "")
    assert (formula["author"], formula["text"]) == ("'=cmd", "'=HYPERLINK(A1);=2+2")


def test_a_json_lines_report_holds_the_apis_result(clearpost, export, chain):
    first, *rest = map(json.loads, clearpost("scan", export, "--out", "-").stdout.splitlines())
    assert first.items() >= chain.check("Only an 1d10t would wire it that way.").to_dict().items()
    assert [row["line"] for row in rest] == [3, 4, 5]


def test_without_a_report_the_posts_that_need_a_look_are_listed(clearpost, export):
    shown = clearpost("scan", export).stdout
    assert "line 2: " in shown
    assert "line 5: " not in shown


def test_the_input_is_not_overwritten(clearpost, export):
    result = clearpost("scan", export, "--out", f"./{export}")
    assert (result.exit_code, Path(export).read_text()) == (1, EXPORT)


def test_an_unreadable_file_leaves_no_report(clearpost, export):
    result = clearpost("scan", export, "--text-column", "words", "--out", "report.csv")
    assert result.exit_code == 1
    assert '"id", "author", "body"' in result.stderr
    assert [path.name for path in Path().iterdir()] == [export]


def test_workers_give_the_same_results_in_the_same_order(tmp_path, chain):
    texts = [f"Post {number}: you {'m0r0n' if number % 9 == 0 else 'are welcome'}." for number in range(80)]
    (tmp_path / "posts.txt").write_text("\n".join(texts))
    rows = list(scan(tmp_path / "posts.txt", chain, workers=2))
    assert [row.result for row in rows] == [chain.check(text) for text in texts]


def test_other_processes_do_the_work_and_read_only_a_little_ahead():
    endless = count()
    answers = list(islice(ordered_map(lambda item: (item, os.getpid()), endless, workers=2), 100))
    assert [item for item, _ in answers] == list(range(100))
    assert os.getpid() not in {pid for _, pid in answers}
    assert next(endless) < 120


def test_a_killed_worker_is_an_error_and_not_a_hang():
    with pytest.raises(SetupError, match="worker was killed"):
        list(ordered_map(os._exit, [1, 1], workers=2))
