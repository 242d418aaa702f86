import json

import cv2
import numpy as np
import pytest

from hogeye.core.errors import HogEyeError
from hogeye.core.geometry import Box
from hogeye.core.pig import RESTING_UP, balls
from hogeye.datasets.sim.arrange import TOUCHING_GAP, Litter, gap_between
from hogeye.datasets.sim.balls import fill_with_balls
from hogeye.datasets.sim.dataset import Recipe, file_of, simulate
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.datasets.yolo import read_split
from hogeye.rules.hogs import RESTING_POSES, Pose

RECIPE, COUNT = Recipe(seed=5, size=(200, 150), pig_pixels=(30, 70)), 16


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    simulate(folder, RECIPE, COUNT)
    return folder


@pytest.fixture
def litter():
    return Litter(np.random.default_rng(0), sculpt(0))


def test_a_seed_repeats_exactly_even_in_two_goes(folder, tmp_path):
    simulate(tmp_path, RECIPE, 2)
    simulate(tmp_path, RECIPE, 4)
    again = list(tmp_path.rglob("0*.*"))
    assert len(again) == 4 * 5
    assert all(path.read_bytes() == (folder / path.relative_to(tmp_path)).read_bytes() for path in again)


def test_a_folder_in_use_is_left_alone(folder, tmp_path):
    with pytest.raises(HogEyeError, match="other settings"):
        simulate(folder, Recipe(6, RECIPE.size), 1)
    (tmp_path / "data.yaml").write_text("mine")
    with pytest.raises(HogEyeError, match="other files"):
        simulate(tmp_path, RECIPE, 1)
    assert (tmp_path / "data.yaml").read_text() == "mine"


def test_boxes_masks_rotations_and_poses_agree(folder):
    checked = 0
    for number, labelled in enumerate(read_split(folder, "train").values()):
        mask = cv2.imread(str(file_of(folder, "masks", number)), cv2.IMREAD_UNCHANGED)
        for index, hog in enumerate(json.loads(file_of(folder, "truth", number).read_text())["hogs"], 1):
            if hog["in_view"] < 0.5 or hog["pose"] == "other":
                continue
            assert Box(*hog["box"]) == Box.of_mask(mask == index)
            assert any(
                pig.pose == hog["pose"] and pig.box(*RECIPE.size).iou(Box(*hog["box"])) > 0.99
                for pig in labelled
            )
            up = np.array(hog["rotation"]).T @ hog["table_normal"]
            assert max(RESTING_UP, key=lambda pose: RESTING_UP[pose] @ up) == hog["pose"]
            checked += 1
    assert checked >= COUNT


@pytest.mark.parametrize("pose", RESTING_POSES)
def test_each_resting_up_is_a_face_that_the_sculpt_can_stand_on(pose):
    hull = sculpt(0).hull
    assert hull.area_faces[-hull.face_normals @ RESTING_UP[pose] > np.cos(np.radians(2))].sum() > 10


def test_the_shipped_balls_are_the_sculpts():
    mesh = sculpt(0).mesh
    for shape in (balls(), fill_with_balls(mesh)):
        gaps = np.linalg.norm(mesh.vertices[::5, None] - shape[:, :3], axis=2) - shape[:, 3]
        assert np.quantile(abs(gaps.min(axis=1)), 0.98) < 0.2


def test_a_leaning_jowler_rests_on_its_snout_left_ear_and_left_front_hoof(litter):
    pig = litter.resting(np.zeros(2), Pose.LEANING_JOWLER).body
    x, y, z = pig.mesh.vertices[pig.points()[:, 2] < 0.7].T
    snout, ear, hoof = (x > 8) & (abs(y) < 2.5), (y > 4) & (z > 9), (y > 2) & (z < 2) & (x > 0)
    assert snout.any() and ear.any() and hoof.any() and (snout | ear | hoof).all()


@pytest.mark.parametrize("pose", RESTING_POSES)
@pytest.mark.parametrize("clearance", [0, 4])
def test_the_gap_is_the_shortest_distance(litter, pose, clearance):
    first = litter.resting(np.zeros(2), pose)
    second = litter.beside(first, litter.resting(np.zeros(2)), clearance)
    shortest = first.body.mesh.tree.query(first.body.to_own(second.body.points()), distance_upper_bound=5)[
        0
    ].min()
    assert gap_between(first.body, second.body) == pytest.approx(shortest, abs=TOUCHING_GAP)
    assert (shortest <= TOUCHING_GAP) == (clearance == 0)
    assert second.body.points()[:, 2].min() == pytest.approx(0, abs=1e-4)


def test_the_top_pig_of_a_piggyback_is_off_the_floor(litter):
    below, above = litter.piggyback(np.zeros(2))
    assert above.body.points()[:, 2].min() > 5
    assert gap_between(below.body, above.body) <= TOUCHING_GAP
