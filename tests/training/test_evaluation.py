from pathlib import Path

import pytest

from hogeye.core.geometry import Box
from hogeye.core.reading import Doubt, HogReading, Reading
from hogeye.datasets.labelled import LabelledPhoto
from hogeye.rules.hogs import Contact, Pose
from hogeye.training.evaluation.photo_figures import Figures
from hogeye.training.evaluation.photo_marks import mark
from hogeye.training.evaluation.shares import Share

HERE, THERE = Box(0, 0, 50, 50), Box(100, 0, 150, 50)


def marked(labels, read, boxes=(HERE, THERE), doubted=(), contact=(None, Contact.APART)):
    hogs = tuple(HogReading(pose, 0.9, box, ()) for pose, box in read)
    reading = Reading(hogs, contact[1], tuple(Doubt("pose", index, "?") for index in doubted))
    photo = LabelledPhoto(Path("a.jpg"), tuple(labels), None, contact[0])
    return mark(photo, boxes and boxes[: len(labels)], reading)


def test_each_kind_of_outcome_is_counted():
    figures = Figures(
        [
            marked([Pose.SIDE], [(Pose.SIDE, HERE)]),
            marked([Pose.SIDE], [(Pose.SIDE, HERE)], doubted=[0]),
            marked([Pose.SNOUTER], [(Pose.LEANING_JOWLER, HERE)]),
            marked([Pose.SNOUTER], [(Pose.TROTTER, HERE)], doubted=[0]),
            marked([Pose.SIDE], [(Pose.SIDE, THERE)]),
        ]
    ).as_json()
    assert [figures[name] for name in ("pigs", "missed", "imagined")] == [5, 1, 1]
    assert [figures[name] for name in ("pose_accuracy", "wrong_and_sure", "asked")] == [0.4, 0.2, 0.4]
    assert figures["per_pose"] == {"side": 2 / 3, "snouter": 0}
    assert figures["confusion"]["side"]["missed"] == figures["confusion"]["snouter"]["trotter"] == 1


def test_pigs_are_matched_by_place_or_without_boxes_by_pose():
    labels, swapped = [Pose.SIDE, Pose.TROTTER], [(Pose.TROTTER, HERE), (Pose.SIDE, THERE)]
    assert not marked(labels, swapped).right
    assert marked(labels, swapped, boxes=None).right


@pytest.mark.parametrize("read", list(Contact))
def test_a_pile_is_right_by_its_contact(read):
    pigs = [(Pose.SIDE, HERE), (Pose.OTHER, THERE)]
    photo = marked([None, None], pigs, boxes=None, contact=(Contact.TOUCHING, read))
    assert photo.right == (read is Contact.TOUCHING)


@pytest.mark.parametrize(
    ("count", "of", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))]
)
def test_intervals_are_wilsons(count, of, interval):
    assert Share(count, of).interval == pytest.approx(interval, abs=1e-4)
