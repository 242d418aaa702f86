import io
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from hogeye.datasets.collection import Collection


@pytest.fixture
def photo():
    """A JPEG of 200 by 100 when upright, which differs for each seed."""

    def made(seed=0, orientation=1, brighter=0):
        cells = np.random.default_rng(seed).integers(0, 200, (5, 10, 3), np.uint8) + np.uint8(brighter)
        image, file, exif = Image.fromarray(cells).resize((200, 100)), io.BytesIO(), Image.Exif()
        exif[0x112] = orientation
        image.rotate({1: 0, 6: 90, 8: -90}[orientation], expand=True).save(file, "jpeg", exif=exif)
        return file.getvalue()

    return made


@pytest.fixture
def lay_out(tmp_path):
    def write(files, folder="source"):
        for name, content in files.items():
            (path := tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / folder

    return write


@pytest.fixture
def pictures_in():
    def read(folder):
        with closing(Collection(folder)) as collection:
            return collection.pictures()

    return read
