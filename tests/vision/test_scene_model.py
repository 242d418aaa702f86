from dataclasses import replace

import numpy as np
import pytest

from hogeye.core.geometry import Box
from hogeye.vision.scene.model import SceneModel, StoredScene

TABLE = np.random.default_rng(0).integers(90, 110, (720, 1280, 3), np.uint8)
FIRST, SECOND = Box(200, 300, 300, 360), Box(800, 100, 860, 180)


def with_things(*boxes):
    picture = TABLE.copy()
    for left, top, right, bottom in boxes:
        picture[top:bottom, left:right] = (100, 100, 180)
    return picture


def test_what_was_not_on_the_table_before_is_new():
    assert SceneModel().new_things(with_things(FIRST)) == []
    assert SceneModel().having_seen(TABLE, []).new_things(with_things(FIRST, SECOND)) == [FIRST, SECOND]


def test_a_pig_does_not_become_part_of_the_table_but_other_things_do():
    scene = SceneModel().having_seen(TABLE, []).having_seen(with_things(FIRST, SECOND), [FIRST])
    assert scene.new_things(with_things(FIRST, SECOND)) == [FIRST]


@pytest.mark.parametrize(
    "picture", [TABLE + 60, TABLE[:, :700], with_things(Box(0, 300, 600, 450))], ids=["light", "size", "arm"]
)
def test_large_changes_are_no_things(picture):
    assert SceneModel().having_seen(TABLE, []).new_things(picture) == []


@pytest.fixture(scope="module")
def learned(reader, demo_picture):
    scene = reader.judge([demo_picture], reader.find_trays(demo_picture, SceneModel()))[1]
    return replace(scene, pig_span=61.5)


def test_a_scene_is_restored_from_its_json(learned):
    restored = SceneModel.restored(StoredScene.model_validate_json(learned.stored().model_dump_json()))
    assert (restored.pen, restored.pig_span, len(restored.plane.samples)) == (learned.pen, 61.5, 2)
    assert restored.plane.normal.tolist() == learned.plane.normal.tolist()
