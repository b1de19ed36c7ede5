"""Tells from the scenes and the bot's presses whether the bird is flying, and counts its pipes."""

from collections import deque

import numpy as np

from records.calibration import BirdLook
from records.scene import Phase, Scene
from records.track import KICK_SPAN_S, LEAST_KICK_PX, LONGEST_DELAY_S, Track

_PIPES_STILL_S = 0.4
"""Longer than a busy browser stalls."""
_BIRD_STILL_S = 0.6
_DEAF_S = 0.7
_UNSEEN_S = 0.7
_LONGEST_RISE_S = 1.6
_JUST_NOW_S = 0.8
_ALOFT_S = 0.5
_LONGEST_ALOFT_S = 4.0


class Life:
    """Show it every frame in order, repeated ones too. It starts at the menu."""

    def __init__(self, bird: BirdLook, ceiling: float = 0.0, pipe_width: float = 0.0) -> None:
        self._bird, self._ceiling, self._pipe_width = bird, ceiling, pipe_width
        self._recent: deque[Scene] = deque(maxlen=80)
        self.phase = Phase.MENU
        self.pressed_s = float("-inf")
        self.first_press_s: float | None = None
        """The press that began this life, unless it began by itself."""
        self._began_s = 0.0
        self._begin(0.0, 0.0)

    def _begin(self, time_s: float, y: float) -> None:
        self.passes_s: list[float] = []
        """When each pipe of this life was passed."""
        self.alive_s = time_s
        """The last moment at which the bird is known to have lived."""
        self.strayed = False
        """It is staying at the ceiling, or has just gone around a pipe."""
        self._was_aloft = False
        self._turn_y = self._last_y = y
        self._fallen = 0.0
        self._moved_s = self._seen_s = self._pipes_moved_s = self._low_s = time_s
        self._unanswered_s: float | None = None
        self._distances: dict[int, float] = {}
        self._passed: set[int] = set()
        self._missed: set[int] = set()

    @property
    def was_real(self) -> bool:
        """False for a bird that only bobbed on a menu, or a card that slid up in its colours."""
        return self._fallen > 0.75 * self._bird.height or len(self._distances) > 0

    @property
    def is_high(self) -> bool:
        """At the ceiling for some time, and not yet clear of it."""
        return self._was_aloft and self._last_y < self._ceiling + 2 * self._bird.height

    def motion(self) -> tuple[float, float] | None:
        """Where the bird was last seen in the last moment, and how fast it was falling."""
        track = Track.of(self._recent)
        if len(track.times_s) < 3 or self._recent[-1].time_s - track.times_s[-1] > 0.3:
            return None
        back = max(int(np.searchsorted(track.times_s, track.times_s[-1] - 0.08)) - 1, 0)
        fallen = track.heights[-1] - track.heights[back]
        return track.heights[-1], fallen / (track.times_s[-1] - track.times_s[back])

    def take_off(self) -> list[Scene]:
        """The scenes from just before this life began."""
        return [
            scene._replace(phase=Phase.PLAYING if scene.time_s > self._began_s else Phase.MENU)
            for scene in self._recent
            if scene.time_s > self._began_s - 1.5 * KICK_SPAN_S
        ]

    def interrupt(self) -> None:
        self.phase = Phase.MENU
        self._recent.clear()

    def pressed(self, time_s: float) -> None:
        self.pressed_s = time_s
        if self._unanswered_s is None:
            self._unanswered_s = time_s

    def observe(self, scene: Scene) -> Scene:
        """The scene with its phase."""
        self._recent.append(scene)
        if self.phase is Phase.PLAYING:
            self._follow_bird(scene)
            self._follow_pipes(scene)
            if (died_s := self._death(scene.time_s)) is not None:
                self.phase, self.alive_s = Phase.DEAD, died_s
            else:
                self.alive_s = min(self._pipes_moved_s, self._seen_s)
        elif scene.bird_y is not None:
            answered = self._took_off(scene.time_s)
            if answered or self._dropped_in(scene):
                self.phase = Phase.PLAYING
                self.first_press_s = self.pressed_s if answered else None
                self._began_s = self.pressed_s if answered else scene.time_s - KICK_SPAN_S
                self.pressed_s = max(self.pressed_s, self._began_s)
                self._begin(scene.time_s, scene.bird_y)
            elif scene.bird_y < self._last_y - 2 * self._bird.height and not scene.pipes:
                self.phase = Phase.MENU
        return scene._replace(phase=self.phase)

    def _took_off(self, now_s: float) -> bool:
        if (
            now_s - self.pressed_s > LONGEST_DELAY_S + 2 * KICK_SPAN_S
            or self.pressed_s < self.alive_s
        ):
            return False
        answer = Track.of(self._recent).answer(
            self.pressed_s, max(0.15 * self._bird.height, LEAST_KICK_PX)
        )
        # A far greater leap is the game putting the bird back at its start.
        return answer is not None and answer.kick < 5 * self._bird.height

    def _dropped_in(self, scene: Scene) -> bool:
        """Whether a bird has just appeared and falls while pipes come. A flap could kill it."""
        motion = self.motion() if any(p.seen and p.distance > 0 for p in scene.pipes) else None
        if motion is None or motion[1] < self._bird.height or scene.time_s - self.pressed_s < 0.25:
            return False
        heights = [s.bird_y for s in self._recent if s.time_s > scene.time_s - _JUST_NOW_S]
        seen = [y for y in heights if y is not None]
        appeared = heights[0] is None and seen[0] > self._ceiling + self._bird.height / 2
        return appeared or bool(np.diff(seen).min(initial=0) < -2 * self._bird.height)

    def _follow_bird(self, scene: Scene) -> None:
        now_s, y = scene.time_s, scene.bird_y
        if y is not None:
            if abs(y - self._last_y) < self._bird.height and self._fallen <= self._bird.height:
                self._fallen = max(self._fallen + y - self._last_y, 0.0)
            self._seen_s, self._last_y = now_s, y
            if abs(y - self._turn_y) > max(0.12 * self._bird.height, 2.5):
                rose, self._turn_y = y < self._turn_y, y
                if not rose or now_s - self.pressed_s < _LONGEST_RISE_S:
                    self._moved_s = now_s
                else:
                    self._moved_s = min(self._moved_s, now_s - _BIRD_STILL_S)
                if rose:
                    self._unanswered_s = None
        reach = 0.5 * self._bird.height + 3 if y is not None else 1.5 * self._bird.height
        if self._last_y > self._ceiling + reach:
            self._low_s = now_s
        elif now_s - self.pressed_s < _LONGEST_RISE_S and now_s - self._low_s < _LONGEST_ALOFT_S:
            # A bird that is held against the ceiling, or above it, shows no sign of life.
            self._moved_s, self._seen_s, self._unanswered_s = now_s, now_s, None
        self.strayed = now_s - self._low_s > _ALOFT_S
        self._was_aloft = self.strayed or self.is_high

    def _follow_pipes(self, scene: Scene) -> None:
        moved = not any(pipe.distance > 0 or pipe.seen for pipe in scene.pipes)
        for pipe in scene.pipes:
            if pipe.seen and pipe.distance < self._distances.get(pipe.number, float("inf")) - 1:
                self._distances[pipe.number], moved = pipe.distance, True
        if not moved:
            return
        self._pipes_moved_s = scene.time_s
        for pipe in scene.pipes[:2]:
            if -self._pipe_width < pipe.distance < 0 and not (
                pipe.gap_top - self._bird.height
                < self._last_y
                < pipe.gap_bottom + self._bird.height
            ):
                self._missed.add(pipe.number)
            behind = pipe.distance < -self._pipe_width - self._bird.width / 2
            if behind and pipe.number not in self._passed:
                self._passed = {n for n in self._passed if n > pipe.number - 9} | {pipe.number}
                self._distances.pop(pipe.number - 9, None)
                if pipe.number in self._missed:
                    self.strayed = True
                else:
                    self.passes_s.append(scene.time_s)

    def _death(self, now_s: float) -> float | None:
        """When the bird died, once that is certain."""
        deaf_s = now_s if self._unanswered_s is None else self._unanswered_s
        signs = [
            (self._pipes_moved_s, _PIPES_STILL_S),
            (self._seen_s, _UNSEEN_S),
            (self._moved_s, _BIRD_STILL_S if self._seen_s == now_s else _UNSEEN_S),
            (deaf_s + 0.1, _DEAF_S),
        ]
        if all(now_s - since_s < patience_s for since_s, patience_s in signs):
            return None
        # Pipes that stop tell the moment exactly, where a bird may go on falling.
        if now_s - self._pipes_moved_s > 0.1:
            return self._pipes_moved_s
        return min(since_s for since_s, _ in signs)
