"""Finding trays: a look at the whole picture, a closer one to frame each floor, and a last to outline it."""

from collections.abc import Sequence

import cv2
import numpy as np

from ....core.geometry import Array, Box
from ....core.pictures import halved, resized
from ....core.tray import Tray
from ....models.mask_network import MaskNetwork, fitting_size
from .edges import sharpened
from .shape import shaped_tray

_SIDE, _LARGER_SIDE = 160, 240
_MARGIN = 1.25  # a close look's side, over the tray's
_LEAST_SHARE, _LEAST_IF_LARGER = 0.008, 0.025  # of the picture. In the larger copy a die may pass for a tray.
_MOST_TRAYS = 3
_FAINT_HINT = -4.5  # log odds
_LEAST_BELIEF, _BELIEF_IF_FAINT, _BELIEF_IF_SMALL = 0.78, 0.85, 0.88
_SMALL_SHARE = 0.1
_LEAST_FILLED = 0.9  # of its convex hull
_FINE = 320  # masks are enlarged to this before they are outlined
# Each view of a close look: its side, and its steps down and across. Their masks are averaged.
_View = tuple[int, int, int]
_FRAMING, _OUTLINING = [(_SIDE, 1, 1)], [(_SIDE, 1, -1), (_SIDE, -1, 1), (224, 1, 1)]


def find_trays(network: MaskNetwork, edge_network: MaskNetwork, picture: Array) -> tuple[Tray, ...]:
    """The largest first. A thin wall may show only in a larger copy of the picture."""
    if trays := _trays_at(_SIDE, network, edge_network, picture):
        return trays
    least = _LEAST_IF_LARGER * picture.shape[0] * picture.shape[1]
    return tuple(
        tray for tray in _trays_at(_LARGER_SIDE, network, edge_network, picture) if tray.area > least
    )


def _trays_at(side: int, network: MaskNetwork, edge_network: MaskNetwork, picture: Array) -> tuple[Tray, ...]:
    floors, mouths = network.masks(resized(picture, fitting_size(picture, side**2))[None])[0]
    # With no plain tray, the faintest hint of one gets a close look.
    faintest = 0 if (floors > 0).mean() > 2 * _LEAST_SHARE else _FAINT_HINT
    scale, trays = np.divide(picture.shape[1::-1], floors.shape[::-1]), list[Tray]()
    _, _, patches, centres = cv2.connectedComponentsWithStats(
        (floors > faintest).view(np.uint8), connectivity=4
    )
    for index in 1 + np.argsort(-patches[1:, 4])[:_MOST_TRAYS]:
        patch, centre = patches[index], (centres[index] + 0.5) * scale
        if patch[4] < _LEAST_SHARE * floors.size or any(tray.holds(tuple(centre)) for tray in trays):
            continue
        floor, mouth = (
            np.array([patch[:2], patch[:2] + patch[2:4]]),
            _edge_around(mouths - faintest, centres[index]),
        )
        box = _with_wall(floor * scale, floor * scale if mouth is None else mouth * scale)
        framed = _close_look(network, picture, box, centre, _FRAMING)
        if edges := framed and _close_look(network, picture, _with_wall(*framed[:2]), centre, _OUTLINING):
            floor, mouth, belief = edges
            is_small = Box.around(floor).area < _SMALL_SHARE * picture.shape[0] * picture.shape[1]
            if belief >= (_BELIEF_IF_SMALL if is_small else _BELIEF_IF_FAINT if faintest else _LEAST_BELIEF):
                trays.append(
                    shaped_tray(*sharpened(edge_network, picture, floor, mouth), picture.shape[1::-1])
                )
    return tuple(sorted(trays, key=lambda tray: -tray.area))


def _with_wall(floor: Array, mouth: Array) -> Box:
    """Around both, though not around a neighbour that the mouth runs into."""
    limits = np.reshape(Box.around(floor).widened(0.3), (2, 2))
    return Box.around(np.vstack([floor, np.clip(mouth, *limits)]))


def _close_look(
    network: MaskNetwork, picture: Array, tray: Box, centre: Array, views: Sequence[_View]
) -> tuple[Array, Array, float] | None:
    """The edges of the floor and the mouth around `centre`, and the chance that they are a tray's."""
    reach = np.maximum([tray.width, tray.height], tray.span / 3) * _MARGIN / 2
    start, end = np.clip(tray.centre + np.array([-reach, reach]), 0, picture.shape[1::-1]).astype(int)
    if (end - start).min() < 8:
        return None
    part, masks = picture[start[1] : end[1], start[0] : end[0]], np.zeros((_FINE, _FINE, 2), np.float32)
    part = halved(part, (largest := max(views)[0], largest))  # once for all the views
    for side, down, across in views:
        crop = np.ascontiguousarray(resized(part, (side, side))[::down, ::across])
        masks += cv2.resize(
            cv2.merge(list(network.masks(crop[None])[0][:, ::down, ::across])), (_FINE, _FINE)
        )
    scale, masks = (end - start) / _FINE, masks / len(views)
    floor, mouth = (_edge_around(mask, (centre - start) / scale) for mask in cv2.split(masks))
    if floor is None or mouth is None or min(map(cv2.contourArea, (floor, mouth))) < 0.02 * _FINE**2:
        return None
    hull = cv2.convexHull(floor)
    inside = masks[..., 0][cv2.fillConvexPoly(np.zeros((_FINE, _FINE), np.uint8), hull, (1,)) > 0]
    belief = (
        (1 + np.tanh(inside / 2).mean())
        / 2
        * (cv2.contourArea(floor) >= _LEAST_FILLED * cv2.contourArea(hull))
    )
    return (floor + 0.5) * scale + start, (mouth + 0.5) * scale + start, float(belief)


def _edge_around(mask: Array, point: Array) -> Array | None:
    edges, _ = cv2.findContours((mask > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return next((edge[:, 0] for edge in edges if cv2.pointPolygonTest(edge, point.tolist(), False) > 0), None)
