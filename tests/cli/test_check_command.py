import json
import re
from pathlib import Path

from clearpost.cli import COMMANDS

POST = "Only an 1d10t would wire it that way."


def test_help_lists_every_command(clearpost):
    assert tuple(re.findall(r"^  ([a-z]+) ", clearpost("--help").stdout, re.MULTILINE)) == COMMANDS


def test_json_from_standard_input_is_the_apis_result(clearpost, chain):
    result = clearpost("check", "--json", input=f"\ufeff{POST}\r\n".encode())
    assert json.loads(result.stdout) == chain.check(POST).to_dict()


def test_a_person_sees_what_was_hidden_and_no_escape_gets_through(clearpost):
    shown = clearpost("check", "You are an id\u200biot. \x1b]0;title\x07").stdout
    assert "DISGUISED" in shown
    assert "id<U+200B>iot → " in shown
    assert "<U+001B>]0;title<U+0007>" in shown
    assert "\x1b]" not in shown


def test_a_post_that_was_not_checked_does_not_look_clean(clearpost):
    shown = clearpost("check", "a " * 10_001).stdout
    assert "NOT CHECKED" in shown
    assert "CLEAN" not in shown


def test_word_lists_come_from_files(clearpost):
    Path("watched.txt").write_text("casino*\n")
    Path("allowed.txt").write_text("1d10t\n")
    lists = ("--watched", "watched.txt", "--allowed", "allowed.txt")
    result = json.loads(clearpost("check", "--json", *lists, "Ask 1d10t about the c4s1nos.").stdout)
    assert {span["text"]: span["evidence"] for span in result["spans"]} == {
        "1d10t": "harmless",
        "c4s1nos": "firm",
    }
    assert result["watched"] == ["casino*"]


def test_a_folder_that_is_no_classifier_gets_a_message(clearpost):
    result = clearpost("check", "--classifier", ".", "hello")
    assert result.exit_code == 1
    assert "clearpost export" in result.stderr


def test_prepare_names_the_models_folder(clearpost):
    assert Path(clearpost("prepare").stdout.split(" in ", 1)[1].strip()).exists()
