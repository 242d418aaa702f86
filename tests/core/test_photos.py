import numpy as np
import pillow_heif
import pytest
from PIL import Image

from hogeye.core import photos
from hogeye.core.errors import HogEyeError
from hogeye.core.photos import photos_in, read_photo

pillow_heif.register_heif_opener()


@pytest.fixture
def rgb():
    rows, columns = np.indices((64, 96))
    return np.dstack([rows * 3, columns * 2, np.full_like(rows, 60)]).astype(np.uint8)


def assert_shows(path, rgb):
    assert np.abs(read_photo(path)[..., ::-1].astype(int) - rgb).mean() < 3


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.JPG", "RGB"),
        ("a.jpg", "CMYK"),
        ("cochon é 豚.png", "RGBA"),
        ("a.webp", "RGB"),
        ("a.heic", "RGB"),
        ("a.tif", "RGB"),
    ],
)
def test_each_format_gives_the_same_picture(tmp_path, rgb, name, mode):
    Image.fromarray(rgb).convert(mode).save(tmp_path / name, quality=95)
    assert_shows(tmp_path / name, rgb)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_a_photo_taken_sideways_comes_out_upright(tmp_path, rgb, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(rgb)).save(tmp_path / f"a.{suffix}", exif=exif.tobytes(), quality=95)
    assert_shows(tmp_path / f"a.{suffix}", rgb)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_a_cut_off_photo_is_refused_quietly(tmp_path, suffix, capfd):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(HogEyeError, match="cut off"):
        read_photo(path)
    assert capfd.readouterr().err == ""


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_too_many_pixels_are_refused(tmp_path):
    Image.new("1", (12_000, 11_000)).save(tmp_path / "a.png")
    with pytest.raises(HogEyeError, match=f"{photos.MAX_MEGAPIXELS} megapixels"):
        read_photo(tmp_path / "a.png")


def test_a_folder_lists_its_photos_and_nothing_else(tmp_path):
    for name in ("b.JPG", "a.png", "._a.png", ".DS_Store", "notes.txt", "sub/c.heic", ".trash/d.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert photos_in(tmp_path) == [tmp_path / name for name in ("a.png", "b.JPG", "sub/c.heic")]
