import cv2
import numpy as np
import pytest

from hogeye.core.geometry import unit, view_turn
from hogeye.datasets.sim.arrange import Litter
from hogeye.datasets.sim.camera_faults import tone
from hogeye.datasets.sim.render import render
from hogeye.datasets.sim.scene import Lamp, Lighting, PinholeCamera, Scene
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.datasets.sim.surfaces import Surface
from hogeye.rules.hogs import Pose
from hogeye.vision.pigs.shadow_fit import shadow_odds

LOOKALIKES = [Pose.SNOUTER, Pose.LEANING_JOWLER]


def odds_of_the_truth(pose, seed, shadows):
    rng = np.random.default_rng(seed)
    pig = Litter(rng, sculpt(0), odd_share=0).resting(np.zeros(2), pose)
    camera = PinholeCamera.aimed(pig.body.centre, 150, np.radians(20), 0, 480, (320, 240))
    lamp = Lamp(unit(np.array([0.7, 0.2, 0.7])), np.full(3, 0.6), 0.03)
    table = Surface(np.full((2, 2, 3), 220, np.uint8), np.eye(3)[:2], np.ones(3))
    drawn = render(Scene(camera, Lighting([lamp], np.full(3, 0.2)), [table], [pig], []), rng)
    picture = tone(drawn.light, 0.45)
    if not shadows:
        picture[drawn.owner == 0] = 180
    contours, _ = cv2.findContours(
        (drawn.owner == 1).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    to_view = view_turn(camera.rotation @ (pig.body.centre - camera.position)).T @ camera.rotation
    odds = shadow_odds(
        picture, max(contours, key=len)[:, 0] + 0.5, to_view @ pig.body.rotation, 1.5, LOOKALIKES
    )
    return odds[LOOKALIKES.index(pose)] / odds[1 - LOOKALIKES.index(pose)]


@pytest.mark.parametrize("pose", LOOKALIKES)
def test_one_lamps_shadow_tells_a_snouter_from_a_jowler(pose):
    assert np.median([odds_of_the_truth(pose, seed, shadows=True) for seed in range(7)]) > 10


@pytest.mark.parametrize("pose", LOOKALIKES)
def test_with_no_shadow_neither_is_favoured(pose):
    assert odds_of_the_truth(pose, 0, shadows=False) == pytest.approx(1, abs=0.05)
