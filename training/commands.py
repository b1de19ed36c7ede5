"""What each command does, from the options to the saved files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from game.server import serve
from records.calibration import Game
from records.champion import Champion
from records.checkpoint import Generation
from records.errors import UserError
from records.flight import Ending, Flight
from records.model import Model
from records.workspace import Workspace
from training import workspaces
from training.desk import Desk, open_desk
from training.live_stage import live_generation, pilot_for
from training.modelling import same_game, same_pace
from training.options import Options, Progress, Standing
from training.playing import play, worth_breeding
from training.run import Run
from training.setting_up import calibrate
from training.sitting import Sitting, real_time
from training.twin_stage import adapt, breed_in_twin

LIVE_GENERATIONS = 2
"""How many follow the breeding in the twin."""
DEMO_PIPES = 25
_DEMO_MINUTES = 5.0
_HOW_TO_STOP = "To stop it, press Ctrl-C here or move the pointer into a corner of the screen."
_REBREEDING_S = 10.0
_HOPELESS_PIPES = 30
_SAVE_EVERY_FLIGHTS = 30


class TimeUp(KeyboardInterrupt):
    """Unwinds as Ctrl-C does, so that all is saved in the same way."""


@dataclass
class Job:
    """One command's work. After it has ended, in whatever way, it tells what there is to show."""

    options: Options
    progress: Progress
    opener: Callable[[Options], AbstractContextManager[Desk]] = open_desk
    workspace: Workspace | None = None
    sitting: Sitting | None = None
    _check: Callable[[], None] | None = None

    @property
    def standing(self) -> Standing | None:
        return self.sitting.standing if self.sitting else None

    def everything(self, enough_pipes: int | None = None) -> None:
        with (
            self._at_game(recalibrate=self.options.fresh) as (workspace, game, desk),
            self._run(workspace, live_only=False) as run,
        ):
            model = game.calibration.model
            untrained = not run.champion or run.state.search or _outdated(run.champion, model)
            if untrained:
                self._breed(run, model, self.options.generations)
            with self._sitting(workspace, game, desk) as sitting:
                if untrained:
                    self._live(run, sitting, LIVE_GENERATIONS)
                self._play_on(run, sitting, enough_pipes)

    def demo(self) -> None:
        options = self.options
        with serve() as url:
            self.options = replace(
                options,
                url=url if options.seed is None else f"{url}?seed={options.seed % 2**32}",
                folder=options.folder or options.home / "demo",
                fresh=True,
                minutes=options.minutes or _DEMO_MINUTES,
            )
            self.everything(None if options.minutes or options.games else DEMO_PIPES)

    def calibrate(self) -> None:
        with self._at_game(recalibrate=True):
            pass

    def train(self) -> None:
        options = self.options
        with (
            self._at_game(timed=False) as (workspace, game, desk),
            self._run(workspace, live_only=False) as run,
        ):
            self._breed(run, game.calibration.model, options.generations, options.minutes)
            with self._sitting(workspace, game, desk) as sitting:
                self._live(run, sitting, LIVE_GENERATIONS)
                model = sitting.modeller.refit()
                if run.champion and worth_breeding(run.champion, model):
                    self._rebreed(run, model)

    def train_live(self) -> None:
        with (
            self._at_game() as (workspace, game, desk),
            self._run(workspace, live_only=True) as run,
            self._sitting(workspace, game, desk) as sitting,
        ):
            self._live(run, sitting, self.options.generations)

    def train_in_twin(self) -> None:
        options, source = self.options, workspaces.named(self.options)
        source = source or next(iter(workspaces.calibrated(options.home)), None)
        self.workspace = source or Workspace(options.home / "bundled-twin")
        if source is None:
            self.progress.say("No game is calibrated, so this trains on the bundled game's twin.")
        model = (source or workspaces.SHIPPED).load_calibration().model
        with self.workspace.locked(), self._run(self.workspace, live_only=False) as run:
            self._breed(run, model, options.generations, options.minutes)

    def replay(self, path: Path | None) -> None:
        champion = Champion.load(path) if path else None
        if not path and (workspace := workspaces.named(self.options)):
            workspace.load_calibration()
            workspace.load_champion()
        with self._at_game(known=not path) as (workspace, game, desk):
            champion, model = champion or workspace.load_champion(), game.calibration.model
            if not same_game(champion.model, model):
                raise UserError(
                    f"{path or workspace.champion_path} is the champion of another game.\n"
                    "Open that game, or run train to breed one for this game."
                )
            if not same_pace(champion.model, model) if path else _outdated(champion, model):
                self.progress.stage("Adapting a copy to the speed and the delay here")
                champion = adapt(champion, model, report=self._report)
            if not workspace.champion_path.exists():
                champion.save(workspace.champion_path)
            copy = [champion]

            def breed(refitted: Model) -> Champion:
                copy[0] = adapt(copy[0], refitted, report=lambda _: None, seconds=_REBREEDING_S)
                return copy[0]

            with self._sitting(None, game, desk) as sitting:
                self._play(sitting, champion, breed, lambda _: None, None)

    @contextmanager
    def _at_game(
        self, *, recalibrate: bool = False, known: bool = False, timed: bool = True
    ) -> Iterator[tuple[Workspace, Game, Desk]]:
        """Opens the desk, and finds or makes the calibration of the game that is on it."""
        options, progress = self.options, self.progress
        workspace = workspaces.named(options)
        with self.opener(options) as desk:
            progress.say(_HOW_TO_STOP)
            if timed and options.minutes:
                desk = _with_deadline(desk, 60 * options.minutes)
            self._check = desk.devices.check
            if workspace is None and known:
                workspace = workspaces.await_on_screen(options.home, desk, progress)
            workspace = workspace or workspaces.on_screen(options.home, desk, progress)
            self.workspace = workspace = workspace or workspaces.unused(options.home)
            with workspace.locked():
                if recalibrate or not workspace.is_calibrated:
                    yield workspace, calibrate(workspace, desk, options, progress), desk
                else:
                    yield workspace, workspace.load_game(), desk

    @contextmanager
    def _run(self, workspace: Workspace, *, live_only: bool) -> Iterator[Run]:
        if self.options.fresh and (
            kept := workspace.keep_earlier(workspace.champion_path, workspace.runs)
        ):
            self.progress.say(f"Starting afresh. The earlier champion is in {kept}.")
        seed = self.options.seed
        run = Run.open(workspace.runs, workspace.champion_path, seed=seed, live_only=live_only)
        if run.generation:
            self.progress.say(f"Resuming after generation {run.generation}.")
        try:
            yield run
        finally:
            run.save()

    @contextmanager
    def _sitting(self, keeper: Workspace | None, game: Game, desk: Desk) -> Iterator[Sitting]:
        """What it learns about the game goes into the `keeper`'s calibration."""
        self.sitting = sitting = Sitting(game, desk, self.options, self.progress)
        try:
            with real_time():
                yield sitting
        finally:
            sitting.player.rig.release()
            if keeper and sitting.calibration != game.calibration:
                sitting.calibration.save(keeper.calibration_path)

    def _report(self, generation: Generation) -> None:
        self.progress.generation(generation)
        if self._check and generation.where == "twin":
            self._check()  # No key is pressed in the twin, but the user may still want it to stop.

    def _breed(
        self, run: Run, model: Model, generations: int | None, minutes: float | None = None
    ) -> None:
        self.progress.stage("Breeding in the twin")
        reason = breed_in_twin(
            run,
            model,
            report=self._report,
            generations=generations,
            seconds=minutes and 60 * minutes,
            keep_going=bool(minutes or generations),
        )
        expected = run.champion.evidence.expected_pipes_per_death if run.champion else None
        self.progress.say(
            f"Stopped: {reason}. The twin expects {expected or 0:,.0f} pipes per death."
        )
        if (expected or 0) < _HOPELESS_PIPES and not generations:
            self.progress.say(f"Even the twin cannot last. {_hardship(model)}")

    def _rebreed(self, run: Run, model: Model) -> Champion:
        breed_in_twin(run, model, report=self._report, seconds=_REBREEDING_S)
        run.state = replace(run.state, search=None)
        assert run.champion
        return run.champion

    def _live(self, run: Run, sitting: Sitting, generations: int | None) -> None:
        """With no number of generations, until most of one survive their whole turn."""
        self.progress.stage("Evolving in the real game")
        pilot = pilot_for(run, sitting.modeller.model)
        for _ in range(generations) if generations else count():
            flights = live_generation(run, pilot, sitting.fly, report=self._report)
            survivors = sum(flight.ending is Ending.HANDOVER for flight in flights)
            if not generations and not self.options.minutes and survivors > len(flights) / 2:
                return

    def _play_on(self, run: Run, sitting: Sitting, enough_pipes: int | None) -> None:
        flights = count(1)

        def record(flight: Flight) -> None:
            run.record_live(flight)
            if flight.ending.is_death or next(flights) % _SAVE_EVERY_FLIGHTS == 0:
                run.save_in_background()

        assert run.champion
        self._play(sitting, run.champion, lambda m: self._rebreed(run, m), record, enough_pipes)

    def _play(
        self,
        sitting: Sitting,
        champion: Champion,
        breed: Callable[[Model], Champion],
        record: Callable[[Flight], None],
        enough_pipes: int | None,
    ) -> None:
        self.progress.stage("Playing")
        games, before = self.options.games, sitting.standing

        def is_over() -> bool:
            now = sitting.standing
            played_out = games is not None and now.deaths - before.deaths >= games
            return played_out or bool(enough_pipes and now.pipes - before.pipes >= enough_pipes)

        play(sitting, champion, self.progress, breed=breed, record=record, is_over=is_over)


def _outdated(champion: Champion, model: Model) -> bool:
    alike = same_game(champion.model, model) and same_pace(champion.model, model)
    return not alike and worth_breeding(champion, model)


def _with_deadline(desk: Desk, seconds: float) -> Desk:
    devices = desk.devices
    until_s = devices.clock.now() + seconds

    def check() -> None:
        devices.check()
        if devices.clock.now() > until_s:
            raise TimeUp

    return desk._replace(devices=replace(devices, check=check))


def _hardship(model: Model) -> str:
    course, hitbox, delays_s = model.course, model.hitbox, model.timing.delays_s
    room = course.gap - hitbox.above - hitbox.below
    return (
        f"A flap rises {model.flap.rise:.0f} px in {room:.0f} px of room, gaps lie up to "
        f"{course.lowest_gap - course.highest_gap:.0f} px apart in height and "
        f"{course.spacing / course.speed:.1f} s in time, and the delay varies by "
        f"{1000 * (delays_s[-1] - delays_s[0]):.0f} ms."
    )
