"""Packs the extension for each browser from its one source."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Browser = Literal["chrome", "firefox"]

# A wheel carries the source beside this module; a checkout has it at the top.
_PACKED = Path(__file__).with_name("extension")
SOURCE = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3] / "extension" / "src"
_SHIPPED = {".css", ".html", ".js", ".json", ".png", ".svg"}


def manifest(browser: Browser) -> dict[str, Any]:
    """The source manifest serves both browsers, but each warns of the other's keys."""
    keys: dict[str, Any] = json.loads((SOURCE / "manifest.json").read_bytes())
    if browser == "chrome":
        del keys["background"]["scripts"], keys["browser_specific_settings"]
    else:
        del keys["background"]["service_worker"], keys["minimum_chrome_version"]
    return keys


@cache
def build(browser: Browser) -> bytes:
    """A zip to load or to upload to the browser's store. The same source gives the same bytes."""
    files = {
        path.relative_to(SOURCE).as_posix(): path.read_bytes()
        for path in SOURCE.rglob("*")
        if path.suffix in _SHIPPED
    }
    files["manifest.json"] = json.dumps(manifest(browser), indent=2).encode()
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()
