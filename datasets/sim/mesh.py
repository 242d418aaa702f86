"""Triangle meshes that rays can be cast at, and bodies: meshes placed in a scene and painted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import trimesh
from embreex.mesh_construction import TriangleMesh  # pyright: ignore[reportMissingImports]
from embreex.rtcore_scene import EmbreeScene  # pyright: ignore[reportMissingImports]
from scipy.spatial import KDTree

from ...core.geometry import Array

# From points in a mesh's own frame to linear RGB reflectance.
Paint = Callable[[Array], Array]


class Mesh:
    def __init__(self, vertices: Array, faces: Array, normals: Array, openness: Array) -> None:
        """`openness` is, for each vertex, 1 in the open and near 0 deep in a crease."""
        self.vertices = np.ascontiguousarray(vertices, np.float32)
        self.faces = np.ascontiguousarray(faces, np.int32)
        self.shading = np.column_stack([normals, openness]).astype(np.float32)
        self.centre = (self.vertices.min(axis=0) + self.vertices.max(axis=0)) / 2
        self.radius = float(np.linalg.norm(self.vertices - self.centre, axis=1).max())

    @classmethod
    def faceted(cls, shape: trimesh.Trimesh) -> Self:
        corners = shape.triangles.reshape(-1, 3)
        faces = np.arange(len(corners)).reshape(-1, 3)
        return cls(corners, faces, np.repeat(shape.face_normals, 3, axis=0), np.ones(len(corners)))

    @cached_property
    def tracer(self) -> Any:
        scene = EmbreeScene()
        TriangleMesh(scene, self.vertices, self.faces)
        return scene

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.vertices)


@dataclass(frozen=True, eq=False)
class Body:
    mesh: Mesh
    paint: Paint
    rotation: Array = field(default_factory=lambda: np.eye(3))
    position: Array = field(default_factory=lambda: np.zeros(3))
    gloss: float = 0.1
    # How far light soaks in: 0 for plastic, towards 1 for rubber and skin.
    softness: float = 0.0

    @property
    def centre(self) -> Array:
        return self.rotation @ self.mesh.centre + self.position

    def points(self, every: int = 1) -> Array:
        return self.mesh.vertices[::every] @ self.rotation.T + self.position

    def to_own(self, points: Array) -> Array:
        return (points - self.position.astype(np.float32)) @ self.rotation.astype(np.float32)

    def cast(self, origins: Array, directions: Array) -> tuple[Array, dict[str, Array]]:
        """The indices of the unit rays that hit, and Embree's `tfar`, `primID`, `u` and `v` for those."""
        near, rays = self._rays_nearby(origins, directions)
        found = self.mesh.tracer.run(*rays, output=1)
        hit = found["primID"] >= 0
        return near[hit], {key: found[key][hit] for key in ("tfar", "primID", "u", "v")}

    def blocks(self, origins: Array, directions: Array) -> Array:
        """The indices of the unit rays that hit."""
        near, rays = self._rays_nearby(origins, directions)
        return near[self.mesh.tracer.run(*rays, query="OCCLUDED") >= 0]

    def _rays_nearby(self, origins: Array, directions: Array) -> tuple[Array, tuple[Array, Array]]:
        to_centre = self.centre.astype(np.float32) - origins
        ahead = np.maximum(np.einsum("ij,ij->i", to_centre, directions), 0)
        near = np.flatnonzero(np.einsum("ij,ij->i", to_centre, to_centre) - ahead**2 < self.mesh.radius**2)
        own_directions = directions.take(near, axis=0) @ self.rotation.astype(np.float32)
        return near, (self.to_own(origins.take(near, axis=0)), own_directions)
