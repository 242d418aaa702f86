"""Each layout holds a.jpg, with a trotter and a dot-up pig, in val; and b.jpg, with no pig, in train."""

import json
import re
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogeye.core.errors import HogEyeError
from hogeye.core.progress import silent
from hogeye.datasets.formats.importing import import_dataset

A, B = object(), object()
HOGS = [
    ("trotter", pytest.approx((20, 10, 60, 40), abs=0.01)),
    ("side_dot", pytest.approx((100, 50, 140, 90), abs=0.01)),
]
YOLO = "\ufeff1 0.2 0.25 0.2 0.3\r\n0 0.5 0.5 0.7 0.5 0.7 0.9 0.55 0.8\r\n"
NAMES = "names: [Side-Dot, TROTTER, cow]"


def coco(name, annotations=(), size=(200, 100)):
    image = {"id": 7, "file_name": name, "width": size[0], "height": size[1]}
    kinds = [{"id": id, "name": name} for id, name in enumerate(["pigs", "Trotter", "side dot"])]
    listed = [{"image_id": 7, "category_id": id} | shape for id, shape in enumerate(annotations, 1)]
    return json.dumps({"images": [image], "annotations": listed, "categories": kinds})


SHAPES = [
    {"bbox": [20, 10, "40", 30], "image_id": "7"},
    {"bbox": [], "segmentation": [[100, 50, 140, 50, 120, 90]]},
]


def voc(name, boxes=()):
    edges = "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>"
    things = "".join(f"<object><name>{kind}</name>{edges.format(*box)}</object>" for kind, box in boxes)
    size = "<size><width>0</width><height>0</height></size>"
    return f"<annotation><filename>{name}</filename>{size}{things}</annotation>"


TURNED = {"x": 30, "y": 10, "width": 15, "height": 40, "rotation": 90, "rectanglelabels": ["Trotter"]}
POLYGON = {"points": [[50, 50], [70, 50], [60, 90]], "polygonlabels": ["Side dot"]}
SIZE = {"original_width": 200, "original_height": 100}
TASKS = [
    {
        "data": {"image": "/data/upload/3/0a1b2c3d-a.jpg"},
        "annotations": [{"result": [SIZE | {"value": TURNED}, {"value": POLYGON}]}],
    },
    {
        "data": {"img": "/data/local-files/?d=pigs%5Ctrain%5Cb.jpg"},
        "annotations": [{"result": []}, {"was_cancelled": True}],
    },
]
LAYOUTS = {
    "Ultralytics": {
        "pigs.yaml": f"path: /elsewhere\ntrain: images/x\nval: images/y\n{NAMES}",
        "images/y/a.jpg": A,
        "labels/y/a.txt": YOLO,
        "images/x/b.jpg": B,
    },
    "Roboflow YOLO": {
        "data.yaml": f"train: ../train/images\r\nval: ../valid/images\r\n{NAMES}",
        "README.roboflow.txt": "Hello",
        "valid/images/a.jpg": A,
        "valid/labels/a.txt": YOLO,
        "train/images/b.jpg": B,
        "train/labels/b.txt": "",
    },
    "CVAT YOLO 1.1": {
        "obj.names": "side_dot\ntrotter\n",
        "valid.txt": "data/obj_valid_data/a.jpg\n",
        "obj_valid_data/a.jpg": A,
        "obj_valid_data/a.txt": YOLO,
        "obj_Train_data/b.jpg": B,
        "obj_Train_data/b.txt": "",
    },
    "Label Studio YOLO, with lists": {
        "classes.txt": "dot up\r\ntrotter\r\n",
        "notes.json": '{"categories": []}',
        "val.txt": "./images/a.JPG",
        "train.txt": "./images/b.jpg",
        "images/a.JPG": A,
        "images/b.jpg": B,
        "labels/a.txt": YOLO,
    },
    "Roboflow COCO": {
        "valid/a.jpg": A,
        "valid/_annotations.coco.json": "\ufeff" + coco("a.jpg", SHAPES),
        "train/b.jpg": B,
        "train/_annotations.coco.json": coco("b.jpg"),
    },
    "CVAT COCO": {
        "images/a.jpg": A,
        "annotations/instances_Validation.json": coco("C:\\pigs\\a.jpg", SHAPES),
        "images/b.jpg": B,
        "annotations/instances_train2017.json": coco("b.jpg"),
    },
    "VOC": {
        "JPEGImages/a.jpg": A,
        "JPEGImages/b.jpg": B,
        "Annotations/a.xml": voc(
            "old name.jpg", [("trotter", (20, 10, 60, 40)), ("side_dot", (100.0, 50, 140, 90))]
        ),
        "Annotations/b.xml": voc("b.jpg"),
        "ImageSets/Main/val.txt": "a\r\n",
        "ImageSets/Main/train.txt": "b\n",
        "ImageSets/Main/trainval.txt": "a\nb\n",
    },
    "CVAT for images": {
        "images/a.jpg": A,
        "images/b.jpg": B,
        "annotations.xml": """<annotations><image name="a.jpg" subset="Validation" width="200" height="100">
            <box label="trotter" xtl="20" ytl="10" xbr="60" ybr="40"/>
            <polygon label="side_dot" points="100,50;140,50;120,90"/>
            </image><image name="b.jpg" subset="Train" width="200" height="100"/></annotations>""",
    },
    "Label Studio": {"project-3.json": json.dumps(TASKS), "val/a.jpg": A, "train/b.jpg": B},
    "Label Studio JSON-MIN": {
        "min.json": json.dumps(
            [{"image": "a.jpg", "label": [SIZE | TURNED, POLYGON]}, {"image": "b.jpg", "annotation_id": 2}]
        ),
        "val/a.jpg": A,
        "train/b.jpg": B,
    },
}


