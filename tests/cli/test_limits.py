"""Past a stated limit, a command refuses with one line, within a cap on its memory and processor time."""

import io
import resource
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

MEGABYTES, SECONDS = 700, 20
LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)
ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))


def vast_png():
    file = io.BytesIO()
    Image.new("RGB", (8, 8)).save(file, "png")
    content = file.getvalue()
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.fixture
def refusal(installed_command):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    def run(*arguments):
        done = subprocess.run([installed_command, *arguments], capture_output=True, text=True, preexec_fn=cap)
        [line] = done.stderr.splitlines()
        assert (done.returncode, done.stdout) == (1, "")
        return line

    return run


def write(path, content):
    with path.open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    ("content", "cause"), [(vast_png(), "120 megapixels"), (10**9, "500 MB")], ids=["pixels", "bytes"]
)
def test_a_photo(refusal, tmp_path, content, cause):
    assert cause in refusal("read", write(tmp_path / "a.png", content))


def test_a_video(refusal, tmp_path, encode):
    path = encode(tmp_path / "a.avi", [(0, np.zeros((6000, 8000, 3), np.uint8))], "mjpeg", "yuvj420p")
    assert "40 megapixels" in refusal("replay", path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", 10**9, "200 MB"),
        ("a.json", "[" * 100_000, "recursion"),
        (
            "a.xml",
            f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><annotation>&e11;</annotation>',
            "amplification",
        ),
        ("data.yaml", "names: " + "[" * 10_000, "recursion"),
        ("data.yaml", "names: [side]\n" + "- x\n" * 100_000, "0.2 MB"),
        ("data.yaml", LAUGHS + "names: [*a11]", "must list poses"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_annotations(refusal, tmp_path, name, content, cause):
    (source := tmp_path / "source").mkdir()
    Image.new("RGB", (8, 8)).save(source / "a.jpg")
    write(source / name, content)
    assert cause in refusal("dataset", "import", source, "--into", tmp_path / "set")
