"""From a mask's edge to a tray's outline: a polygon or an ellipse."""

import cv2
import numpy as np

from ....core.geometry import Array, Box
from ....core.outlines import beyond_sides
from ....core.tray import Tray

# As shares of the tray's span: how far an edge may stray from its shape, and the head start of a simple one.
_STRAY = 0.003
_ROUND_CORNERS = 32
_SIMPLICITY = {4: 0.001, 6: 0.0005, _ROUND_CORNERS: 0.0005, 8: 0.0}


def shaped_tray(floor: Array, mouth: Array, size: tuple[int, int]) -> Tray:
    """Both edges are given the one shape that suits them best, which evens out the mask's errors."""
    edges, span = [edge[::4].astype(np.float32) for edge in (floor, mouth)], Box.around(floor).span
    in_view = [edge[np.minimum(edge, size - edge).min(axis=1) > 0.01 * span] for edge in edges]
    # A mouth that leaves the picture here and there still shows its shape. A floor that does is cut to fit.
    if len(in_view[0]) > 0.97 * len(edges[0]) and len(in_view[1]) > 0.5 * len(edges[1]):
        shapes = {count: [_fitted(edge, count) for edge in in_view] for count in _SIMPLICITY}
        strays = {count: np.mean(list(map(_stray, in_view, shapes[count]))) / span for count in shapes}
        best = min(shapes, key=lambda count: strays[count] - _SIMPLICITY[count])
        if strays[best] < _STRAY:
            return Tray.around(_within(shapes[best][0], size), shapes[best][1], size)
    floor, mouth = (
        cv2.approxPolyDP(cv2.convexHull(edge), _STRAY * span, closed=True)[:, 0] for edge in edges
    )
    return Tray.around(floor, mouth, size)


def _within(outline: Array, size: tuple[int, int]) -> Array:
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.array(size, np.float32)
    area, shared = cv2.intersectConvexConvex(cv2.convexHull(outline.astype(np.float32)), frame)
    return shared[:, 0] if area > 0 else outline


def _fitted(edge: Array, count: int) -> Array:
    return _ellipse(edge) if count == _ROUND_CORNERS else _polygon(edge, count)


def _polygon(edge: Array, count: int) -> Array:
    hull = cv2.convexHull(edge)
    if len(hull) <= count:
        return hull[:, 0]
    corners = cv2.approxPolyN(hull, count, ensure_convex=True).reshape(-1, 2)
    for _ in range(2):
        nearest, sides = np.abs(_distances(edge, corners)).argmin(axis=1), []
        for index, side in enumerate(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)):
            if (nearest == index).sum() > 5:
                heading, point = cv2.fitLine(edge[nearest == index], cv2.DIST_HUBER, 0, 0.1, 0.01).reshape(
                    2, 2
                )
                side = point + np.outer((side - point) @ heading, heading)
            sides.append(side)
        corners = _meetings(sides)
    return corners


def _ellipse(points: Array) -> Array:
    points, angles = points.astype(np.float32), np.linspace(0, 2 * np.pi, _ROUND_CORNERS, endpoint=False)
    centre, axes, turn = cv2.fitEllipse(points)
    spots = np.exp(1j * np.radians(turn)) * (axes[0] * np.cos(angles) + 1j * axes[1] * np.sin(angles)) / 2
    return spots.view(float).reshape(-1, 2) / np.cos(np.pi / _ROUND_CORNERS) ** 0.5 + centre


def _meetings(sides: list[Array]) -> Array:
    """Where each side's line meets the one before. Lines that hardly meet keep their own ends."""
    starts, ends = (np.array(sides, float) @ (1, 1j)).T
    headings = np.exp(1j * np.angle(ends - starts))
    backwards, gaps = np.roll(headings, 1).conj(), np.roll(ends, 1) - starts
    sines = (headings * backwards).imag
    meet = np.abs(sines) >= 0.15
    corners = starts + np.where(meet, headings * (gaps * backwards).imag / np.where(meet, sines, 1), gaps / 2)
    return corners.view(float).reshape(-1, 2)


def _distances(points: Array, corners: Array) -> Array:
    """Of each point beyond each side's line."""
    return beyond_sides(points, corners) * np.sign(cv2.contourArea(corners.astype(np.float32), oriented=True))


def _stray(edge: Array, corners: Array) -> float:
    return float(np.nan_to_num(np.abs(_distances(edge, corners).max(axis=1)).mean(), nan=np.inf))
