"""Follows the pipes from frame to frame, matching only where each one should be."""

from dataclasses import dataclass

from records.calibration import PipeEnds
from records.devices import Image
from records.scene import Pipe
from vision.pipe_ends import GOOD_MATCH, RIM_PX, EndMatcher, Opening

_SEARCH_EVERY_S = 0.12
_WHOLE_SEARCH_EVERY = 4
"""The others look only beyond the last pipe, where new ones come in."""
_TRIAL_S = 0.1
"""How long something that looks like a pipe must keep up with the scrolling to count as one."""
_FORGET_S = 1.5
_SLACK_PX = 3
_CLEAR_MATCH = 0.8


@dataclass
class _Followed:
    left: float
    gap_top: float
    gap_bottom: float
    seen_s: float
    mark: tuple[float, float]
    """The time and the place from which its speed is measured."""
    number: int | None = None


class PipeTracker:
    def __init__(self, ends: PipeEnds, gap: float, speed: float, bird_x: int) -> None:
        self._matcher = EndMatcher(ends, gap)
        self._bird_x = bird_x
        self._count = self._searches = 0
        self._first_speed = speed
        self.reset()

    def reset(self) -> None:
        self.speed: float = self._first_speed
        self._pipes: list[_Followed] = []
        self._time_s = self._searched_s = float("-inf")
        self._unsearched: Image | None = None

    def find(self, frame: Image, time_s: float) -> tuple[Pipe, ...]:
        self.catch_up()
        searching = time_s - self._searched_s >= _SEARCH_EVERY_S
        self._follow(frame, time_s, everything=searching)
        if searching:
            self._searched_s, self._unsearched = time_s, frame
        return tuple(
            Pipe(p.number, p.left - self._bird_x, p.gap_top, p.gap_bottom, p.seen_s == time_s)
            for p in self._pipes
            if p.number is not None
        )

    def catch_up(self) -> None:
        """Search the last frame for new pipes, if that is due. No decision need wait for it."""
        frame, self._unsearched, time_s = self._unsearched, None, self._searched_s
        if frame is None:
            return
        self._searches += 1
        left, known = self._bird_x, [pipe.left for pipe in self._pipes]
        if self._searches % _WHOLE_SEARCH_EVERY:
            rights = [round(pipe.left) + self._matcher.width for pipe in self._pipes if pipe.number]
            left = max([left, *rights])
        for opening in self._matcher.search(frame, left, known):
            self._pipes.append(_Followed(*opening, time_s, (time_s, opening.left)))
        self._pipes.sort(key=lambda pipe: pipe.left)

    def _follow(self, frame: Image, time_s: float, everything: bool) -> None:
        expected = self.speed * min(time_s - self._time_s, 1.0)
        self._time_s = time_s
        steps: list[float] = []
        hidden = []
        for pipe in self._pipes:
            # Between searches one pipe is matched, and the rest move with it.
            wanted = everything or pipe.number is None or not steps
            opening = self._match(frame, pipe, expected, everything) if wanted else None
            if opening is None:
                hidden.append(pipe)
                continue
            if pipe.number is not None:
                steps.append(pipe.left - opening.left)
            pipe.left, pipe.gap_top, pipe.gap_bottom = opening
            pipe.seen_s = time_s
        for pipe in hidden:
            pipe.left -= min(steps, key=lambda step: abs(step - expected), default=expected)
        self._pipes = [pipe for pipe in self._pipes if self._keeps(pipe, time_s)]

    def _match(self, frame: Image, pipe: _Followed, expected: float, wide: bool) -> Opening | None:
        # The game may have stood still since the last frame, or have made up a lost tick.
        slack = _SLACK_PX + 0.02 * self.speed + 0.1 * self.speed * (self._time_s - pipe.seen_s)
        slack_y = _SLACK_PX
        if wide:
            # A pipe that was first seen in part can sit in a place that is only the best nearby.
            slack, slack_y = slack + 0.4 * self._matcher.width, 3 * _SLACK_PX
        lefts = pipe.left - 1.2 * expected - slack, pipe.left + slack
        # At the frame's edge, what is left of a pipe fits where the pipe is not.
        if pipe.left - expected < RIM_PX:
            return None
        top = self._matcher.top.match(frame, lefts, pipe.gap_top, slack_y)
        if not wide and top.score >= _CLEAR_MATCH and top.y == pipe.gap_top:
            return Opening(top.left, top.y, pipe.gap_bottom)
        bottom = self._matcher.bottom.match(frame, lefts, pipe.gap_bottom, slack_y)
        best = max(top, bottom, key=lambda match: match.score)
        if best.score < GOOD_MATCH:
            return None
        # An end that something partly hides can seem a few pixels off, and would creep away.
        sure = max(best.score - 0.15, 0.7)
        return Opening(
            best.left,
            top.y if top.score >= sure else pipe.gap_top,
            bottom.y if bottom.score >= sure else pipe.gap_bottom,
        )

    def _keeps(self, pipe: _Followed, time_s: float) -> bool:
        since_s, travelled = time_s - pipe.mark[0], pipe.mark[1] - pipe.left
        seen = pipe.seen_s == time_s
        if pipe.number is None:
            if since_s < max(_TRIAL_S, 10 / self.speed):
                return True
            if not seen or not 0.6 <= travelled / (self.speed * since_s) <= 2.0:
                return False
            self._count += 1
            pipe.number = self._count
        if seen and since_s >= 1.0:
            measured = travelled / since_s
            if 0.6 <= measured / self.speed <= 2.0:
                self.speed += 0.15 * (measured - self.speed)
            pipe.mark = time_s, pipe.left
        if pipe.left < self._bird_x:
            return pipe.left > self._bird_x - 2 * self._matcher.width - 0.3 * self.speed
        return time_s - pipe.seen_s < _FORGET_S
