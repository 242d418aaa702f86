"""Finding the repaint under which the crop network reads a few labelled pigs best, with no PyTorch."""

import numpy as np

from ..core.crop import CROP_SIZE
from ..core.geometry import Array
from ..core.repaint import Repaint, hue_turn
from ..models.crop_network import CropNetwork

_PINK = np.array([0.67, 0.7, 1.0])
_GUESSES, _MUTATIONS, _PARENTS = 60, 90, 3
_CRISPNESS_WEIGHT, _WORST_LOG_CHANCE = 3, -5  # One mislabelled pig mustn't decide it.
_MIDDLE = np.s_[:, CROP_SIZE // 2 - 10 : CROP_SIZE // 2 + 10, CROP_SIZE // 2 - 10 : CROP_SIZE // 2 + 10]


def best_repaint(network: CropNetwork, crops: Array, poses: Array) -> Repaint:
    """`poses` has each crop's index in Pose."""
    rng = np.random.default_rng(0)
    skin, table = (part.reshape(-1, 3) / 255 for part in (crops[_MIDDLE], crops[:, :: CROP_SIZE - 1]))

    def rated(repaint: Repaint) -> tuple[float, Repaint]:
        chances, crispness = network.rate(
            repaint.applied_to(crops.reshape(-1, CROP_SIZE, 3)).reshape(crops.shape)
        )
        log_chances = np.log(chances[np.arange(len(poses)), poses] + np.exp(_WORST_LOG_CHANCE))
        return float(log_chances.mean() + _CRISPNESS_WEIGHT * crispness.mean()), repaint

    tried = [rated(Repaint.of(np.eye(3, 4))), *(rated(_guess(skin, table, rng)) for _ in range(_GUESSES))]
    for _ in range(_MUTATIONS):
        tried.sort(key=lambda each: -each[0])
        tried.append(rated(_mutated(tried[rng.integers(_PARENTS)][1], skin.mean(axis=0), rng)))
    return max(tried, key=lambda each: each[0])[1]


def _guess(skin: Array, table: Array, rng: np.random.Generator) -> Repaint:
    kind, gamma = rng.random(), float(np.exp(rng.normal(-0.1, 0.3)))
    skin, table, pink = skin**gamma, table**gamma, _PINK * rng.uniform(0.55, 0.85)
    if kind < 0.4:  # other hues, and paler
        mix = hue_turn(rng.uniform(0, 2 * np.pi))
        mix = (mix + (1 / 3 - mix) * rng.uniform(0, 0.7)) * rng.uniform(0.5, 1.3)
    elif kind < 0.75:  # shades of pink, from any blend of the channels
        blend = rng.normal(0.3, 0.5, 3)
        mix = np.outer(_PINK, blend / np.abs(blend).sum()) * rng.uniform(0.5, 1.3)
    else:  # the blend that best tells the pig from the table, in which a pattern fades, with a little shading
        away = skin.mean(axis=0) - table.mean(axis=0)
        blend = np.linalg.solve(np.cov(skin.T) + np.cov(table.T) + 1e-4 * np.eye(3), away)
        mix = np.outer(pink - rng.uniform(0.1, 0.5, 3), blend / (blend @ away + 1e-9)) + rng.uniform(0, 0.1)
    share = 1 if kind >= 0.75 else rng.uniform(0.5, 1)
    return Repaint.of(np.column_stack([mix, share * (pink - mix @ skin.mean(axis=0))]), gamma)


def _mutated(parent: Repaint, skin: Array, rng: np.random.Generator) -> Repaint:
    """The pig's own colour changes less than the rest."""
    change = rng.normal(0, 0.12, (3, 4)) * (rng.random((3, 4)) < 0.5)
    change[:, 3] = 0.4 * change[:, 3] - change[:, :3] @ skin**parent.gamma
    return Repaint.of(parent.mix + change, parent.gamma * float(np.exp(rng.normal(0, 0.08))))
