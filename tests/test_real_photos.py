"""The shipped weights on real pictures, through the installed command."""

import json
from pathlib import Path

import cv2
import pytest

from hogeye.core.geometry import Box
from hogeye.datasets.yolo import read_split


def test_single_pigs_are_found_and_posed(hogeye, real):
    labels, right = read_split(real / "pigs", "val"), 0
    for reading in hogeye("read", real / "pigs/images/val", "--json").json:
        [pig] = labels[Path(reading["source"])]
        box = pig.box(*cv2.imread(reading["source"]).shape[1::-1])
        right += [(hog["pose"], box.iou(Box(*hog["box"])) > 0.3) for hog in reading["hogs"]] == [
            (pig.pose, True)
        ]
    assert len(labels) == 61 and right >= 59


def test_pairs_are_wholly_right(hogeye, real):
    labels, right = json.loads((real / "pairs/labels.json").read_text()), 0
    for reading in hogeye("read", real / "pairs", "--json").json:
        label, poses = labels[Path(reading["source"]).name], sorted(hog["pose"] for hog in reading["hogs"])
        right += (
            len(poses) == 2
            and poses == sorted(label["poses"] or poses)
            and reading["contact"] == label["contact"]
        )
    assert len(labels) == 16 and right >= 14


def test_trays_of_dice_and_coins_hold_no_pigs(hogeye, real):
    assert [reading["hogs"] for reading in hogeye("read", real / "trays", "--json").json] == [[]] * 16


def test_a_rocking_throw_counts_once(hogeye, real):
    [throw] = hogeye("replay", real / "throw.mov", "--json").json
    assert [hog["pose"] for hog in throw["hogs"]] == ["side", "side"]


@pytest.mark.parametrize("name", ["webcam.mp4", "sheet.mp4"])
def test_thrown_dice_are_no_throw(hogeye, real, name):
    done = hogeye("replay", real / "dice_videos" / name, "--json")
    assert (done.status, done.json) == (0, [])
