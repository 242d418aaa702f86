import subprocess
import sys
from itertools import islice

import cv2
import pytest

from hogeye.core.video import Video
from hogeye.core.video_writing import write_video
from hogeye.datasets.sim.demo import THROWS
from hogeye.vision.capture.sources import DEMO_CLIP


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["trotter", "side_dot"], {"total": 11, "outcome": "success"}),
        (["Leaning-Jowler", "trotter", "--bonus", "2"], {"total": 32, "outcome": "super_pig"}),
        (["escaped", "razorback", "--game", "grave-danger"], {"total": 4, "outcome": "failure"}),
        (["razorback", "side", "--game", "roll-pig"], {"total": 3, "outcome": "forward_failure"}),
        (["snouter", "snouter", "--game", "sus"], {"total": 20, "outcome": "critical"}),
        (["side", "side_dot", "--game", "pass-the-pigs"], {"total": 0, "outcome": "pig_out"}),
        (["side", "escaped", "--game", "pass-the-pigs"], None),
        (["side", "other", "--contact", "touching"], {"total": 1, "outcome": "pigtastrophe"}),
        (["side", "other"], None),
    ],
)
def test_score(hogeye, arguments, printed):
    done = hogeye("score", *arguments, "--json")
    assert (done.status, done.json) == (0, [printed])


@pytest.mark.parametrize("arguments", [["cow", "side"], ["side", "side", "--game", "cow"]])
def test_score_names_what_it_doesnt_know(hogeye, arguments):
    done = hogeye("score", *arguments)
    [line] = done.errors
    assert (done.status, done.out) == (1, "") and "cow" in line and "choose from" in line


def test_read_names_each_bad_file_and_reads_the_rest_in_order(hogeye, tmp_path, demo_picture):
    for folder in ("album", "bare"):
        (tmp_path / folder).mkdir()
    for name in ("z.png", "album/a.jpg", "album/b.jpg"):
        cv2.imwrite(str(tmp_path / name), demo_picture)
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "words.jpg").write_text("not a picture")
    causes = {
        "gone.jpg": "No such file",
        "empty.jpg": "empty",
        "words.jpg": "not a photo",
        "bare": "no photos",
    }
    done = hogeye("read", "--json", "--no-tray", *(tmp_path / name for name in ("z.png", *causes, "album")))
    assert done.status == 1
    assert [reading["source"] for reading in done.json] == [
        str(tmp_path / n) for n in ("z.png", "album/a.jpg", "album/b.jpg")
    ]
    for line, (name, cause) in zip(done.errors, causes.items(), strict=True):
        assert name in line and cause in line
    assert list(done.json[0]) == ["source", "tray", "hogs", "contact", "doubts", "score"]
    assert list(done.json[0]["hogs"][0]) == ["pose", "confidence", "box", "place"]
    assert hogeye("read", tmp_path / "z.png").out.endswith(": 11, Success\n")


def test_replay_gives_each_throw_of_the_demo(hogeye):
    done = hogeye("replay", "demo", "--json")
    assert [throw["id"] for throw in done.json] == [1, 2, 3, 4]
    for throw, (*poses, touching) in zip(done.json, THROWS, strict=True):
        assert sorted(hog["pose"] for hog in throw["hogs"]) == sorted(poses)
        assert (throw["contact"] == "touching") == touching
        assert all(hog["thrown"] for hog in throw["hogs"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "No such file"),
        ("empty.mp4", b"", "empty"),
        ("words.mp4", b"not a video" * 99, "not a video"),
        ("notes.txt", b"not a video\n" * 999, "not a video"),
        ("photo.jpg", b"x", "a photo"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_replay_names_a_bad_file(hogeye, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = hogeye("replay", tmp_path / name, "--json")
    [line] = done.errors
    assert (done.status, done.out) == (1, "") and name in line and cause in line


def test_cameras_lists_some_or_says_why_not(hogeye):
    done = hogeye("cameras", "--json")
    assert done.status == 0
    assert all(set(camera) == {"index", "name"} for camera in done.json)
    assert bool(done.json) != any("No camera found" in line for line in done.errors)


def test_simulate_writes_pictures_of_the_size_asked(hogeye, tmp_path):
    assert hogeye("simulate", tmp_path, "--count", 2, "--width", 161, "--height", 99, "--json").status == 0
    assert [cv2.imread(str(path)).shape for path in tmp_path.glob("images/train/*")] == [(99, 161, 3)] * 2


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, hogeye.cli.main; print(*{'numpy', 'cv2', 'av', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True).strip() == ""


def test_read_finds_the_tray_unless_told_not_to(hogeye, tmp_path, demo_picture):
    cv2.imwrite(str(tmp_path / "a.png"), demo_picture)
    assert len(hogeye("read", tmp_path / "a.png", "--json").json[0]["tray"]["floor"]) == 4
    assert hogeye("read", tmp_path / "a.png", "--json", "--no-tray").json[0]["tray"] is None


def test_replay_explains_each_throw_before_it_and_keeps_json_clean(hogeye, tmp_path):
    write_video(
        clip := tmp_path / "in.mp4", islice(Video.from_file(DEMO_CLIP).frames(), 40, 210, 2), "ultrafast"
    )
    lines, as_json = (
        hogeye("replay", clip, "--explain").out.splitlines(),
        hogeye("replay", clip, "--explain", "--json"),
    )
    assert len(as_json.json) == 2 and as_json.errors == [
        line for line in lines if not line.startswith("Throw")
    ]
    verdicts = [number for number, line in enumerate(lines) if line.startswith("Throw")]
    decisions = [number for number, line in enumerate(lines) if " s  thrown: " in line]
    assert decisions[0] < verdicts[0] < decisions[1] < verdicts[1]
    assert any(" s  pig 1: " in line for line in lines)


def test_replay_writes_an_annotated_video_and_never_over_its_input(hogeye, tmp_path):
    clip, out = tmp_path / "in.mp4", tmp_path / "out.mp4"
    write_video(clip, islice(Video.from_file(DEMO_CLIP).frames(), 50, 95))
    content = clip.read_bytes()
    assert len(hogeye("replay", clip, "--json", "--out", out).json) == 1
    plain, drawn = (list(Video.from_file(path).frames()) for path in (clip, out))
    assert [frame.time for frame in drawn] == pytest.approx([frame.time for frame in plain])
    assert (cv2.absdiff(plain[-1].pixels, drawn[-1].pixels) > 60).mean() > 0.005
    for bad, cause in [
        (clip, "being replayed"),
        (tmp_path / "a.txt", "must end in"),
        (tmp_path / "no/a.mp4", "folder"),
    ]:
        done = hogeye("replay", clip, "--out", bad)
        assert done.status == 1 and cause in done.errors[0]
    assert clip.read_bytes() == content and sorted(tmp_path.iterdir()) == [clip, out]
