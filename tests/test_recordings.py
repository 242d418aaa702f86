"""Every video in tests/recordings, or in HOGEYE_RECORDINGS, must give the throws of the file beside it."""

import os
from pathlib import Path

import pytest

FOLDERS = [
    Path(__file__).with_name("recordings"),
    *map(Path, filter(None, [os.environ.get("HOGEYE_RECORDINGS")])),
]


@pytest.mark.parametrize(
    "throws",
    [path for folder in FOLDERS for path in sorted(folder.rglob("*.jsonl"))],
    ids=lambda path: path.stem,
)
def test_a_recording_gives_its_throws(hogeye, throws):
    [video] = [path for path in throws.parent.iterdir() if path.stem == throws.stem and path != throws]
    done = hogeye("replay", video, "--expect", throws)
    assert done.status == 0, done.out + "".join(done.errors)
