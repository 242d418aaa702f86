"""The figurine's shape, and how it rests. Its own frame is x forward, y left, z up, in millimetres."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..rules.hogs import Pose
from .geometry import Array, unit

LENGTH = 24.0
MIDDLE = (0, 0, 7.5)

# The direction away from the table, in the pig's own frame: stable faces of the sculpt's convex hull.
RESTING_UP = {
    Pose.SIDE: unit(np.array([0.22, 0.96, -0.2])),
    Pose.SIDE_DOT: unit(np.array([0.18, -0.98, -0.03])),
    Pose.RAZORBACK: unit(np.array([-0.06, -0.06, -1.0])),
    Pose.TROTTER: unit(np.array([0.0, 0.0, 1.0])),
    Pose.SNOUTER: unit(np.array([-0.73, -0.13, 0.67])),
    Pose.LEANING_JOWLER: unit(np.array([-0.68, -0.63, 0.37])),
}

# Real pigs rest within 4 degrees of those, but for the jowler, which was measured leaning a little less.
REAL_UP = RESTING_UP | {Pose.LEANING_JOWLER: unit(np.array([-0.71, -0.56, 0.43]))}

# How far, in degrees, a resting pig's up strays from that. Each side has a second, smaller face to lie on.
# A jowler leans on an ear, which bends.
RESTING_SLACK = dict.fromkeys(RESTING_UP, 3.0) | {
    Pose.SIDE: 9.0,
    Pose.SIDE_DOT: 9.0,
    Pose.LEANING_JOWLER: 6.0,
}


class Face(NamedTuple):
    """One way that a pig rests unaided."""

    pose: Pose
    up: Array
    share: float  # of the pigs in that pose
    slack: float  # degrees by which one pig's up strays from it, in one direction
    is_rare: bool = False


RESTING_FACES = (
    Face(Pose.SIDE, REAL_UP[Pose.SIDE], 0.85, 4.5),
    Face(Pose.SIDE, unit(np.array([0.08, 0.99, 0.1])), 0.15, 4.5),
    Face(Pose.SIDE_DOT, REAL_UP[Pose.SIDE_DOT], 0.9, 4.5),
    Face(Pose.SIDE_DOT, unit(np.array([0.23, -0.92, -0.31])), 0.1, 4.5, is_rare=True),
    Face(Pose.RAZORBACK, REAL_UP[Pose.RAZORBACK], 0.95, 3.0),
    Face(Pose.RAZORBACK, unit(np.array([0.17, -0.56, -0.81])), 0.05, 4.5, is_rare=True),
    Face(Pose.TROTTER, REAL_UP[Pose.TROTTER], 1.0, 3.0),
    Face(Pose.SNOUTER, REAL_UP[Pose.SNOUTER], 1.0, 3.0),
    Face(Pose.LEANING_JOWLER, REAL_UP[Pose.LEANING_JOWLER], 1.0, 6.0, is_rare=True),
)

# A snouter and a leaning jowler differ by a lean along this line.
LEAN = unit(RESTING_UP[Pose.SNOUTER] - RESTING_UP[Pose.LEANING_JOWLER])


@cache
def balls() -> Array:
    """The shape as overlapping balls: rows of x, y, z and radius, from datasets/sim/balls.py."""
    return np.load(Path(__file__).with_name("pig_balls.npy"))
