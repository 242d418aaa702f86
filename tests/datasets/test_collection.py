import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hogeye.core.errors import HogEyeError
from hogeye.core.photos import read_photo
from hogeye.core.progress import silent
from hogeye.datasets.collection import FILE, Collection, Conflict
from hogeye.datasets.formats.exporting import export_dataset
from hogeye.datasets.formats.importing import import_dataset
from hogeye.datasets.formats.names import Format
from hogeye.datasets.labelled import read_dataset
from hogeye.datasets.labels import Labels, Status
from hogeye.datasets.upkeep import faults, split_by_recording

BOX = "0 0.5 0.5 0.2 0.2\n"


@pytest.fixture
def imported(tmp_path, lay_out):
    def make(photos, **labels):
        texts = {str(Path(name).with_suffix(".txt")): labels.get(Path(name).stem, BOX) for name in photos}
        import_dataset(lay_out(photos | texts | {"classes.txt": "side"}), tmp_path / "set", {}, silent)
        return Collection(tmp_path / "set")

    return make


def there_and_back(collection, format, folder):
    export_dataset(collection, format, folder / "out", silent)
    import_dataset(folder / "out", folder / "back", {}, silent)


@pytest.mark.parametrize("format", Format)
def test_the_real_pigs_go_out_and_come_back(real, tmp_path, pictures_in, format):
    import_dataset(real / "pigs", tmp_path / "set", {}, silent)
    there_and_back(Collection(tmp_path / "set"), format, tmp_path)
    before, after = (
        sorted(pictures_in(tmp_path / name), key=lambda each: each.name) for name in ("set", "back")
    )
    assert len(before) == 610 and {each.recording for each in after} == set("abcd")
    for one, other in zip(before, after, strict=True):
        assert (one.name, one.path.name, one.split) == (other.name, other.path.name, other.split)
        [hog], [again] = one.labels.hogs, other.labels.hogs
        assert hog.pose is again.pose and hog.box == pytest.approx(again.box, abs=0.51)


@pytest.mark.parametrize("format", Format)
def test_an_export_is_upright_keeps_namesakes_apart_and_leaves_out_the_unconfirmed(
    imported, photo, tmp_path, pictures_in, format
):
    collection = imported(
        {"x/é & #1.v2.jpg": photo(1, 6), "y/é & #1.v2.jpg": photo(2), "y/unsure.jpg": photo(3)}
    )
    collection.label(3, 1, Labels(), Status.PROPOSED)
    there_and_back(collection, format, tmp_path)
    sent, back = collection.pictures(Status.CONFIRMED), pictures_in(tmp_path / "back")
    assert sorted(read_photo(each.path).tobytes() for each in back) == sorted(
        read_photo(each.path).tobytes() for each in sent
    )
    assert [each.labels for each in back] == [each.labels for each in sent]
    with pytest.raises(HogEyeError, match="already holds"):
        export_dataset(collection, format, tmp_path / "out", silent)


def test_check_finds_bad_boxes_duplicates_and_twins_across_a_split(imported, photo, hogeye):
    photos = {
        "train/a.jpg": photo(1),
        "train/copy.jpg": photo(1),
        "train/b.jpg": photo(2),
        "val/twin.jpg": photo(2, brighter=9),
        "val/c.jpg": photo(3),
    }
    collection = imported(photos, c=f"0 0.99 0.5 0.2 0.2\n0 0.5 0.5 0 0.2\n{BOX}{BOX}")
    assert [(fault.kind, fault.picture) for fault in faults(collection)] == [
        ("duplicate", "copy.jpg"),
        *[("bad_box", "c.jpg")] * 3,
        ("twin", "b.jpg"),
    ]
    assert hogeye("dataset", "check", collection.folder).status == 1


@pytest.mark.parametrize("seed", range(5))
def test_a_split_keeps_recordings_and_twins_together(imported, photo, seed):
    photos = {
        f"r{recording}_{frame}.jpg": photo(10 * recording + frame)
        for recording in range(10)
        for frame in range(3)
    }
    collection = imported(photos | {"r1_twin.jpg": photo(0, brighter=5)})
    split_by_recording(collection, {"train": 0.6, "val": 0.2, "test": 0.2}, seed)
    splits = [each.split for each in collection.pictures()]
    assert len({(each.recording, each.split) for each in collection.pictures()}) == 10 and not list(
        faults(collection)
    )
    assert all(3 <= splits.count(split) <= 9 for split in ("val", "test"))


def test_one_recording_cant_be_split(imported, photo):
    with pytest.raises(HogEyeError, match="need as many recordings"):
        split_by_recording(
            imported({"a_1.jpg": photo(1), "a_2.jpg": photo(2)}), {"train": 0.8, "val": 0.2}, 0
        )


def test_only_confirmed_labels_are_evaluated_and_none_is_overwritten_unawares(imported, photo):
    collection = imported({"a.jpg": photo(1), "b.jpg": photo(2)})
    collection.label(1, 1, Labels(), Status.PROPOSED)
    with pytest.raises(Conflict):
        Collection(collection.folder).label(1, 1, Labels(), Status.CONFIRMED)
    assert [photo.poses for photo in read_dataset(collection.folder, None).photos] == [("side",)]


def test_a_newer_dataset_and_a_strangers_folder_are_left_alone(imported, photo, tmp_path):
    with closing(sqlite3.connect(imported({"a.jpg": photo()}).folder / FILE)) as db:
        db.execute("PRAGMA user_version = 2")
    for folder, cause in (("set", "newer HogEye"), ("source", "holds other files")):
        with pytest.raises(HogEyeError, match=cause):
            Collection(tmp_path / folder, create=True)


def test_a_dataset_of_format_1_opens_whole(tmp_path, pictures_in):
    [picture] = pictures_in(
        shutil.copytree(Path(__file__).parents[1] / "saved/format-1/my-pigs", tmp_path / "set")
    )
    labels = picture.labels
    assert ({hog.pose for hog in labels.hogs}, labels.contact, len(labels.tray)) == (
        {"trotter", "side_dot"},
        "apart",
        4,
    )
    assert picture.status == "confirmed" and read_photo(picture.path).shape == (
        picture.height,
        picture.width,
        3,
    )
