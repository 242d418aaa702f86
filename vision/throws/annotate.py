"""Drawing what the follower knows onto a frame, for an annotated video."""

import math
from itertools import pairwise

import cv2
import numpy as np

from ...core.geometry import Array
from ...core.reading import Throw
from ...core.tray import Outline
from ...rules.hogs import Contact
from .follower import ThrowFollower
from .trails import Leg

_INK, _CREAM, _PINK = (25, 20, 29), (234, 243, 255), (181, 157, 255)
_TRAIL_SECONDS = 0.7
_LEGS = {Leg.FREE: (110, 220, 110), Leg.CARRIED: (60, 170, 255), Leg.UNCLEAR: (150, 150, 150)}


def annotated(picture: Array, follower: ThrowFollower, last: Throw | None) -> Array:
    reading = follower.reading
    picture, scale = picture.copy(), max(picture.shape) / 1600
    if reading.tray:
        _outline(picture, reading.tray.floor, _PINK, scale)
    now = follower.frame.time if follower.frame else -math.inf
    for trail in follower.trails:
        for before, stop in pairwise(trail.stops):
            if stop.sample.time > now - _TRAIL_SECONDS:
                _outline(picture, (before.box.centre, stop.box.centre), _LEGS[stop.leg], scale)
    for hog in reading.hogs:
        _outline(picture, hog.outline, _CREAM, scale)
        _write(picture, hog.label, (hog.box.left, hog.box.top - 14 * scale), scale * 0.8)
    for track in follower.tracks:
        if spot := track.spot:
            start = spot.box.left, spot.box.bottom + 36 * scale
            _write(picture, f"{track.name}: {track.state}", start, scale * 0.8)
    lines = [follower.phase.label + " (mirrored, so read flipped)" * reading.mirrored] + (
        _verdict(last) if last else []
    )
    for row, line in enumerate(lines):
        _write(picture, line, (20 * scale, (45 + 48 * row) * scale), scale)
    return picture


def _verdict(throw: Throw) -> list[str]:
    score, contact = throw.reading.score, throw.reading.contact
    result = f"{score.total}, {score.outcome.label}" if score else "no score"
    result += "" if contact is Contact.APART else f" ({contact})"
    return [f"Throw {throw.id}: {result}", *(f"Not sure. {doubt.question}" for doubt in throw.reading.doubts)]


def _outline(picture: Array, outline: Outline, colour: tuple[int, ...], scale: float) -> None:
    for shade, width in ((_INK, 5), (colour, 2)):
        corners = [np.rint(outline).astype(np.int32)]
        cv2.polylines(picture, corners, True, shade, max(1, round(width * scale)), cv2.LINE_AA)


def _write(picture: Array, text: str, start: tuple[float, float], scale: float) -> None:
    thickness, margin = max(1, round(2 * scale)), round(7 * scale)
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
    x, y = round(max(min(start[0], picture.shape[1] - width), margin)), round(max(start[1], height + margin))
    cv2.rectangle(
        picture, (x - margin, y - height - margin), (x + width + margin, y + below), _INK, cv2.FILLED
    )
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, _CREAM, thickness, cv2.LINE_AA)
