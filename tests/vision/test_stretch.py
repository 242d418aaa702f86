"""Pictures that are a third too wide or too narrow."""

from itertools import islice

import cv2
import numpy as np
import pytest

from hogeye.core.geometry import Box
from hogeye.core.tray import Tray
from hogeye.core.video import Video
from hogeye.rules.hogs import Contact
from hogeye.vision.capture.sources import DEMO_CLIP
from hogeye.vision.scene import stretch
from hogeye.vision.scene.distortion import ODDS, is_likely, verdict_of
from hogeye.vision.scene.model import SceneModel
from hogeye.vision.scene.stretch import STRETCHES, likeliest_stretch


@pytest.fixture(scope="module")
def touching():
    return next(islice(Video.from_file(DEMO_CLIP).frames(), 332, None)).pixels


def stretched(picture, by):
    return cv2.resize(picture, None, fx=by, fy=1, interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize("by", STRETCHES)
@pytest.mark.parametrize("mirror", [1, -1])
def test_pigs_that_touch_still_do(reader, touching, by, mirror):
    reading, scene = reader.judge([stretched(touching[:, ::mirror], by)], SceneModel())
    assert reading.contact is Contact.TOUCHING
    assert likeliest_stretch(scene)[0] == by and is_likely(likeliest_stretch(scene)[1])


@pytest.mark.parametrize("by", STRETCHES)
def test_coordinates_are_those_of_the_stretched_picture(reader, demo_picture, by):
    plain, reading = reader.read(demo_picture), reader.read(stretched(demo_picture, by))
    assert (verdict_of(reading), reading.doubts) == (verdict_of(plain), ())
    for ours, theirs in [([reading.tray], [plain.tray]), (reading.hogs, plain.hogs)]:
        for box in (Box(*np.multiply(each.box, (by, 1, by, 1))) for each in theirs):
            assert max(each.box.iou(box) for each in ours) > 0.85
    assert all(Box.around(np.array(hog.outline)).iou(hog.box) > 0.99 for hog in reading.hogs)


def test_a_drawn_tray_is_left_as_drawn(reader, demo_picture):
    corners = np.array([(0, 0), (960, 0), (960, 720), (0, 720)])
    pen = Tray.around(corners, corners, (960, 720))
    reading, scene = reader.judge([stretched(demo_picture, 3 / 4)], SceneModel(finds_tray=False, pen=pen))
    assert reading.tray is scene.pen is pen


def test_an_ordinary_picture_is_soon_left_alone(reader, demo_picture):
    _, scene = reader.judge([demo_picture], SceneModel())
    assert max(scene.stretch_odds) <= -ODDS.decisive


def test_while_unsure_what_the_stretch_changes_is_doubted(reader, touching, monkeypatch):
    monkeypatch.setattr(stretch, "with_evidence", lambda *_: -ODDS.prior - 1)
    reading = reader.read(stretched(touching, 4 / 3), find_tray=False)
    assert any(Contact.TOUCHING in doubt.choices for doubt in reading.doubts)
