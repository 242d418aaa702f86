"""Every video in tests/recordings, or in HOGEYE_RECORDINGS, must give the throws of the file beside it."""

import json
import os
from pathlib import Path

import pytest

from hogeye.core.geometry import Box
from hogeye.core.reading import Doubt, HogReading, Reading, Throw
from hogeye.datasets.expected import Expected
from hogeye.rules.hogs import Pose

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


def differences(path, listed, seen, format=2, place="inside"):
    """Each throw is the pose of both hogs. One that is seen may end in `?`, for unsure."""
    lines = [{"format": format}, *({"hogs": [{"pose": pose, "place": place}] * 2} for pose in listed)]
    path.write_text("\n".join(map(json.dumps, lines)))
    throws = []
    for number, word in enumerate(seen):
        hogs = (HogReading(Pose(word.rstrip("?")), 1, Box(0, 0, 9, 9), ()),) * 2
        doubts = (Doubt("throw", None, "Was that a throw?"),) * word.endswith("?")
        throws.append(Throw(number, number, Reading(hogs, doubts=doubts), (True, True)))
    return [(each["time"], each["unsure"]) for each in Expected.read(path).differences(throws)]


@pytest.mark.parametrize(("format", "count"), [(1, 0), (2, 1)])
def test_format_1_called_a_flat_pig_wall(tmp_path, format, count):
    assert len(differences(tmp_path / "throws", ["side"], ["side"], format, "wall")) == count


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    ("listed", "seen", "found"),
    [
        ("side", "side trotter?", []),
        ("side", "side? side", []),
        ("side trotter", "trotter? side trotter?", []),
        ("side", "side trotter", [(1, False)]),
        ("side", "trotter?", [(0, True)]),
        ("side", "snouter? trotter", [(1, False)]),
        ("side trotter", "trotter", [(None, False)]),
    ],
)
def test_only_an_unsure_throw_may_go_unlisted(tmp_path, format, listed, seen, found):
    assert differences(tmp_path / "throws", listed.split(), seen.split(), format) == found
