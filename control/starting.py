"""Gets from a menu or a death to a flying bird, and finds out by trying what that takes."""

from collections import deque
from collections.abc import Iterator

from control.rig import Rig
from records.box import Box
from records.calibration import Action, Controls
from records.devices import Image
from records.scene import Phase
from vision.layout import changed_share, find_buttons, was_stirred
from vision.scenes import SceneReader

TAP_EVERY_S = 0.32
_USUAL_WAIT_S = 4.5
_QUIET_S = 1.5
_LONGEST_SINK_S = 2.0
_GETTING_GOING_S = 0.25
"""A floaty bird that has only just appeared seems to be at rest."""
_LONGEST_FALL_S = 7.0
_MOVING_PX_PER_S = 25


def guesses(rig: Rig, panel: Box, known: tuple[Action, ...]) -> Iterator[Action]:
    """What might leave the screen that is showing, from the harmless to the far-fetched."""
    if "enter" not in known:
        yield "enter"
    yield from find_buttons(rig.snapshot(), panel)
    yield panel.centre
    yield from (key for key in ("r", "space") if key not in known)


def stirs(rig: Rig, action: Action) -> bool:
    """Make the action, and tell whether the game reacted."""
    earlier = rig.snapshot()
    rig.wait(0.3)
    before = rig.snapshot()
    rig.tap(action)
    rig.wait(0.3)
    return was_stirred(earlier, before, rig.snapshot())


class Starter:
    def __init__(self, rig: Rig, reader: SceneReader, controls: Controls, panel: Box) -> None:
        """It clicks only inside `panel`, and on the points in `controls`."""
        self._rig, self._reader, self.panel = rig, reader, panel
        self.controls = controls
        self.waiting_views: deque[Image] = deque(maxlen=3)
        """The screen before each of the last flaps: most often the game's menu."""

    def start_as_usual(self) -> bool:
        """With the known controls. True as soon as the bird answers a flap."""
        return self._flap_for(_USUAL_WAIT_S, self.controls.restart) or self._keep_quiet()

    def start_by_guessing(self, until_s: float) -> bool:
        """A guess that works becomes one of the controls."""
        known = self.controls.restart
        for action in guesses(self._rig, self.panel, (self.controls.flap, *known)):
            if self.start_with(action):
                return True
            if self._rig.now() > until_s:
                break
        return False

    def start_with(self, action: Action) -> bool:
        # Some games want it twice: once to close a message, and once to start.
        for _ in range(2):
            if not stirs(self._rig, action):
                return False
            if self._flap_for(3.0, ()):
                self.controls = self.controls.after(action)
                return True
        return False

    def _flap_for(self, seconds: float, extras: tuple[Action, ...]) -> bool:
        until_s = self._rig.now() + seconds
        if self._watch(0.1):
            return True
        while self._rig.now() < until_s:
            for extra in extras:
                self._rig.tap(extra)
                if self._watch(0.18):
                    return True
            if self._flap() or (extras and self._flap()):
                return True
        return False

    def _keep_quiet(self) -> bool:
        """The flaps may be holding a live bird against the ceiling, or far above the screen."""
        began_s, latest = self._rig.now(), self._rig.snapshot()
        patience_s = _QUIET_S
        while self._rig.now() < began_s + patience_s:
            if self._watch(0.03):
                return True
            motion = self._reader.life.motion()
            if motion and motion[1] > _MOVING_PX_PER_S and self._flap():
                return True
            earlier, latest = latest, self._rig.snapshot()
            if not motion and changed_share(earlier, latest) > 0.015:
                patience_s = min(max(self._rig.now() - began_s + 0.5, _QUIET_S), _LONGEST_FALL_S)
        # A bird that did fall has ended a life, so the usual start may work now.
        return patience_s > _QUIET_S and self._flap_for(2.0, self.controls.restart)

    def _let_sink(self) -> bool:
        """A flap from high up would answer out of sight. True if the last one did answer."""
        began_s, high = self._rig.now(), False
        while (waited_s := self._rig.now() - began_s) < _LONGEST_SINK_S:
            if motion := self._reader.life.motion():
                y, speed = motion
                high = y + 0.15 * speed < self.panel.top + 0.38 * self.panel.height
                if not high or (abs(speed) < _MOVING_PX_PER_S and waited_s > _GETTING_GOING_S):
                    break
                high = speed < 0
            elif not high:
                break
            if self._watch(0.01):
                return True
        return False

    def _flap(self) -> bool:
        if self._let_sink():
            return True
        self.waiting_views.append(self._rig.snapshot())
        self._reader.life.pressed(self._rig.tap(self.controls.flap))
        return self._watch(TAP_EVERY_S)

    def _watch(self, seconds: float) -> bool:
        until_s = self._rig.now() + seconds
        while self._rig.now() < until_s:
            if self._reader.read(self._rig.next_shot()).phase is Phase.PLAYING:
                return True
        return False
