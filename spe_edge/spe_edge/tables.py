"""The scan's data files. Each is built by a script: see models/scan/CARD.md."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "models" / "scan"


def load(name: str, folder: Path = FOLDER) -> Any:
    return json.loads((folder / f"{name}.json").read_bytes())
