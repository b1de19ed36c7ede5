"""Turns frames into scenes."""

from collections.abc import Callable

from records.calibration import BirdLook, PipeEnds
from records.model import Course
from records.scene import Phase, Scene
from vision.bird import BirdFinder
from vision.life import Life
from vision.pipes import PipeTracker
from vision.pixels import Shot


class SceneReader:
    def __init__(self, bird: BirdLook, ends: PipeEnds | None, course: Course | None) -> None:
        """Until the pipes have been learnt, it sees only the bird."""
        self.bird = BirdFinder(bird)
        self.pipes = None
        self.life = Life(bird)
        if ends and course:
            self.pipes = PipeTracker(ends, course.gap, course.speed, bird.x)
            self.life = Life(bird, course.ceiling, course.pipe_width)
        self.watch: Callable[[Shot, Scene], None] | None = None
        """Is shown each new frame."""
        self._last: tuple[Shot, Scene] | None = None

    def read(self, shot: Shot) -> Scene:
        """A frame that is the same array as the last one costs nothing."""
        is_new = self._last is None or shot.image is not self._last[0].image
        if self._last and not is_new:
            scene = self._last[1]._replace(time_s=shot.time_s)
        else:
            pipes = self.pipes.find(shot.image, shot.time_s) if self.pipes else ()
            scene = Scene(shot.time_s, self.bird.find(shot.image), pipes)
        self._last = shot, scene
        was_playing = self.life.phase is Phase.PLAYING
        scene = self.life.observe(scene)
        if was_playing and scene.phase is not Phase.PLAYING:
            self._forget_pipes()
        if self.watch and is_new:
            self.watch(shot, scene)
        return scene

    def scene_of(self, shot: Shot) -> Scene | None:
        """If that is the frame that it read last."""
        return self._last[1] if self._last and self._last[0].image is shot.image else None

    def interrupt(self) -> None:
        """The frames to come do not continue the last ones."""
        self.life.interrupt()
        self._forget_pipes()

    def _forget_pipes(self) -> None:
        self._last = None
        if self.pipes:
            self.pipes.reset()
