"""From a mask's edge to a tray's outline: a polygon or an ellipse, drawn onto the picture's own edges."""

import cv2
import numpy as np

from ..core.geometry import Array, Box, unit

# As shares of the tray's span: how far an edge may stray from its shape, and how far the mask may be off.
_STRAY, _MASK_ERROR = 0.006, 0.012
_ROUND_CORNERS = 32
_SIMPLICITY = {4: 0.0024, 6: 0.0012, _ROUND_CORNERS: 0.0012, 8: 0.0}  # a head start, in the same shares
_OFFSETS = np.linspace(-2.5, 2.5, 41)  # in mask errors
_SAMPLES = 48  # along a side
_FAINTEST_STEP = 0.012  # in log brightness: with nothing plainer than this, the mask stands


def tray_outlines(floor: Array, mouth: Array, picture: Array) -> tuple[Array, Array]:
    """Both are given the one shape that suits them best."""
    edges, span, size = (
        [edge.astype(np.float32) for edge in (floor, mouth)],
        Box.around(floor).span,
        picture.shape[1::-1],
    )
    in_view = [edge[np.minimum(edge, size - edge).min(axis=1) > 0.01 * span] for edge in edges]
    # A mouth that leaves the picture here and there still shows its shape. A floor that does is cut to fit.
    if len(in_view[0]) > 0.97 * len(floor) and len(in_view[1]) > 0.5 * len(mouth):
        shapes = {count: [_fitted(edge, count) for edge in in_view] for count in _SIMPLICITY}
        strays = {count: np.mean(list(map(_stray, in_view, shapes[count]))) / span for count in shapes}
        best = min(shapes, key=lambda count: strays[count] - _SIMPLICITY[count])
        if strays[best] < 3 * _STRAY:
            top = _drawn_on(picture, shapes[best][1], _MASK_ERROR * span, None)
            return _drawn_on(picture, shapes[best][0], _MASK_ERROR * span, top), top
    floor, mouth = (
        cv2.approxPolyDP(cv2.convexHull(edge), _STRAY * span, closed=True)[:, 0] for edge in edges
    )
    return floor, mouth


def _fitted(edge: Array, count: int) -> Array:
    return _ellipse(edge) if count == _ROUND_CORNERS else _polygon(edge, count)


def _drawn_on(picture: Array, corners: Array, error: float, mouth: Array | None) -> Array:
    """With each side that can be seen through the mouth moved to the plainest step in colour near it."""
    is_round, sides = (
        len(corners) == _ROUND_CORNERS,
        list(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)),
    )
    for index, side in enumerate(sides):
        if mouth is None or _distances(side.mean(axis=0), mouth).max() < error:
            sides[index] = _snapped(picture, side, error, may_turn=not is_round)
    return _ellipse(np.mean(sides, axis=1), robust=True) if is_round else _meetings(sides)


def _polygon(edge: Array, count: int) -> Array:
    hull = cv2.convexHull(edge)
    if len(hull) <= count:
        return hull[:, 0]
    corners = cv2.approxPolyN(hull, count, ensure_convex=True).reshape(-1, 2)
    for _ in range(2):
        nearest, sides = np.abs(_distances(edge, corners)).argmin(axis=1), []
        for index, side in enumerate(np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)):
            if (nearest == index).sum() > 5:
                heading, point = cv2.fitLine(edge[nearest == index], cv2.DIST_L1, 0, 0.01, 0.01).reshape(2, 2)
                side = point + np.outer((side - point) @ heading, heading)
            sides.append(side)
        corners = _meetings(sides)
    return corners


def _ellipse(points: Array, robust: bool = False) -> Array:
    points, angles = points.astype(np.float32), np.linspace(0, 2 * np.pi, _ROUND_CORNERS, endpoint=False)
    centre, axes, turn = cv2.fitEllipse(points)
    spots = np.exp(1j * np.radians(turn)) * (axes[0] * np.cos(angles) + 1j * axes[1] * np.sin(angles)) / 2
    corners = spots.view(float).reshape(-1, 2) / np.cos(np.pi / _ROUND_CORNERS) ** 0.5 + centre
    if robust:
        misfits = np.abs(_distances(points, corners).max(axis=1))
        return _ellipse(points[misfits <= np.quantile(misfits, 0.75)])
    return corners


def _meetings(sides: list[Array]) -> Array:
    """Where each side's line meets the one before. Lines that hardly meet keep their own ends."""
    corners = []
    for before, side in zip(sides[-1:] + sides, sides, strict=False):
        headings = np.column_stack([unit(side[1] - side[0]), unit(before[0] - before[1])])
        if abs(np.linalg.det(headings)) < 0.15:
            corners.append((side[0] + before[1]) / 2)
        else:
            corners.append(side[0] + headings[:, 0] * np.linalg.solve(headings, before[1] - side[0])[0])
    return np.array(corners)


def _distances(points: Array, corners: Array) -> Array:
    """Of each point beyond each side's line."""
    outward = unit(np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
    outward *= np.sign(((corners - corners.mean(axis=0)) * outward).sum())
    return points @ outward.T - (corners * outward).sum(axis=1)


def _stray(edge: Array, corners: Array) -> float:
    return float(np.nan_to_num(np.abs(_distances(edge, corners).max(axis=1)).mean(), nan=np.inf))


def _snapped(picture: Array, side: Array, error: float, may_turn: bool) -> Array:
    """The side's ends, each moved across it so that it runs along the plainest step in colour."""
    across, shares = unit(side[1] - side[0])[::-1] * (1, -1) * error, np.linspace(0.08, 0.92, _SAMPLES)
    along = side[0] + shares[:, None] * (side[1] - side[0]) - 0.5
    spots = (along + _OFFSETS[:, None, None] * across).astype(np.float32)
    strip = np.log(
        cv2.remap(picture, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        + np.float32(12)
    )
    steps = np.gradient(cv2.GaussianBlur(strip, (3, 7), 1, sigmaY=1.2), axis=0) * 3
    turns = np.arange(-16, 17, 2) if may_turn else np.zeros(1)
    rows = np.arange(len(_OFFSETS))[:, None] + np.rint(turns[:, None, None] * (shares - 0.5)).astype(int)
    lines = steps[rows.clip(0, len(_OFFSETS) - 1), np.arange(_SAMPLES)]
    # A wall's foot runs the whole length, where a die or a shadow crosses only a part.
    parts = np.linalg.norm(lines.reshape(*rows.shape[:2], 4, -1, 3).mean(axis=3), axis=-1)
    ends = _OFFSETS[:, None] + turns[:, None, None] * (_OFFSETS[1] - _OFFSETS[0]) * np.array([-0.5, 0.5])
    merit = _SHARP * np.log(parts + _FAINTEST_STEP).mean(axis=-1) - (ends**2).mean(axis=-1) / 2
    return side + ends[np.unravel_index(merit.argmax(), merit.shape)][:, None] * across


_SHARP = 1.5
