"""Keeping a camera's pictures in the dataset of the owner's pigs."""

from pathlib import Path
from typing import NamedTuple

from ..core.photos import as_jpeg, decode_photo
from ..core.pictures import unmirrored
from ..datasets.collection import Incoming, replace_in
from ..datasets.labels import Labels


class LabelledPicture(NamedTuple):
    jpeg: bytes
    labels: Labels

    def flipped(self) -> "LabelledPicture":
        """A mirror image of the figurine is another shape, which no network should learn."""
        pixels = unmirrored(decode_photo(self.jpeg, "picture"))
        width = pixels.shape[1]
        hogs = tuple(
            hog.model_copy(update={"box": (width - hog.box[2], hog.box[1], width - hog.box[0], hog.box[3])})
            for hog in self.labels.hogs
        )
        return LabelledPicture(as_jpeg(pixels), self.labels.model_copy(update={"hogs": hogs}))

    def keep(self, dataset: Path, name: str) -> None:
        """In place of any of that name. What comes before the name's underscore is its recording."""
        pixels = decode_photo(self.jpeg, name)
        replace_in(
            dataset, name, Incoming.of(self.jpeg, pixels, name, name.split("_")[0], labels=self.labels)
        )
