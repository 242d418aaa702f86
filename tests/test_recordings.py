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


@pytest.mark.parametrize(("format", "differences"), [(1, 0), (2, 2)])
def test_format_1_called_a_flat_pig_wall_and_listed_no_unsure_throw(tmp_path, format, differences):
    path, hogs = tmp_path / "game.jsonl", [{"pose": "side", "place": "wall"}, {"pose": "side"}]
    path.write_text(f"{json.dumps({'format': format})}\n{json.dumps({'hogs': hogs})}")
    sides, trotters = ((HogReading(pose, 1, Box(0, 0, 9, 9), ()),) * 2 for pose in (Pose.SIDE, Pose.TROTTER))
    unsure = Reading(trotters, doubts=(Doubt("throw", None, "Was that a throw?"),))
    throws = [Throw(1, 1, Reading(sides), (True, True)), Throw(2, 5, unsure, (True, True))]
    assert len(list(Expected.read(path).differences(throws))) == differences
