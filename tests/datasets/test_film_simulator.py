import json
from dataclasses import asdict

import cv2
import numpy as np
import pytest

from hogeye.datasets.script import FilmConditions
from hogeye.datasets.sim.arrange import Litter, moved
from hogeye.datasets.sim.feed import WebcamFeed
from hogeye.datasets.sim.film import Recipe
from hogeye.datasets.sim.film_set import FilmSet
from hogeye.datasets.sim.hands import Hand, Trajectory
from hogeye.datasets.sim.physics import Physics
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.datasets.sim.stage import SIZE, Stage
from hogeye.datasets.sim.trays import Make, random_tray
from hogeye.datasets.sim.webcam import Games, simulate_games
from hogeye.datasets.trials import Trial
from hogeye.rules.hogs import Pose


def test_any_ten_films_in_a_row_hold_every_condition():
    recipes = [asdict(Recipe.dealt(number)) for number in range(200)]
    for first in range(190):
        counts = {name: sum(recipe[name] for recipe in recipes[first : first + 10]) for name in recipes[0]}
        assert counts["low"] == 3 and 4 <= counts["distortion"] <= 5
        assert all(1 <= counts[name] <= 2 for name in ("bands", "lost_frames", "sway", "mirror"))
    trays = [np.mean([recipe["tray"] for recipe in recipes if recipe["low"] is low]) for low in (True, False)]
    assert trays == pytest.approx([0.3, 0.85], abs=0.01)


def test_a_scripts_pixels_are_those_of_the_video():
    feed = WebcamFeed(FilmConditions(sway=10, mirror=True, distortion=0.1), 60, np.random.default_rng(0))
    feed.knock, scene = np.array([9, -7]), np.zeros((*SIZE[::-1], 3), np.uint8)
    shown = feed.picture(cv2.circle(scene, (200, 150), 6, (255,) * 3, -1), 2.0)[..., 0] > 128
    assert feed.pixels_of(np.array([200, 150]), 2.0) == pytest.approx(
        np.argwhere(shown).mean(0)[::-1], abs=1.5
    )


@pytest.mark.parametrize("tilt", [40, 65])
def test_every_hand_shows_holds_its_pig_and_leaves_the_picture(tilt):
    rng = np.random.default_rng([101, 3])  # a near camera, which an arm can reach past
    stage = Stage.random(rng, [], tilt, 0, framed=True, least_tilt=tilt)
    film = FilmSet(stage, WebcamFeed(FilmConditions(), 60, rng), rng, 30, 0)
    pig = stage.litter.resting(np.zeros(3)).body

    def share_changed(hand, point):
        picture = stage.empty.copy()
        hand.draw(picture, Trajectory.through(point, (1, point)), 0.5)
        return (cv2.absdiff(picture, stage.empty).max(axis=2) > 25).mean()

    for grip in ("fingers", "under", "open") * 3:
        hand = Hand(film, rng, grip)
        stop = hand.over(pig.centre)
        assert 0.01 < share_changed(hand, stop) < 0.7
        assert share_changed(hand, hand.out_of_view(stop)) < 0.001
        assert grip != "fingers" or hand.hides(stop + np.array([0, 0, 2]), pig)


def test_a_flat_pig_that_touches_the_wall_does_not_lean_on_it():
    rng = np.random.default_rng(0)
    floor = np.array([(60, 60), (-60, 60), (-60, -60), (60, -60)], float)
    litter, tray = Litter(rng, sculpt(0)), random_tray(rng, [], floor, Make(25, 0, 5))
    physics = Physics(litter, tray, rng)
    flat, propped = (
        moved(body, np.array([60 - body.points()[:, 0].max(), 0, 0]))
        for body in (litter.resting(np.zeros(3), Pose.SIDE).body, litter.propped(np.zeros(3)).body)
    )
    assert tray.gap_to(flat) < 0.2 and physics.lean_on_wall(flat) is None
    assert physics.lean_on_wall(propped) > 10


def listed(folder, trial, count):
    simulate_games(folder, Games(9, trial), count)
    return list(json.loads((folder / "game000/labels.json").read_text()).values())


def test_places_have_leaning_pigs_and_flat_ones_at_the_wall(tmp_path):
    throws = listed(tmp_path, Trial.PLACES, 12)
    pigs = [
        pig for each in throws for pig in zip(each["places"], each["leans"], each["wall_gaps"], strict=True)
    ]
    assert max(lean for place, lean, _ in pigs if place == "wall") > 20
    assert all(gap <= 1 for place, _, gap in pigs if place == "wall")
    assert min(gap for place, _, gap in pigs if place == "inside") < 1


def test_gaps_run_from_nothing_up(tmp_path):
    throws = listed(tmp_path, Trial.GAPS, 12)
    assert all((each["contact"] == "touching") == (each["gap"] <= 0.2) for each in throws)
    assert {np.digitize(each["gap"], [0.2, 1.5]) for each in throws} == {0, 1, 2}
