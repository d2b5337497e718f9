"""Where a post holds something other than its author's own prose: quotes, code, links and mentions."""

import re
from bisect import bisect_right

# Each closing mark is sought within a bounded distance, or to the end, so that the search stays linear.
_REGION = re.compile(
    r"""
      (?P<code> ```.*?(?:```|\Z) | `[^`\n]{1,500}+` | \[code\b.*?(?:\[/code\]|\Z)
              | <(?:code|pre)\b.*?(?:</(?:code|pre)>|\Z)
              | ^(?:\ {4}|\t)[^\n]*[=;{}()][^\n]* )
    | (?P<quote> ^[\ ]{0,3}(?:>|&gt;)[^\n]* | \[quote\b.*?(?:\[/quote\]|\Z)
              | <blockquote\b.*?(?:</blockquote>|\Z)
              | (?<!\w)["“«„][^"“”«»\n]{1,500}+["”»“] | (?<![^\s(])['‘][^'‘’\n]{1,200}+['’](?!\w) )
    | (?P<link> (?<![\w.])(?:https?://|ftp://|www\.)\S++ | (?<![\w/~.])[~.]{0,2}/[\w.-]++/\S*+
              | (?<![\w.@-])[\w.-]{1,60}+(?:@[\w-]++\.\S++
                                        |(?<=\.com|\.org|\.net|\.txt|\.exe|\.jpg|\.png)\S*+) )
    | (?P<mention> (?<![\w@])(?:@|/?[ur]/)[\w-]{2,}+ )
    | (?P<colour> (?<!\w)(?:\#|0x)(?:[0-9a-f]{3}){1,2}\b )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


class Regions:
    def __init__(self, text: str) -> None:
        self._found = [(*region.span(), region.lastgroup or "") for region in _REGION.finditer(text)]

    def at(self, start: int, end: int) -> str:
        """The kind of region that holds the stretch, or an empty string."""
        index = bisect_right(self._found, start, key=lambda region: region[0]) - 1
        if index < 0 or end > self._found[index][1]:
            return ""
        opening, _, kind = self._found[index]
        return "" if kind == "mention" and opening == start else kind  # in "@ss" the @ is a letter
