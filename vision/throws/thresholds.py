"""The follower's thresholds. Times are seconds of frame time, and lengths are spans of a pig's box."""

from typing import NamedTuple


class Pace(NamedTuple):
    """Shorter waits give prompter verdicts, but more of them are amended, and cost more processor time."""

    rest: float = 0.19  # of stillness, before a verdict
    for_hand: float = 1.2  # for a hand that may still hold or hide the second pig
    for_second_pig: float = 2.0  # with no hand in view, after one pig turned up with no flight seen
    # The most that a pig at rest waits: for a hand beside it to leave; and for the second pig, from the
    # same visit of a hand or from another.
    most_for_hand: float = 2.2
    most_for_visit: float = 3.0
    most_for_second_pig: float = 6.0
    for_covered_pig: float = 4.0  # to be seen again, before it is forgotten
    for_clear_look: float = 0.6  # for a pig that a glance saw, and the close look doesn't
    frame: float = 1 / 45  # between frames that are followed
    glance: float = 0.09  # between glances, while something has stopped that isn't known to be a pig
    idle_glance: float = 0.26  # while a pig is missing, with nothing new in view
    doze: float = 1.0  # of stillness, after which frames are only compared
    dozing_glance: float = 2.0
    background: float = 0.4  # with nothing moving, before the picture becomes the background
    background_with_hand: float = 4.0


class Flying(NamedTuple):
    """Asking less of a flight makes more throws sure, but takes more fingers and shadows for thrown pigs."""

    memory: float = 2.5
    longest: float = 1.5  # before its rest, in which a pig's flight is looked for
    lately: float = 1.0  # before a decision, in which any flight makes handled pigs an unsure throw
    unseen: float = 0.22  # for which a flying thing may go unseen
    speed: float = 60.0  # the most, in spans a second
    topple_speed: float = 8.0
    step: float = 0.25  # A smaller move is a wobble of the box.
    clear: float = 0.65  # from a thing's middle to a hand that surely doesn't hold it
    clear_of_still_hand: float = 0.1
    carried: float = 2.0  # from a hand to a thing that it may carry, if they move in step
    slow_camera: float = 0.06  # between frames
    sure: float = 1.0  # travelled clear of any hand
    sure_by_hand: float = 2.0  # the same, for a pig that ends where a hand could have put it
    lost: float = 2.5  # travelled by a thing that then lands nowhere in sight
    lost_throw: float = 0.45  # A longer pause between frames can hide a hand taking the pigs.
    lost_frames: float = 0.28  # A longer pause between frames can hide a whole flight.


class Reach(NamedTuple):
    """Longer reaches put more down to a hand: fewer imagined throws, but more unsure ones."""

    touch: float = 1.15  # from a pig's middle to a hand that may be holding it
    just_left: float = 0.35  # seconds after a hand, in which a pig that turns up was under it
    together: float = 0.55  # seconds between two pigs that were not set down one at a time
    one_visit: float = 0.9  # seconds between two pigs that one hand let go of together
    slow_visit: float = 1.6  # seconds between two pigs that one hand may have uncovered slowly
    nudge: float = 0.25  # A pig that a hand has slid further than this was handled.
    one_hand: float = 2.2  # between two pigs that one hand could have set down at once
    brief: float = 0.6  # seconds out of sight: too few to be picked up and thrown
    topple: float = 0.6  # A pig that ends further from where it lay has gone somewhere.
    knock: float = 3.0  # the furthest that one pig sends the other under a hand


class Amending(NamedTuple):
    """How long after its verdict a throw may change. Longer, and a bumped table rewrites a finished throw."""

    any_pig: float = 1.0  # Nobody picks up the pigs and has them land again as soon as this.
    second_pig: float = 1.8
    topple: float = 4.0
    usual_roll: float = 1.0  # After a longer one, as in slow motion, the last two times are longer too.


PACE, FLIGHT, REACH, AMENDING = Pace(), Flying(), Reach(), Amending()
