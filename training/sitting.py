"""One sitting at a calibrated game: flies pilots in it, and keeps the score and the model."""

import gc

from control.launching import Launcher
from control.locating import Locator
from control.player import Player
from control.rig import Rig
from control.starting import Starter
from records.calibration import Calibration, Controls, Game
from records.devices import Pilot
from records.errors import UserError
from records.flight import Ending, Flight
from records.run_folder import RunFolder
from training.death_log import DeathLog
from training.desk import Desk
from training.modelling import Modeller
from training.options import Options
from training.progress import Progress, Reading, Standing
from training.setting_up import give_keyboard, hints_in
from twin.pilot import NetworkPilot
from vision.layout import whole
from vision.pixels import Shot
from vision.scenes import SceneReader

_BLIND_LIVES = 6


class Sitting:
    def __init__(
        self,
        game: Game,
        desk: Desk,
        options: Options,
        progress: Progress,
        run: RunFolder | None = None,
    ) -> None:
        """Waits until the game is in sight, and then gives it the keyboard."""
        self._calibration = calibration = game.calibration
        self._progress = progress
        locator = Locator(game, desk.devices, desk.region)
        place = calibration.area if game.is_new else locator.wait_for_game(progress.say)
        rig = Rig(desk.devices, place)
        rig.aim(place, calibration.area[2:])
        hints = hints_in(place, rig.size, options)
        controls = Controls(
            flap=hints.flap or calibration.controls.flap,
            restart=hints.restart or calibration.controls.restart,
        )
        rig.familiar |= {controls.flap, *controls.restart}
        reader = SceneReader(calibration.bird, game.ends, calibration.model.course)
        starter = Starter(rig, reader, controls, whole(game.views[0]))
        launcher = Launcher(rig, reader, starter, progress.say, locator=locator, ask=hints.ask)
        launcher.has_flown = game.is_new  # Calibration left its last bird to die.
        self.player = Player(rig, reader, launcher)
        self.modeller = Modeller(calibration.model)
        self._record = self._deaths = self._frames = self._blind_lives = 0
        self._flown_s = 0.0
        self._pilot: Pilot | None = None
        self._death_log = DeathLog(run, calibration.bird.x) if run else None
        rig.onlooker = self._look_on
        if not game.is_new:
            give_keyboard(desk.devices, place, progress)

    @property
    def standing(self) -> Standing:
        return Standing(
            score=self.player.score,
            record=max(self._record, self.player.score),
            pipes=self.player.pipes,
            deaths=self._deaths,
            frames_per_s=self._frames / max(self._flown_s, 1e-3),
            delay_s=self.modeller.model.timing.delay_s,
        )

    @property
    def calibration(self) -> Calibration:
        """With all that has been learnt since."""
        controls, bird = self.player.launcher.starter.controls, self.player.reader.bird.look
        news = {"controls": controls, "bird": bird, "model": self.modeller.model}
        return self._calibration.model_copy(update=news)

    def fly(self, pilot: Pilot, seconds: float) -> Flight:
        player, modeller = self.player, self.modeller
        if player.reader.pipes:
            modeller.follow_speed(player.reader.pipes.speed)
        player.model = modeller.model
        if isinstance(pilot, NetworkPilot) and pilot.model is not modeller.model:
            pilot.follow(modeller.model)
        self._pilot = pilot
        flight = player.fly(pilot, seconds)
        modeller.add(flight)
        self._count(flight)
        gc.collect(1)  # Only what this flight made, which takes well under a frame.
        return flight

    def close(self) -> None:
        if self._death_log:
            self._death_log.flush()

    def _look_on(self, shot: Shot) -> None:
        if self._death_log:
            self._death_log.see(shot)
        reader, pilot, reading = self.player.reader, self._pilot, None
        if scene := reader.scene_of(shot):
            reading = Reading(scene, reader.bird.look.x, self.modeller.model, self.player.score)
            if isinstance(pilot, NetworkPilot):
                reading = reading._replace(controller=pilot.controller, thought=pilot.thought())
        self._progress.frame(shot.image, reading)

    def _count(self, flight: Flight) -> None:
        self._record = max(self._record, self.player.score)
        self._deaths += flight.ending.is_death
        self._frames += len(flight.scenes)
        if flight.scenes:
            self._flown_s += flight.scenes[-1].time_s - flight.scenes[0].time_s
            self._flown_s += self.modeller.model.timing.frame_s
        if flight.ending.is_death:
            self._progress.say(f"Died at {self.player.score}: {flight.ending}.")
            if self._death_log:
                self._death_log.add(flight, self.player.score)
        self._progress.standing(self.standing)
        if any(scene.pipes for scene in flight.scenes):
            self._blind_lives = 0
        elif flight.ending is Ending.LOST_SIGHT:
            self._blind_lives += 1
        if self._blind_lives >= _BLIND_LIVES:
            raise UserError(
                f"It died {_BLIND_LIVES} times in a row on something that it could not see.\n"
                "If the game's looks have changed, run calibrate again."
            )
