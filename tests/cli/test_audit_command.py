import json
import re
from pathlib import Path

LABELLED = """text;label
<script>x</script> You idiot.;toxic
What a stupid question.;toxic
Shut up, moron.;toxic
Thanks, that helped.;ok
"""
MEANINGS = ("--map", "toxic=toxicity", "--map", "ok=none")


def test_an_audit_is_repeatable_and_shows_what_the_defence_wins(clearpost):
    Path("posts.csv").write_text(LABELLED)

    def audit(workers):
        options = ("--attack", "lin-character", "--budget", 25, "--workers", workers)
        assert clearpost("audit", "posts.csv", *MEANINGS, *options).exit_code == 0
        return json.loads(re.sub(r'"seconds": [^,]+,', "", Path("posts.audit.json").read_text()))

    report = audit(workers=1)
    assert audit(workers=2) == report
    bare, defended = report["attacks"]["lin-character"].values()
    assert bare["accuracy_before"] == defended["accuracy_before"] == 1
    assert bare["accuracy_after"] < defended["accuracy_after"]
    assert 1 < bare["queries"] <= 25
    assert len(bare["examples"]) == bare["fooled"]

    page = Path("posts.audit.html").read_text()
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert not re.search("<script|src=|href=", page)


def test_a_file_with_no_label_column_is_told_its_columns(clearpost):
    Path("posts.csv").write_text("text,stars\nhello,5\n")
    result = clearpost("audit", "posts.csv")
    assert result.exit_code == 1
    assert re.search('no label column.*"text", "stars"', result.stderr)


def test_labels_that_the_classifier_lacks_are_named(clearpost):
    Path("posts.csv").write_text(LABELLED)
    result = clearpost("audit", "posts.csv", "--posts", 1)
    assert result.exit_code == 1
    assert 'no label "ok", "toxic"' in result.stderr
    assert [path.name for path in Path().iterdir()] == ["posts.csv"]
