"""Posts in JSON Lines: an object, or a bare string, on each line."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from clearpost.files import FileError
from clearpost.files.rows import NOT_UTF8, BadRow, Column, Post, undecoded

_KEYS_WITHIN = 50  # rows

_Record = tuple[int, dict[str, Any]]


def read_json_lines(lines: Iterator[str], columns: Sequence[Column]) -> Iterator[Post | BadRow]:
    """`columns[0]` is the text. A file that is not JSON Lines is refused here, before any row is read."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    top = list(islice(filled, _KEYS_WITHIN))
    records = [record for number, line in top if not isinstance(record := _parse(number, line), BadRow)]
    if not records or top[0][1].strip() in ("[", "{", "[{"):
        raise FileError(
            "this is not JSON Lines, which has one object a line. Convert an array with: jq -c '.[]' FILE"
        )
    names = list(dict.fromkeys(key for _, values in records for key in values))
    keys = {column.role: key for column in columns if (key := column.find(names)) is not None}
    rest = (_parse(number, line) for number, line in chain(top, filled))
    return (record if isinstance(record, BadRow) else _post(*record, keys) for record in rest)


def _parse(number: int, line: str) -> _Record | BadRow:
    if undecoded(line):
        return BadRow(number, NOT_UTF8)
    try:
        value = json.loads(line, strict=False)  # not strict: a raw tab in a post is no reason to skip it
    except json.JSONDecodeError as error:
        return BadRow(number, f"it is not JSON ({error.msg.removesuffix(' at')} at column {error.pos + 1})")
    except (ValueError, RecursionError):
        return BadRow(number, "it has a number too long, or nesting too deep, to read")
    if isinstance(value, str):
        return number, {"text": value}
    return (number, value) if isinstance(value, dict) else BadRow(number, "it is not a JSON object")


def _post(number: int, values: dict[str, Any], keys: dict[str, str]) -> Post | BadRow:
    text = values.get(keys["text"])
    if not isinstance(text, str):
        return BadRow(number, f'"{keys["text"]}" is {"missing or null" if text is None else "not a string"}')
    return Post(number, text, {role: _cell(values.get(key)) for role, key in keys.items() if role != "text"})


def _cell(value: Any) -> str:
    """What a CSV export would hold, so that both formats give the same result."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)
