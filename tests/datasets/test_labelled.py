import pytest

from hogeye.core.errors import HogEyeError
from hogeye.datasets.labelled import read_dataset
from hogeye.rules.hogs import Contact, Pose

LIST = '{"b.jpg": {"poses": null, "contact": "touching"},\r\n "a.jpg": {"poses": [" Side"], "note": ""}}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_gives_its_photos_by_name(tmp_path, encoding):
    (tmp_path / "labels.json").write_bytes(LIST.encode(encoding))
    assert [
        (photo.path.name, photo.poses, photo.contact) for photo in read_dataset(tmp_path, None).photos
    ] == [
        ("a.jpg", (Pose.SIDE,), None),
        ("b.jpg", (None, None), Contact.TOUCHING),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("{}", "lists no photos"),
        ('{"a.jpg": {"poses": ["cow"]}}', "a.jpg > poses > 0"),
        ('{"a.jpg": {"poses": [], "boxes": [[0, 0, 9, 9]]}}', "1 boxes for 0 pigs"),
    ],
)
def test_a_bad_list_is_named(tmp_path, text, cause):
    (tmp_path / "labels.json").write_text(text)
    with pytest.raises(HogEyeError, match=rf"labels\.json: .*{cause}"):
        read_dataset(tmp_path, None)


@pytest.mark.parametrize(
    ("layout", "split"), [("{}/val", "val"), ("valid/{}", "valid"), ("{}/test", "test"), ("{}", "all")]
)
def test_each_usual_yolo_layout_is_found(tmp_path, layout, split):
    (tmp_path / "data.yaml").write_text("names: {0: Leaning-Jowler}")
    for kind, name in (("images", "a.JPG"), ("labels", "a.txt")):
        (tmp_path / layout.format(kind)).mkdir(parents=True)
        (tmp_path / layout.format(kind) / name).write_text("0 0.5 0.5 0.2 0.2")
    dataset = read_dataset(tmp_path, None)
    assert (dataset.split, [photo.poses for photo in dataset.photos]) == (split, [(Pose.LEANING_JOWLER,)])
