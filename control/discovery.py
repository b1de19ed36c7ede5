"""Presses blindly until something on the screen flies: finds the flap's input and the bird."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from control.rig import Rig
from control.starting import guesses, stirs
from records.box import Box
from records.calibration import Action, BirdLook, Controls
from records.devices import Image
from vision.bird_learning import learn_bird
from vision.bird_search import Film, find_birds
from vision.layout import find_panel, is_restless, whole


class Rhythm(NamedTuple):
    """Uneven, so that no animation keeps time with it by chance."""

    lead_s: float
    pauses_s: tuple[float, ...]


# Birds differ fivefold in how often they must flap, and a floaty one soon rises out of sight.
_BRISK = Rhythm(0.0, (0.45, 0.33, 0.65, 0.38, 0.55, 0.35))
_RAPID = Rhythm(0.0, (0.3, 0.42, 0.26, 0.36, 0.48, 0.3, 0.3))
_LATE = Rhythm(0.42, (0.3, 0.3, 0.7, 0.45, 0.6, 0.35))
_FLOATY = Rhythm(0.8, (0.5, 0.75, 0.45, 0.9, 0.6))
_SIGHTINGS_TRIED = 5
_TRIES_IN_PANEL = 4
"""An advert that bounces beside the game can keep time with the presses, so it is tried last."""
_SCROLL_S = 0.45
_LANDING_S = 8.0


def click_panel(rig: Rig) -> Box:
    """The part of the box in which a click cannot be on the page around the game."""
    frame = rig.snapshot()
    return find_panel(frame) or whole(frame)


def _lasting_panel(first: Image, last: Image) -> Box | None:
    """A pipe against a plain sky looks like a panel too, but not for long."""
    panel = find_panel(first)
    return panel if panel == find_panel(last) else None


class BirdHunt:
    def __init__(self, rig: Rig, panel: Box | None = None) -> None:
        self._rig, self._panel = rig, panel

    def run(
        self, flap: Action | None, restart: tuple[Action, ...], seconds: float, clicks: bool = False
    ) -> tuple[Controls, BirdLook] | None:
        """With neither a `flap` nor `clicks`, it tries both Space and a click."""
        until_s = self._rig.now() + seconds
        for tried, (controls, rhythm) in enumerate(self._attempts(flap, restart, clicks)):
            if bird := self._try(controls.flap, rhythm, anywhere=tried >= _TRIES_IN_PANEL):
                return controls, bird
            if self._rig.now() > until_s:
                break
        return None

    def _try(self, flap: Action, rhythm: Rhythm, *, anywhere: bool) -> BirdLook | None:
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
        panel = None if anywhere else self._panel or _lasting_panel(first.image, shot.image)
        panel = panel or whole(first.image)
        birds = [seen for seen in find_birds(film, presses_s) if panel.left < seen.x < panel.right]
        for seen in birds[:_SIGHTINGS_TRIED]:
            flying = [shot for shot in film.shots if seen.from_s <= shot.time_s <= seen.to_s]
            if bird := learn_bird(flying, seen.x, seen.track, seen.radius):
                return bird
        return None

    def _attempts(
        self, flap: Action | None, restart: tuple[Action, ...], clicks: bool
    ) -> Iterator[tuple[Controls, Rhythm]]:
        """Before each one, it does what might have left a title or a score screen."""
        rig = self._rig
        scrolls = not clicks and flap in (None, "space") and self._space_scrolls()
        for rhythm, other_rhythm in cycle([(_BRISK, _RAPID), (_LATE, _BRISK)]):
            panel = self._panel or click_panel(rig)
            # Above the middle, where a score screen seldom has a button.
            points = [
                (panel.centre[0], panel.top + round(s * panel.height)) for s in (0.3, 0.1, 0.8)
            ]
            click = next(filter(rig.may_click, points), points[0])
            by_key = Controls(flap=flap or "space", restart=restart)
            by_click = Controls(flap=click, restart=restart)
            once_focused = by_key.after(click)
            choices = [] if clicks or scrolls else [by_key]
            choices += [] if flap else [by_click]
            choices += [] if clicks or self._panel else [once_focused]
            # The first flaps may only clear a score screen, so the first choice gets two tries.
            for controls, beat in [(choices[0], rhythm)] + [(c, other_rhythm) for c in choices]:
                for action in controls.restart:
                    stirs(rig, action)
                yield controls, beat
            for action in guesses(rig, panel, (by_key.flap, *restart)):
                was_calm = self._is_calm()
                if not stirs(rig, action):
                    continue
                # A bird that starts high up must fall before its flaps can be seen.
                yield choices[0].after(action), _LATE
                for controls in choices[:2]:
                    # A game that is still running has a bird above the screen. Let it land.
                    until_s, beat = rig.now() + _LANDING_S, _BRISK
                    while was_calm and not self._is_calm() and rig.now() < until_s:
                        beat = _FLOATY
                    stirs(rig, action)
                    yield controls.after(action), beat
            if not flap and not clicks and not scrolls:
                yield Controls(flap="up", restart=restart), rhythm

    def _is_calm(self) -> bool:
        before = self._rig.snapshot()
        self._rig.wait(0.3)
        return not is_restless(before, self._rig.snapshot())

    def _space_scrolls(self) -> bool:
        """Whether Space moves the game's panel. If it does, this scrolls the page back."""
        rig = self._rig
        before = None if self._panel else find_panel(rig.snapshot())
        if before is None:
            return False
        rig.tap("space")
        rig.wait(_SCROLL_S)
        after = find_panel(rig.snapshot())
        if after and abs(after.top - before.top) + abs(after.bottom - before.bottom) < 20:
            return False
        rig.tap("pageup")
        rig.wait(2 * _SCROLL_S)
        back = find_panel(rig.snapshot())
        return back is not None and back != after
