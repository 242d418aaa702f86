"""The README's examples, as they are printed. tests/test_install.py follows its way of installing."""

import re
import shlex
import shutil
from pathlib import Path

import cv2
import httpx
import pytest

from hogeye.datasets.collection import Collection, Incoming
from hogeye.datasets.labels import LabelledHog, Labels
from hogeye.vision.capture.sources import DEMO_CLIP

ROOT = Path(__file__).parents[1]
EXAMPLES = re.findall(r"^hogeye (.*?) +# (.*)$", (ROOT / "README.md").read_text("utf-8"), re.M)
SHOWN = {"read": '"total": 11', "replay": "Throw 4 at", "evaluate": "100", "score": "11, Success"}


@pytest.fixture
def home(tmp_path, monkeypatch, demo_picture, reader):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("roll.jpg", demo_picture)
    shutil.copy(DEMO_CLIP, "game.mp4")
    labels = Labels(hogs=[LabelledHog(pose=hog.pose, box=hog.box) for hog in reader.read(demo_picture).hogs])
    picture = Incoming.of(Path("roll.jpg"), demo_picture, "roll.jpg", "", labels=labels)
    Collection(Path("my-pigs"), create=True).add([picture])


def test_the_examples_are_found():
    assert {example.split()[0] for example, _ in EXAMPLES} >= {"play", "label", *SHOWN}


@pytest.mark.parametrize("example", [example for example, _ in EXAMPLES if "--lan" not in example])
def test_an_example_runs(home, hogeye, play, example):
    command, *arguments = shlex.split(example)
    if command in ("play", "label"):
        assert httpx.get(play(*arguments, command=command).address, trust_env=False).status_code == 200
    else:
        done = hogeye(command, *arguments)
        assert done.status == 0 and SHOWN.get(command, "") in done.out


def test_every_link_in_the_docs_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            if heading:
                titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
                assert heading in slugs, (page, target, heading)
