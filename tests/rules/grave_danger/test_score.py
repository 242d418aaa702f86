import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogeye.rules.grave_danger.score import Outcome, Score, score
from hogeye.rules.hogs import Contact, Hog, Landing, Place, Pose


def landing(first, second, contact="apart"):
    hogs = (Hog(None, Place.ESCAPED) if name == "escaped" else Hog(Pose(name)) for name in (first, second))
    return Landing(tuple(hogs), Contact(contact))


@pytest.mark.parametrize(
    ("first", "second", "contact", "bonus", "total", "outcome"),
    [
        ("side", "side_dot", "apart", 0, 2, "failure"),
        ("side", "side", "apart", 2, 4, "failure"),
        ("side", "razorback", "apart", 0, 5, "partial"),
        ("razorback", "razorback", "apart", 1, 9, "partial"),
        ("razorback", "razorback", "apart", 2, 10, "success"),
        ("trotter", "side_dot", "apart", 0, 11, "success"),
        ("snouter", "snouter", "apart", 0, 30, "success"),
        ("snouter", "snouter", "apart", 2, 32, "super_pig"),
        ("leaning_jowler", "snouter", "apart", 0, 35, "super_pig"),
        ("leaning_jowler", "leaning_jowler", "touching", 0, 40, "pigtastrophe"),
        ("other", "side", "touching", 0, 1, "pigtastrophe"),
        ("trotter", "other", "piggyback", 0, 10, "ultra_pig"),
        ("escaped", "trotter", "apart", 0, 10, "success"),
        ("escaped", "razorback", "touching", 2, 6, "partial"),
        ("trotter", "escaped", "piggyback", 0, 10, "success"),
        ("escaped", "escaped", "apart", 6, 0, "failure"),
    ],
)
def test_score(first, second, contact, bonus, total, outcome):
    assert score(landing(first, second, contact), bonus) == Score(total, Outcome(outcome))


@pytest.mark.parametrize("second", ["side", "escaped"])
def test_a_propped_hog_leaves_the_throw_unscored(second):
    assert score(landing("other", second)) is None


def test_an_escaped_hog_scores_nothing_whatever_its_pose():
    assert score(Landing((Hog(Pose.LEANING_JOWLER, Place.ESCAPED), Hog(Pose.SIDE)))).total == 1


hogs = st.builds(Hog, st.sampled_from(Pose), st.sampled_from(Place))


@given(hogs, hogs, st.sampled_from(Contact), st.integers(0, 6))
def test_the_order_of_the_hogs_is_no_matter(first, second, contact, bonus):
    assert score(Landing((first, second), contact), bonus) == score(Landing((second, first), contact), bonus)
