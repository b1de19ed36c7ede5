"""Learns a game from a loose box. Each step gives the next what it needs, and fails by name."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from control.discovery import BirdHunt, click_panel
from control.launching import Launcher, NoRestart
from control.locating import Say, await_clear
from control.player import Player
from control.probing import Hover
from control.rig import Interrupted, Rig
from control.starting import Starter
from records.box import Box
from records.calibration import MAX_VIEWS, BirdLook, Calibration, Controls, Game, describe
from records.devices import Image
from records.errors import UserError
from records.flight import Ending, Flight
from records.model import Model
from records.observations import MAX_POINTS, Flaps
from records.scene import Scene
from records.track import Track
from training.options import Hints
from training.surveying import first_hitbox, first_model, survey
from twin.fit import fit_free_flaps, model_from
from twin.fit_flap import FlapFit, fit_flap
from vision.bird_learning import bird_at, learn_bird
from vision.layout import play_area, whole
from vision.pipe_learning import PipeFacts, borne_out, learn_pipes, most_typical, pipe_at
from vision.pixels import Shot, difference
from vision.scenes import SceneReader

Result = TypeVar("Result")

_HUNT_S = 75.0
_HOVERS = 6
_CLOUDED = 1.15
"""A look that finds the bird this much taller than another has taken in a cloud that drifted by."""
_SHOT_EVERY_S, _SHOTS_KEPT = 0.075, 52


class CalibrationFailed(UserError):
    def __init__(self, message: str, picture: Image) -> None:
        super().__init__(message)
        self.picture = picture


@dataclass(frozen=True)
class Findings:
    game: Game
    example: tuple[Shot, Scene]
    """A frame of a flight, and what vision found in it."""
    flaps: Flaps


class Calibrator:
    def __init__(self, rig: Rig, hints: Hints, say: Say) -> None:
        self._rig, self._hints, self._say = rig, hints, say
        self._views: list[Image] = []
        self._hovers: list[Flight] = []
        self._pipes: list[PipeFacts] = []

    def run(self) -> Findings:
        rig = self._rig
        try:
            self._views.append(self._patiently(rig.snapshot))
            try:
                player = self._find_bird(may_ask=False)
                bird, pipes, fit, frame = self._find_pipes(player)
            except NoRestart:
                # What answered a few blind presses may have been no bird.
                player = self._find_bird(may_ask=True)
                bird, pipes, fit, frame = self._find_pipes(player)
            self._say(f"Found the pipes: a gap of {pipes.gap:.0f} px, at {pipes.speed:.0f} px/s.")
            area = play_area(frame, bird, pipes.ceiling, pipes.floor, pipes.right_edge)
            controls = player.launcher.starter.controls.shifted(-area.left, -area.top)
            self._views = [view[area.slices] for view in (*self._views, frame)]
            rig.aim(area._replace(left=rig.place.left + area.left, top=rig.place.top + area.top))
            guess = first_model(bird, pipes, fit, self._hovers, area.top)
            bird = bird.model_copy(update={"x": bird.x - area.left})
            return self._survey(bird, controls, pipes, guess)
        except NoRestart as error:
            raise self._failure(str(error)) from error

    def _patiently(self, step: Callable[[], Result]) -> Result:
        """Do the step again from its start whenever it is interrupted."""
        while True:
            try:
                return step()
            except Interrupted as interruption:
                self._say(f"Paused: {interruption}. It goes on when the game is back.")
                await_clear(self._rig, self._views)

    def _failure(self, message: str) -> CalibrationFailed:
        return CalibrationFailed(message, self._patiently(self._rig.snapshot))

    def _player(
        self, reader: SceneReader, controls: Controls, panel: Box, *, may_ask: bool = True
    ) -> Player:
        starter = Starter(self._rig, reader, controls, panel)
        launcher = Launcher(
            self._rig, reader, starter, self._say, ask=self._hints.ask if may_ask else None
        )
        launcher.patience = 1
        return Player(self._rig, reader, launcher)

    def _find_bird(self, *, may_ask: bool) -> Player:
        hints, hunt = self._hints, BirdHunt(self._rig)
        seconds = _HUNT_S / 3 if may_ask else _HUNT_S
        found = self._patiently(lambda: hunt.run(hints.flap, hints.restart, seconds, hints.clicks))
        found = found or self._ask_for_bird()
        if found is None:
            raise self._failure(
                "Could not find the bird: nothing in the box flew when keys were pressed.\n"
                "Check that the box holds the game, or name its controls with --key and --restart."
            )
        controls, bird = found
        size = f"{bird.width} by {bird.height} px"
        self._say(f"Found the bird, {size}. It flaps on {describe(controls.flap)}.")
        panel = self._patiently(lambda: click_panel(self._rig))
        return self._player(SceneReader(bird, None, None), controls, panel, may_ask=may_ask)

    def _point(self, picture: Image, what: str) -> tuple[int, int] | None:
        if self._hints.ask is None:
            return None
        self._say(f"It could not find {what} by itself. Please point at it.")
        point = self._hints.ask(picture, f"Click {what}. Esc gives up.")
        self._rig.devices.focus.claim(self._rig.place)
        return point

    def _ask_for_bird(self) -> tuple[Controls, BirdLook] | None:
        frame, hints = self._patiently(self._rig.snapshot), self._hints
        point = self._point(frame, "the bird")
        if point is None or (bird := bird_at(frame, *point)) is None:
            return None
        return Controls(
            flap=point if hints.clicks else hints.flap or "space", restart=hints.restart
        ), bird

    def _ask_for_pipe(self, shots: list[Shot], bird: BirdLook) -> list[PipeFacts]:
        frame = shots[3 * len(shots) // 4].image if len(shots) > 5 else None
        point = None if frame is None else self._point(frame, "a whole pipe")
        return pipe_at(shots, frame, point[0], bird) if frame is not None and point else []

    def _find_pipes(self, player: Player) -> tuple[BirdLook, PipeFacts, FlapFit, Image]:
        """Hover until pipes come. The result ends with a frame from that flight."""
        panel = player.launcher.starter.panel
        line_y = panel.top + 0.52 * panel.height
        found: tuple[BirdLook, PipeFacts, Image] | None = None
        for hover in range(1, _HOVERS + 1):
            flight, shots = self._hover(player, line_y)
            bird, track = player.reader.bird.look, Track.of(flight.scenes)
            pipes = [] if found else learn_pipes(shots, bird)
            if not found and not pipes and hover == _HOVERS:
                pipes = self._ask_for_pipe(shots, bird)
            if pipes:
                # Now that pipes have been in sight, their colours can be told from the bird's.
                better = learn_bird(shots, bird.x, track, bird.height / 2)
                if better and better.height > _CLOUDED * bird.height:
                    better = None
                typical = most_typical(pipes)
                self._pipes = [each for each in pipes if each is not typical]
                found = better or bird, typical, shots[len(shots) // 2].image
            if found and (fit := fit_flap(self._hovers, least_flaps=1)):
                return found[0], found[1], fit, found[2]
            if not found and flight.survival_s < 3 and len(track.heights):
                # It met the ceiling or the floor, so try the other way.
                end_y, step = track.heights[-1], 0.15 * panel.height
                line_y = (
                    line_y + step if end_y < line_y - bird.height else min(line_y, end_y) - step
                )
        if found:
            raise self._failure(
                "Could not measure the flap: the bird never flew steadily for a few flaps.\n"
                "Close programs that keep the computer busy, and calibrate again."
            )
        raise self._failure(
            "Could not find the pipes: nothing with a gap scrolled towards the bird.\n"
            "Check that the box holds the whole game, and that its pipes come from the right."
        )

    def _hover(self, player: Player, line_y: float) -> tuple[Flight, list[Shot]]:
        shots: deque[Shot] = deque(maxlen=_SHOTS_KEPT)

        def keep(shot: Shot, scene: Scene) -> None:
            due = not shots or shot.time_s - shots[-1].time_s >= _SHOT_EVERY_S
            if due and scene.bird_y is not None:
                shots.append(shot)

        player.reader.watch = keep
        while (flight := player.fly(Hover(line_y), 0.0)).ending is Ending.INTERRUPTED:
            shots.clear()
        self._hovers.append(flight)
        self._keep_views(player)
        # Pipes may have been in sight while the bird fell to its first flap.
        first_s, last_s = flight.scenes[0].time_s - 0.7, flight.scenes[-1].time_s - 0.1
        return flight, [shot for shot in shots if first_s <= shot.time_s <= last_s]

    def _survey(
        self, bird: BirdLook, controls: Controls, pipes: PipeFacts, guess: Model
    ) -> Findings:
        for may_look_again in (True, False):
            reader = SceneReader(bird, pipes.ends, guess.course)
            player = self._player(reader, controls, whole(self._views[0]))
            found = survey(player, guess)
            bird, controls = reader.bird.look, player.launcher.starter.controls
            self._keep_views(player)
            shots = list(found.shots)
            seen = [pipes, *self._pipes, *learn_pipes(shots, bird)] if may_look_again else [pipes]
            real = borne_out(seen, shots, found.example[0]) if found.example else seen
            if not real or (typical := most_typical(real)) is pipes:
                break
            self._say("The pipe that it first saw was unlike the rest, so it looks again.")
            pipes = typical
            news = {"gap": pipes.gap, "pipe_width": pipes.width, "speed": pipes.speed}
            guess = guess.model_copy(update={"course": guess.course.model_copy(update=news)})
        if not real or found.example is None or len(found.pipe_numbers) < 2:
            raise self._failure(
                "Could not follow the pipes: their ends do not look alike from one to the next.\n"
                "Calibrate again. If it fails the same way, this game is not one that it can learn."
            )
        track = Track.of(scene for flight in found.flights for scene in flight.scenes)
        clearer = learn_bird(shots, bird.x, track, bird.height / 2)
        bird = clearer if clearer and bird.height > _CLOUDED * clearer.height else bird
        guess = guess.model_copy(update={"hitbox": first_hitbox(bird, guess.flap, pipes.gap)})
        # The hovers were flown in the loose box, but a flap's curve is the same at any height.
        flights = [*self._hovers, *found.flights]
        fit = fit_free_flaps(flights, guess)
        model = model_from(fit, flights, guess)
        views = _distinct(self._views)
        calibration = Calibration(
            area=self._rig.place, controls=controls, bird=bird, views=len(views), model=model
        )
        flaps = Flaps(
            points=fit.points[-MAX_POINTS:].round(4).tolist() if fit else (),
            delays_s=fit.delays_s.round(4).tolist() if fit else (),
        )
        return Findings(Game(calibration, pipes.ends, views, is_new=True), found.example, flaps)

    def _keep_views(self, player: Player) -> None:
        self._views += [*player.launcher.starter.waiting_views, self._patiently(self._rig.snapshot)]


def _distinct(views: list[Image]) -> tuple[Image, ...]:
    """The first view, and those that differ most from the ones already chosen."""
    chosen = views[:1]
    while len(chosen) < MAX_VIEWS:
        novelty = [min((difference(view, c) > 30).mean() for c in chosen) for view in views]
        if max(novelty) < 0.01:
            break
        chosen.append(views[int(np.argmax(novelty))])
    return tuple(np.ascontiguousarray(view) for view in chosen)
