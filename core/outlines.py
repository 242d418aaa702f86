"""Closed outlines in a plane, as arrays of corners. Convex ones run as OpenCV's hulls do."""

import numpy as np

from .geometry import Array, unit


def outward_normals(outline: Array) -> Array:
    """Of the side that starts at each corner. Here and in the next two, outlines may be stacked."""
    ends = np.concatenate([outline[..., 1:, :], outline[..., :1, :]], axis=-2)
    return unit(ends - outline)[..., ::-1] * (1, -1)


def beyond_sides(points: Array, outline: Array) -> Array:
    """How far each point is beyond each side's line: negative on the inner side."""
    outward = outward_normals(outline)
    return points @ outward.swapaxes(-1, -2) - (outline * outward).sum(axis=-1)[..., None, :]


def reaches(outline: Array, starts: Array, headings: Array) -> Array:
    """How far each start must go along its heading to leave a convex outline: negative if it is outside."""
    facing = headings @ outward_normals(outline).swapaxes(-1, -2)
    return np.where(facing > 0.1, -beyond_sides(starts, outline) / np.maximum(facing, 0.1), 1e4).min(axis=-1)


def evenly(outline: Array, count: int) -> Array:
    """So many points along it, equally far apart."""
    closed = np.vstack([outline, outline[:1]])
    along = np.append(0, np.cumsum(np.hypot(*np.diff(closed, axis=0).T), dtype=float))
    stops = np.linspace(0, along[-1], count, endpoint=False)
    return np.column_stack([np.interp(stops, along, axis) for axis in closed.T])


def smoothed(ring: Array, blur: float) -> Array:
    """Values that run round an outline, blurred over so many of them."""
    damping = np.exp(-2 * (np.pi * blur * np.fft.rfftfreq(len(ring))) ** 2)
    return np.fft.irfft(np.fft.rfft(ring.T) * damping, len(ring)).T
