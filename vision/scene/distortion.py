"""What judging a mirror and a stretch share: odds that grow over a game, and doubts while they are unsure."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...core.geometry import Array, sigmoid, unit
from ...core.outlines import evenly
from ...core.pig import balls
from ...core.reading import SURE, Doubt, HogReading, Reading
from ...rules.hogs import Contact
from ..pigs.shape_fit import FittedShape, Lens

_OUTLINE_POINTS = 64
_SAME_PIG_IOU = 0.3


@dataclass(frozen=True)
class _Odds:
    """Log odds. A scene holds the evidence of its pigs so far, without the prior."""

    # Lower: fewer ordinary pictures are doubted, and more distorted ones are misread.
    prior: float = -3.0
    # From here on no second look is taken. Lower: less work, but a wrong judgement may be let stand.
    decisive: float = 8.0
    # Decisive odds fade by 1 a landing, from at most this. Higher: less work, but a change is noticed later.
    most: float = 11.5
    # What one pig can add. Higher: one plain pig settles more, and one odd pig misleads more.
    most_per_pig: float = 8.0
    # Taken off the evidence of a pig on its own, which has no second to outvote it. It trades as the prior.
    lone_pig: float = 1.5


ODDS = _Odds()


def _chance_of(odds: float) -> float:
    return sigmoid(odds + ODDS.prior)


def is_likely(odds: float) -> bool:
    return _chance_of(odds) > 0.5


def is_unsure(odds: float) -> bool:
    return 1 - SURE < _chance_of(odds) < SURE


def is_decisive(odds: float) -> bool:
    return abs(odds) >= ODDS.decisive


def faded(odds: float) -> float:
    """After a landing with no second look. So one is taken every few throws, in case the camera changed."""
    return odds - math.copysign(1, odds)


def with_evidence(odds: float, of_each_pig: Array) -> float:
    evidence = ODDS.most_per_pig * np.tanh(of_each_pig / ODDS.most_per_pig)
    return float(np.clip(odds + evidence.sum() - ODDS.lone_pig * (len(evidence) == 1), -ODDS.most, ODDS.most))


def shape_misfit(outline: Array, rotation: Array, lens: Lens) -> float:
    """The mean distance, in millimetres, from an outline to that of the figurine fitted to it."""
    centres = FittedShape.fitted(outline, rotation, lens).centres
    along = unit(lens.rays(evenly(outline, _OUTLINE_POINTS))) @ centres.T
    gaps = np.sqrt(np.abs((centres**2).sum(axis=1) - along**2)) - balls()[:, 3]
    return float(np.abs(gaps.min(axis=1)).mean())


def doubted(reading: Reading, rival: Reading, odds: float, cause: str) -> Reading:
    """With a doubt wherever the rival, which is the less likely reading of the same picture, differs."""
    if verdict_of(reading) == verdict_of(rival):
        return reading
    hogs, doubts = list(reading.hogs), list(reading.doubts)

    def ask(doubt: Doubt) -> None:
        """A doubt that already offers both answers stands. Any other of the kind keeps its choices."""
        old = next((each for each in doubts if (each.about, each.hog) == (doubt.about, doubt.hog)), None)
        if old and doubt.choices[1] in old.choices:
            return
        choices = tuple(dict.fromkeys((*doubt.choices, *(old.choices if old else ()))))
        labels = " or ".join(choice.label for choice in choices)
        asked = replace(doubt, question=f"{labels.capitalize()}? {cause}", choices=choices)
        doubts[:] = [*(each for each in doubts if each is not old), asked]

    if reading.contact is not rival.contact:
        ask(Doubt("contact", None, "", (reading.contact, rival.contact)))
    for index, hog in enumerate(reading.hogs[:2]):
        other = _same_pig(hog, rival)
        if other.pose is not hog.pose:
            chance = max(_chance_of(odds), 1 - _chance_of(odds))
            hogs[index] = replace(hog, confidence=hog.confidence * chance)
            ask(Doubt("pose", index, "", (hog.pose, other.pose)))
        if other.place is not hog.place:
            ask(Doubt("place", index, "", (hog.place, other.place)))
    return _surer_pose_first(replace(reading, hogs=tuple(hogs), doubts=tuple(doubts)))


def verdict_of(reading: Reading) -> object:
    """What is scored: not which pig is which, nor how the pigs of a pile lie."""
    if reading.contact is not Contact.APART:
        return reading.contact
    return sorted((hog.pose, hog.place) for hog in reading.hogs[:2])


def _same_pig(hog: HogReading, rival: Reading) -> HogReading:
    """The pig itself, if the rival missed it."""
    others = (other for other in rival.hogs if hog.box.iou(other.box) > _SAME_PIG_IOU)
    return max(others, key=lambda other: hog.box.iou(other.box), default=hog)


def _surer_pose_first(reading: Reading) -> Reading:
    hogs = reading.hogs
    if len(hogs) < 2 or hogs[0].confidence >= hogs[1].confidence:
        return reading
    doubts = (replace(each, hog=1 - each.hog) if each.hog in (0, 1) else each for each in reading.doubts)
    return replace(reading, hogs=(hogs[1], hogs[0], *hogs[2:]), doubts=tuple(doubts))
