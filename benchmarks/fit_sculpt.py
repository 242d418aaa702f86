"""Fits the sculpt to real pigs, and prints its parts: python benchmarks/fit_sculpt.py PHOTOS..."""

import sys
from pathlib import Path

from hogeye.cli.output import progress_bars
from hogeye.core.photos import photos_in, read_photo
from hogeye.models.crop_network import CropNetwork
from hogeye.models.runtime import CROP_NETWORK_FILE, SHIPPED_WEIGHTS
from hogeye.training.sculpt_fit import fit_sculpt, trace_silhouette
from hogeye.vision.reader import Reader

MOST_PER_FOLDER = 180


def main() -> None:
    reader, network, silhouettes = Reader(), CropNetwork(SHIPPED_WEIGHTS / CROP_NETWORK_FILE), []
    for photos in map(photos_in, map(Path, sys.argv[1:])):
        for picture in map(read_photo, photos[:: max(1, len(photos) // MOST_PER_FOLDER)]):
            hogs = reader.read(picture).hogs
            if len(hogs) == 1 and (pig := network.look(picture, hogs[0].box)):
                silhouettes.append(trace_silhouette(picture, pig))
    with progress_bars() as progress:
        fit = fit_sculpt(silhouettes, progress)
    print(*(f'"{name}": {part},' for name, part in fit.parts.items()), sep="\n")
    print(f"{fit.silhouettes} silhouettes: {fit.error_before:.2f} mm off before, {fit.error_after:.2f} after")


if __name__ == "__main__":
    main()
