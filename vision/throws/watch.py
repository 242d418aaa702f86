"""Watching the table frame by frame, running each network only when it has something new to see."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from ...core.frames import Frame
from ...core.geometry import Array, Box
from ...core.reading import Reading
from ...core.tray import Tray
from ..scene.model import SceneModel
from ..scene.motion import Snapshot, differ
from ..scene.tray.pen import choose_pen
from .arrivals import Episode
from .changes import Changes, as_backdrop
from .history import History
from .spots import Spot, StillPig, StillPigs

_GLANCE_PAUSE, _DOZING_GLANCE_PAUSE = 0.09, 2.0
_IDLE_GLANCE_PAUSE = 0.26  # with nothing loose in view
_DOZE_AFTER = 1.0  # seconds of stillness
# Seconds of stillness after which the picture becomes the backdrop: with no hand in it, and even with one.
_QUIET, _QUIET_WITH_HAND = 0.4, 4.0
_RELIT = 0.08  # the log of a change in brightness
_STALE_BACKDROP = 8.0  # where something in view never keeps still


class Eye(Protocol):
    """What a follower needs of a Reader."""

    def glance(self, picture: Array, scene: SceneModel, thorough: bool) -> Reading: ...

    def judge(self, pictures: Sequence[Array], scene: SceneModel) -> tuple[Reading, SceneModel]: ...

    def find_trays(self, picture: Array, scene: SceneModel) -> SceneModel: ...

    def changes(self, picture: Array, backdrop: Array, pig_span: float) -> Changes: ...


class Watch:
    def __init__(self, eye: Eye, scene: SceneModel, first: Frame) -> None:
        self._eye, self.scene, self.frame = eye, replace(scene, rules_out=self._rules_out), first
        self._pair: tuple[Box, ...] = ()
        self._still, self.history = StillPigs(), History()
        self.spots: list[Spot] = []
        self.glimpse = Reading()  # the newest glance
        self.loose_pig_times: deque[float] = deque(maxlen=12)  # when a glance showed one on the move
        self._spares: list[Spot] = []  # pigs outside the tray that are not in play
        self._thumbnail, self._backdrop = first.thumbnail, as_backdrop(first.pixels)
        self._relit, self._settled_level = False, _level(self._thumbnail)  # since the last verdict
        self._quiet_frame = self._before_the_move = first
        self.changes = eye.changes(first.pixels, self._backdrop, 0)
        self._changed_at = self._all_seen_at = first.time
        self._glanced_at = self._looked_at = self._searched_at = self._surveyed_at = -math.inf
        self._absence = self._pig_span = 0.0
        self._two_alone: Array | None = None  # the last picture that settled with just two pigs

    @property
    def pigs(self) -> list[StillPig]:
        return self._still.pigs

    @property
    def quiet(self) -> float:
        """For how many seconds nothing has moved."""
        return self.frame.time - self._changed_at

    @property
    def is_dozing(self) -> bool:
        return self.quiet >= _DOZE_AFTER

    def see(self, frame: Frame) -> None:
        self.frame, small = frame, frame.thumbnail
        if changed := differ(small, self._thumbnail):
            self._thumbnail, self._changed_at, self._before_the_move = small, frame.time, self._quiet_frame
            self._relit |= abs(math.log(_level(small) / self._settled_level)) > _RELIT
        self._still.keep(frame)
        # A pig missed in one frame may be found in the next, so a quiet table is looked at now and then.
        due = frame.time - self._glanced_at >= (_DOZING_GLANCE_PAUSE if self.is_dozing else _GLANCE_PAUSE)
        if due or not self.is_dozing:
            self._look(changed, due)
        self._keep_up()

    def _look(self, changed: bool, due: bool) -> None:
        self._still.check()
        if changed or due:
            self._note_changes(comparable=True)
        if self._surveyed_at == -math.inf:
            self._survey()
        if due:
            self._glance()
        for spot in self.spots + self._spares:
            spot.watch(self.frame, self.changes, [pig.box for pig in self.pigs] if due else None)
        if any(spot.vacated for spot in self._spares):
            self._set_spares([spot for spot in self._spares if not spot.vacated])

    def judge(self) -> tuple[Reading, SceneModel, Episode]:
        """A close look at the newest frame; what it would teach; and how its first two pigs came there."""
        self._survey()
        reading, scene = self._eye.judge([self.frame.pixels], self.scene)
        pigs = self._still.add(reading.hogs, self._before_the_move)[:2]
        episode = Episode(self.spots, self.history, self._absence, self._relit, self.frame.pixels, pigs)
        return reading, scene, episode

    def start_episode(
        self, in_play: Sequence[StillPig], spare: Sequence[StillPig], unseen: Sequence[Spot], is_throw: bool
    ) -> None:
        self.spots = [*map(self._spot_of, in_play), *unseen]
        self._absence, self._all_seen_at = 0.0, self.frame.time
        self._set_aside(spare)
        if is_throw:
            self._relit, self._settled_level = False, _level(self._thumbnail)
        if len(self.pigs) >= 2:
            self._two_alone = self.frame.pixels if len(self.pigs) == 2 else None
            self._pair = tuple(pig.box for pig in self.pigs)
            self.scene = replace(self.scene, pig_span=min(box.span for box in self._pair))

    def use_tray(self, finds_tray: bool, drawn: Tray | None) -> None:
        self.scene = replace(self.scene, finds_tray=finds_tray, pen=drawn, tray_search=None)
        self._surveyed_at = self._glanced_at = -math.inf
        self._set_spares([])

    def _note_changes(self, comparable: bool) -> None:
        self.changes = self._eye.changes(self.frame.pixels, self._backdrop, self._pig_span)
        for pig in self.pigs:
            self.changes.clear(pig.box)
        lying = [spot.box for spot in self.spots if not spot.vacated]
        self.history.add(self.frame.time, self.changes, lying, comparable)

    def _rules_out(self, box: Box) -> bool:
        if any(box.shared_area(spare.box) > 0.6 * box.area for spare in self._spares):
            return True
        is_huge = box.span > 2 * max((pig.span for pig in self._pair), default=math.inf)
        return self.changes.is_in_hand(box) or (is_huge and self.changes.is_a_hand(box))

    def _glance(self) -> None:
        self._glanced_at = now = self.frame.time
        explained = all(any(thing.shared_area(pig.box) for pig in self.pigs) for thing in self.changes.things)
        if not explained or (len(self.pigs) < 2 and now - self._looked_at >= _IDLE_GLANCE_PAUSE):
            # A search costs three quick looks, so it is made once each time that the picture comes to rest.
            thorough = not self._pair or (self.quiet > 0 and self._searched_at < self._changed_at)
            self._looked_at, self._searched_at = now, now if thorough else self._searched_at
            self.glimpse = self._eye.glance(self.frame.pixels, self.scene, thorough)
            found = self._still.add(self.glimpse.hogs, self._before_the_move)
            if any(pig.since == now and not self.changes.hand_near(pig.box, 0.25) for pig in found):
                self.loose_pig_times.append(now)
            # Two pigs that settled are a safer measure than a glance, which may take a fist for a pig.
            spans = (box.span for box in self._pair or [pig.box for pig in found])
            self._pig_span = min(spans, default=self._pig_span)
            self._set_aside(list(filter(self._is_bystander, found)))
        if len(self.pigs) >= len(self.spots):
            self._all_seen_at = now
        self._absence = max(self._absence, now - self._all_seen_at)

    def _is_bystander(self, pig: StillPig) -> bool:
        """A spare pig outside the tray, or a thing that was passed over beside the two in play."""
        if not pig.lay_there or any(
            pig.box.iou(box) > 0.3 for box in (*(spot.box for spot in self.spots), *self._pair)
        ):
            return False
        outside = self.scene.pen is not None and not self.scene.pen.holds(pig.box.centre)
        return outside or (self._two_alone is not None and pig.snapshot.matches(self._two_alone))

    def _spot_of(self, pig: StillPig) -> Spot:
        return Spot(pig.hog, Snapshot(self.frame.pixels, pig.box))

    def _set_aside(self, pigs: Sequence[StillPig]) -> None:
        self._set_spares([*self._spares, *map(self._spot_of, pigs)])
        self._still.pigs = [pig for pig in self.pigs if pig not in pigs]

    def _set_spares(self, spares: list[Spot]) -> None:
        self._spares = spares

    def _survey(self, despite_hand: bool = False) -> bool:
        """Look for the tray, if anything has changed since the last look. Tells whether it has been moved."""
        pen, changes = self.scene.pen, self.changes
        covered = changes.hand_near(pen.box, 0) if pen else changes.hands.mean() > 0.05
        if (
            not self.scene.finds_tray
            or self._surveyed_at >= self._changed_at
            or (covered and not despite_hand)
        ):
            return False
        scene, self._surveyed_at = self._eye.find_trays(self.frame.pixels, self.scene), self.frame.time
        found = choose_pen(scene.trays, [pig.box for pig in self.pigs], pen)
        # A hand may bend the outline, but can't shift the whole of it.
        if (moved := bool(pen and found and found.is_shifted(pen))) or not covered:
            self.scene = replace(scene, pen=found)
        return moved

    def _keep_up(self) -> None:
        """Take the table's look, and the tray's place, from a picture in which nothing is going on."""
        frame, hand, taken_at = self.frame, self.changes.has_hand, self._quiet_frame.time
        settled = self.quiet >= _QUIET and taken_at <= self._changed_at
        # The rim of a nudged tray may pass for a hand.
        settled = settled and (not hand or self.quiet >= _QUIET_WITH_HAND or self._survey(despite_hand=True))
        stale = frame.time - taken_at > _STALE_BACKDROP * (3 if hand else 1) and not self.history.hops
        if settled or stale or self.scene.background is None:
            self._backdrop, self._quiet_frame = as_backdrop(frame.pixels), frame
            self._note_changes(comparable=False)
            self.scene = self.scene.having_seen(frame.pixels, [pig.box for pig in self.pigs])
            self._surveyed_at = min(self._surveyed_at, taken_at) if hand else self._surveyed_at
            self._survey()


def _level(small: Array) -> float:
    return float(np.median(small[::3, ::3])) + 10
