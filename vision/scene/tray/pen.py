"""Which of the trays in view is the pigpen."""

import math
from collections.abc import Sequence

from ....core.geometry import Box
from ....core.tray import Tray

_LEAST_SHARE_IF_CUT = 0.15  # of the picture, for an empty tray that runs out of it
_LEAST_PIGS_ACROSS = 2.5  # anything smaller is a cup or a lid for something else


def choose_pen(trays: Sequence[Tray], pigs: Sequence[Box], last: Tray | None = None) -> Tray | None:
    """The one with the most pigs; then the `last` pen; then the largest that is wholly in view."""

    def held(tray: Tray) -> int:
        return sum(tray.holds(pig.centre) for pig in pigs)

    def is_fit(tray: Tray) -> bool:
        roomy = all(tray.box.span > _LEAST_PIGS_ACROSS * pig.span for pig in pigs)
        in_view = not tray.runs_out_of_view or tray.area > _LEAST_SHARE_IF_CUT * math.prod(tray.size)
        return roomy and (in_view or held(tray) > 0)

    def merit(tray: Tray) -> tuple[float, ...]:
        return (
            held(tray),
            last is not None and last.box.iou(tray.box) > 0.5,
            not tray.runs_out_of_view,
            tray.area,
        )

    return max(filter(is_fit, trays), key=merit, default=None)