@pytest.fixture
def files(photo):
    return lambda layout: {
        name: {A: photo(1, 6), B: photo(2)}.get(content, content) for name, content in layout.items()
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content) if isinstance(content, int) else content)
    return path


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_tools_layout_gives_the_same_dataset(tmp_path, lay_out, files, pictures_in, layout, as_zip):
    content = {f"My pigs/{name}": each for name, each in files(LAYOUTS[layout]).items()}
    content |= {"__MACOSX/My pigs/._a.jpg": "junk", "My pigs/.DS_Store": "junk"}
    source = zipped(tmp_path / "pigs.zip", content) if as_zip else lay_out(content)
    assert [import_dataset(source, tmp_path / "set", {}, silent) for _ in range(2)] == [(2, 2), (2, 0)]
    found = {
        each.name.lower(): (each.split, each.status, [(hog.pose, hog.box) for hog in each.labels.hogs])
        for each in pictures_in(tmp_path / "set")
    }
    assert found == {"a.jpg": ("val", "confirmed", HOGS), "b.jpg": ("train", "confirmed", [])}


@pytest.mark.parametrize(("orientation", "box"), [(6, [10, 140, 30, 40]), (8, [60, 20, 30, 40])])
def test_boxes_from_a_tool_that_ignored_exif_are_turned_upright(
    tmp_path, lay_out, photo, pictures_in, orientation, box
):
    source = lay_out({"a.jpg": photo(1, orientation), "a.json": coco("a.jpg", [{"bbox": box}], (100, 200))})
    import_dataset(source, tmp_path / "set", {}, silent)
    assert pictures_in(tmp_path / "set")[0].labels.hogs[0].box == HOGS[0][1]


def test_a_picture_that_no_annotation_mentions_is_kept_unconfirmed(tmp_path, lay_out, photo, pictures_in):
    import_dataset(
        lay_out({"a.jpg": photo(), "b.jpg": photo(), "a.json": coco("a.jpg")}), tmp_path / "set", {}, silent
    )
    assert [each.status for each in pictures_in(tmp_path / "set")] == ["confirmed", "unread"]


