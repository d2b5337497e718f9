"""Says in plain sentences how a span was altered."""

import unicodedata

from spe_edge.glyphs import glyph, script
from spe_edge.suspect import Suspect

_SENTENCES = {
    "diacritics": "Accents are added to its letters.",
    "direction": "A hidden control character shows the letters in reverse order.",
    "dropped_letters": "Letters are left out.",
    "encoded": "Letters are written as character codes.",
    "flag_letters": "It is spelt with the letters that flag emoji are made of.",
    "joined": "The space between two words is missing.",
    "link": "A link is written so that it is not seen as one.",
    "marks": "Marks are stacked on its letters.",
    "markup": "Markup that does not show splits the word.",
    "mask": "Symbols mask some of its letters.",
    "misspelling": "It is misspelt.",
    "phone_number": "A phone number is written with other characters for digits.",
    "repeats": "A letter is doubled.",
    "reversed": "It is written backwards.",
    "separators": "Symbols are put between its letters.",
    "sound_alike": "It is spelt the way it sounds.",
    "spaced": "Its letters are spaced apart.",
    "split": "A space splits the word.",
    "stretched": "Letters are repeated.",
    "styled": "It is written in a styled alphabet.",
    "swapped_letters": "Two letters have changed places.",
}
_REGIONS = {
    "code": "It stands in code, so it may not be the author's own word.",
    "link": "It is part of a link.",
    "mention": "It is part of a user name.",
    "quote": "It stands in a quotation, so it may be someone else's.",
}


def explain(suspect: Suspect) -> str:
    said = [_sentence(trick, suspect.text) for trick in suspect.best.tricks]
    return " ".join([*said, _REGIONS[suspect.region]] if suspect.region in _REGIONS else said)


def _sentence(trick: str, typed: str) -> str:
    if trick in _SENTENCES:
        return _SENTENCES[trick]
    used = [character for character in typed if glyph(character).trick == trick] or list(typed[:1])
    letters = "1 letter" if len(used) == 1 else f"{len(used)} letters"
    if trick == "leetspeak":
        kinds = {"digit" if character.isdigit() else "symbol" for character in used}
        subject = (
            f"A {min(kinds)} stands"
            if len(used) == 1
            else " and ".join(f"{k}s" for k in sorted(kinds)) + " stand"
        )
        return f"{subject.capitalize()} in for {letters}."
    if trick == "invisible":
        name = unicodedata.name(used[0], "control character").lower()
        count = "an invisible character" if len(used) == 1 else f"{len(used)} invisible characters"
        return f"It hides {count} ({name})."
    scripts = " and ".join(sorted({script(c).title() for c in used if c.isalpha()} - {"Latin"}))
    subject = f"{scripts} look-alike" if scripts else "look-alike"
    return f"It has {'one ' + subject if len(used) == 1 else subject + 's'} in place of {letters}."
