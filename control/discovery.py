"""Presses blindly until something on the screen flies: finds the flap's input and the bird."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from control.rig import Rig
from control.starting import guesses, stirs
from records.box import Box
from records.calibration import MAX_RESTART_ACTIONS, Action, BirdLook, Controls
from vision.bird_learning import learn_bird
from vision.bird_search import Film, find_bird
from vision.layout import find_panel, whole


class Rhythm(NamedTuple):
    """Uneven, so that no animation keeps time with it by chance."""

    lead_s: float
    pauses_s: tuple[float, ...]


# Birds differ fivefold in how often they must flap, and a floaty one soon rises out of sight.
_BRISK = Rhythm(0.0, (0.45, 0.33, 0.65, 0.38, 0.55, 0.35))
_RAPID = Rhythm(0.0, (0.3, 0.42, 0.26, 0.36, 0.48, 0.3, 0.3))
_SLOW = Rhythm(0.6, (1.25, 1.0, 1.4, 0.4))
_LANDING_S = 3.5


def click_panel(rig: Rig) -> Box:
    """The part of the box in which a click cannot be on the page around the game."""
    frame = rig.snapshot()
    return find_panel(frame) or whole(frame)


class BirdHunt:
    def __init__(self, rig: Rig, panel: Box | None = None) -> None:
        self._rig, self._panel = rig, panel

    def run(
        self, flap: Action | None, restart: tuple[Action, ...], seconds: float, clicks: bool = False
    ) -> tuple[Controls, BirdLook] | None:
        """With neither a `flap` nor `clicks`, it tries both Space and a click."""
        until_s = self._rig.now() + seconds
        for controls, rhythm in self._attempts(flap, restart, clicks):
            if bird := self._try(controls.flap, rhythm):
                return controls, bird
            if self._rig.now() > until_s:
                break
        return None

    def _try(self, flap: Action, rhythm: Rhythm) -> BirdLook | None:
        rig, film = self._rig, Film(*self._rig.size)
        presses_s: list[float] = []
        first = rig.next_shot()
        for pause_s in (rhythm.lead_s, *rhythm.pauses_s):
            until_s = rig.now() + pause_s
            while (shot := rig.next_shot()).time_s < until_s:
                film.add(shot)
            if len(presses_s) > 1 and shot.image is first.image:
                return None
            if len(presses_s) < len(rhythm.pauses_s):
                presses_s.append(rig.tap(flap))
        sighting = find_bird(film, presses_s)
        if sighting is None:
            return None
        flying = [shot for shot in film.shots if sighting.from_s <= shot.time_s <= sighting.to_s]
        return learn_bird(flying, sighting.x, sighting.track, sighting.radius)

    def _attempts(
        self, flap: Action | None, restart: tuple[Action, ...], clicks: bool
    ) -> Iterator[tuple[Controls, Rhythm]]:
        """Before each one, it does what might have left a title or a score screen."""
        rig = self._rig
        for rhythm, other_rhythm in cycle([(_BRISK, _RAPID), (_SLOW, _BRISK)]):
            panel = self._panel or click_panel(rig)
            # Above the middle, where a score screen seldom has a button.
            click = panel.centre[0], panel.top + round(0.3 * panel.height)
            flaps: list[Action] = [flap] if flap else [click] if clicks else ["space", click]
            # The first flaps may only clear a score screen, and a click may only give the focus.
            tries = [(flaps[0], rhythm), (flaps[0], other_rhythm)]
            tries += [(each, rhythm) for each in flaps[::-1] if len(flaps) > 1]
            for each, beat in tries:
                for action in restart:
                    stirs(rig, action)
                yield Controls(flap=each, restart=restart), beat
            for action in guesses(rig, panel, (*flaps, *restart)):
                if not stirs(rig, action):
                    continue
                opened = (action, *restart)[:MAX_RESTART_ACTIONS]
                for each in flaps:
                    yield Controls(flap=each, restart=opened), _BRISK
                # It may have opened a game whose bird has by now flown off the top.
                for _ in range(2):
                    rig.wait(_LANDING_S)
                    if stirs(rig, action):
                        rig.tap(action)
                        yield Controls(flap=flaps[0], restart=opened), _SLOW
                        break
            if not flap and not clicks:
                yield Controls(flap="up", restart=restart), rhythm