def test_an_unknown_class_is_named_and_can_be_mapped(tmp_path, lay_out, photo, hogeye):
    source = lay_out({"classes.txt": "Oinker\ndie", "a.jpg": photo(), "a.txt": YOLO})
    command = "dataset", "import", source, "--into", tmp_path / "set"
    [line] = hogeye(*command).errors
    assert "`Oinker` or `die`" in line and '--map "Oinker=POSE"' in line and not (tmp_path / "set").exists()
    assert hogeye(*command, "--map", "oinker=Leaning jowler", "--map", "die=ignore").status == 0
    [stats] = hogeye("dataset", "stats", tmp_path / "set", "--json").json
    assert (stats["images"], stats["poses"]["leaning_jowler"], sum(stats["poses"].values())) == (1, 1, 1)


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        ({"train/b.jpg": b"\xff\xd8 cut"}, "b.jpg: "),
        ({"train/_annotations.coco.json": coco("gone.jpg")}, "gone.jpg isn't there"),
        ({"train/_annotations.coco.json": "{"}, "coco.json: not annotations"),
        (
            {"train/_annotations.coco.json": coco("b.jpg", [{"bbox": [1, 2, "nan", 4]}])},
            "b.jpg: .* four numbers",
        ),
        (
            {"train/_annotations.coco.json": coco("b.jpg", [SHAPES[0] | {"category_id": 1}] * 201)},
            "more than 200 boxes",
        ),
        ({"train/_annotations.coco.json": coco("b.jpg", SHAPES * 2)}, "no category has the id 3"),
        ({"valid/again.json": coco("a.jpg")}, "labelled twice"),
        ({"x.xml": "<annotation"}, "x.xml: not annotations"),
        ({"../escaped.txt": "x"}, "outside its folder"),
        ({"bomb": 300_000_000}, "unpacks to"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_import_names_the_cause_and_changes_nothing(tmp_path, lay_out, files, spoilt, cause):
    import_dataset(lay_out(files(LAYOUTS["VOC"])), tmp_path / "set", {}, silent)
    source = zipped(tmp_path / "bad.zip", files(LAYOUTS["Roboflow COCO"]) | spoilt)
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    for into in ("set", "new"):
        with pytest.raises(HogEyeError, match=f"bad.zip.*{cause}"):
            import_dataset(source, tmp_path / into, {}, silent)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_an_import_that_is_interrupted_changes_nothing(tmp_path, lay_out, files, pictures_in):
    def interrupt(task, done, total):
        if (task, done) == ("Copying", total):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_dataset(lay_out(files(LAYOUTS["VOC"])), tmp_path / "set", {}, interrupt)
    assert not (tmp_path / "set").exists()


ODD_VALUES = [
    "",
    "0",
    "-1",
    "1e999",
    "9" * 400,
    "NaN",
    "null",
    "true",
    "[]",
    "{}",
    "[[1]]",
    '"x"',
    '"0"',
    '"inf"',
    "é\0",
    "<",
    "*a",
    ":",
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_spoilt_annotation_is_imported_or_gets_one_line(tmp_path, lay_out, files, layout):
    whole = files(LAYOUTS[layout])
    words = [
        (name, word.span())
        for name, text in whole.items()
        if isinstance(text, str)
        for word in re.finditer(r'"[^"]*"|\[[^][]*\]|[\w.]+', text)
    ]

    @given(st.sampled_from(words), st.sampled_from(ODD_VALUES))
    @settings(max_examples=80)
    def check(word, value):
        name, (start, end) = word
        source = lay_out(whole | {name: whole[name][:start] + value + whole[name][end:]})
        try:
            assert import_dataset(source, tmp_path / "set", {}, silent)[0] == 2
            shutil.rmtree(tmp_path / "set")
        except HogEyeError as error:
            assert str(source) in str(error) and not (tmp_path / "set").exists()

    check()
