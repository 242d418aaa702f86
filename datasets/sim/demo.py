"""The demo clip: a few throws into a felt tray. The tumbling is scripted, and the poses at rest are exact."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from ...core.frames import Frame
from ...core.geometry import Array, turn_about_z, unit
from ...core.progress import Progress, silent
from ...core.video_writing import write_video
from ...rules.hogs import Pose
from .arrange import UP, Litter, moved
from .camera_faults import tone
from .chance import Rng
from .paint import linear, plain
from .render import render
from .scene import Lamp, Lighting, Pig, PinholeCamera, Scene
from .sculpt import sculpt
from .surfaces import Surface, wood
from .trays import Make, built

# The two poses, and whether the pigs touch.
THROWS = [
    (Pose.TROTTER, Pose.SIDE_DOT, False),
    (Pose.SIDE, Pose.RAZORBACK, False),
    (Pose.SIDE_DOT, Pose.SIDE, True),
    (Pose.LEANING_JOWLER, Pose.SNOUTER, False),
]
_SIZE, _RATE, _OVERSAMPLE = (1280, 720), 30, 1.5
_ROLL_FRAMES, _REST_FRAMES, _EMPTY_FRAMES = 24, 72, 20


def write_demo(path: Path, seed: int, progress: Progress = silent) -> None:
    pictures = enumerate(_pictures(seed, progress))
    write_video(path, (Frame(picture, number / _RATE) for number, picture in pictures), preset="medium")


def _pictures(seed: int, progress: Progress) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    litter, stage = Litter(rng, sculpt(0)), felt_tray(rng)

    def draw(pigs: list[Pig]) -> Array:
        # The same rays each time, so that the still parts of the picture don't shimmer.
        light = render(replace(stage, pigs=pigs), np.random.default_rng(seed)).light
        return tone(cv2.resize(light, _SIZE, interpolation=cv2.INTER_AREA), 0.47)

    empty = draw([])
    yield from [empty] * _RATE
    for number, (first_pose, second_pose, touching) in enumerate(THROWS):
        first = litter.resting(rng.uniform((-50, -25), (-15, 25)), first_pose)
        second = litter.resting(rng.uniform((20, -25), (55, 25)), second_pose)
        pigs = [first, litter.beside(first, second, 0) if touching else second]
        outward = unit(pigs[1].body.centre - first.body.centre) * (1, 1, 0)
        flights = [(np.array([30, -120, 0]) + outward * side, rng.normal(0, 7, 3)) for side in (-25, 25)]
        yield from [empty] * _EMPTY_FRAMES
        for frame in range(_ROLL_FRAMES + 1):
            to_go = 1 - frame / _ROLL_FRAMES
            picture = draw([tumbling(pig, *flight, to_go) for pig, flight in zip(pigs, flights, strict=True)])
            yield from [picture] * (1 if to_go else _REST_FRAMES)
            progress(
                "Rendering the demo",
                number * (_ROLL_FRAMES + 1) + frame + 1,
                len(THROWS) * (_ROLL_FRAMES + 1),
            )


def tumbling(pig: Pig, came_from: Array, spin: Array, to_go: float) -> Pig:
    """The pig with the share `to_go` of its roll still ahead."""
    body = replace(pig.body, rotation=Rotation.from_rotvec(spin * to_go**1.4).as_matrix() @ pig.body.rotation)
    body = moved(body, pig.body.centre - body.centre + came_from * to_go**1.8)
    bounce = 70 * to_go**1.5 * abs(np.sin(2.9 * np.pi * np.sqrt(to_go)))
    return replace(pig, body=moved(body, UP * (bounce - body.points()[:, 2].min())))


def felt_tray(rng: Rng, oversample: float = _OVERSAMPLE) -> Scene:
    width, height = (round(side * oversample) for side in _SIZE)
    camera = PinholeCamera.aimed(UP * 4, 300, np.radians(28), 0, width * 1.1, (width, height))
    floor = np.array([(-92, -52), (92, -52), (92, 56), (-92, 56)]) @ turn_about_z(0.03)[:2, :2]
    felt = cv2.cvtColor(rng.normal(205, 7, (512, 512)).astype(np.uint8), cv2.COLOR_GRAY2RGB)
    surfaces = [
        Surface(wood(3), np.eye(3)[:2] * 1.6, linear(np.array([225, 170, 120]))),
        Surface(felt, np.eye(3)[:2] * 3, linear(np.array([45, 135, 100])), floor),
    ]
    lamp = Lamp(unit(np.array([-0.5, -0.15, 0.85])), np.array([1.0, 0.95, 0.88]), 0.12)
    brown = plain(linear(np.array([120, 75, 50])))
    walls = built(floor, Make(12, 3, 7), surfaces[1], brown, brown, brown, np.random.default_rng(3)).walls
    return Scene(camera, Lighting([lamp], np.array([0.38, 0.4, 0.43])), surfaces, [], [walls])
