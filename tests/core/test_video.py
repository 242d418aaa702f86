import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hogeye.core import hdr, video
from hogeye.core.errors import HogEyeError
from hogeye.core.frames import Frame
from hogeye.core.video import Video
from hogeye.core.video_writing import recording_writer, write_video

BT709, BT2020 = {"colorspace": 1}, {"colorspace": 9, "color_primaries": 9}
# A pig's pink, green felt, wood and a shadow.
PICTURE = cv2.resize(
    np.uint8([[(150, 160, 215), (60, 120, 30)], [(70, 120, 170), (35, 35, 40)]]), (128, 96), interpolation=0
)
SHOTS = [(number / 30, PICTURE) for number in range(6)]
NOISE = [
    (number / 30, picture)
    for number, picture in enumerate(np.random.default_rng(0).integers(0, 255, (90, 96, 128, 3), np.uint8))
]
KINDS = {
    "a.mp4": {"muxing": {"movflags": "frag_keyframe+empty_moov"}},
    "a.mkv": {},
    "a.ts": {},
    "a.avi": {"codec": "mjpeg", "form": "yuvj420p"},
    "a.webm": {"codec": "libvpx", "seekable": False},
}


def frames_of(path):
    return list(Video.from_file(path).frames())


def assert_shows(frame, picture, within=3):
    assert frame.size == picture.shape[1::-1]
    assert np.abs(frame.pixels.astype(int) - picture).mean() < within
    assert np.abs(frame.thumbnail.astype(int) - picture).mean() < within


def test_tags_need_not_be_in_utf_8(tmp_path, encode):
    path = encode(tmp_path / "a.avi", SHOTS, **KINDS["a.avi"])
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Café".encode("latin-1")))
    assert len(frames_of(path)) == len(SHOTS)


@pytest.mark.parametrize("name", ["a.mp4", "clip: é.mkv", "a.ts"])
def test_frames_are_timed_from_zero(tmp_path, name):
    times = [0, 0.1, 0.2, 0.4, 0.5]
    write_video(tmp_path / name, [Frame(PICTURE, 3 + time) for time in times])
    frames = frames_of(tmp_path / name)
    assert [frame.time for frame in frames] == pytest.approx(times)
    assert_shows(frames[-1], PICTURE)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *KINDS.items(),
        ("A.MOV", {"codec": "libx265", **BT709}),
        ("a.mp4", {"codec": "libx265", "form": "yuv420p10le", **BT709}),
        ("a.mp4", {"form": "yuv420p10le", "color_range": 2, **BT709}),
        ("a.mjpeg", {"codec": "mjpeg", "form": "yuvj420p"}),
    ],
)
def test_each_coding_gives_the_same_pictures(tmp_path, encode, name, options):
    frames = frames_of(encode(tmp_path / name, SHOTS, **options))
    assert len(frames) == len(SHOTS)
    assert_shows(frames[-1], PICTURE)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_tag_turns_and_flips_the_frames(tmp_path, encode, turns, flipped):
    path = encode(tmp_path / "a.mp4", SHOTS, turn=(90 * turns, flipped))
    assert_shows(frames_of(path)[0], np.rot90(PICTURE, turns)[:, :: -1 if flipped else 1])


@pytest.mark.parametrize("transfer", [hdr.HLG, hdr.PQ])
def test_high_dynamic_range_gives_ordinary_colours(tmp_path, encode, transfer):
    to_wide = [[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]]
    nits = 203 * (PICTURE / 255) ** 2.4 @ np.transpose(to_wide)
    if transfer == hdr.PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    else:
        scene = nits / 1000 * (nits @ (0.0593, 0.678, 0.2627) / 1000)[..., None] ** (-0.2 / 1.2)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)
    shots = [(time, np.uint16(signal * 65535)) for time, _ in SHOTS]
    path = encode(tmp_path / "a.mov", shots, "libx265", "yuv420p10le", color_trc=transfer, **BT2020)
    assert_shows(frames_of(path)[0], PICTURE, within=7)


def test_frames_that_are_stored_out_of_order_keep_their_pace(tmp_path, encode):
    shots = [(number / 30, PICTURE) for number in range(60)]
    frames = frames_of(encode(tmp_path / "a.avi", shots, options={"bf": "3"}))
    assert np.diff([frame.time for frame in frames]).min() > 0
    assert frames[-1].time == pytest.approx(2, abs=0.15)


def test_joined_clips_run_on_in_time(tmp_path, encode):
    clip = encode(tmp_path / "a.ts", SHOTS).read_bytes()
    (tmp_path / "joined.ts").write_bytes(clip * 2)
    assert [frame.time for frame in frames_of(tmp_path / "joined.ts")] == pytest.approx(
        np.arange(12) / 30, abs=0.01
    )


@pytest.mark.parametrize("share", [0.66, 0.97])
@pytest.mark.parametrize("name", KINDS)
def test_a_cut_off_file_gives_its_frames_and_says_so(tmp_path, encode, name, share, capfd):
    path, frames = encode(tmp_path / name, NOISE, **KINDS[name]), []
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share) | 1])
    with pytest.raises(HogEyeError, match="cut off"):
        frames.extend(Video.from_file(path).frames())
    assert 30 < len(frames) < len(NOISE)
    assert capfd.readouterr().err == ""


def test_an_mp4_that_lost_its_index_says_so(tmp_path, encode):
    path = encode(tmp_path / "a.mp4", NOISE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(HogEyeError, match="index"):
        Video.from_file(path)


@pytest.mark.parametrize("width", [3, 5, 8])
def test_a_matroska_file_may_state_its_length_in_any_number_of_bytes(tmp_path, encode, width):
    path = encode(tmp_path / "a.mkv", NOISE[:20])
    head, mark, rest = path.read_bytes().partition(bytes.fromhex("18538067"))
    path.write_bytes(whole := head + mark + (2 ** (7 * width) + len(rest) - 8).to_bytes(width) + rest[8:])
    assert len(frames_of(path)) == 20
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(HogEyeError, match="cut off"):
        frames_of(path)


def test_a_recording_can_be_read_while_it_is_being_written(tmp_path):
    with recording_writer(tmp_path / "a.mkv") as write:
        for number in range(150):
            write(Frame(PICTURE, number / 30))
        assert frames_of(tmp_path / "a.mkv")[-1].time > 3


def test_a_playlist_is_no_video(tmp_path, encode):
    encode(tmp_path / "a.mp4", SHOTS)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    with pytest.raises(HogEyeError, match="not a video"):
        Video.from_file(tmp_path / "list.mp4")


def test_too_many_pixels_are_refused(tmp_path, encode, monkeypatch):
    monkeypatch.setattr(video, "MAX_MEGAPIXELS", 1)
    with pytest.raises(HogEyeError, match="limit of 1 megapixels"):
        Video.from_file(encode(tmp_path / "a.mp4", [(0, np.zeros((1000, 1200, 3), np.uint8))]))


@pytest.mark.parametrize("name", KINDS)
def test_any_damage_gives_frames_or_one_line(tmp_path, encode, name):
    whole = (path := encode(tmp_path / name, SHOTS, **KINDS[name])).read_bytes()

    @given(st.dictionaries(st.integers(0, len(whole) - 1), st.integers(0, 255), min_size=1, max_size=12))
    @settings(suppress_health_check=[HealthCheck.too_slow])
    def check(damage):
        path.write_bytes(bytes(damage.get(at, byte) for at, byte in enumerate(whole)))
        try:
            assert all(frame.pixels.shape[1::-1] == frame.size for frame in Video.from_file(path).frames())
        except HogEyeError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)

    check()
