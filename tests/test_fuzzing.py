"""Whatever HogEye's own small parsers are given, they answer or refuse with a message."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogeye.core.cut_off import is_cut_off
from hogeye.core.errors import HogEyeError
from hogeye.datasets.expected import Expected
from hogeye.datasets.labelled import read_dataset
from hogeye.server.access import Keys
from hogeye.server.settings import Settings
from hogeye.vision.capture.sources import public_name

WORDS = st.sampled_from(
    ["format", "tray", "mode", "floor", "drawn", "hogs", "pose", "poses", "side", "boxes", "mirrored"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
)
FILES = st.binary() | VALUES.map(lambda value: json.dumps(value).encode())
READERS = {
    "throws.jsonl": Expected.read,
    "labels.json": lambda path: read_dataset(path.parent, None),
    "settings.json": lambda path: Settings.load(path.parent),
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_is_read_or_named(tmp_path, name):
    @given(FILES)
    def check(content):
        (tmp_path / name).write_bytes(content)
        try:
            assert READERS[name](tmp_path / name)
        except HogEyeError as error:
            assert name in str(error)

    check()


def test_any_bytes_are_whole_or_cut_off(tmp_path):
    pieces = st.sampled_from([b"\0\0\0\1", b"\0\0\0\0", b"\0\0\0\x10", b"mdat", bytes.fromhex("1853806701")])

    @given(st.lists(pieces | st.binary(max_size=8)), st.sampled_from(["mov", "avi", "matroska", "mpegts"]))
    def check(content, format):
        (tmp_path / "a").write_bytes(b"".join(content))
        assert is_cut_off(tmp_path / "a", format, 0) in (True, False)

    check()


@given(st.text("a:/@?=#[]", max_size=6), st.text("a:/@?=#[]", max_size=6))
def test_no_password_is_shown(before, after):
    password = f"{before}secret{after}"
    for url in (f"rtsp://me:{password}@cam/live", f"http://cam/video?pwd={password}"):
        assert "secret" not in public_name(url)


@given(st.text() | st.text("player.0a", max_size=12).map("swineherd.".__add__))
def test_no_guessed_key_lets_anyone_in(key):
    assert Keys("secret", lan=True).viewer(key) is None
