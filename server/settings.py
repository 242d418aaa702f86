"""What HogEye remembers from one evening to the next, in `settings.json` in the data folder."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from ..core.errors import HogEyeError
from ..core.files import replacing
from ..core.tray_choice import TrayChoice

_FILE = "settings.json"


class Settings(BaseModel):
    format: Literal[1] = 1
    camera: str | None = None  # by name, since indices change between plug-ins
    trays: dict[str, TrayChoice] = {}  # by the name of the source
    mirrored: frozenset[str] = frozenset()  # the sources whose picture is

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / _FILE
        try:
            return cls.model_validate_json(path.read_text("utf-8-sig", "replace"))
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise HogEyeError(
                f"{path}: damaged, or from a newer HogEye; move it away to start afresh"
            ) from error

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / _FILE) as unfinished:
            unfinished.write_text(self.model_dump_json(indent=2), "utf-8")
