import json
from itertools import islice

import pytest

from hogeye.core.errors import HogEyeError
from hogeye.core.photos import as_jpeg
from hogeye.core.video import Video
from hogeye.datasets.collection import Collection, Incoming
from hogeye.server.studio.intake import labels_of
from hogeye.training.lessons import FILE, recall_lesson, teach, undo_lesson
from hogeye.vision.capture.sources import DEMO_CLIP


@pytest.fixture
def pupil(reader):
    return reader.repainting(None)


@pytest.fixture
def dataset(reader, tmp_path):
    def make(channels):
        rests = [frame.pixels for frame in islice(Video.from_file(DEMO_CLIP).frames(), 100, None, 117)]
        collection = Collection(tmp_path / "set", create=True)
        for number, picture in enumerate(
            turned for rest in rests[:2] + rests[3:] for turned in (rest, rest[::-1, ::-1], rest[50:])
        ):
            labels, painted = (
                labels_of(reader.read(picture.copy(), find_tray=False)),
                picture[..., channels].copy(),
            )
            collection.add([Incoming.of(as_jpeg(painted), painted, f"{number}.jpg", "", labels=labels)])
        return collection.folder

    return make


def test_a_lesson_that_doesnt_help_changes_nothing(pupil, dataset, tmp_path):
    report = teach(pupil, dataset([0, 1, 2]), tmp_path)
    assert (report.errors_before, report.kept, pupil.repaint) == (0, False, None) and not (
        tmp_path / FILE
    ).exists()
    with pytest.raises(HogEyeError, match="no lesson"):
        undo_lesson(pupil, tmp_path)


def test_a_lesson_of_format_1_is_learned_again_from_its_pictures_for_other_networks(
    pupil, dataset, tmp_path, demo_picture
):
    blinding = {"mix": [[0, 0, 0, 0]] * 3, "gamma": 1}
    lesson = {
        "dataset": str(dataset([0, 2, 1])),
        "pictures": [1, 2, 4, 5, 7, 8],
        "network": "older",
        "repaint": blinding,
    }
    (tmp_path / FILE).write_text(json.dumps({"format": 1, "kept": [lesson]}))
    recall_lesson(pupil, tmp_path)
    assert "older" not in (tmp_path / FILE).read_text() and any(map(any, pupil.repaint.mix))
    for picture in (demo_picture, demo_picture[..., [0, 2, 1]].copy()):
        assert pupil.read(picture, find_tray=False).score.total == 11
