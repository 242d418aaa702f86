from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from hogeye.rules.grave_danger.odds import choices

KERN = {1: Fraction(4180 + 3607, 11954), 4: Fraction(2674, 11954), 10: Fraction(1057, 11954)}
KERN |= {15: Fraction(363, 11954), 20: Fraction(73, 11954)}
TOUCH = Fraction(23, 6000)
POSES = {1: "side", 4: "razorback", 10: "trotter"}


@cache
def exactly(points, thrown, left, bonus):
    """Success, partial, failure and Pigtastrophe, in fractions."""
    if not thrown:
        total = sum(points) + bonus
        return int(total >= 10), int(5 <= total < 10), int(total < 5), 0
    sums = [0, 0, 0, TOUCH]
    for (a, a_share), (b, b_share) in product(
        *(KERN.items() if hog in thrown else [(points[hog], 1)] for hog in (0, 1))
    ):
        best = max(
            exactly((a, b), way, left - 1, bonus) for way in [(), (0,), (1,), (0, 1)][: 4 if left else 1]
        )
        sums = [
            so_far + (1 - TOUCH) * a_share * b_share * chance
            for so_far, chance in zip(sums, best, strict=True)
        ]
    return tuple(sums)


@pytest.mark.parametrize(("attribute", "left"), [("zoominess", 1), ("feralness", 2), ("intelligentness", 4)])
@pytest.mark.parametrize("points", [(1, 1), (4, 1), (4, 4), (1, 10)])
@pytest.mark.parametrize("items", [[], ["held"]])
def test_the_odds_are_exact(game, attribute, left, points, items):
    game.declare(attribute, items=items)
    game.throw(*map(POSES.get, points))
    offered = choices(game.state.roll)
    assert [choice.thrown for choice in offered] == [(), (0,), (1,), (0, 1)]
    for choice in offered:
        assert choice.chances == pytest.approx(
            exactly(points, choice.thrown, left - 1, 2 * len(items)), abs=1e-12
        )


def test_a_first_throw_is_close_to_kerns_own(sitting):
    game = sitting("grave-danger")
    game.throw("side", "side")
    assert choices(game.state.roll)[-1].chances == pytest.approx((0.2345, 0.331, 0.431, 0.0038), abs=0.01)


def test_a_wall_hog_is_thrown_for_free_and_a_lone_hog_touches_nothing(game):
    game.declare("zoominess")
    game.throw("razorback", "side wall")
    free, both = choices(game.state.roll)
    assert free.chances == pytest.approx(exactly((4, 1), (1,), 1, 0))
    assert both.chances == pytest.approx(exactly((4, 1), (0, 1), 0, 0))
    game.throw("razorback stayed", "- escaped")
    assert [choice.chances for choice in choices(game.state.roll)] == [
        (0, 0, 1, 0),
        pytest.approx((1493 / 11954, 0, 10461 / 11954, 0)),
    ]
