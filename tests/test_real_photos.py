"""The shipped weights on real pictures, through the installed command. docs/accuracy.md has these figures."""

import json
import shutil

import cv2
import numpy as np
import pytest

from hogeye.core.geometry import fill


def test_single_pigs_are_found_and_posed(hogeye, real):
    [figures] = hogeye("evaluate", real / "pigs", "--split", "val", "--json").json
    assert (figures["pigs"], figures["pose_accuracy"], figures["imagined"]) == (61, 1, 0)
    assert figures["asked"] <= 2 / 61


def test_pairs_are_wholly_right(hogeye, real):
    [figures] = hogeye("evaluate", real / "pairs", "--json").json
    assert (figures["pictures"], figures["pictures_right"], figures["pictures_asked"]) == (16, 1, 0)


@pytest.mark.parametrize("width", [-1, 4 / 3, 3 / 4])
def test_pairs_are_right_when_mirrored_or_stretched(hogeye, real, tmp_path, width):
    for path in (real / "pairs").glob("*.jpg"):
        picture = cv2.imread(str(path))
        picture = picture[:, ::-1] if width < 0 else cv2.resize(picture, None, fx=width, fy=1)
        cv2.imwrite(str(tmp_path / path.name), picture)
    shutil.copy(real / "pairs/labels.json", tmp_path)
    [figures] = hogeye("evaluate", tmp_path, "--json").json
    assert (figures["pictures"], figures["pictures_right"]) == (16, 1)
    assert figures["pictures_asked"] <= 1 / 16


def test_no_ordinary_photo_is_taken_for_mirrored(hogeye, real):
    folders = (real / name for name in ("pairs", "pigs/images/val", "hard", "reference"))
    readings = hogeye("read", *folders, "--no-tray", "--json").json
    assert [each["source"] for each in readings if "mirrored" in each] == []
    assert len(readings) == 97


def test_trays_of_dice_and_coins_hold_no_pigs(hogeye, real):
    assert [reading["hogs"] for reading in hogeye("read", real / "trays", "--json").json] == [[]] * 16


def test_clutter_and_hands_hold_no_pigs(hogeye, real):
    readings = hogeye("read", real / "clutter", real / "hands", "--no-tray", "--json").json
    assert [reading["hogs"] for reading in readings] == [[]] * 209


def test_the_halves_of_a_pig_are_not_taken_for_a_pile(hogeye, real):
    [reading] = hogeye("read", real / "pigs/images/train/d_5179_frame120.jpg", "--json").json
    assert (len(reading["hogs"]), reading["contact"]) == (1, "apart")


def test_the_floors_of_trays_are_found(hogeye, real):
    floors, overlaps = json.loads((real / "trays/floors.json").read_bytes()), []
    for reading, name in zip(hogeye("read", real / "trays", "--json").json, sorted(floors), strict=True):
        found, labelled = (
            fill(np.array(floor), 1280) > 0 for floor in (reading["tray"]["floor"], floors[name])
        )
        overlaps.append((found & labelled).sum() / (found | labelled).sum())
    assert sum(overlap >= 0.9 for overlap in overlaps) >= 14  # one more is at the line


def test_a_bare_table_has_no_tray(hogeye, real):
    assert not any(
        reading["tray"] for reading in hogeye("read", real / "pairs", real / "textures", "--json").json
    )


def test_a_rocking_throw_counts_once(hogeye, real):
    [throw] = hogeye("replay", real / "throw.mov", "--json").json
    assert [hog["pose"] for hog in throw["hogs"]] == ["side", "side"]


@pytest.mark.parametrize("name", ["webcam.mp4", "sheet.mp4"])
def test_thrown_dice_are_no_throw(hogeye, real, name):
    done = hogeye("replay", real / "dice_videos" / name, "--json")
    assert (done.status, done.json) == (0, [])
