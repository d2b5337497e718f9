"""Posts in a CSV file, as forums export it and as spreadsheets save it again."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_high

from clearpost.files import FileError
from clearpost.files.rows import NOT_UTF8, BadRow, Column, Post, undecoded

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 20  # lines
_LONGEST_CELL = 2_000_000  # far past the longest post that is checked; bounds what a stray quote can swallow


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class _Header:
    row: _Row
    separator: str


def read_table(lines: Iterator[str], columns: Sequence[Column]) -> Iterator[Post | BadRow]:
    """`columns[0]` is the text. A fault in the header is raised here, before any row is read."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    top = list(islice(lines, 2 * _HEADER_WITHIN))
    header = _find_header(top, columns[0])
    names, line = header.row.cells, header.row.line
    places = {each.role: names.index(name) for each in columns if (name := each.find(names)) is not None}
    spaced = len(names) > 1 and top[line - 1].count(f"{header.separator} ") == len(names) - 1
    rows = _rows(chain(top, lines), header.separator, spaced)
    return (row if isinstance(row, BadRow) else _post(row, header, places) for row in rows if row.line > line)


def _rows(lines: Iterator[str], separator: str, spaced: bool = True) -> Iterator[_Row | BadRow]:
    """The rows that are not blank. After a stray quote, reading goes on at the very next line."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (text := again.popleft() if again else next(lines, None)) is not None:
            taken.append(text)
            yield text

    line = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True):
                if "".join(cells).strip():
                    yield _Row(line, cells)
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "limit" in str(error) and len(taken) == 1:
                yield BadRow(line, f"a cell has over {_LONGEST_CELL:,} characters")
            else:
                yield BadRow(line, "a quotation mark is not closed, or text follows the closing one")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            line += 1


def _find_header(top: list[str], text: Column) -> _Header:
    """The first row that names the text's column and has nothing but titles above it."""
    tables = {
        separator: [row for row in _rows(iter(top), separator) if isinstance(row, _Row)]
        for separator in _SEPARATORS
    }
    found = [
        _Header(row, separator)
        for separator, rows in tables.items()
        for place, row in enumerate(rows)
        if row.line <= _HEADER_WITHIN and text.matches(row.cells) and _heads(rows, place)
    ]
    if found:
        # A title such as "Comments" looks like a header of one column, so the fullest wins.
        return max(found, key=lambda header: (header.row.filled, -header.row.line))
    if any(map(undecoded, top)):
        raise FileError(f"{NOT_UTF8}.")
    # The likeliest header, for the message that lists its columns.
    rows = max(tables.values(), key=lambda rows: sum(row.filled for row in rows))
    if not rows:
        raise FileError("no line can be read as a header.")
    usual = median_high(row.filled for row in rows)
    likeliest = next(row for row in rows if row.filled >= usual)
    text.find(likeliest.cells)
    raise FileError(
        f"line {likeliest.line} could be the header, but rows stand above it. Put the header first."
    )


def _heads(rows: list[_Row], place: int) -> bool:
    """Whether a row is a header, and not a post that happens to say "comment"."""
    row, above, below = rows[place], rows[:place], rows[place + 1 :]
    if not above:
        return True
    set_apart = row.line > above[-1].line + 1 and all(each.filled <= 2 for each in above)
    fits = 2 * sum(len(each.cells) >= row.filled for each in below) >= len(below)
    return fits and (set_apart or all(each.filled < row.filled for each in above))


def _post(row: _Row, header: _Header, places: dict[str, int]) -> Post | BadRow:
    cells, width = row.cells, len(header.row.cells)
    if width == 1:  # a list typed by hand: its commas belong to the posts
        cells = [header.separator.join(cells)]
    if "".join(cells[width:]).strip():
        return BadRow(
            row.line, f"it has {len(cells)} cells and the header {width}. Put quotes around a cell's text"
        )
    if len(cells) <= max(places.values()):
        return BadRow(row.line, f"it has only {len(cells)} of the header's {width} cells")
    values = {role: cells[place] for role, place in places.items()}
    if any(map(undecoded, values.values())):
        return BadRow(row.line, NOT_UTF8)
    return Post(row.line, values.pop("text"), values)
