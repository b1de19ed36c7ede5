"""The play loop: asks a pilot about every new frame, and notices how its flight ends."""

from bisect import bisect_right

from control.launching import Launcher
from control.rig import Interrupted, Rig
from records.devices import Pilot
from records.flight import Ending, Flight
from records.model import Model
from records.scene import Phase, Scene
from twin.deaths import cause_of_death
from vision.pixels import Shot
from vision.scenes import SceneReader

OPEN_SKY_S = 10.0
"""How much longer than asked a flight may go on while no pipe is in sight."""
_LONGEST_PAUSE_S = 0.3
_REMEMBER_EVERY_S = 1.0


class Player:
    def __init__(self, rig: Rig, reader: SceneReader, launcher: Launcher) -> None:
        self.rig, self.reader, self.launcher = rig, reader, launcher
        self.model: Model | None = None
        """Names the causes of deaths."""
        self._earlier_pipes = 0
        self._shot: Shot | None = None
        self._remembered_s = float("-inf")

    @property
    def score(self) -> int:
        """The pipes passed in this life, or in the last."""
        life = self.reader.life
        return bisect_right(life.passes_s, life.alive_s + 0.05)

    @property
    def pipes(self) -> int:
        """Those passed in all lives."""
        return self._earlier_pipes + self.score

    def fly(self, pilot: Pilot, seconds: float) -> Flight:
        """Until the bird dies or strays, or until just after a pipe once the seconds are up.

        A bird that is still flying goes on in the next call, if that comes at once.
        """
        while True:
            flight = Flight()
            try:
                self._get_airborne(pilot, flight)
                self._steer(pilot, flight, seconds)
            except Interrupted as interruption:
                flight.ending = Ending.INTERRUPTED
                self.launcher.sit_out(interruption)
                return flight
            if flight.scenes and (self.reader.life.was_real or not flight.ending.is_death):
                return flight

    def _get_airborne(self, pilot: Pilot, flight: Flight) -> None:
        life = self.reader.life
        if self._shot and self.rig.now() - self._shot.time_s > _LONGEST_PAUSE_S:
            self.reader.interrupt()
        # The next pilot should not start from the ceiling that the last one flew into.
        while life.phase is Phase.PLAYING and life.is_high:
            self._look(pilot)
        if life.phase is Phase.PLAYING:
            return
        self._earlier_pipes = self.pipes
        life.passes_s.clear()
        self.launcher.launch()
        self.launcher.has_flown = True
        pilot.take_off()
        if life.first_press_s is not None:
            pilot.pressed(life.first_press_s)
            flight.presses_s.append(life.first_press_s)
        flight.scenes += life.take_off()
        for scene in flight.scenes:
            if scene.phase is Phase.PLAYING:
                pilot.decide(scene)

    def _steer(self, pilot: Pilot, flight: Flight, seconds: float) -> None:
        life, flap = self.reader.life, self.launcher.starter.controls.flap
        until_s = self.rig.now() + seconds
        first_score = passes = len(life.passes_s)
        while True:
            shot, scene, wants_flap = self._look(pilot)
            if scene.phase is not Phase.PLAYING:
                self._close(flight)
                flight.pipes_passed = max(self.score - first_score, 0)
                return
            if wants_flap is not None:
                if wants_flap:
                    flight.presses_s.append(pressed_s := self.rig.tap(flap))
                    life.pressed(pressed_s)
                    pilot.pressed(pressed_s)
                flight.scenes.append(scene)
                self._remember(shot, scene)
            if self.reader.pipes:
                self.reader.pipes.catch_up()
            just_passed, passes = len(life.passes_s) > passes, len(life.passes_s)
            flight.pipes_passed = passes - first_score
            if life.strayed:
                flight.ending = Ending.OFF_COURSE
                return
            if just_passed and scene.time_s >= until_s:
                return
            if not scene.pipes and scene.time_s >= until_s + OPEN_SKY_S:
                return

    def _look(self, pilot: Pilot) -> tuple[Shot, Scene, bool | None]:
        """The pilot is not asked about a frame that has not changed."""
        shot = self.rig.next_shot()
        is_new = self._shot is None or shot.image is not self._shot.image
        self._shot, scene = shot, self.reader.read(shot)
        return shot, scene, pilot.decide(scene) if is_new else None

    def _remember(self, shot: Shot, scene: Scene) -> None:
        if scene.bird_y is not None and shot.time_s - self._remembered_s > _REMEMBER_EVERY_S:
            self._remembered_s = shot.time_s
            self.launcher.recent.append(shot.image)

    def _close(self, flight: Flight) -> None:
        self.rig.release()
        died_s = self.reader.life.alive_s
        flight.scenes = [
            scene for scene in flight.scenes if scene.time_s <= died_s
        ] or flight.scenes[:1]
        flight.presses_s = [press_s for press_s in flight.presses_s if press_s <= died_s]
        flight.ending = cause_of_death(flight, self.model) if self.model else Ending.LOST_SIGHT
