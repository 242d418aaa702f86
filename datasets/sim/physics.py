"""Throws that bounce, roll and settle, in MuJoCo."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import mujoco as _mujoco
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from ...core.geometry import Array, turn_between, unit
from ...core.pig import RESTING_FACES, RESTING_UP
from ...rules.hogs import Pose
from .arrange import UP, Litter, moved
from .chance import Rng
from .mesh import Body
from .scene import Pig
from .sculpt import Sculpt
from .trays import TrayBody, widened

mujoco: Any = _mujoco  # it has no type stubs
mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log file; `_simulated` checks for itself
GRAVITY = 9810  # millimetres a second, each second
STEP = 0.005  # seconds between two recorded states
_SUBSTEPS, _LONGEST, _QUIET = 8, 4.0, 0.25
_UNIT = 10.0  # millimetres: MuJoCo's tolerances suit things of about this size
_TO_MM = np.repeat([_UNIT, 1], [3, 4])  # for a position and a quaternion
_FALLING = 0.8  # seconds that a pig is given to fall over
_UNSEEN = 0.3  # millimetres: a smaller move is not movement
_MAY_TOUCH = 1.0  # millimetres from a wall: the colliding shapes differ a little from the drawn ones
# With the wall gone, a pig that turns or drops by less than this has only settled. It has not fallen.
_FALL_DEGREES, _FALL_MM = 8, 2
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
        return _placed(self.body, self.states[min(max(round(time / STEP), 0), len(self.states) - 1)])

    @property
    def pig(self) -> Pig:
        """As it comes to rest."""
        body = self.at(self.duration)
        face = max(RESTING_FACES, key=lambda face: face.up @ body.rotation[2])
        return Pig(body, face.pose if _degrees(face.up @ body.rotation[2]) < 32 else Pose.OTHER)


class Physics:
    def __init__(self, litter: Litter, tray: TrayBody | None, rng: Rng) -> None:
        self._litter, self._tray, self._pieces = litter, tray, _pieces(litter.shape)
        self._friction, self._damping = rng.uniform(0.5, 0.9), rng.uniform(0.2, 0.4)
        self._model = self._built(_wall_pieces(tray) if tray else [])

    def fly(self, launches: Sequence[Launch]) -> list[Flight]:
        """For two pigs, which may start at rest. Nothing, if they never settle."""
        return _simulated(self._model, launches)

    def lean_on_wall(self, pig: Body, others: Sequence[Body] = ()) -> float | None:
        """Degrees from the nearest way that it rests unaided. None unless it would fall without the wall."""
        if not self._tray or self._tray.gap_to(pig) > _MAY_TOUCH:
            return None
        up, fallen = pig.rotation[2], self.unaided([pig, *others])[0]
        if _degrees(fallen.rotation[2] @ up) < _FALL_DEGREES and pig.centre[2] - fallen.centre[2] < _FALL_MM:
            return None
        return _degrees((np.vstack([self._unaided_ups, fallen.rotation[2]]) @ up).max())

    def unaided(self, pigs: Sequence[Body]) -> list[Body]:
        """How one or two pigs lie a moment after the wall is taken away."""
        data = mujoco.MjData(self._without_wall)
        places = data.qpos.reshape(2, 7)
        places[1, :3] = (500, 0, 0)  # The model has two pigs, so a spare one stands far away.
        places[: len(pigs)] = [_state(pig) for pig in pigs]
        mujoco.mj_step(self._without_wall, data, round(_FALLING / STEP * _SUBSTEPS))
        return [_placed(pig, place * _TO_MM) for pig, place in zip(pigs, places, strict=False)]

    @cached_property
    def _without_wall(self) -> Any:
        return self._built([])

    @cached_property
    def _unaided_ups(self) -> Array:
        """The ways that it rests on a bare table: where it settles from each pose, and from any side."""
        ups = [*RESTING_UP.values(), *unit(np.random.default_rng(0).normal(size=(12, 3)))]
        bodies = [replace(self._litter.body, rotation=turn_between(up, UP)) for up in ups]
        bodies = [moved(body, -UP * body.points(every=7)[:, 2].min()) for body in bodies]
        return np.array([self.unaided([body])[0].rotation[2] for body in bodies])

    def _built(self, walls: list[Array]) -> Any:
        pieces = self._pieces
        meshes = "".join(
            f'<mesh name="m{number}" maxhullvert="48" vertex="{" ".join(map(str, points.ravel() / _UNIT))}"/>'
            for number, points in enumerate(pieces + walls)
        )
        geoms = [f'<geom type="mesh" mesh="m{number}"/>' for number in range(len(pieces + walls))]
        pig = f"<body><freejoint/>{''.join(geoms[: len(pieces)])}</body>"
        return mujoco.MjModel.from_xml_string(
            f"""<mujoco><option timestep="{STEP / _SUBSTEPS}" gravity="0 0 {-GRAVITY / _UNIT}"/>
            <default><geom density="1.2" friction="{self._friction}"
              solref="0.003 {self._damping}"/></default><asset>{meshes}</asset>
            <worldbody><geom type="plane" size="0 0 1"/>{"".join(geoms[len(pieces) :])}{pig * 2}</worldbody>
            </mujoco>"""
        )


def _simulated(model: Any, launches: Sequence[Launch]) -> list[Flight]:
    data, states, quiet = mujoco.MjData(model), [], round(_QUIET / STEP)
    places, speeds = data.qpos.reshape(2, 7), data.qvel.reshape(2, 6)
    starts = [_state(launch.body) for launch in launches]
    for step in range(round(_LONGEST / STEP)):
        for index, launch in enumerate(launches):
            if step <= round(launch.delay / STEP):
                places[index], speeds[index] = (
                    starts[index],
                    np.append(launch.velocity / _UNIT, launch.spin),
                )
        states.append(places * _TO_MM)
        mujoco.mj_step(model, data, _SUBSTEPS)
        if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:  # It blew up, and has started afresh.
            break
        late = (step - quiet) * STEP > max(launch.delay for launch in launches)
        if late and step % 10 == 0 and _moves(np.array(states[-quiet:])).max() < _UNSEEN:
            paths = np.array(states).swapaxes(0, 1)
            return [
                Flight(launch.body, _until_rest(path), _start_of(path))
                for launch, path in zip(launches, paths, strict=True)
            ]
    return []


def _degrees(cosine: float) -> float:
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _start_of(path: Array) -> float:
    away = np.flatnonzero(_moves(path[::-1])[::-1] > 3 * _UNSEEN)
    return float((away[0] - 1) * STEP) if len(away) else np.inf


def _until_rest(path: Array) -> Array:
    return path[: max(np.flatnonzero(_moves(path) > _UNSEEN), default=-1) + 2]


def _moves(path: Array) -> Array:
    """About how far the pig's ends are from where they finish."""
    offsets = path - path[-1]
    return np.linalg.norm(offsets[..., :3], axis=-1) + 24 * np.linalg.norm(offsets[..., 3:], axis=-1)


