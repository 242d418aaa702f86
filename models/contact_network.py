"""The contact network: whether a square around one or two outlines shows a lone pig, a pair or a pile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.crop import Window
from ..core.geometry import Array
from .runtime import Network, softmax

OUTPUTS = ("contact",)


@dataclass(frozen=True, eq=False)
class Meeting:
    pair_chance: float  # that there are two pigs
    chances: Array  # in the order of Contact, given that there are


class ContactNetwork(Network):
    outputs = OUTPUTS

    def look(self, picture: Array, outlines: Sequence[Array], views: int = 8) -> Meeting:
        """Averaged over so many quarter turns, of the crop and then of its mirror image."""
        crop = Window.around_pair(outlines).cut(picture)
        crops = np.stack([np.rot90(crop if view < 4 else crop[::-1], view) for view in range(views)])
        logits = self.run(crops)[0].mean(axis=0)
        return Meeting(float(1 - softmax(logits)[-1]), softmax(logits[:-1]))
