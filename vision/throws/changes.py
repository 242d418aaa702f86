"""What has come into view since the table was last quiet: hands, and loose things the size of a pig."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ...core.geometry import Array, Box
from ...core.pictures import resized
from ...models.mask_network import STRIDE, MaskNetwork, fitting_size

_PIXELS = 288 * 160
# The least that is a hand: a share of the picture, a smaller one at its edge, and pig lengths squared.
_LEAST_HAND, _LEAST_AT_EDGE, _LEAST_IN_PIGS = 0.004, 0.0008, 1.3
_ALIKE_LEVELS, _MARGIN, _LEAST_SIDE = 8.0, 10, 64
_MOST_THINGS = 12
_ALONG = 0.75


@dataclass(frozen=True, eq=False)
class Changes:
    hands: Array  # a small mask
    things: tuple[Box, ...]
    size: tuple[int, int]  # of the picture

    @property
    def has_hand(self) -> bool:
        return bool(self.hands.any())

    def hand_near(self, box: Box, margin: float) -> bool:
        """Within `margin` times the box's span of it."""
        return bool(self._within(box.widened(margin)).any())

    def is_in_hand(self, box: Box) -> bool:
        part = self._within(box)
        return bool(part.sum() > 0.55 * part.size and self.hands.sum() > 2 * part.size)

    def is_a_hand(self, box: Box) -> bool:
        part = self._within(box)
        return bool(part.sum() > 0.25 * part.size)

    def hand_has_moved(self, earlier: "Changes", step: Array) -> bool:
        """Whether a hand has shifted by about this step, as a fingertip or its shadow would have with it."""
        if not (self.has_hand and earlier.has_hand):
            return False
        shift = np.column_stack([np.eye(2), step * self.hands.shape[::-1] / self.size])
        before = cv2.merge([earlier.hands.view(np.uint8), np.ones(self.hands.shape, np.uint8)])
        shifted, in_view = cv2.split(cv2.warpAffine(before, shift, self.hands.shape[::-1]))
        misfit, if_still = ((self.hands != hands)[in_view > 0].sum() for hands in (shifted, earlier.hands))
        return bool(misfit < _ALONG * if_still)

    def clear(self, pig: Box) -> None:
        """Where a pig lies in plain view, there is no hand."""
        self._within(pig)[:] = False

    def _within(self, box: Box) -> Array:
        down, across = self.hands.shape[0] / self.size[1], self.hands.shape[1] / self.size[0]
        edges = box.left * across, box.top * down, box.right * across + 1, box.bottom * down + 1
        left, top, right, bottom = (int(max(edge, 0)) for edge in edges)
        return self.hands[top:bottom, left:right]


def as_backdrop(picture: Array) -> Array:
    return resized(picture, fitting_size(picture, _PIXELS))


def find_changes(network: MaskNetwork, picture: Array, backdrop: Array, pig_span: float) -> Changes:
    """From close up a pig may pass for a hand, unless its span is known."""
    hands, things = _masks(network, as_backdrop(picture), backdrop)
    # What lies in a palm counts as part of the hand.
    cv2.drawContours(
        hands, cv2.findContours(hands, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), cv2.FILLED
    )
    _, labels, patches, _ = cv2.connectedComponentsWithStats(hands)
    size = picture.shape[1::-1]
    least = max(_LEAST_HAND, _LEAST_IN_PIGS * pig_span**2 / math.prod(size))
    is_hand = patches[:, 4] > hands.size * np.where(_at_edge(patches, hands, margin=1), _LEAST_AT_EDGE, least)
    is_hand[0] = False
    too_small = ~is_hand & (patches[:, 4] > _LEAST_HAND * hands.size)
    patches = cv2.connectedComponentsWithStats(things | (hands & too_small.take(labels)))[2][1:]
    # What reaches in from the edge is as likely to be a fingertip.
    patches = patches[(patches[:, 4] >= 2) & ~_at_edge(patches, things, margin=2)]
    patches = patches[np.argsort(-patches[:, 4])[:_MOST_THINGS]]
    edges = np.hstack([patches[:, :2], patches[:, :2] + patches[:, 2:4]]) * np.tile(
        np.divide(size, hands.shape[::-1]), 2
    )
    return Changes(is_hand.take(labels), tuple(Box(*row) for row in edges.tolist()), size)


def _masks(network: MaskNetwork, now: Array, backdrop: Array) -> Array:
    """The network is shown only the part that differs, with some table around it."""
    masks = np.zeros((2, now.shape[0] // 2, now.shape[1] // 2), np.uint8)
    alike = cv2.inRange(cv2.blur(cv2.absdiff(now, backdrop), (2, 2)), np.zeros(3), np.full(3, _ALIKE_LEVELS))
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(alike))
    if width:
        (top, bottom), (left, right) = (
            _widened(top, height, now.shape[0]),
            _widened(left, width, now.shape[1]),
        )
        both = cv2.merge([picture[top:bottom, left:right] for picture in (now, backdrop)])
        masks[:, top // 2 : bottom // 2, left // 2 : right // 2] = network.masks(both[None])[0] > 0
    return masks


def _widened(start: int, length: int, limit: int) -> tuple[int, int]:
    """To a length that the network takes, from an even start."""
    wider = min(max(math.ceil((length + 2 * _MARGIN) / STRIDE) * STRIDE, _LEAST_SIDE), limit)
    start = min(max(start - (wider - length) // 2, 0), limit - wider) // 2 * 2
    return start, start + wider


def _at_edge(patches: Array, mask: Array, margin: int) -> Array:
    return (
        np.minimum(patches[:, :2], mask.shape[::-1] - patches[:, :2] - patches[:, 2:4]).min(axis=1) < margin
    )
