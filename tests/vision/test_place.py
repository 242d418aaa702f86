"""Place, and the choice of pen, from exact outlines with no network."""

import numpy as np
import pytest

from hogeye.core.geometry import Box
from hogeye.core.pig import MIDDLE
from hogeye.core.tray import Tray
from hogeye.datasets.sim import arrange, trays
from hogeye.datasets.sim.scene import PinholeCamera
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.rules.hogs import Pose
from hogeye.vision.pigs.place import WallGap
from hogeye.vision.pigs.shape_fit import FittedShape, Lens
from hogeye.vision.scene.tray.pen import choose_pen

SIZE = (1280, 720)
FLOOR = np.array([(80, 50), (-80, 50), (-80, -50), (80, -50)], float)


@pytest.mark.parametrize("tilt", [0, 40])
@pytest.mark.parametrize("flare", [0, 14])
@pytest.mark.parametrize("heading", [(1, 0, 0), (0, 1, 0), (0, -1, 0)])
@pytest.mark.parametrize("gap", [7, 0, -45])
def test_the_gap_to_any_wall_is_measured_from_any_slant(tilt, flare, heading, gap):
    rng, camera = (
        np.random.default_rng(0),
        PinholeCamera.aimed(np.zeros(3), 350, np.radians(tilt), 0, 1000, SIZE),
    )
    tray = trays.random_tray(rng, [], FLOOR, trays.Make(22, flare, 3))
    pig = arrange.Litter(rng, sculpt(0)).resting(np.multiply(heading, (50, 20, 0)), Pose.TROTTER).body
    for _ in range(6):
        pig = arrange.moved(pig, np.multiply(heading, tray.clearance(pig.points()) - gap))
    seen = Tray.around(camera.project(np.pad(FLOOR, ((0, 0), (0, 1)))), camera.project(tray.mouth), SIZE)
    middle = pig.rotation @ MIDDLE + pig.position - camera.position
    shape = FittedShape(camera.rotation @ pig.rotation, camera.rotation @ middle, Lens(1000 / 1280, SIZE))
    measured = WallGap.of(shape, camera.rotation[:, 2], seen)
    assert measured.escaped_chance == pytest.approx(1 if gap < 0 else 0, abs=0.05)
    assert gap < 0 or (measured.skin, measured.is_touch) == (pytest.approx(gap, abs=1), gap == 0)


def square(left, top, side):
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * side + (left, top)
    return Tray.around(corners, corners, SIZE)


SMALL, LARGE, CUT_OFF = square(400, 50, 200), square(650, 50, 300), square(0, 100, 350)


@pytest.mark.parametrize(
    ("pig_at", "last", "pen"),
    [
        (None, None, LARGE),
        ((450, 100), None, SMALL),
        ((100, 200), None, CUT_OFF),
        ((1100, 600), SMALL, SMALL),
    ],
)
def test_the_pen_holds_the_pigs_or_else_is_the_largest_wholly_in_view(pig_at, last, pen):
    pigs = [Box(*pig_at, *np.add(pig_at, 40))] if pig_at else []
    assert choose_pen([CUT_OFF, LARGE, SMALL], pigs, last) == pen


def test_a_cup_is_no_pen():
    assert choose_pen([square(400, 50, 90)], [Box(700, 300, 750, 340)]) is None
