"""Folders that long, resumable work is written to."""

import json
from pathlib import Path
from typing import Any

from ..core.errors import HogEyeError


def claim(folder: Path, recipe: dict[str, Any]) -> None:
    """Take a new folder, or one begun with the same recipe. Others are refused, so nothing is lost."""
    record, text = folder / "recipe.json", json.dumps(recipe)
    if record.exists():
        if record.read_text() != text:
            raise HogEyeError(f"{folder}: was begun with other settings; choose a new folder")
    elif folder.is_dir() and any(folder.iterdir()):
        raise HogEyeError(f"{folder}: already holds other files; choose a new or empty folder")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(text)
