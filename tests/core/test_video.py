import struct

import numpy as np
import pytest

from hogeye.core.frames import Frame
from hogeye.core.video import Video, write_video


@pytest.fixture
def picture():
    picture = np.zeros((48, 64, 3), np.uint8)
    picture[:24, :32] = 255
    return picture


@pytest.mark.parametrize("name", ["a.mp4", "clip: é.mkv", "a.ts"])
def test_frames_are_timed_from_zero(tmp_path, picture, name):
    write_video(tmp_path / name, [Frame(picture, 3 + time) for time in (0, 0.1, 0.2, 0.4, 0.5)])
    assert [frame.time for frame in Video.from_file(tmp_path / name).frames()] == pytest.approx(
        [0, 0.1, 0.2, 0.4, 0.5]
    )


def test_a_phone_held_upright_gives_upright_frames(tmp_path, picture):
    path = tmp_path / "a.mp4"
    write_video(path, [Frame(picture, 0), Frame(picture, 0.1)])
    content = bytearray(path.read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = struct.pack(
        ">5i", 0, 1 << 16, 0, -(1 << 16), 0
    )  # a quarter turn clockwise
    path.write_bytes(content)
    frame = next(Video.from_file(path).frames())
    assert np.abs(frame.pixels.astype(int) - np.rot90(picture, -1)).mean() < 3