def _placed(body: Body, state: Array) -> Body:
    return replace(body, position=state[:3], rotation=Rotation.from_quat(np.roll(state[3:], -1)).as_matrix())


def _state(body: Body) -> Array:
    """In MuJoCo's units."""
    return np.append(body.position / _UNIT, np.roll(Rotation.from_matrix(body.rotation).as_quat(), 1))


def _pieces(shape: Sculpt) -> list[Array]:
    points = shape.mesh.vertices[::2]
    nearest = np.argmin([part.distance(points) for part in shape.parts.values()], axis=0)
    groups = [
        next((n for n, piece in enumerate(_PIECES) if re.match(piece, name)), -1) for name in shape.parts
    ]
    owners = np.array(groups)[nearest]
    return [points[owners == group][ConvexHull(points[owners == group]).vertices] for group in set(groups)]


def _wall_pieces(tray: TrayBody) -> list[Array]:
    thickness, under = max(tray.thickness, 5), np.full(len(tray.floor), -5)
    feet, back = np.pad(tray.floor, ((0, 0), (0, 1))), widened(tray.floor, thickness)
    outer = tray.mouth + np.pad(back - tray.floor, ((0, 0), (0, 1)))
    rings = np.stack([feet, tray.mouth, outer, np.column_stack([back, under])], axis=1)
    return [np.vstack(pair) for pair in zip(rings, np.roll(rings, 1, axis=0), strict=True)]
