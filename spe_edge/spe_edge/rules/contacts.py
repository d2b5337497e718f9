"""Links and phone numbers written so that a filter does not see them."""

import re
import unicodedata
from collections.abc import Iterator

from spe_edge.glyphs import glyph
from spe_edge.reader import Reader
from spe_edge.suspect import Means, Suspect, decoded

_ENDINGS = "com|net|org|info|biz|io|co|ru|cn|xyz|top|site|online|shop|club|app|gg|me|ly|tv|example"
_SURE_ENDINGS = (".com", ".net", ".org", ".biz", ".xyz", ".ru", ".io", ".example")
_BRACKETED_DOT = r" ?[\[({<] ?(?:\.|dot|d0t) ?[\])}>] ?"
_LOOSE_DOT = r" (?:dot|d0t|\.) |[。．｡․]"
_DOT = re.compile(f"{_BRACKETED_DOT}|{_LOOSE_DOT}", re.IGNORECASE)
_LINK = re.compile(
    rf"(?<![\w.-])(?:h(?:xx|tt)ps?://)?(?:[a-z0-9-]{{1,40}}+(?:{_DOT.pattern}|\.)){{1,4}}(?:{_ENDINGS})(?![\w'’-])",
    re.IGNORECASE,
)
_DIGIT_WORDS = {
    word: str(n)
    for n, word in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"])
}
_DIGIT_LETTERS = {"o": "0", "l": "1", "i": "1", "s": "5", "b": "8", "z": "2"}
_DIGIT = re.compile(rf"{'|'.join(_DIGIT_WORDS)}|\d\ufe0f?\u20e3|[\d|OoIlSBZОоΟο①-⑨⓪]", re.IGNORECASE)
_NUMBER = re.compile(
    rf"(?<![\w/=#.:-])(?:(?:{_DIGIT.pattern})[ .()-]{{0,2}}){{9,12}}(?:{_DIGIT.pattern})(?![\w/-])"
)
_PHONE_SHAPE = re.compile(
    r"(?:\d{1,2}[ .-]?)?\(?\d{3}[ .)-]{0,2}\d{3}[ .-]?\d{4}"
    r"|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}|(?:\d[ -]){9,10}\d"
)


def links(reader: Reader, text: str) -> Iterator[Suspect]:
    for found in _LINK.finditer(text):
        plain = re.sub("(?i)^hxxp", "http", _DOT.sub(".", found[0]))
        if plain == found[0] or _is_address(text, found.start()):
            continue
        if re.search(f"(?i)hxxp|{_BRACKETED_DOT}", found[0]):
            yield decoded(found.start(), found[0], plain, "link", Means.EVASIVE)
        # "The dot com bubble" is prose, and so is a full stop with a space before it.
        elif reader.lexicon.as_typed(plain.lower().split(".")[-2]) < -9 and plain.lower().endswith(
            _SURE_ENDINGS
        ):
            yield decoded(found.start(), found[0], plain, "link", Means.DELIBERATE)


def _is_address(text: str, start: int) -> bool:
    """People hide their own e-mail address from scrapers: me [at] home [dot] org."""
    return bool(re.search(r"(?i)(?:@|[\[(]at[\])]) ?$", text[max(0, start - 6) : start]))


def phone_numbers(reader: Reader, text: str) -> Iterator[Suspect]:
    for found in _NUMBER.finditer(text):
        digits = _DIGIT.findall(found[0])
        plain = _DIGIT.sub(lambda digit: _digit(digit[0]), found[0])
        letters = sum(len(digit) == 1 and not digit.isdigit() for digit in digits)
        words = sum(digit.lower() in _DIGIT_WORDS for digit in digits)
        if words:
            plain = plain.replace(" ", "")
        grouped = not found[0].isalnum()
        if plain == found[0] or letters > (4 if grouped else 2) or not _PHONE_SHAPE.fullmatch(plain):
            continue
        counting = plain[:5] in "01234567890 9876543210"
        table_row = digits.count("|") > 1 and letters == digits.count("|")
        if not (words and counting) and not table_row:
            means = Means.DISHONEST if letters and grouped else Means.EVASIVE if grouped else Means.DELIBERATE
            yield decoded(found.start(), found[0], plain, "phone_number", means)


def _digit(typed: str) -> str:
    if typed[0].isdigit():
        return str(unicodedata.digit(typed[0]))
    return _DIGIT_WORDS.get(typed.lower()) or _DIGIT_LETTERS.get((*glyph(typed[0]).letters, "")[0], "0")
