from contextlib import closing
from itertools import islice

import cv2

from hogeye.core.photos import read_photo
from hogeye.core.video import Video
from hogeye.core.video_writing import write_video
from hogeye.datasets.collection import Collection
from hogeye.server.settings import Settings
from hogeye.server.studio.intake import Intake
from hogeye.vision.capture.sources import DEMO_CLIP


def test_a_mirrored_videos_pigs_reach_the_dataset_the_right_way_round(reader, tmp_path, demo_picture):
    frames = islice(Video.from_file(DEMO_CLIP).frames(), 84, 108, 4)
    write_video(video := tmp_path / "selfie.mp4", (frame.unmirrored() for frame in frames), "ultrafast")
    with closing(Collection(tmp_path / "set", create=True)) as collection:
        Intake(collection, lambda: reader, None, Settings()).add_file(video, (video.name,))
        [pixels] = (read_photo(picture.path) for picture in collection.pictures())
    assert cv2.absdiff(pixels, demo_picture).mean() < 3 < cv2.absdiff(pixels[:, ::-1], demo_picture).mean()
