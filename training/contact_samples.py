"""Batches for the contact network: rendered pairs and piles, and lone pigs, rendered and real."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.crop import Window
from ..core.geometry import Array
from ..datasets.sim.chance import Rng, pick
from ..rules.hogs import Contact
from .augment import roughen, turned_and_stretched
from .real_pigs import RealPig, redress
from .renders import Renders

_LONE_SHARE, _REAL_SHARE = 0.2, 0.04
_WIDEST_GAP = 5.0


@dataclass(frozen=True)
class ContactSamples:
    pairs: Renders
    close_ups: Renders
    real_pigs: Sequence[RealPig]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        crops, contacts, gaps = zip(*(self._sample(rng) for _ in range(size)), strict=True)
        return {
            "crop": np.stack([roughen(crop, rng, smallest=48, most_blur=2) for crop in crops]),
            "contact": np.array(contacts),
            "gap": np.minimum(gaps, _WIDEST_GAP).astype(np.float32),
        }

    def _sample(self, rng: Rng) -> tuple[Array, int, float]:
        kind = rng.random()
        if kind < _REAL_SHARE and self.real_pigs:
            pig = pick(rng, self.real_pigs)
            window = _window([pig.outline], rng)
            crop = window.cut(pig.picture)
            return (
                redress(crop, window.cut(pig.mask), rng, ()) if rng.random() < 0.5 else crop,
                len(Contact),
                0,
            )
        renders = self.close_ups if kind < _LONE_SHARE else self.pairs
        labels = renders.labels[number := int(rng.integers(len(renders.labels)))]
        outlines = [hull for hull in (labels.hull, labels.other_hull) if len(hull) > 2] if labels else []
        if not labels or not outlines or (renders is self.close_ups and labels.gap is not None):
            return self._sample(rng)
        if labels.gap == 0 and rng.random() < 0.15:  # Only one pig of a pile may have been found.
            outlines = [max(outlines, key=lambda hull: np.ptp(hull, axis=0).sum())]
        contact = len(Contact) if labels.gap is None else labels.contact
        return _window(outlines, rng).cut(renders.picture(number)), contact, labels.gap or 0


def _window(outlines: Sequence[Array], rng: Rng) -> Window:
    """Turned any way, and mirrored at times: this network learns no pose."""
    linear = turned_and_stretched(rng, rng.uniform(0, 7)) * (rng.choice([1, -1]), 1)
    jitter = 0.04 * np.ptp(outlines[0], axis=0).max()
    turned = [outline @ linear.T for outline in outlines]
    loose = [
        (part - part.mean(0)) * np.exp(rng.normal(-0.02, 0.07)) + rng.normal(part.mean(0), jitter)
        for part in turned
    ]
    upright = Window.around_pair(loose)
    return Window(upright.linear @ linear, upright.offset)
