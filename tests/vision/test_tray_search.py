"""Learning a tray's outline over several searches, with no network."""

import cv2
import numpy as np
import pytest

from hogeye.core.tray import Tray
from hogeye.vision.scene.tray.search import TraySearch

CORNERS = np.array([(400, 150), (900, 150), (900, 550), (400, 550)])


def picture(shift=0, light=1.0):
    table = cv2.fillPoly(np.full((720, 1280, 3), 150, np.uint8), [np.add(CORNERS, (shift, 0))], (40, 90, 30))
    return (table * light).astype(np.uint8)


def outlined(left=0, right=0):
    corners = CORNERS + np.array([(left, 0), (right, 0), (right, 0), (left, 0)])
    return (Tray.around(corners, corners, (1280, 720)),)


def test_one_bad_outline_of_a_still_tray_is_outvoted():
    search = TraySearch(picture(), outlined()).followed_by(picture(light=0.8), outlined())
    [tray] = search.followed_by(picture(light=0.5), outlined(right=40)).trays
    assert len(tray.floor) == 4 and tray.box == pytest.approx(outlined()[0].box, abs=1.5)


@pytest.mark.parametrize("shift", [6, 60])
def test_a_nudged_tray_is_taken_where_it_now_is(shift):
    search = TraySearch(picture(), outlined()).followed_by(picture(), outlined())
    assert search.followed_by(picture(shift), outlined(shift, shift)).trays == outlined(shift, shift)


def test_a_tray_that_is_not_found_again_stays_only_while_it_shows():
    search = TraySearch(picture(), outlined())
    assert search.followed_by(picture(light=0.4), ()).trays == outlined()
    assert search.followed_by(np.full((720, 1280, 3), 150, np.uint8), ()).trays == ()
