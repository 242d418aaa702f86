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
    # The sources whose owner has said. Any other is judged from its pigs.
    mirrored: frozenset[str] = frozenset()
    not_mirrored: frozenset[str] = frozenset()

    def is_mirrored(self, source: str) -> bool | None:
        return True if source in self.mirrored else False if source in self.not_mirrored else None

    def with_mirror(self, source: str, mirrored: bool | None) -> Self:
        """A drawn tray stays on its own place, if the picture is flipped under it."""
        is_flipped = (mirrored is True) != (source in self.mirrored)
        trays = {
            name: tray.mirrored() if is_flipped and name == source else tray
            for name, tray in self.trays.items()
        }
        yes = self.mirrored | {source} if mirrored is True else self.mirrored - {source}
        no = self.not_mirrored | {source} if mirrored is False else self.not_mirrored - {source}
        return self.model_copy(update={"mirrored": yes, "not_mirrored": no, "trays": trays})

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
