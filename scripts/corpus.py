"""The posts that the shipped models learn from, by source and part (see docs/data.md)."""

import re
from pathlib import Path

from scripts import data as files
from scripts.data import Part
from scripts.forum_spam import written_spam

# Each source's labels that mean toxic. Its other labels mean harmless, but see HATE_ONLY.
TOXIC_LABELS = {
    "forum/jigsaw_six_labels/all": {"toxic"},
    "forum/jigsaw_binary/all": {"toxic"},
    "forum/jigsaw_sentences/dev": {"toxic"},
    "forum/jigsaw_sentences/test": {"toxic"},
    "forum/wiki_context_toxicity/all": {"toxic"},
    "forum/civil_comments_toxic/all": {"toxic"},
    "forum/davidson/all": {"offensive", "hate_speech"},
    "forum/dynahate/train": {"hateful"},
    "forum/measuring_hate_speech/all": {"hateful"},
    "forum/conda/train": {"explicit_toxic"},
}
# A post that is not hateful may still be abusive.
HATE_ONLY = {"forum/dynahate/train", "forum/measuring_hate_speech/all"}
ORDINARY = (
    "forum/reddit_posts/all",
    "forum/reddit_titles/all",
    "forum/goemotions/train",
    "forum/ubuntu_irc/train",
    "forum/stackoverflow/train",
    "forum/github_issues/train",
    "forum/corefx_issues/train",
)
SPAM = ("forum/sms_spam/all", "forum/youtube_spam/all")
FOREIGN = ("forum/tatoeba/test", "forum/multilingual_tweets/test", "forum/russian_taiga/test")
_REPORTED = ("forum/noisyhate/test", "forum/hatecheck/test", "forum/wiki_detox_identity/test")


def texts(data: Path, name: str, part: Part) -> list[str]:
    return [row["text"] for row in files.part(data, name, part)]


def labelled(data: Path, part: Part) -> dict[str, list[tuple[str, int]]]:
    """Human-labelled posts by source, less any that also stand in a set that is only reported."""
    reported = {
        _letters(row.get("original") or row["text"]) for n in _REPORTED for row in files.rows(data, n)
    }
    return {
        name: [
            (row["text"], int(row["label"] in toxic))
            for row in files.part(data, name, part)
            if row["label"] != "implicit_toxic" and _letters(row["text"]) not in reported
        ]
        for name, toxic in TOXIC_LABELS.items()
    }


def toxicity_examples(data: Path, part: Part) -> list[tuple[str, int]]:
    """Posts known to be toxic (1) or harmless (0)."""
    sources = labelled(data, part).items()
    return [
        (text, toxic) for name, posts in sources for text, toxic in posts if toxic or name not in HATE_ONLY
    ]


def spam_examples(data: Path, part: Part) -> list[tuple[str, int]]:
    """Spam (1) and other messages (0). The public sets lack forum spam, so training adds written spam."""
    found = [
        (row["text"], int(row["label"] == "spam")) for name in SPAM for row in files.part(data, name, part)
    ]
    return found + ([(text, 1) for text in written_spam(2000)] if part == "train" else [])


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
