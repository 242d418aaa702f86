import pytest

from hogeye.core.errors import HogEyeError
from hogeye.datasets.yolo import read_split
from hogeye.rules.hogs import Pose


@pytest.fixture
def folder(tmp_path):
    for kind in ("images", "labels"):
        (tmp_path / kind / "train").mkdir(parents=True)
    (tmp_path / "images/train/a.jpg").touch()
    (tmp_path / "data.yaml").write_text("names: [trotter, side]")
    return tmp_path


@pytest.mark.parametrize("text", ["1 0.5 0.5 0.2 0.4\n", "\ufeff1\t0.5 0.5  0.2 0.4 \r\n\r\n"])
def test_classes_are_matched_by_name(folder, text):
    (folder / "labels/train/a.txt").write_bytes(text.encode())
    [[pig]] = read_split(folder, "train").values()
    assert pig.pose is Pose.SIDE
    assert pig.box(100, 50) == pytest.approx((40, 15, 60, 35))


@pytest.mark.parametrize(
    "line", ["7 0.5 0.5 0.2 0.4", "1 50 50 20 40", "1 0,5 0,5 0,2 0,4", "1 0.5 nan 0.2 0.4", "1"]
)
def test_a_bad_label_is_named(folder, line):
    (folder / "labels/train/a.txt").write_text(f"0 0.5 0.5 0.1 0.1\n{line}")
    with pytest.raises(HogEyeError, match=r"a\.txt, line 2"):
        read_split(folder, "train")


def test_an_unknown_class_is_refused(folder):
    (folder / "data.yaml").write_text("names: [cow]")
    with pytest.raises(HogEyeError, match="leaning_jowler"):
        read_split(folder, "train")


def test_a_fault_in_the_description_is_named_with_its_line(folder):
    (folder / "data.yaml").write_text("names:\n\t0: side")
    with pytest.raises(HogEyeError, match=r"data\.yaml, line 2: not YAML .*\\t"):
        read_split(folder, "train")
