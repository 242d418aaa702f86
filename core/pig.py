"""How the figurine rests. Its own frame is x forward, y left, z up, in millimetres."""

import numpy as np

from ..rules.hogs import Pose
from .geometry import unit

LENGTH = 24.0

# The direction away from the table, in the pig's own frame: faces of the sculpt's convex hull.
# Where a side has several, it is their middle as real pigs, seen from overhead, were found to lie.
RESTING_UP = {
    Pose.SIDE: unit(np.array([0.14, 0.96, -0.23])),
    Pose.SIDE_DOT: unit(np.array([0.16, -0.98, -0.07])),
    Pose.RAZORBACK: unit(np.array([-0.07, -0.03, -1.0])),
    Pose.TROTTER: unit(np.array([0.0, 0.0, 1.0])),
    Pose.SNOUTER: unit(np.array([-0.71, -0.09, 0.69])),
    Pose.LEANING_JOWLER: unit(np.array([-0.67, -0.65, 0.36])),
}

# How far, in degrees, a resting pig's up strays from that. On its side it can rock between three faces.
RESTING_SLACK = dict.fromkeys(RESTING_UP, 3.0) | {Pose.SIDE: 12.0, Pose.SIDE_DOT: 12.0}
