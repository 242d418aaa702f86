"""A plain install, away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    """A git repository of the working tree, a wheel built from it, and an empty environment."""
    folder = tmp_path_factory.mktemp("install")
    listing = subprocess.check_output(["git", "ls-files", "-coz", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "source" / name)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy"],
    ):
        run("git", *step, cwd=folder / "source")
    run(sys.executable, "-m", "build", "--outdir", "dist", "source", cwd=folder)
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, workshop):
    pip = workshop / "venv/bin/pip"
    target = (
        next(workshop.glob("dist/*.whl"))
        if request.param == "wheel"
        else f"git+{(workshop / 'source').as_uri()}"
    )
    run(pip, "install", target, cwd=workshop)
    yield workshop / "venv/bin/hogeye"
    run(pip, "uninstall", "--yes", "hogeye", cwd=workshop)


def test_the_demo_is_scored_on_the_page(installed, play, page):
    page.goto(play("--source", "demo", program=[installed]).address)
    expect(page.locator("#phase")).to_contain_text("The video has ended")
    expect(page.locator("#verdict .total")).to_have_text("35")
    expect(page.locator("#verdict .outcome")).to_have_text("Super Pig")
    expect(page.locator("#throws b")).to_have_text(["2", "5", "11"])
    expect(page.locator("#throws strong")).to_contain_text(["Pigtastrophe", "Partial Success", "Success"])
    pixels = "document.getElementById('picture').getContext('2d').getImageData(0, 0, 1280, 720).data"
    count_cream = f"{pixels}.filter((red, at, all) => at % 4 == 0 && red == 255 && all[at + 1] == 243).length"
    assert page.evaluate(count_cream) > 300, "no outlines or names on the picture"


@pytest.mark.parametrize(("command", "extra"), [("simulate", "[sim]"), ("train", "[train]")])
def test_a_command_names_the_extra_that_it_needs(installed, hogeye, tmp_path, command, extra):
    done = hogeye(command, tmp_path, program=installed)
    [line] = done.errors
    assert done.status == 1 and extra in line
