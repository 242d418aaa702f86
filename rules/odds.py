"""How often thrown pigs land each way.

From the 6,000 throws of J. C. Kern (2006), "Pig Data and Bayesian Inference on Multinomial Probabilities".
"""

from .hogs import Pose

_COUNTS = {
    Pose.SIDE: 4180,
    Pose.SIDE_DOT: 3607,
    Pose.RAZORBACK: 2674,
    Pose.TROTTER: 1057,
    Pose.SNOUTER: 363,
    Pose.LEANING_JOWLER: 73,
}

# Of the pigs that landed apart.
POSE_SHARES = {pose: count / sum(_COUNTS.values()) for pose, count in _COUNTS.items()}
TOUCHING_SHARE = 23 / 6000

# The throws, by their Pass the Pigs points, from the worst up. None is for touching.
THROW_COUNTS = {None: 23, 0: 1279, 1: 1304, 5: 2337, 10: 508, 15: 171, 20: 373, 25: 2, 40: 2, 60: 1}
