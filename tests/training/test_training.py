"""A tiny run of the whole recipe."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hogeye.datasets.sim.dataset import Recipe, simulate
from hogeye.models.runtime import SHIPPED_WEIGHTS
from hogeye.vision.reader import Reader

SAVED_DATASET = Path(__file__).parents[1] / "saved/format-1/my-pigs"
pytestmark = pytest.mark.skipif(not importlib.util.find_spec("ultralytics"), reason="needs the `train` extra")


def test_training_gives_weights_that_the_reader_runs_and_resumes_without_redoing(
    hogeye, tmp_path, demo_picture
):
    photos, run = tmp_path / "photos", tmp_path / "run"
    simulate(photos / "pigs", Recipe(0, (128, 128), framing="close"), 6)
    shutil.copytree(photos / "pigs/masks", photos / "textures")
    command = [
        "train",
        run,
        "--photos",
        photos,
        "--dataset",
        shutil.copytree(SAVED_DATASET, tmp_path / "own"),
        "--effort",
        "0.0005",
        "--json",
    ]

    first = hogeye(*command)
    assert first.json == [{"written": str(run / "weights")}], first.errors
    assert any(line.startswith("Training the detector") for line in first.errors)
    assert Reader(run / "weights").read(demo_picture).as_json("demo")["source"] == "demo"

    checkpoints = {path: path.stat().st_mtime_ns for path in run.rglob("*.pt")}
    shutil.rmtree(run / "weights")
    again = hogeye(*command)
    assert not any(line.startswith("Training") for line in again.errors)
    assert {path: path.stat().st_mtime_ns for path in run.rglob("*.pt")} == checkpoints
    assert {path.name for path in (run / "weights").iterdir()} == {
        path.name for path in SHIPPED_WEIGHTS.iterdir()
    }


def test_ultralytics_trains_on_the_yolo_export(hogeye, real, tmp_path):
    hogeye("dataset", "import", real / "pigs", "--into", tmp_path / "set")
    hogeye("dataset", "export", tmp_path / "set", "--format", "yolo", "--out", tmp_path / "yolo")
    # In a process of its own, as Ultralytics changes PyTorch's settings. The first import keeps it offline.
    script = """
import hogeye.training.detector_trainer
from ultralytics import YOLO
model = YOLO("yolo11n.yaml")
model.train(data="yolo/data.yaml", epochs=1, imgsz=64, fraction=0.06, workers=0, plots=False, amp=False)
print(model.names[4], len(model.trainer.test_loader.dataset))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.splitlines()[-1] == "snouter 61"


def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    import torch

    from hogeye.core.progress import silent
    from hogeye.training import trainer
    from hogeye.training.pose_model import PoseModel
    from hogeye.training.pose_samples import PoseSamples
    from hogeye.training.renders import Renders

    def stop_at_third(task, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_SAVE_EVERY", 2)
    simulate(tmp_path / "renders", Recipe(0, (116, 116), framing="pose"), 4)
    course = trainer.Course(PoseModel, PoseSamples(Renders(tmp_path / "renders", 4), [], []).batch, 4, 0)
    trainer.train(tmp_path / "whole.pt", course, silent)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(tmp_path / "broken.pt", course, stop_at_third)
    steps = []
    trainer.train(tmp_path / "broken.pt", course, lambda task, done, total: steps.append(done))
    assert steps == [3, 4]
    torch.testing.assert_close(*(torch.load(tmp_path / name)["model"] for name in ("whole.pt", "broken.pt")))
