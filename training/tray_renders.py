"""Reading back the simulator's pictures of trays, with their outlines."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..core.geometry import Array
from ..datasets.sim.chance import Rng
from ..datasets.sim.dataset import file_of


@dataclass(frozen=True)
class TrayRenders:
    folder: Path
    count: int

    def any(self, rng: Rng) -> tuple[Array, list[Array]]:
        """A picture, and the floor and mouth of each tray in it."""
        number = int(rng.integers(self.count))
        picture = np.asarray(cv2.imread(str(file_of(self.folder, "images", number))))
        truth = json.loads(file_of(self.folder, "truth", number).read_bytes())
        return picture, [np.array([tray["floor"], tray["mouth"]]) for tray in truth["trays"]]
