import csv
import io

import pytest


def check(server, text):
    return server.post("/v1/check", {"texts": [text]}).json()["results"][0]


def texts(server, kind):
    return [entry["text"] for entry in server.get(f"/v1/{kind}").json()["entries"]]


def test_a_watched_word_is_live_in_every_worker_at_once(lists):
    with lists.connections(6) as sessions:

        def seen():
            post = {"texts": ["Buy z0rblax today, it works."]}
            replies = [session.post(f"{lists.url}/v1/check", json=post).json() for session in sessions]
            return {(tuple(reply["results"][0]["watched"]), reply["revision"]) for reply in replies}

        [(nothing, before)] = seen()
        entry = lists.post("/v1/watched", {"text": "zorblax"}).json()
        [(found, after)] = seen()
        assert (nothing, found) == ((), ("zorblax",))
        assert before != after
        lists.request("DELETE", f"/v1/watched/{entry['id']}")
        assert {watched for watched, _ in seen()} == {()}


def test_allowing_clears_that_form_only_keeps_the_score_and_can_be_undone(lists):
    post, ana = "Only an 1d10t would wire it that way.", lists.new_token("ana")
    before = check(lists, post)
    entry = lists.post("/v1/allowed", {"text": before["spans"][0]["text"]}, token=ana).json()
    assert (before["verdict"], entry["text"], entry["by"]) == ("disguised", "1d10t", "ana")

    after = check(lists, post)
    assert after["verdict"] == "clean"
    assert all(
        after["scores"]["defended"][label] >= was for label, was in before["scores"]["defended"].items()
    )
    assert check(lists, post.replace("1d10t", "id10t"))["verdict"] == "disguised"
    assert lists.post("/v1/allowed", {"text": "1d10t"}).json() == entry

    assert lists.request("DELETE", f"/v1/watched/{entry['id']}", token=ana).status_code == 404
    assert lists.request("DELETE", f"/v1/allowed/{entry['id']}", token=ana).status_code == 204
    assert check(lists, post) == before
    assert lists.post("/v1/allowed", {"text": "other"}).json()["id"] != entry["id"]


def test_allowed_forms_are_exact_and_watched_words_are_not(lists):
    forms = ["w00t", "W00t", "w00\u200bt"]
    for kind, entries in (("allowed", forms), ("watched", ["Cheap  pills ", "cheap pills"])):
        for text in entries:
            lists.post(f"/v1/{kind}", {"text": text})
    assert (texts(lists, "allowed"), texts(lists, "watched")) == (forms, ["Cheap pills"])


@pytest.mark.parametrize("text", ["", "***", "x" * 101, "nul\0", "\ud800x", r"\bidiot\b"])
def test_a_word_that_cannot_be_watched_is_refused(server, text):
    assert server.post("/v1/watched", {"text": text}).json()["error"]["code"] == "invalid_entry"


def test_a_bad_import_changes_nothing_and_names_the_line(lists):
    lists.post("/v1/watched", {"text": "kept"})
    revision = lists.get("/v1/me").json()["revision"]
    reply = lists.post("/v1/watched/import?replace=true", data=b"one\n\ntwo\n***\nthree\n")
    assert (reply.status_code, reply.json()["error"]["message"][:7]) == (400, "Line 4:")
    assert (texts(lists, "watched"), lists.get("/v1/me").json()["revision"]) == (["kept"], revision)


def test_an_import_adds_or_replaces(lists):
    assert lists.post("/v1/watched/import", data=b"one\ntwo\nTWO\n").json()["added"] == 2
    reply = lists.post("/v1/watched/import?replace=true", data=b"two\nthree\n").json()
    assert reply == {"added": 1, "kept": 1, "removed": 1, "notes": []}
    assert texts(lists, "watched") == ["two", "three"]


def test_exported_cells_stay_text_and_import_unchanged(lists):
    forms = ['=HYPERLINK("http://example.org")', "+1", "@ss", "a;=1+1", "ѕрам"]
    for form in forms:
        lists.post("/v1/allowed", {"text": form})
    exported = lists.get("/v1/allowed/export").content
    for separator in ",;":
        rows = csv.reader(io.StringIO(exported.decode("utf-8-sig")), delimiter=separator)
        assert [cell[0] for row in rows for cell in row] == ["'", "'", "'", "a", "ѕ"]
    assert lists.post("/v1/allowed/import", data=exported).json()["kept"] == len(forms)


def test_the_command_line_edits_the_running_servers_lists(lists, command, tmp_path):
    (tmp_path / "in.csv").write_bytes(b"\xef\xbb\xbfWord;Note\r\nzorblax;spam\r\n\x1b[2Jquux*;\r\n")
    assert command("words", "import", "watched", tmp_path / "in.csv").stdout.startswith("2 added")
    assert check(lists, "Buy zorblax today.")["watched"] == ["zorblax"]
    assert "\x1b" not in command("words", "list", "watched").stdout
    assert "Nothing was removed" in command("words", "remove", "watched", "zorblax", "absent").stderr
    command("words", "remove", "watched", "\x1b[2JQUUX*")
    command("words", "export", "watched", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "zorblax\n"
