import json
import re
from itertools import islice

import cv2
import numpy as np
import pytest

from hogeye.core.video import Video
from hogeye.core.video_writing import write_video
from hogeye.datasets import yolo
from hogeye.rules.hogs import Pose
from hogeye.vision.capture.sources import DEMO_CLIP

# Markup, in a name that every file system takes.
MISLABELLED = "wrong &lt;b&gt; 'ö'"


@pytest.fixture
def dataset(tmp_path, reader, demo_picture):
    """A photo labelled as it is read, one with a pose mislabelled, and a blank one said to hold two pigs."""
    folder = tmp_path / "my pigs"
    for kind in ("images", "labels"):
        (folder / kind / "val").mkdir(parents=True)
    yolo.write_description(folder, list(Pose), "images/val", "images/val")
    boxes = [(list(Pose).index(hog.pose), hog.box) for hog in reader.read(demo_picture).hogs]
    for name, picture, labels in (
        ("right", demo_picture, boxes),
        (MISLABELLED, demo_picture, [boxes[0], (list(Pose).index(Pose.SNOUTER), boxes[1][1])]),
        ("blank", np.full_like(demo_picture, 128), boxes),
    ):
        (folder / f"images/val/{name}.png").write_bytes(cv2.imencode(".png", picture)[1])
        yolo.write_labels(folder / f"labels/val/{name}.txt", labels, 1280, 720)
    return folder


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_missed_pig_counts_as_wrong_and_the_dataset_is_untouched(hogeye, dataset, tmp_path):
    before, out = contents(dataset), tmp_path / "report"
    [figures] = hogeye("evaluate", dataset, "--json", "--out", out).json
    assert (figures["pigs"], figures["missed"], figures["pose_accuracy"]) == (6, 2, 0.5)
    assert contents(dataset) == before
    results = [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]
    assert [result["right"] for result in results] == [False, True, False]
    assert "3 of 6, 50.0%" in hogeye("evaluate", dataset, "--out", out).out


def test_the_page_shows_each_failure(hogeye, dataset, tmp_path, page):
    hogeye("evaluate", dataset, "--out", tmp_path / "report")
    page.set_content((tmp_path / "report/failures.html").read_text("utf-8"))
    blank, mislabelled = page.locator("figcaption").all_inner_texts()
    assert "missed" in blank and MISLABELLED in mislabelled and "snouter: read as" in mislabelled
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (lambda dataset: [dataset, "--split", "test"], "no split named test; it has val"),
        (lambda dataset: [dataset, "--out", dataset / "report"], "never written to"),
        (lambda dataset: [dataset, "--weights", dataset], "not an ONNX network"),
        (lambda dataset: [dataset / "images"], "no labels.json; nor is there a film"),
        (lambda dataset: [dataset / "data.yaml"], "is a file"),
        (lambda dataset: [dataset / "gone"], "no such folder"),
    ],
)
def test_a_mistake_gets_one_line(hogeye, dataset, options, cause):
    done = hogeye("evaluate", *options(dataset), "--json")
    assert (done.status, done.json, len(done.errors)) == (1, [], 1)
    assert cause in done.errors[0]


def test_simulated_games_are_read_as_play_would(hogeye, tmp_path):
    hogeye("simulate", tmp_path / "games", "--webcam", "equal", "--count", 12, "--seed", 1)
    [figures] = hogeye("evaluate", tmp_path / "games", "--fixed-camera", "--json").json
    assert (figures["pigs"], figures["pictures_right"]) == (24, 1)


@pytest.fixture
def films(tmp_path):
    """The demo's first seconds, with a script that has its one throw wrong."""
    folder = tmp_path / "films"
    folder.mkdir()
    write_video(folder / "a.mp4", islice(Video.from_file(DEMO_CLIP).frames(), 110), "ultrafast")
    hogs = [{"pose": pose, "place": "inside", "thrown": True} for pose in ("trotter", "side")]
    act = {"kind": MISLABELLED, "start": 0, "rest": 2.5, "hogs": hogs}
    (folder / "a.json").write_text(json.dumps({"rate": 30, "acts": [act]}))
    return folder


def test_films_are_followed_and_their_faults_shown(hogeye, films, tmp_path, page):
    out = hogeye("evaluate", films, "--out", tmp_path / "report").out
    assert "wrong and sure: which side is up" in out
    figures = json.loads((tmp_path / "report/summary.json").read_text())
    assert (figures["throws"], figures["wrong_and_sure"], figures["per_game"]["sus"]["no_tap"]) == (1, 1, 1)
    page.set_content((tmp_path / "report/failures.html").read_text("utf-8"))
    [caption] = page.locator("figcaption").all_inner_texts()
    assert MISLABELLED in caption and "side_dot" in caption
    assert page.evaluate("document.images[0].naturalWidth") > 0


@pytest.mark.parametrize("script", ["{", "[]", '{"rate": 30}', '{"rate": 30, "acts": [{"kind": "both"}]}'])
def test_a_bad_script_gets_one_line(hogeye, films, script):
    (films / "a.json").write_text(script)
    done = hogeye("evaluate", films, "--json")
    assert (done.status, done.json, len(done.errors)) == (1, [], 1)
    assert "a.json" in done.errors[0]


def test_a_video_with_no_script_is_named(hogeye, films):
    (films / "b.MOV").touch()
    done = hogeye("evaluate", films)
    assert done.status == 0 and "b.MOV: left out, since it has no script in b.json" in done.errors[0]
    assert re.search("No tap low camera +no such cases to measure", done.out)
    (films / "a.json").unlink()
    for path in (films, films / "a.mp4"):
        done = hogeye("evaluate", path)
        assert (done.status, len(done.errors)) == (1, 1) and "a.mp4: a film needs a script" in done.errors[0]


def test_one_film_can_be_evaluated_alone(hogeye, films):
    [figures] = hogeye("evaluate", films / "a.mp4", "--out", films / "report", "--json").json
    assert (figures["films"], figures["throws"]) == (1, 1)
    assert "data:image" in (films / "report/failures.html").read_text("utf-8")
