"""Photos and videos as people have them give the same results as clean ones."""

from itertools import islice

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from hogeye.core.video import Video
from hogeye.vision.capture.sources import DEMO_CLIP

# Each EXIF orientation, and how a picture is stored that it makes upright.
STORED = dict(zip(range(2, 9), np.array(list(Image.Transpose))[[0, 3, 1, 5, 2, 6, 4]].tolist(), strict=True))
TROTTER_AND_DOT = {"total": 11, "outcome": "success"}


def gist(reading, scale=1):
    hogs = sorted((hog["pose"], hog["place"], *np.divide(hog["box"], scale)) for hog in reading["hogs"])
    return [value for hog in hogs for value in hog]


@pytest.fixture(scope="module")
def first_throw():
    frames = islice(Video.from_file(DEMO_CLIP).frames(), 40, 100)
    return [(number / 30, cv2.resize(frame.pixels, (640, 360))) for number, frame in enumerate(frames)]


def test_photos(hogeye, tmp_path, demo_picture):
    pillow_heif.register_heif_opener()
    photo = Image.fromarray(demo_picture[..., ::-1])
    photo.save(tmp_path / "0 clean.png")
    for orientation, turn in STORED.items():
        (exif := Image.Exif())[0x0112] = orientation
        photo.transpose(turn).save(tmp_path / f"turn {orientation}.JPG", exif=exif, quality=92)
    photo.save(tmp_path / "IMG_0001.HEIC", enc_params={"preset": "ultrafast"})
    photo.save(tmp_path / "cochon é 豚.webp", quality=90)
    photo.convert("CMYK").save(tmp_path / "print.jpeg", quality=92)
    photo.convert("RGBA").save(tmp_path / "alpha.PNG")
    cv2.imwrite(tmp_path / "deep.png", demo_picture * np.uint16(257))
    cv2.imwrite(tmp_path / "z 48 megapixels.jpg", cv2.resize(demo_picture, None, fx=7.25, fy=7.25))
    for junk in (".DS_Store", "._print.jpeg"):
        (tmp_path / junk).write_bytes(b"\0\5\26\7")
    done = hogeye("read", tmp_path, "--json")
    clean, *others, large = done.json
    assert (done.status, done.errors, len(others), clean["score"]) == (0, [], 12, TROTTER_AND_DOT)
    for found in (*map(gist, others), gist(large, 7.25)):
        assert found == pytest.approx(gist(clean), abs=5)


def test_a_mirrored_photo_and_video_are_turned_back(hogeye, tmp_path, encode, first_throw):
    shots = [(time, cv2.flip(picture, 1)) for time, picture in first_throw]
    cv2.imwrite(tmp_path / "a.png", shots[-1][1])
    for command in (("read", tmp_path / "a.png"), ("replay", encode(tmp_path / "a.mp4", shots))):
        [reading] = hogeye(*command, "--mirrored", "--json").json
        assert sorted(hog["pose"] for hog in reading["hogs"]) == ["side_dot", "trotter"]


@pytest.fixture(scope="module")
def clean(hogeye, tmp_path_factory, encode, first_throw):
    [throw] = hogeye("replay", encode(tmp_path_factory.mktemp("clean") / "a.mp4", first_throw), "--json").json
    assert throw["score"] == TROTTER_AND_DOT
    return pytest.approx(gist(throw), abs=4)


def held(shots, times, rate):
    return [(number / rate, shots[number // times][1]) for number in range(len(shots) * times)]


@pytest.mark.parametrize(
    ("name", "changed", "options"),
    [
        ("IMG 1.MOV", list, {"codec": "libx265", "form": "yuv420p10le"}),
        ("upright.mp4", lambda shots: [(t, np.rot90(p).copy()) for t, p in shots], {"turn": (-90,)}),
        ("uneven.mkv", lambda shots: [shot for n, shot in enumerate(shots) if n % 7 not in (2, 3, 5)], {}),
        ("fast.mp4", lambda shots: held(shots, 8, 240), {}),
        ("slowed.mp4", lambda shots: [(4 * time, picture) for time, picture in shots], {}),
        ("browser.webm", list, {"codec": "libvpx", "seekable": False}),
        ("webcam.avi", list, {"codec": "mjpeg", "form": "yuvj420p"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_videos(hogeye, tmp_path, encode, first_throw, clean, name, changed, options):
    done = hogeye("replay", encode(tmp_path / name, changed(first_throw), **options), "--json")
    assert (done.status, done.errors, list(map(gist, done.json))) == (0, [], [clean])


def test_a_change_of_size_in_the_middle_of_a_throw(hogeye, tmp_path, encode, first_throw, clean):
    larger = [(time, cv2.resize(picture, (960, 540))) for time, picture in first_throw[25:]]
    parts = encode(tmp_path / "1.ts", first_throw[:25]), encode(tmp_path / "2.ts", larger)
    (tmp_path / "a.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    done = hogeye("replay", tmp_path / "a.ts", "--json")
    assert (done.status, list(map(gist, done.json))) == (0, [clean])


def test_a_cut_off_video_gives_its_throws_and_says_so(hogeye, tmp_path, encode, first_throw, clean):
    later = [(time + 2, picture) for time, picture in first_throw[:25]]
    whole = encode(tmp_path / "a.mkv", first_throw + later).read_bytes()
    (tmp_path / "a.mkv").write_bytes(whole[: len(whole) * 4 // 5])
    done = hogeye("replay", tmp_path / "a.mkv", "--json")
    [line] = done.errors
    assert (done.status, list(map(gist, done.json))) == (1, [clean]) and "a.mkv: cut off after" in line
