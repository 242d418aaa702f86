"""Times stock YOLO26n on the JPEGs in a folder, in each export. benchmarks/speed.py runs this.

Its weights are random, since the trained ones would have to be downloaded. The arithmetic is the same.
"""

import json
import os
import sys
import time
from pathlib import Path
from statistics import mean, median

from material import FOLDER

(HOME := FOLDER / "peer").mkdir(parents=True, exist_ok=True)
os.environ.update(
    YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(HOME), YOLO_VERBOSE="false",
    ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1",
)  # fmt: skip

import cv2  # noqa: E402
import torch  # noqa: E402
from ultralytics import YOLO  # noqa: E402

torch.set_flush_denormal(True)  # Random weights make tiny numbers, which are slow.
SIZE = (384, 640)
EXPORTS = {"torch": "yolo26n.pt", "onnx": "yolo26n.onnx", "openvino": "yolo26n_openvino_model"}


def timed(kind: str, photos: list[Path]) -> dict[str, float]:
    if not (path := HOME / EXPORTS[kind]).exists():
        if kind == "torch":
            YOLO("yolo26n.yaml").save(path)
        else:
            YOLO(HOME / EXPORTS["torch"]).export(format=kind, imgsz=SIZE)
    model, boxes, files = YOLO(path, task="detect"), [], []
    for photo in photos[:10] + photos:
        torch.set_num_threads(1)
        start, picture, decoded = time.perf_counter(), cv2.imread(photo), time.perf_counter()
        model.predict(picture, imgsz=SIZE, verbose=False)
        boxes.append(time.perf_counter() - decoded)
        files.append(time.perf_counter() - start)
    return {"median": median(boxes[10:]), "mean": mean(boxes[10:]), "file": mean(files[10:])}


if __name__ == "__main__":
    print(json.dumps(timed(sys.argv[1], sorted(Path(sys.argv[2]).rglob("*.jpg"))[::5])))
