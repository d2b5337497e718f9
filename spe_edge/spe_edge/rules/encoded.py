"""Words that only the raw text hides: markup inside a word, encoded letters and reversed direction."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from spe_edge.glyphs import glyph
from spe_edge.reader import Reader
from spe_edge.suspect import Means, Suspect, decoded

_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|del|ins|mark|wbr|color|size|spoiler|url"
_TAG = rf"</?(?:{_INLINE})(?:\s[^<>]{{0,80}})?/?>|\[/?(?:{_INLINE})(?:=[^\[\]]{{0,40}})?\]"
_EMPTY = (
    r"<(?P<html>\w{1,9})(?:\s[^<>]{0,80})?></(?P=html)>|\[(?P<bb>\w{1,9})(?:=[^\[\]]{0,40})?\]\[/(?P=bb)\]"
)
_EMPTY += r"|<!--[^<>]{0,40}-->|\[\]\([^()\s]{0,40}\)|\|\|\|\|"
_MARKUP = re.compile(f"{_EMPTY}|{_TAG}", re.IGNORECASE)
_EMPTY_MARKUP = re.compile(_EMPTY, re.IGNORECASE)
_MARKED_WORD = re.compile(rf"(?<![\w<\[/])\w++(?:(?:{_EMPTY}|{_TAG}){{1,6}}+\w++)+", re.IGNORECASE)
_CODE = r"&#\d{2,7};?|&#[xX][0-9a-fA-F]{2,6};|&(?:shy|zwn?j|ZeroWidthSpace|NoBreak);"
_CODE += r"|%(?:[46][1-9A-Fa-f]|[57][0-9Aa])"
_ENCODED_WORD = re.compile(rf"(?<![A-Za-z%])[A-Za-z]*+(?:(?:{_CODE})[A-Za-z]*+)+")
_OVERRIDDEN = re.compile("\u202e([^\u202c\u202d\u202e\n]+)\u202c?")


def markup(reader: Reader, text: str) -> Iterator[Suspect]:
    for found in _MARKED_WORD.finditer(text):
        # Emphasis on part of a word is honest; a tag around nothing is not.
        means = Means.DISHONEST if _EMPTY_MARKUP.search(found[0]) else Means.DELIBERATE
        yield from _revealed(reader, found, _MARKUP.sub("", found[0]), "markup", means)


def encoded_letters(reader: Reader, text: str) -> Iterator[Suspect]:
    for found in _ENCODED_WORD.finditer(text):
        plain = unquote(html.unescape(found[0]))
        if len(plain) < 3 or not all(
            glyph(c).trick in ("", "invisible", "lookalike", "styled") for c in plain
        ):
            continue
        # Editors escape apostrophes and soft hyphens by themselves, but never a plain letter.
        pointless = sum(map(str.isalpha, plain)) > len(re.sub(_CODE, "", found[0]))
        if pointless or "'" not in plain.replace("’", "'"):
            yield from _revealed(
                reader, found, plain, "encoded", Means.DISHONEST if pointless else Means.DELIBERATE
            )


def reversed_direction(reader: Reader, text: str) -> Iterator[Suspect]:
    """A right-to-left override shows Latin letters backwards, which no writing needs."""
    for found in _OVERRIDDEN.finditer(text):
        if re.search("[A-Za-z]{2}", found[1]):
            yield decoded(found.start(), found[0], found[1][::-1], "direction", Means.DISHONEST)


def _revealed(reader: Reader, found: re.Match[str], word: str, trick: str, means: Means) -> Iterator[Suspect]:
    if len(word) > 64:
        return
    if word.isascii() and word.isalpha() and (reader.knows(word.lower()) or found[0].count("&#") > 1):
        yield decoded(found.start(), found[0], word, trick, means)
    elif not word.isalpha() or not word.isascii():
        for reading in reader.read(word, exact=True)[:1]:
            if word.isascii() or any(c.isascii() for c in word):
                yield decoded(found.start(), found[0], reading.word, trick, means)
