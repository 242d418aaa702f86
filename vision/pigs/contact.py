"""Whether two pigs touch: by the measured gap between their shapes, and the contact network's opinion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...core.geometry import Array, sigmoid
from ...core.outlines import evenly
from ...core.reading import SURE
from ...models.contact_network import ContactNetwork, Meeting
from ...models.crop_network import Segmentation
from ...rules.hogs import Contact, Place, Pose
from ..scene.plane import Plane
from .closer_look import CloserLook
from .gap import OUTLINE_POINTS, Gap, measure_gap
from .poses import PoseEstimate
from .shape_fit import FittedShape, Lens

# Millimetres. Between the two is a hairline gap, which a camera often can't tell from a touch.
TOUCH_GAP, CLEAR_GAP = 0.2, 1.5
# From `ContactEvidence.cues` to the log odds of each. benchmarks/fit_contact.py fits these.
_TOUCH_WEIGHTS = (0.98, 0.36, -2.37, 0.33, 1.6)
_CLEAR_WEIGHTS = (-1.17, -4.93, 3.34, -0.59, -0.92)


@dataclass(frozen=True)
class _Limits:
    # Pig lengths between two outlines, and between two middles, past which nothing is measured.
    plainly_apart: float = 0.3
    far_apart: float = 2
    # A first measure that leaves less chance of a touch than this needs no closer one. Higher saves time.
    settled: float = 0.001
    # Touching is stated with at least this chance of a touch, and at most this of a clear gap. What is left
    # is the chance of a hairline gap. Stricter asks about more touches, and calls fewer such gaps touches.
    least_touch: float = 0.6
    most_clear: float = 0.05
    least_pair: float = 0.98  # the network's chance that there are two pigs at all


_LIMITS = _Limits()
_MOST_OVERLAP = 0.3  # millimetres: a deeper one is only a worse fit


@dataclass(frozen=True)
class ContactCall:
    contact: Contact = Contact.APART
    rival: Contact | None = None  # if it is too close to call


@dataclass(frozen=True, eq=False)
class ContactEvidence:
    meeting: Meeting
    gap: Gap | None = None  # None for a pile that shows only one outline
    propped_chance: float = 0.0  # that either pig rests on something other than the table and the wall

    def cues(self, gap: Gap) -> Array:
        apart, touching, _ = self.meeting.chances
        # The better the shapes fit, the more the gap counts. It takes both pigs to be on the table.
        trust = 1 / (math.hypot(gap.spread, 0.6) * (math.hypot(gap.misfit, 0.18) / 0.25) ** 2.3)
        size = max(gap.size, -_MOST_OVERLAP) * (1 - self.propped_chance)
        return np.array([1, trust, trust * size, math.log(touching / apart), self.propped_chance])

    @property
    def touch_and_clear(self) -> tuple[float, float]:
        """The chances of a touch and of a clear gap, if it is no piggyback."""
        if self.gap is None:
            apart, touching, _ = self.meeting.chances
            return touching / (touching + apart), apart / (touching + apart)
        cues = self.cues(self.gap)
        return sigmoid(float(cues @ _TOUCH_WEIGHTS)), sigmoid(float(cues @ _CLEAR_WEIGHTS))

    @property
    def call(self) -> ContactCall:
        (touch, clear), piggyback = self.touch_and_clear, self.meeting.chances[-1]
        level = Contact.TOUCHING if touch > clear else Contact.APART
        if piggyback > 0.5:
            return ContactCall(Contact.PIGGYBACK, None if piggyback >= SURE else level)
        if piggyback > 1 - SURE:
            return ContactCall(level, Contact.PIGGYBACK)
        if level is Contact.APART:
            return ContactCall(level, None if touch <= 1 - SURE else Contact.TOUCHING)
        # What looks like a second pig may be a shadow. With one outline, nothing was measured either.
        is_pair = self.gap and self.meeting.pair_chance >= _LIMITS.least_pair
        is_sure = is_pair and touch >= _LIMITS.least_touch and clear <= _LIMITS.most_clear
        return ContactCall(level, None if is_sure else Contact.APART)


class ContactJudge:
    def __init__(self, network: ContactNetwork, closer_look: CloserLook) -> None:
        self._network, self._closer_look = network, closer_look

    def examine(
        self, pictures: Sequence[Array], pigs: list[PoseEstimate], plane: Plane
    ) -> tuple[list[PoseEstimate], ContactEvidence | None]:
        """The pigs, with one that a pile hides; and the evidence, unless the first two are plainly apart."""
        picture, pair = pictures[0], pigs[:2]
        if len(pigs) == 1:
            meeting = self._network.look(picture, [pigs[0].segmentation.outline], views=4)
            if meeting.pair_chance * (1 - meeting.chances[list(Contact).index(Contact.APART)]) > SURE:
                # The one underneath has no outline of its own.
                return [*pigs, replace(pigs[0], hidden=1.0)], ContactEvidence(meeting)
        if len(pigs) < 2 or not may_touch(*pair):
            return pigs, None
        lens, outlines = Lens(plane.lens, picture.shape[1::-1]), [pig.segmentation.outline for pig in pair]
        shapes = [FittedShape.fitted(pig.segmentation.outline, pig.rotation, lens) for pig in pair]
        evidence = ContactEvidence(
            self._network.look(picture, outlines),
            measure_gap(
                shapes, [evenly(each, OUTLINE_POINTS) for each in outlines], plane.normal, plane.normal_error
            ),
            max(map(_propped_chance, pair)),
        )
        if evidence.touch_and_clear[0] > _LIMITS.settled and evidence.meeting.chances[-1] < SURE:
            shapes, closer = zip(*map(self._closer_look.at, [pictures] * 2, pair, shapes), strict=True)
            evidence = replace(evidence, gap=measure_gap(shapes, closer, plane.normal, plane.normal_error))
        return pigs, evidence


def may_touch(first: PoseEstimate, second: PoseEstimate) -> bool:
    """A pig that has escaped can't touch one in the tray."""
    escaped = sorted(pig.placement.escaped_chance for pig in (first, second))
    is_parted = escaped[0] <= 1 - SURE and escaped[1] >= SURE
    return not is_parted and _are_close(first.segmentation, second.segmentation)


def _propped_chance(pig: PoseEstimate) -> float:
    return 0.0 if pig.placement.place is Place.WALL else float(pig.chances[list(Pose).index(Pose.OTHER)])


def _are_close(first: Segmentation, second: Segmentation) -> bool:
    clear = _LIMITS.plainly_apart * max(first.box.span, second.box.span)
    is_near = first.box.apart(second.box) < _LIMITS.far_apart
    return is_near and _outline_gap(first.outline, second.outline) < clear


def _outline_gap(first: Array, second: Array) -> float:
    return min(
        -cv2.pointPolygonTest(outline, point, measureDist=True)
        for outline, points in ((first.astype(np.float32), second), (second.astype(np.float32), first))
        for point in points.tolist()
    )
