"""Word lists as files: one entry a line, Discourse's CSV, or a spreadsheet's column."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from clearpost.files import FileError
from clearpost.files.cells import as_text, from_text
from clearpost.store import EntryError, Kind
from clearpost.store.entries import MAX_ENTRIES, tidy

Format = Literal["csv", "txt"]

MAX_BYTES = 3_000_000
_HEADING = re.compile(
    r"((watched|allowed|blocked|banned)[ _-]?)?((key)?words?|terms?|phrases?|patterns?|entry)", re.IGNORECASE
)
_HEADER_WITHIN = 6  # rows
_SEPARATOR_HINT = re.compile(r"\Asep=[,;\t](?=[\r\n])", re.IGNORECASE)
_ADD_HEADER = "Put the header `word` directly above the entries."


@dataclass(frozen=True, slots=True)
class WordFile:
    """A file's entries, and a note on each part of it that was left out."""

    words: list[str]
    notes: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]


def parse(data: bytes, kind: Kind = "watched") -> WordFile:
    """Read every entry, or raise a FileError that names the line."""
    if len(data) > MAX_BYTES:
        raise FileError(f"A word list can have {MAX_BYTES:,} bytes.")
    separator, rows = _table(_decode(data))
    notes = []
    if header := _header(rows):
        index, column = header
        notes.append(f"Read line {rows[index].line} as the header, and the entries from the line after it.")
        headings, rows = rows[index].cells, rows[index + 1 :]
        cells = [_under_header(row, separator, column, len(headings)) for row in rows]
    else:
        rows = [row for row in rows if not row.cells[0].startswith("# ")]  # comments
        if _may_be_title(rows):
            raise FileError(f"Line {rows[0].line} could be a title or an entry. {_ADD_HEADER}")
        mostly_columns = _mostly_columns(rows)
        cells = [_first_column(row, separator, mostly_columns) for row in rows]
    if any(any(row.cells[1:]) and cell in row.cells for row, cell in zip(rows, cells, strict=True)):
        notes.append("Left out the other columns.")
    words = [_entry(kind, row.line, cell) for row, cell in zip(rows, cells, strict=True) if cell.strip(" ")]
    if not words:
        raise FileError("The file holds no entry.")
    return WordFile(words, notes)


def render(words: list[str], kind: Kind, form: Format) -> bytes:
    """A file that `parse` reads back as the same entries."""
    if not words:
        return b""
    # Discourse would import a header as a word, so there is one only where the list needs it.
    for header in ([], ["word"]):
        data = _csv(header + words) if form == "csv" else "\n".join([*header, *words, ""]).encode()
        with suppress(FileError):
            if parse(data, kind).words == words:
                return data
    if form == "txt":
        raise EntryError("A plain list cannot hold some of these entries, such as line breaks. Export CSV.")
    return _csv(["word", *words])


def _csv(cells: list[str]) -> bytes:
    out = io.StringIO()
    for cell in map(as_text, cells):
        # A spreadsheet set to semicolons would split there, and run what follows.
        splits = re.search("[;\t]", cell)
        csv.writer(out, quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow([cell])
    # Without the mark, Excel misreads every letter outside ASCII.
    return out.getvalue().encode("utf-8" if out.getvalue().isascii() else "utf-8-sig")


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line} is not UTF-8 text. Save the file as CSV UTF-8.") from None


def _table(text: str) -> tuple[str, list[_Row]]:
    """The separator and the rows. One "tl;dr" must not make a list a table of semicolons."""
    text = _SEPARATOR_HINT.sub("", text)
    for separator in "\t;":
        with suppress(FileError):
            rows = list(_rows(text, separator))
            header = _header(rows)
            if len(rows[header[0]].cells) > 1 if header else _mostly_columns(rows):
                return separator, rows
    return ",", list(_rows(text, ","))


def _rows(text: str, separator: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if line > 2 * MAX_ENTRIES + _HEADER_WITHIN and any(cells):
                raise FileError(f"Line {line}: a list can hold {MAX_ENTRIES:,} entries.")
            if "".join(cells).strip():
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise FileError(f"Line {line}: a quotation mark is not closed, or text follows it.") from None


def _mostly_columns(rows: list[_Row]) -> bool:
    return 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)


def _header(rows: list[_Row]) -> tuple[int, int] | None:
    """The header's place among the rows, and the entries' column."""
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        for column, cell in enumerate(row.cells):
            if not _HEADING.fullmatch(cell.strip()):
                continue
            if index + 1 < len(rows) and _is_title(row, rows[index + 1]):
                break
            if index == 0 or _under_title(rows[:index], row):
                return index, column
            raise FileError(
                f"Line {row.line} could be a header under a title, or an entry. "
                "Remove the title, or put the header `word` on line 1."
            )
    return None


def _is_title(row: _Row, following: _Row) -> bool:
    """As in "Watched words", above the header "word,replacement"."""
    return " " in row.cells[0].strip() and any(_HEADING.fullmatch(cell.strip()) for cell in following.cells)


def _under_title(above: list[_Row], row: _Row) -> bool:
    """Whether the rows above are a title, which can be dropped, rather than entries, which must not be."""
    if any(any(title.cells[1:]) for title in above):
        return False
    set_apart = row.line > above[-1].line + 1 or len(above) == 1
    return any(row.cells[1:]) or (set_apart and all(" " in title.cells[0].strip() for title in above))


def _may_be_title(rows: list[_Row]) -> bool:
    """Whether, in a file with no header, the first row is unlike all those under it."""
    if len(rows) < 3 or _filled(rows[0]) > 1:
        return False
    gaps = [below.line - above.line > 1 for above, below in pairwise(rows)]
    set_apart = " " in rows[0].cells[0].strip() and gaps[0] and not any(gaps[1:])
    return set_apart or all(_filled(row) == 2 for row in rows[1:])


def _under_header(row: _Row, separator: str, column: int, width: int) -> str:
    if width == 1:
        return separator.join(row.cells[: _filled(row)])
    if _filled(row) > width:
        raise FileError(f"Line {row.line} has more columns than the header. Quote an entry that has a comma.")
    return row.cells[column] if column < len(row.cells) else ""


def _first_column(row: _Row, separator: str, mostly_columns: bool) -> str:
    """Discourse's rows are `word[,replacement[,case sensitive]]`. Other commas may belong to a phrase."""
    word, replacement, case_sensitive = [*row.cells, "", ""][:3]
    spaced = replacement.startswith(" ")
    if _filled(row) == 1 and word:
        return word
    if word and _filled(row) == 3 and case_sensitive.strip().lower() in ("true", "false"):
        return word
    if word and _filled(row) == 2 and mostly_columns and not spaced and not word.isdigit():
        return word
    if word and spaced and not mostly_columns:
        return separator.join(row.cells)
    raise FileError(f"Line {row.line} could be one entry, several, or a table's row. {_ADD_HEADER}")


def _filled(row: _Row) -> int:
    """The row's width without the empty cells that spreadsheets pad it with."""
    return max(column for column, cell in enumerate(row.cells, 1) if cell.strip())


def _entry(kind: Kind, line: int, cell: str) -> str:
    try:
        if kind == "watched" and re.search(r"\S[\r\n]+\S", cell):
            raise EntryError("A quotation mark is not closed on its line.")
        return tidy(kind, from_text(cell))
    except EntryError as error:
        raise FileError(f"Line {line}: {error}") from None
