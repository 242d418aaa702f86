"""Unpacking a zip, within limits."""

import shutil
import zlib
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from ...core.errors import HogEyeError
from ...core.progress import Progress

MOST_FILES, MOST_GIGABYTES = 500_000, 50
# Pictures hardly shrink, so a dataset that unpacks to much more than its zip is none.
_MOST_GROWTH, _ALWAYS_ALLOWED = 20, 200e6
_UTF8_NAME = 0x800


def unpack(path: Path, folder: Path, progress: Progress) -> None:
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
            _check_size(path, folder, len(members), sum(member.file_size for member in members))
            for done, member in enumerate(members, 1):
                # macOS writes UTF-8 without saying so.
                name = (
                    member.filename
                    if member.flag_bits & _UTF8_NAME
                    else member.filename.encode("cp437").decode("utf-8", "replace")
                )
                member.filename = name.replace("\\", "/")
                if member.filename.startswith("/") or ".." in PurePosixPath(member.filename).parts:
                    raise HogEyeError(f"{path}: refused, since {name} points outside its folder")
                archive.extract(member, folder)  # which writes no more than the stated size
                progress("Unpacking", done, len(members))
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise HogEyeError(f"{path}: not a folder or a zip that can be unpacked ({error})") from error


def _check_size(path: Path, folder: Path, files: int, size: int) -> None:
    if files > MOST_FILES or size > min(
        MOST_GIGABYTES * 1e9, _ALWAYS_ALLOWED + _MOST_GROWTH * path.stat().st_size
    ):
        raise HogEyeError(
            f"{path}: refused, since it unpacks to {files} files and {size / 1e6:.0f} MB; "
            "unpack it yourself if you trust it"
        )
    if size > shutil.disk_usage(folder).free:
        raise HogEyeError(f"{path}: there isn't room to unpack its {size / 1e6:.0f} MB in {folder.parent}")
