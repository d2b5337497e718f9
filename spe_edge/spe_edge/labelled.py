"""Reading the files that a user's SPE is built from: tables with a header, or JSON Lines."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

TRUTH = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)

_Rows = Iterator[tuple[int, list[object]]]  # each with its line number


def read_examples(path: Path) -> list[tuple[str, str]]:
    """Texts and labels. A label's case, spacing and full stop do not count. Yes and no become 1 and 0."""
    examples = [(text, label_of(label)) for _, (text, label) in _read(path, ("text", "label"))]
    if all(label in TRUTH for _, label in examples):
        return [(text, str(int(TRUTH[label]))) for text, label in examples]
    return examples


def read_pairs(path: Path) -> list[tuple[str, str, bool]]:
    pairs = []
    for line, (first, second, label) in _read(path, ("text", "text2", "label")):
        if label_of(label) not in TRUTH:
            raise ValueError(f"{path}, line {line}: the label must be 1 (same meaning) or 0, not {label!r}.")
        pairs.append((first, second, TRUTH[label_of(label)]))
    return pairs


def label_of(written: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", written).lower().split()).rstrip(".")


def _read(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8. Save it as UTF-8 (in a spreadsheet, as CSV UTF-8).") from None
    reader = _json_lines if path.suffix.lower() in (".jsonl", ".ndjson", ".json") else _table
    for line, values in reader(path, content, columns):
        cells = ["" if value is None or isinstance(value, list | dict) else str(value) for value in values]
        if missing := [name for name, cell in zip(columns, cells, strict=True) if not cell.strip()]:
            raise ValueError(f"{path}, line {line}: expected one value for {missing[0]!r}.")
        yield line, cells


def _json_lines(path: Path, content: str, columns: Sequence[str]) -> _Rows:
    for line, written in enumerate(content.split("\n"), 1):
        if written.strip():
            try:
                record = {label_of(key): value for key, value in json.loads(written).items()}
            except (ValueError, AttributeError):
                raise ValueError(f"{path}, line {line}: expected one JSON object a line.") from None
            yield line, [record.get(name) for name in columns]


def _table(path: Path, content: str, columns: Sequence[str]) -> _Rows:
    """The header is the first row that names the columns, and it settles the separator."""
    lines = io.StringIO(content).readlines()
    headers = (
        (start, separator, [label_of(cell).strip('"') for cell in written.split(separator)])
        for start, written in enumerate(lines)
        for separator in ",\t;|"
    )
    start, separator, header = next((each for each in headers if set(columns) <= set(each[2])), (0, "", []))
    if not header:
        raise ValueError(f"{path} needs a header row with the columns {', '.join(columns)}.")
    if twice := [name for name in columns if header.count(name) > 1]:
        raise ValueError(f"{path} has two columns named {twice[0]!r}. Rename one.")
    rows = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            line, cells = start + 1 + rows.line_num, row + [""] * len(header)
            if any(cell.strip() for cell in row[len(header) :]):
                raise ValueError(
                    f"{path}, line {line}: too many cells. Quote a text that holds {separator!r}."
                )
            if any(cell.strip() for cell in row) and [label_of(cell) for cell in row] != header:
                yield line, [cells[header.index(name)] for name in columns]
    except csv.Error as error:
        raise ValueError(f"{path}, line {start + 1 + rows.line_num}: {error}. Check its quotes.") from None
