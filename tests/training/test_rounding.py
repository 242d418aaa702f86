import numpy as np
import pytest

from hogeye.core.progress import silent
from hogeye.models.runtime import Network

torch = pytest.importorskip("torch", reason="needs the `train` extra")


def noise(rng, count):
    return {"crop": rng.integers(0, 256, (count, 16, 16, 3), np.uint8)}


def test_a_rounded_network_answers_as_the_exact_one(tmp_path):
    from hogeye.training.backbone import as_rgb, conv_block, standardised
    from hogeye.training.exporting import export
    from hogeye.training.tuning import Tuning

    class Small(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = conv_block(3, 16, 3, stride=2), conv_block(16, 16, 3)
            self.last = torch.nn.Conv2d(16, 2, 1)

        def forward(self, pictures):
            features = self.first(standardised(as_rgb(pictures)))
            return self.last(features + self.second(features))

    torch.manual_seed(0)
    model, pictures = Small().eval(), noise(np.random.default_rng(999), 64)["crop"]
    exact = model(torch.from_numpy(pictures)).detach().numpy()

    axes, path = {"pictures": [0], "answers": [0]}, tmp_path / "small.onnx"
    export(model, torch.from_numpy(pictures[:2]), path, axes, Tuning(noise, 30, silent))
    assert b"QuantizeLinear" in path.read_bytes()
    assert np.abs(Network(path).run(pictures)[0] - exact).mean() < 0.03 * exact.std()
