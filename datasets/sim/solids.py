"""Rounded solids that melt into one another, and the mesh of their union."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from skimage.measure import marching_cubes

from ...core.geometry import Array, unit
from .mesh import Mesh

Triple = tuple[float, float, float]


def _length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def _ellipsoid_distance(offsets: Array, radii: Array) -> Array:
    level = _length(offsets / radii)
    return level * (level - 1) / (_length(offsets / radii**2) + 1e-9)


@dataclass(frozen=True)
class Blob:
    """An ellipsoid, its front tipped down by `pitch` radians."""

    centre: Triple
    radii: Triple
    blend: float
    pitch: float = 0.0

    def bounds(self) -> tuple[Array, float]:
        return np.array([self.centre]), max(self.radii)

    def distance(self, points: Array) -> Array:
        cos, sin = np.cos(self.pitch), np.sin(self.pitch)
        axes = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        return _ellipsoid_distance((points - self.centre) @ axes.T, np.array(self.radii))


@dataclass(frozen=True)
class Limb:
    """A tapered capsule."""

    start: Triple
    end: Triple
    radii: tuple[float, float]
    blend: float

    def bounds(self) -> tuple[Array, float]:
        return np.array([self.start, self.end]), max(self.radii)

    def distance(self, points: Array) -> Array:
        offsets, axis = points - self.start, np.subtract(self.end, self.start)
        along = np.clip(offsets @ axis / (axis @ axis), 0, 1)
        return _length(offsets - along[..., None] * axis) - np.interp(along, (0, 1), self.radii)


@dataclass(frozen=True)
class Leaf:
    """A flat, tapered ellipsoid, cupped towards `facing`. Its radii are half its width and thickness."""

    start: Triple
    end: Triple
    facing: Triple
    radii: tuple[float, float]
    blend: float

    def bounds(self) -> tuple[Array, float]:
        return np.array([self.start, self.end]), max(self.radii) * 1.3

    def distance(self, points: Array) -> Array:
        offsets, axis = points - self.start, np.subtract(self.end, self.start)
        half_length = _length(axis) / 2
        sideways = unit(np.cross(axis, self.facing))
        along = offsets @ unit(axis) - half_length
        across = offsets @ sideways / (1 - 0.15 * np.clip(along / half_length, -1, 1))
        through = offsets @ np.cross(sideways, unit(axis)) - 0.16 * across**2
        return _ellipsoid_distance(
            np.stack([along, across, through], -1), np.array([half_length, *self.radii])
        )


@dataclass(frozen=True)
class Ring:
    """A torus. Its radii are those of the ring and of its tube."""

    centre: Triple
    facing: Triple
    radii: tuple[float, float]
    blend: float

    def bounds(self) -> tuple[Array, float]:
        return np.array([self.centre]), sum(self.radii)

    def distance(self, points: Array) -> Array:
        offsets, axis = points - self.centre, unit(np.array(self.facing))
        height = offsets @ axis
        return np.hypot(_length(offsets - height[..., None] * axis) - self.radii[0], height) - self.radii[1]


Solid = Blob | Limb | Leaf | Ring


def distance_to(solids: Iterable[Solid], points: Array) -> Array:
    """From each point to the smooth union of the solids: negative inside it."""
    distances = np.full(points.shape[:-1], 1e3)
    for solid in solids:
        distances = _joined(distances, solid, points)
    return distances


def _joined(distances: Array, solid: Solid, points: Array) -> Array:
    own = solid.distance(points)
    overlap = np.maximum(solid.blend - np.abs(distances - own), 0)
    return np.minimum(distances, own) - overlap**2 / (4 * solid.blend)


def melt(solids: Iterable[Solid], step: float, floor: float = -np.inf) -> Mesh:
    """Mesh the smooth union of the solids on a grid of `step`, cut off flat below `floor`."""
    solids = list(solids)
    reach = 6 * step  # how far outside a solid its distance is kept, for blending and crease shading
    extents = []
    for solid in solids:
        ends, radius = solid.bounds()
        extents.append((ends.min(axis=0) - radius - reach, ends.max(axis=0) + radius + reach))
    origin = np.min(extents, axis=(0, 1))
    shape = np.ceil((np.max(extents, axis=(0, 1)) - origin) / step).astype(int) + 1
    points = np.moveaxis(np.indices(shape), 0, -1) * step + origin
    field = np.full(shape, reach * 2, np.float32)
    for solid, (low, high) in zip(solids, extents, strict=True):
        window = tuple(map(slice, ((low - origin) / step).astype(int), ((high - origin) / step).astype(int)))
        field[window] = _joined(field[window], solid, points[window])
    field = gaussian_filter(np.maximum(field, floor - points[..., 2]), 0.55)
    cells, faces, inward, _ = marching_cubes(field, 0.0)
    # In a crease, a step along the normal stays close to the surface.
    clearance = sum(
        map_coordinates(field, (cells - inward * far).T, order=1) / (far * step) for far in (2, 5)
    )
    return Mesh(cells * step + origin, faces, -inward, np.clip(clearance / 2, 0.1, 1))
