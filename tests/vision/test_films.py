"""Short films, simulated and with real motion, marked as `hogeye evaluate` marks them."""

from dataclasses import replace

import numpy as np
import pytest

from hogeye.datasets.sim import real_motion
from hogeye.datasets.sim.film import Film, Recipe
from hogeye.training.evaluation.film_marks import Fault, mark_film
from hogeye.vision.throws.follower import ThrowFollower
from hogeye.vision.throws.replay import final_throws


def followed(reader, script, frames):
    lines = [throw.as_json("") for throw in final_throws(frames, ThrowFollower(reader))]
    return mark_film(script, lines)


def is_allowed(mark):
    """A distraction may give an unsure throw, and pigs that all but touch may be asked about."""
    is_close_call = (
        mark.fault is Fault.ASKED and mark.throws[0].asks_about == ["contact"] and mark.act.gap < 1.5
    )
    return is_close_call or mark.fault in (None, Fault.FALSE_UNSURE_THROW)


def faults(marks):
    faulty = (mark for mark in marks if not is_allowed(mark))
    return [f"{mark.act.kind} at {mark.time:.1f} s: {mark.fault}: {mark.cause}" for mark in faulty]


@pytest.mark.parametrize(
    ("seed", "rate", "recipe", "acts"),
    [
        (0, 10, Recipe(distortion=True), ["place", "both", "dice", "repeat", "light", "one"]),
        (1, 30, Recipe(), ["staggered", "bump", "topple"]),
        (2, 15, Recipe(low=True, tray=False), ["both", "turn", "one", "palm", "both"]),
        (3, 10, Recipe(bands=True, mirror=True), ["both", "shadow", "both"]),
        (4, 15, Recipe(sway=True, lost_frames=True), ["both", "scoop", "both"]),
    ],
)
def test_each_throw_needs_no_tap_and_nothing_else_is_a_sure_throw(reader, seed, rate, recipe, acts):
    film = Film(np.random.default_rng(seed), [], rate, recipe)
    marks = followed(reader, film.script, film.frames(acts))
    assert len(marks) == len(acts)
    # In the last throw of seed 3, a pig bounces out of view beneath the hand, so it has to be asked about.
    assert faults(marks) == ["both at 10.3 s: asked: count (wrong)"] * (seed == 3)


@pytest.fixture(scope="module")
def real_film(real):
    """Two throws from out of view, and a real hand that picks up the first."""
    script, frames = real_motion.swapped(real, real_motion.VIDEOS[0], real_motion.pig_photos(real, 0))
    return script, list(frames)


@pytest.mark.parametrize("form", real_motion.FORMS)
def test_real_throws_are_right_and_none_is_extra(reader, real_film, form):
    marks = followed(reader, *real_motion.in_form(form, real_film[0], iter(real_film[1]), 0))
    assert [mark.cause for mark in marks] == [None] * 3


def test_a_real_toss_from_the_palm_is_right(reader, real):
    video = replace(real_motion.VIDEOS[1], repeats=1)
    marks = followed(reader, *real_motion.swapped(real, video, real_motion.pig_photos(real, 0)))
    assert [mark.cause for mark in marks] == [None] * 2
