"""A scan's report, as CSV for a spreadsheet or as JSON Lines for a program."""

import csv
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TextIO

from clearpost.files.cells import as_text
from clearpost.files.rows import BadRow

if TYPE_CHECKING:
    from clearpost.scanning import Scanned


class JsonLinesReport:
    """Each line is the API's result, with the post and its place in the file."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, row: "Scanned | BadRow") -> None:
        record: dict[str, Any]
        if isinstance(row, BadRow):
            record = {"line": row.line, "status": "bad_row", "error": row.error}
        else:
            record = {"line": row.line, "columns": row.columns, "text": row.text, **row.result.to_dict()}
        self._file.write(json.dumps(record) + "\n")


class CsvReport:
    def __init__(self, file: TextIO, columns: Sequence[str], labels: Sequence[str]) -> None:
        # Every text is quoted, or a spreadsheet set to semicolons would split a post and run its second half.
        self._writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        self._columns, self._labels = columns, labels
        own = ["status", "verdict", "text", "recovered", "spans", "watched"]
        own += [*labels, *(f"original_{label}" for label in labels), "error"]
        header = ["line", *(f"kept_{name}" if name in ("line", *own) else name for name in columns), *own]
        self._width = len(header)
        self._write(header)

    def write(self, row: "Scanned | BadRow") -> None:
        if isinstance(row, BadRow):
            cells: list[object] = [row.line, *[""] * len(self._columns), "bad_row"]
            self._write([*cells, *[""] * (self._width - len(cells) - 1), row.error])
            return
        result = row.result
        spans = "\n".join(
            f"{each.text} → {each.recovered} ({each.kind}, {each.evidence})" for each in result.spans
        )
        cells = [
            row.line,
            *(row.columns[name] for name in self._columns),
            result.status,
            result.verdict or "",
        ]
        cells += [row.text, result.recovered, spans, ", ".join(result.watched)]
        for scores in (result.scores.defended, result.scores.original) if result.scores else (None, None):
            cells += [round(scores[label], 4) if scores else "" for label in self._labels]
        self._write([*cells, ""])

    def _write(self, cells: Sequence[object]) -> None:
        self._writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in cells])
