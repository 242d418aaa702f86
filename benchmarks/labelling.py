"""Times import, export and the studio on 1,000 and 10,000 pictures, and kills imports. It needs Chromium."""

import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from playwright.sync_api import sync_playwright
from served import HOGEYE

from hogeye.datasets.collection import Collection
from hogeye.datasets.formats.names import Format
from hogeye.datasets.labels import Status

# Milliseconds from the key to the frame after the next picture has been decoded.
NEXT_PICTURE = """async () => {
  const [start, last] = [performance.now(), document.body.dataset.picture];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  while (["", last].includes(document.body.dataset.picture)) await new Promise(requestAnimationFrame);
  await document.querySelector("#canvas image").decode();
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def timed(*arguments: object) -> str:
    start = time.perf_counter()
    subprocess.run([HOGEYE, "dataset", *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return f"{time.perf_counter() - start:.1f} s"


def make_source(folder: Path, count: int) -> None:
    folder.mkdir()
    (folder / "classes.txt").write_text("side\n")
    for number in range(count):
        cells = np.random.default_rng(number).integers(0, 255, (9, 16, 3), np.uint8)
        cv2.imwrite(
            folder / f"r{number // 50}_{number}.jpg",
            cv2.resize(cells, (1280, 720)),
            [cv2.IMWRITE_JPEG_QUALITY, 70],
        )
        (folder / f"r{number // 50}_{number}.txt").write_text("0 0.5 0.5 0.05 0.1\n")


def time_studio(dataset: Path) -> None:
    collection = Collection(dataset)
    for picture in collection.pictures(most=200):
        collection.label(picture.id, picture.version, picture.labels, Status.PROPOSED)
    with sync_playwright() as playwright:
        page, start = (
            playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
            time.perf_counter(),
        )
        command = [HOGEYE, "label", dataset, "--port", "0", "--no-browser", "--data-dir", dataset.parent]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout
                page.goto(next(word for word in process.stdout.readline().split() if word.startswith("http")))
                page.locator("#canvas rect").wait_for()
                print(f"  From `hogeye label` to its first picture: {time.perf_counter() - start:.2f} s")
                delays = [page.wait_for_timeout(250) or page.evaluate(NEXT_PICTURE) for _ in range(60)]
                print(
                    f"  Next picture: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
                )
                start = time.perf_counter()
                page.get_by_role("link", name="Grid").click()
                page.wait_for_load_state()
                print(f"  The grid: {time.perf_counter() - start:.2f} s")
            finally:
                process.kill()


def kill_imports(source: Path, dataset: Path, count: int, kills: int = 10) -> None:
    """Each must leave all of its pictures, or none."""
    sizes, rng = [], random.Random(0)
    for kill in range(kills):
        with subprocess.Popen(
            [HOGEYE, "dataset", "import", source, "--into", into := dataset / str(kill)],
            stdout=subprocess.DEVNULL,
        ) as process:
            while not (into / "pictures").exists():
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.4))
            process.kill()
        sizes.append(sum(picture.path.exists() for picture in Collection(into).pictures()))
    print(f"  {kills} imports killed: {sizes.count(0)} left nothing, {sizes.count(count)} left all")


def main() -> None:
    for count in (1000, 10_000):
        with TemporaryDirectory() as scratch:
            source, dataset = Path(scratch, "source"), Path(scratch, "dataset")
            make_source(source, count)
            print(f"{count:,} pictures of 720p\n  import:", timed("import", source, "--into", dataset))
            print(" ", *(f"{command}: {timed(command, dataset)};" for command in ("split", "stats", "check")))
            print(
                "  export",
                *(
                    f"{kind}: {timed('export', dataset, '--format', kind, '--out', Path(scratch, kind))};"
                    for kind in Format
                ),
            )
            os.sync()  # or the exports would still be on their way to the disk
            time_studio(dataset)
            if count == 1000:
                kill_imports(source, Path(scratch, "killed"), count)


if __name__ == "__main__":
    main()
