"""Build the scan's word table: frequencies, standard spellings, weights and foreign words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from clearpost.encoder import ForumEncoder
from scripts import corpus
from scripts.build_letters import save
from scripts.data import parser, rows
from scripts.perturb import synonyms
from spe_edge.forms import forms
from spe_edge.lexicon import FILTERED
from spe_edge.spelling import one_edit_away, sound, squeeze

_TOKEN = re.compile(r"(?<![\w*$@'])[^\W_]+(?:'[a-z]+)?(?![\w*$@])")
_LINK = re.compile(r"https?://\S+|@\w+")
# Some words are harmless alone and harmful once aimed at someone: "torture", "cancer".
_FRAMES = ("someone should {} them", "those people are a {}", "i want you {}")
_IN_CONTEXT = 0.15


def count(texts: Iterable[str]) -> Counter[str]:
    """A word counts at most twice a post, so that one pasted log does not make it common."""
    counts: Counter[str] = Counter()
    for text in texts:
        found = Counter(_TOKEN.findall(_LINK.sub(" ", text).lower().replace("’", "'")))
        counts.update({word: min(times, 2) for word, times in found.items() if len(word) < 22})
    return counts


def is_spelt_out(word: str) -> bool:
    return word.isascii() and word.replace("'", "").isalpha()


def obscenities(data: Path, counts: Counter[str]) -> set[str]:
    """A public list's root words, with the plurals that are no commoner word of their own."""
    roots = {word for row in rows(data, "forum/surge_profanity/all") for word in row["canonical"]}
    return roots | {
        f"{word}s" for word in roots if word[-1] not in "sxyh" and counts[f"{word}s"] <= counts[word] + 5
    }


def standard_words(data: Path, counts: Counter[str]) -> set[str]:
    """Dictionary words, and forum words that are not a rare variant of a far commoner one."""
    listed = [row["word"] for row in rows(data, "papers/glove/6b_50d_top50k")]
    known = {w for rank, w in enumerate(listed) if counts[w] or rank < 25_000} | {
        w for w in synonyms(data) if counts[w]
    }
    known |= obscenities(data, counts)
    heard: Counter[str] = Counter()
    for word, times in counts.items():
        heard[sound(word)] = max(heard[sound(word)], times)
    for word, times in counts.items():
        if word in known or times < 3 or not is_spelt_out(word) or re.search(r"(.)\1\1", word):
            continue
        stems = {
            word.removesuffix(end) + add
            for end in ("s", "es", "ed", "ing", "er", "est", "'s", "ers")
            for add in ("", "e")
        }
        inflected = len(word) > 4 and bool((stems - {word, word + "e"}) & known) and not word.endswith("ss")
        near = set(one_edit_away(word))
        rivals = near - stems if inflected else near | {squeeze(word)}
        rival = max(heard[sound(word)], *(counts.get(other, 0) for other in rivals))
        if times * (60 if inflected else 8 if times >= 6 else 0) > rival or times > 400:
            known.add(word)
    return {word for word in known if is_spelt_out(word)}


def weights(words: list[str], harmful: Counter[str], ordinary: Counter[str]) -> dict[str, float]:
    """A word's harm score on its own; or, less surely, how much commoner it is in harmful posts."""
    encoder, scale = ForumEncoder("cpu"), ordinary.total() / harmful.total()
    found = {}
    for word in words:
        lean = math.log(scale * (harmful[word] + 0.1) / (ordinary[word] + 3))
        topical = min(0.4, 0.15 * lean) if harmful[word] >= 3 else 0.0
        alone = max(encoder([word])[0].values()) if harmful[word] else 0.0
        # The classifier guesses at words that it hardly saw, so a heavy word needs the data's support too.
        weight = max(topical, alone if topical >= 0.2 else min(alone, 0.4) if alone >= 0.3 else 0.0)
        if weight < _IN_CONTEXT and harmful[word] >= 2 and lean > 0:
            aimed = max(scores["toxicity"] for scores in encoder([frame.format(word) for frame in _FRAMES]))
            weight = _IN_CONTEXT if aimed >= 0.5 else weight
        if weight >= 0.1 and len(word) > 2 and word.isalpha():
            found[word] = weight
    return found


