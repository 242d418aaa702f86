import pytest

from hogeye.core.geometry import Box
from hogeye.core.reading import HogReading, Reading
from hogeye.rules.hogs import Pose
from hogeye.vision.throws.arrivals import Arrival
from hogeye.vision.throws.verdicts import Caller, Course


def call(caller, time, pose, arrival, rolled_for=0.0, confidence=1.0):
    hogs = (
        HogReading(pose, confidence, Box(0, 0, 50, 50), ()),
        HogReading(Pose.SIDE, 1, Box(200, 0, 250, 50), ()),
    )
    return caller.call(time, Reading(hogs), Course([arrival] * 2, rolled_for=rolled_for))


@pytest.mark.parametrize(("rolled_for", "id"), [(0.8, 2), (3, 1)])
def test_in_slow_motion_a_pig_may_roll_on_after_a_longer_pause(rolled_for, id):
    call(caller := Caller(), 10, Pose.SNOUTER, Arrival.THROWN, rolled_for)
    assert call(caller, 11.5, Pose.TROTTER, Arrival.THROWN).id == id


@pytest.mark.parametrize(("time", "confidence", "amends"), [(11, 1, True), (11, 0.6, False), (15, 1, False)])
def test_a_pig_that_creeps_into_a_sure_pose_amends_the_throw(time, confidence, amends):
    call(caller := Caller(), 10, Pose.SNOUTER, Arrival.THROWN)
    amended = call(caller, time, Pose.TROTTER, Arrival.STAYED, confidence=confidence)
    assert (amended and (amended.id, amended.reading.hogs[0].pose)) == ((1, Pose.TROTTER) if amends else None)
