"""Small simulated games, with physical throws."""

import numpy as np
import pytest

from hogeye.datasets.sim.film import Film
from hogeye.training.evaluation.film_marks import ReplayedThrow, mark_film
from hogeye.vision.throws.follower import ThrowFollower
from hogeye.vision.throws.replay import final_throws


@pytest.mark.parametrize(
    ("seed", "rate", "acts"),
    [
        (0, 10, ["place", "both", "dice", "repeat", "light", "one"]),
        (1, 30, ["staggered", "bump", "topple", "palm"]),
        (2, 60, ["shadow", "both", "turn"]),
    ],
)
def test_each_throw_counts_once_and_nothing_else_does(reader, seed, rate, acts):
    film = Film(np.random.default_rng(seed), [], rate)
    throws = final_throws(film.frames(acts), ThrowFollower(reader))
    marks = mark_film(film.script, [ReplayedThrow(**throw.as_json("")) for throw in throws])
    assert [mark.fault for mark in marks] == [None] * len(acts)
    assert all(mark.thrown_right for mark in marks if mark.throws)
