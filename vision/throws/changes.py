"""What has come into view since the table was last quiet: hands, and loose things the size of a pig."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ...core.geometry import Array, Box
from ...core.pictures import resized
from ...models.mask_network import STRIDE, MaskNetwork, fitting_size
from ..scene.background import as_seen_in

_PIXELS = 288 * 160
# The least that is a hand: a share of the picture, a smaller one at its edge, and pig lengths squared.
_LEAST_HAND, _LEAST_AT_EDGE, _LEAST_IN_PIGS = 0.004, 0.0008, 1.3
_MARGIN, _LEAST_SIDE = 10, 64
_MOST_THINGS = 12


@dataclass(frozen=True, eq=False)
class Changes:
    hands: Array  # a small mask
    things: tuple[Box, ...]
    size: tuple[int, int]  # of the picture
    shift: tuple[float, float] = (0, 0)  # of the camera since the background, in pixels
    bands: float = 0  # their depth

    @cached_property
    def has_hand(self) -> bool:
        return bool(self.hands.any())

    def hand_gap(self, box: Box) -> float:
        """From the box's middle to the nearest hand, in spans of the box."""
        if not self.has_hand:
            return math.inf
        height, width = self.hands.shape
        x, y = (min(max(at / side, 0), 0.999) for at, side in zip(box.centre, self.size, strict=True))
        return float(self._hand_gaps[int(y * height), int(x * width)]) * self.size[0] / width / box.span

    @cached_property
    def _hand_gaps(self) -> Array:
        return cv2.distanceTransform((~self.hands).view(np.uint8), cv2.DIST_L2, 3)

    def hands_differ(self, other: "Changes") -> bool:
        return bool(np.count_nonzero(self.hands != other.hands) > 0.12 * np.count_nonzero(self.hands) + 5)

    def hand_over(self, box: Box) -> bool:
        return bool(self._within(box).any())

    def is_in_hand(self, box: Box) -> bool:
        part = self._within(box)
        return bool(part.sum() > 0.55 * part.size and self.hands.sum() > 2 * part.size)

    def is_a_hand(self, box: Box) -> bool:
        part = self._within(box)
        return bool(part.sum() > 0.25 * part.size)

    def clear(self, pig: Box) -> None:
        """Where a pig lies in plain view, there is no hand."""
        self._within(pig)[:] = False

    def _within(self, box: Box) -> Array:
        down, across = self.hands.shape[0] / self.size[1], self.hands.shape[1] / self.size[0]
        edges = box.left * across, box.top * down, box.right * across + 1, box.bottom * down + 1
        left, top, right, bottom = (int(max(edge, 0)) for edge in edges)
        return self.hands[top:bottom, left:right]


def as_background(picture: Array) -> Array:
    return resized(picture, fitting_size(picture, _PIXELS))


def find_changes(network: MaskNetwork, picture: Array, background: Array, pig_span: float) -> Changes:
    """From close up a pig may pass for a hand, unless its span is known."""
    fitted = as_seen_in(now := as_background(picture), background)
    hands, things = _masks(network, now, fitted.background, fitted.changed)
    # What lies in a palm counts as part of the hand.
    cv2.drawContours(
        hands, cv2.findContours(hands, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), cv2.FILLED
    )
    _, labels, patches, _ = cv2.connectedComponentsWithStats(hands)
    size, scale = picture.shape[1::-1], picture.shape[1] / now.shape[1]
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
    return Changes(
        is_hand.take(labels),
        tuple(Box(*row) for row in edges.tolist()),
        size,
        (fitted.shift[0] * scale, fitted.shift[1] * scale),
        fitted.bands,
    )


def _masks(network: MaskNetwork, now: Array, background: Array, changed: Array) -> Array:
    """The network is shown only the part that differs, with some table around it."""
    masks = np.zeros((2, now.shape[0] // 2, now.shape[1] // 2), np.uint8)
    left, top, width, height = cv2.boundingRect(changed)
    if width:
        (top, bottom), (left, right) = (
            _widened(top, height, now.shape[0]),
            _widened(left, width, now.shape[1]),
        )
        both = cv2.merge([picture[top:bottom, left:right] for picture in (now, background)])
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
