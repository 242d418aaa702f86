import cv2
import numpy as np
import pytest

from hogeye.core.geometry import Box
from hogeye.rules.hogs import Pose
from hogeye.vision.scene.model import SceneModel

POSES = {Pose.TROTTER, Pose.SIDE_DOT}


def test_a_simulated_throw_is_read(reader, demo_picture):
    reading = reader.read(demo_picture)
    assert {hog.pose for hog in reading.hogs} == POSES
    assert (reading.score.total, reading.doubts) == (11, ())
    assert reading.hogs[0].confidence >= reading.hogs[1].confidence


@pytest.mark.parametrize("scale", [0.35, 3])
@pytest.mark.parametrize("turns", [0, 1, 2])
def test_size_and_way_up_make_no_difference(reader, demo_picture, scale, turns):
    picture = cv2.resize(
        np.rot90(demo_picture, turns), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    assert {hog.pose for hog in reader.read(picture).hogs} == POSES


def test_a_pig_may_fill_the_picture(reader, demo_picture):
    hog = reader.read(demo_picture).hogs[0]
    left, top, right, bottom = (round(edge) for edge in np.add(hog.box, (-8, -8, 8, 8)))
    close = cv2.resize(demo_picture[top:bottom, left:right], None, fx=8, fy=8)
    [found] = reader.read(close).hogs
    assert found.pose is hog.pose
    assert found.box.iou(Box(64, 64, close.shape[1] - 64, close.shape[0] - 64)) > 0.85


def test_more_than_two_pigs_raise_a_doubt(reader, demo_picture):
    reading = reader.read(np.vstack([demo_picture, demo_picture]), find_tray=False)
    assert len(reading.hogs) == 4
    assert "count" in [doubt.about for doubt in reading.doubts]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (720, 1280)])
def test_a_blank_picture_of_any_shape_has_no_pigs(reader, shape):
    assert reader.read(np.full((*shape, 3), 128, np.uint8)).as_json("blank") == {
        "source": "blank", "tray": None, "hogs": [], "contact": "apart", "doubts": [], "score": None,
    }  # fmt: skip


def test_pigs_too_small_for_the_quick_look_are_found_by_the_search(reader, demo_picture):
    small = cv2.resize(demo_picture, None, fx=0.36, fy=0.36, interpolation=cv2.INTER_AREA)
    wide = cv2.copyMakeBorder(small, 320, 320, 570, 570, cv2.BORDER_REPLICATE)
    assert len(reader.glance(wide, SceneModel(), thorough=False).hogs) < 2
    assert {hog.pose for hog in reader.read(wide, find_tray=False).hogs} == POSES
