"""Reading and changing the watched words and the allowed forms."""

from dataclasses import dataclass
from typing import Annotated

from flask import Response
from pydantic import BaseModel, Field

from clearpost.server.access import caller
from clearpost.server.errors import ApiError
from clearpost.server.routes import ID, Body, Routes
from clearpost.server.service import service
from clearpost.store import KINDS, Kind, wordfile, words
from clearpost.store.words import Changes, Entry

routes = Routes()


class EntryRequest(Body):
    """To watch: a word or phrase, where * stands for any letters. To allow: a span's exact `text`."""

    text: Annotated[str, Field(examples=["w00t"])]


class ImportQuery(BaseModel):
    replace: bool = Field(False, description="Remove the entries that the file does not have.")


class ExportQuery(BaseModel):
    format: wordfile.Format = Field("csv", description="CSV, as Discourse reads it, or one entry a line.")


@dataclass(frozen=True, slots=True)
class WordList:
    """A list's entries, oldest first."""

    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Imported(Changes):
    """How the list changed. `notes` name the parts of the file that were left out."""

    notes: list[str]


def _add_routes(kind: Kind) -> None:
    @routes.add("GET", f"/v1/{kind}", role="moderator")
    def list_entries() -> WordList:
        """Show the list."""
        return WordList(words.entries(service().community.database, kind))

    @routes.add("POST", f"/v1/{kind}", role="moderator")
    def add_entry(body: EntryRequest) -> Entry:
        """Add an entry for the whole team. One that is there already is returned as it is."""
        return words.add(service().community.database, kind, body.text, caller().name)

    @routes.add("DELETE", f"/v1/{kind}/{ID}", role="moderator")
    def remove_entry(id: int) -> None:
        """Remove an entry."""
        if not words.remove(service().community.database, kind, [id]):
            raise ApiError(404, "not_found", f"The {kind} list has no entry with this id.")

    @routes.add("POST", f"/v1/{kind}/import", role="admin")
    def import_file(body: bytes, query: ImportQuery) -> Imported:
        """Add every entry of a plain list or a CSV file, or none if a line is at fault."""
        file = wordfile.parse(body, kind)
        done = words.add_all(service().community.database, kind, file.words, caller().name, query.replace)
        return Imported(done.added, done.kept, done.removed, file.notes)

    @routes.add("GET", f"/v1/{kind}/export", role="moderator", media=("text/csv", "text/plain"))
    def export_file(query: ExportQuery) -> Response:
        """Download the list."""
        texts = [entry.text for entry in words.entries(service().community.database, kind)]
        return Response(
            wordfile.render(texts, kind, query.format),
            mimetype="text/csv" if query.format == "csv" else "text/plain",
            headers={"Content-Disposition": f'attachment; filename="{kind}.{query.format}"'},
        )


for _kind in KINDS:
    _add_routes(_kind)
