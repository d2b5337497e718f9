"""Posts as a person should see them: nothing hidden, and nothing that a terminal would obey."""

import unicodedata

# Letters and marks by category, but drawn as nothing: fillers, variation selectors, the Braille blank.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2800\u3164\uffa0") | {
    chr(code) for code in (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))
}
_EMOJI_GLUE = "\u200d\ufe0f"
_SHORT = {"\n": "↵", "\t": "⇥"}


def visible(text: str) -> str:
    """One line, with each control or invisible character spelt out, as in `id<U+200B>iot`."""
    shown = []
    in_emoji = False
    for character in text:
        glue = in_emoji and character in _EMOJI_GLUE
        if glue or (character.isprintable() and character not in _BLANKS):
            shown.append(character)
        else:
            shown.append(_SHORT.get(character) or f"<U+{ord(character):04X}>")
        in_emoji = glue or (character > "\u2000" and unicodedata.category(character) in ("So", "Sk"))
    return "".join(shown)