def filtered_words(data: Path, spam: Counter[str], ordinary: Counter[str]) -> set[str]:
    """Words that filters list: a public list of obscenities, and the words that all but mark spam."""
    scale = ordinary.total() / spam.total()
    marks = {
        word for word, times in spam.items() if times >= 12 and scale * times > 70 * (ordinary[word] + 3)
    }
    return marks | obscenities(data, ordinary)


def foreign_words(foreign: Counter[str], english: Counter[str]) -> dict[str, float]:
    scale = 5 * english.total() / foreign.total()  # a word belongs to a few of the languages only
    odds = {word: math.log(scale * times / (english[word] + 2)) for word, times in foreign.items()}
    alphabetic = (word for word in odds if word.isalpha() and max(word) < "\u0590" and len(word) > 1)
    return {
        word: min(3.0, odds[word] / 2.5)
        for word in alphabetic
        if odds[word] > (2.5 if foreign[word] > 2 else 4.2)
    }


def is_disguise(token: str, weighed: dict[str, float], honest: Counter[str]) -> bool:
    """Leetspeak for a filtered word, unless it has become a usual spelling, as "n00b" has."""
    return not token.isalpha() and any(
        weighed.get(f.letters, 0) >= FILTERED and f.tricks and honest[f.letters] > 25 * honest[token] - 50
        for f in forms(token)
    )


def grouped(values: dict[str, float], step: float) -> dict[str, str]:
    groups = defaultdict(list)
    for word, value in sorted(values.items()):
        groups[f"{round(value / step) * step:.2f}"].append(word)
    return {value: " ".join(words) for value, words in groups.items()}


def main() -> None:
    data = parser(__doc__).parse_args().data
    labelled = [post for posts in corpus.labelled(data, "train").values() for post in posts]
    labelled += corpus.spam_examples(data, "train")
    harmful = count(text for text, label in labelled if label)
    ordinary = count(text for name in corpus.ORDINARY for text in corpus.texts(data, name, "train"))
    harmless = count(text for text, label in labelled if not label)
    harmless += count(row["text"].replace("<br />", " ") for row in rows(data, "papers/imdb/train")[:8000])
    counts = ordinary + harmless + harmful
    total = counts.total()
    standard = standard_words(data, counts)
    frequencies = {word: math.log((counts[word] + 1) / total) for word in sorted(standard)}
    # A spelling found mostly in abuse is a disguise, and must not vouch for itself.
    honest = ordinary + harmless
    seen = {
        w: math.log(n / total) for w, n in honest.items() if n > 1 and w not in standard and max(w) < "\u0250"
    }
    foreign = count(text for name in corpus.FOREIGN for text in corpus.texts(data, name, "train"))
    weighed = weights([word for word in frequencies if counts[word] > 1], harmful, ordinary)
    spam = count(text for text, label in corpus.spam_examples(data, "train") if label)
    for word in filtered_words(data, spam, ordinary) & standard:
        if len(word) > 2:
            weighed[word] = max(weighed.get(word, 0.0), FILTERED)
    # Nor must a disguise that ordinary posts also use, such as "m0r0n".
    seen = {
        word: value
        for word, value in seen.items()
        if not word.isdigit() and not is_disguise(word, weighed, honest)
    }
    table = {
        "standard": grouped(frequencies, 0.25),
        "seen": grouped(seen, 0.25),
        "weights": grouped(weighed, 0.05),
        "foreign": grouped(foreign_words(foreign, counts), 0.5),
    }
    save("words", table)
    print({name: sum(len(words.split()) for words in groups.values()) for name, groups in table.items()})


if __name__ == "__main__":
    main()
