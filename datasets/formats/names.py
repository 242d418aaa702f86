"""The formats that can be exported. They stand apart so that the command line can list them without NumPy."""

from enum import StrEnum


class Format(StrEnum):
    YOLO = "yolo"
    COCO = "coco"
    VOC = "voc"
    LABEL_STUDIO = "label-studio"
