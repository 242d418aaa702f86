"""Throws that bounce, roll and settle, in MuJoCo."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import mujoco as _mujoco
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from ...core.geometry import Array
from ...core.pig import RESTING_UP
from ...rules.hogs import Pose
from .chance import Rng
from .mesh import Body
from .scene import Pig
from .sculpt import Sculpt
from .trays import Tray, widened

mujoco: Any = _mujoco  # it has no type stubs
STEP = 0.005  # seconds between two recorded states
_SUBSTEPS, _LONGEST, _QUIET = 8, 4.0, 0.25
_UNIT = 10.0  # millimetres: MuJoCo's tolerances suit things of about this size
_UNSEEN = 0.3  # millimetres: a smaller move is not movement
# Each is one convex piece. A single hull would fill the space between the legs.
_PIECES = ("left ear", "right ear", "right (arm|shin)", "left (arm|shin)", "right h", "left h")


@dataclass(frozen=True, eq=False)
class Launch:
    body: Body
    velocity: Array = field(default_factory=lambda: np.zeros(3))  # millimetres a second
    spin: Array = field(default_factory=lambda: np.zeros(3))
    delay: float = 0.0


@dataclass(frozen=True, eq=False)
class Flight:
    body: Body
    states: Array  # for each step, a position and a quaternion, until the last movement
    start: float  # when it first moves: never, for a pig that is left alone

    @property
    def duration(self) -> float:
        return (len(self.states) - 1) * STEP

    def at(self, time: float) -> Body:
        state = self.states[min(max(round(time / STEP), 0), len(self.states) - 1)]
        return replace(self.body, position=state[:3], rotation=_turn(state[3:]).as_matrix())

    @property
    def pig(self) -> Pig:
        """As it comes to rest."""
        body = self.at(self.duration)
        pose = max(RESTING_UP, key=lambda pose: RESTING_UP[pose] @ body.rotation[2])
        return Pig(body, pose if RESTING_UP[pose] @ body.rotation[2] > np.cos(np.radians(32)) else Pose.OTHER)


class Physics:
    def __init__(self, shape: Sculpt, tray: Tray | None, rng: Rng) -> None:
        pieces, walls = _pieces(shape), _wall_pieces(tray) if tray else []
        meshes = "".join(
            f'<mesh name="m{number}" maxhullvert="48" vertex="{" ".join(map(str, points.ravel() / _UNIT))}"/>'
            for number, points in enumerate(pieces + walls)
        )
        geoms = [f'<geom type="mesh" mesh="m{number}"/>' for number in range(len(pieces + walls))]
        pig = f"<body><freejoint/>{''.join(geoms[: len(pieces)])}</body>"
        self._model = mujoco.MjModel.from_xml_string(
            f"""<mujoco><option timestep="{STEP / _SUBSTEPS}" gravity="0 0 {-9810 / _UNIT}"/>
            <default><geom density="1.2" friction="{rng.uniform(0.5, 0.9)}"
              solref="0.003 {rng.uniform(0.2, 0.4)}"/></default><asset>{meshes}</asset>
            <worldbody><geom type="plane" size="0 0 1"/>{"".join(geoms[len(pieces) :])}{pig * 2}</worldbody>
            </mujoco>"""
        )

    def fly(self, launches: Sequence[Launch]) -> list[Flight]:
        """For two pigs, one of which may start at rest. Nothing, if they never settle."""
        data, states, quiet = mujoco.MjData(self._model), [], round(_QUIET / STEP)
        places, speeds = data.qpos.reshape(2, 7), data.qvel.reshape(2, 6)
        starts = [np.append(launch.body.position / _UNIT, _quaternion(launch.body)) for launch in launches]
        for step in range(round(_LONGEST / STEP)):
            for index, launch in enumerate(launches):
                if step <= round(launch.delay / STEP):
                    places[index], speeds[index] = (
                        starts[index],
                        np.append(launch.velocity / _UNIT, launch.spin),
                    )
            states.append(places * np.repeat([_UNIT, 1], [3, 4]))
            mujoco.mj_step(self._model, data, _SUBSTEPS)
            late = (step - quiet) * STEP > max(launch.delay for launch in launches)
            if late and step % 10 == 0 and _moves(np.array(states[-quiet:])).max() < _UNSEEN:
                paths = np.array(states).swapaxes(0, 1)
                return [
                    Flight(launch.body, _until_rest(path), _start_of(path))
                    for launch, path in zip(launches, paths, strict=True)
                ]
        return []


def _start_of(path: Array) -> float:
    away = np.flatnonzero(_moves(path[::-1])[::-1] > 3 * _UNSEEN)
    return float((away[0] - 1) * STEP) if len(away) else np.inf


def _until_rest(path: Array) -> Array:
    return path[: max(np.flatnonzero(_moves(path) > _UNSEEN), default=-1) + 2]


def _moves(path: Array) -> Array:
    """About how far the pig's ends are from where they finish."""
    offsets = path - path[-1]
    return np.linalg.norm(offsets[..., :3], axis=-1) + 24 * np.linalg.norm(offsets[..., 3:], axis=-1)


def _turn(quaternion: Array) -> Rotation:
    return Rotation.from_quat(np.roll(quaternion, -1))


def _quaternion(body: Body) -> Array:
    return np.roll(Rotation.from_matrix(body.rotation).as_quat(), 1)


def _pieces(shape: Sculpt) -> list[Array]:
    points = shape.mesh.vertices[::2]
    nearest = np.argmin([part.distance(points) for part in shape.parts.values()], axis=0)
    groups = [
        next((n for n, piece in enumerate(_PIECES) if re.match(piece, name)), -1) for name in shape.parts
    ]
    owners = np.array(groups)[nearest]
    return [points[owners == group][ConvexHull(points[owners == group]).vertices] for group in set(groups)]


def _wall_pieces(tray: Tray) -> list[Array]:
    thickness, under = max(tray.thickness, 5), np.full(len(tray.floor), -5)
    feet, back = np.pad(tray.floor, ((0, 0), (0, 1))), widened(tray.floor, thickness)
    outer = tray.mouth + np.pad(back - tray.floor, ((0, 0), (0, 1)))
    rings = np.stack([feet, tray.mouth, outer, np.column_stack([back, under])], axis=1)
    return [np.vstack(pair) for pair in zip(rings, np.roll(rings, 1, axis=0), strict=True)]
