import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogeye.core.crop import CROP_REACH, CROP_SIZE, Window
from hogeye.core.geometry import Box, nearest_rotation, turn_between, unit


@pytest.mark.parametrize("side", [20, 70, 150, 333, 700])
def test_a_box_lands_in_the_middle_of_its_crop_at_any_size(side):
    picture = np.zeros((1000, 1200), np.uint8)
    picture[150 : 150 + side, 211 : 211 + side] = 255
    window = Window.around(Box(211, 150, 211 + side, 150 + side))
    crop = window.cut(picture) / 255
    assert crop.sum() == pytest.approx((CROP_SIZE / CROP_REACH) ** 2, rel=0.02)
    middle = (np.indices(crop.shape) * crop).sum(axis=(1, 2)) / crop.sum() + 0.5
    assert middle == pytest.approx([CROP_SIZE / 2] * 2, abs=0.25)
    assert window.to_picture(middle) == pytest.approx([211 + side / 2, 150 + side / 2], abs=side / 200)


@given(
    st.integers(1, 300),
    st.integers(1, 300),
    st.integers(-400, 400),
    st.integers(-400, 400),
    st.integers(0, 900),
)
def test_any_box_can_be_cut_from_any_picture(width, height, left, top, side):
    crop = Window.around(Box(left, top, left + side, top + side)).cut(
        np.full((height, width, 3), 9, np.uint8)
    )
    assert crop.shape == (CROP_SIZE, CROP_SIZE, 3) and (crop == 9).all()


def test_turns_are_rotations():
    start, end = np.random.default_rng(0).normal(size=(2, 3))
    turn = turn_between(start, end)
    assert turn @ unit(start) == pytest.approx(unit(end))
    assert nearest_rotation(turn * 0.7) == pytest.approx(turn)
    assert np.linalg.det(nearest_rotation(np.diag([1, 1, -0.1]))) == pytest.approx(1)
