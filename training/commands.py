"""What each command does, from the options to the saved files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

from control.real_time import real_time
from game.server import serve
from records.calibration import Game
from records.champion import Champion
from records.flight import Flight
from records.history import Generation
from records.model import Model
from records.run_folder import RunFolder
from records.workspace import Workspace
from training import comparing, replaying, workspaces
from training.desk import Desk, minding_clicks, open_desk, with_deadline
from training.naming import run_to_train, saved_run
from training.options import Options
from training.playing import is_outdated, play, worth_breeding
from training.progress import Progress, Standing
from training.run import Run
from training.setting_up import calibrate
from training.sitting import Sitting
from training.trainer import REBREEDING_S, Trainer
from training.twin_stage import adapt, can_adapt

DEMO_PIPES = 25
_DEMO_MINUTES = 5.0
_HOW_TO_STOP = "To stop it, press Ctrl-C here or move the pointer into a corner of the screen."
_SAVE_EVERY_FLIGHTS = 30


@dataclass
class Job:
    """One command's work. After it has ended, in whatever way, it tells what there is to show."""

    options: Options
    progress: Progress
    opener: Callable[[Options], AbstractContextManager[Desk]] = open_desk
    workspace: Workspace | None = None
    folder: RunFolder | None = None
    sitting: Sitting | None = None
    comparison: dict[str, list[comparing.Trial]] = field(default_factory=dict)
    _check: Callable[[], None] = lambda: None

    @property
    def standing(self) -> Standing | None:
        return self.sitting.standing if self.sitting else None

    def everything(self, enough_pipes: int | None = None) -> None:
        with (
            self._at_game(recalibrate=self.options.fresh) as (workspace, game, desk),
            self._trainer(workspace) as trainer,
        ):
            run, model = trainer.run, game.calibration.model
            untrained = not run.champion or run.state.search or is_outdated(run.champion, model)
            if untrained:
                trainer.breed(model)
            with self._sitting(workspace, game, desk) as sitting:
                if untrained:
                    trainer.live(sitting)
                self._play_on(trainer, sitting, enough_pipes)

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
        with (
            self._at_game(timed=False) as (workspace, game, desk),
            self._trainer(workspace) as trainer,
        ):
            trainer.breed(game.calibration.model, self.options.minutes)
            with self._sitting(workspace, game, desk) as sitting:
                trainer.live(sitting)
                model, champion = sitting.modeller.refit(), trainer.run.champion
                if champion and worth_breeding(champion, model):
                    trainer.rebreed(model)

    def train_live(self) -> None:
        with (
            self._at_game() as (workspace, game, desk),
            self._trainer(workspace, live_only=True) as trainer,
            self._sitting(workspace, game, desk) as sitting,
        ):
            trainer.live(sitting, self.options.generations)

    def train_in_twin(self) -> None:
        self.workspace, source = workspaces.off_screen(self.options, self.progress)
        model = source.load_calibration().model
        with self.workspace.locked(), self._trainer(self.workspace) as trainer:
            trainer.breed(model, self.options.minutes)

    def compare(self) -> None:
        options, first = self.options, self.options.seed or 0
        self.workspace, source = workspaces.off_screen(options, self.progress)
        comparing.compare(
            comparing.contenders(self.workspace, list(options.names), options.settings),
            source.load_calibration().model,
            self.progress,
            self.comparison,
            seeds=range(first, first + (options.seeds or comparing.DEFAULT_SEEDS)),
            steps=options.steps or comparing.DEFAULT_STEPS,
        )

    def replay(self) -> None:
        options, progress = self.options, self.progress
        path = replaying.file_among(options.names)
        saved = replaying.load_file(path) if path else None
        if not path and (workspace := workspaces.named(options)):
            workspace.load_calibration()
            saved_run(workspace, options).load_champion()
        with self._at_game(known=not path) as (workspace, game, desk):
            folder = workspace.run() if path else saved_run(workspace, options)
            champion = replaying.fitted(
                saved or folder.load_champion(),
                path or folder.champion_path,
                game.calibration.model,
                progress,
                report=self._adapting,
                is_at_home=not path,
            )
            if isinstance(saved, Champion) and not folder.champion_path.exists():
                champion.save(folder.champion_path)
                self.folder = folder
            elif not path:
                self.folder = folder
                for checkpoint in folder.checkpoints()[:1] if options.is_watched else ():
                    progress.history(checkpoint.unpack_history())

            def breed(last: Champion, refitted: Model) -> Champion:
                return adapt(last, refitted, report=self._adapting, seconds=REBREEDING_S)

            with self._sitting(None, game, desk) as sitting:
                breeder = breed if can_adapt(champion) else None
                self._play(sitting, champion, breeder, lambda _: None, None)

    def _adapting(self, generation: Generation) -> None:
        self.progress.generation(generation)
        self._check()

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
                desk = with_deadline(desk, 60 * options.minutes)
                progress.deadline(60 * options.minutes)
            self._check = desk.devices.check
            if workspace is None and known:
                workspace = workspaces.await_on_screen(options.home, desk, progress)
            workspace = workspace or workspaces.on_screen(options.home, desk, progress)
            self.workspace = workspace = workspace or workspaces.unused(options.home)
            with workspace.locked(), minding_clicks(desk, workspace) as desk:
                if recalibrate or not workspace.is_calibrated:
                    yield workspace, calibrate(workspace, desk, options, progress), desk
                else:
                    yield workspace, workspace.load_game(), desk

    @contextmanager
    def _trainer(self, workspace: Workspace, *, live_only: bool = False) -> Iterator[Trainer]:
        self.folder, method = run_to_train(workspace, self.options, live_only=live_only)
        if self.options.fresh and (kept := workspace.keep_earlier(*self.folder.files)):
            self.progress.say(f"Starting afresh. The earlier champion is in {kept}.")
        run = Run.open(self.folder, method, seed=self.options.seed, live_only=live_only)
        if run.generation:
            self.progress.say(f"Resuming after generation {run.generation}.")
            self.progress.history(run.state.history)
        elif not self.folder.is_default:
            self.progress.say(
                f"These settings start a new run, {self.folder.name}, with a champion of its own."
            )
        try:
            yield Trainer(run, self.options, self.progress, self._check)
        finally:
            run.save()

    @contextmanager
    def _sitting(self, keeper: Workspace | None, game: Game, desk: Desk) -> Iterator[Sitting]:
        """What it learns about the game goes into the `keeper`'s calibration."""
        self.sitting = sitting = Sitting(game, desk, self.options, self.progress, self.folder)
        try:
            with real_time():
                yield sitting
        finally:
            sitting.player.rig.release()
            if keeper and sitting.calibration != game.calibration:
                sitting.calibration.save(keeper.calibration_path)
            sitting.close()

    def _play_on(self, trainer: Trainer, sitting: Sitting, enough_pipes: int | None) -> None:
        run, flights = trainer.run, count(1)

        def record(flight: Flight) -> None:
            run.record_live(flight)
            if flight.ending.is_death or next(flights) % _SAVE_EVERY_FLIGHTS == 0:
                run.save_in_background()

        assert run.champion
        self._play(sitting, run.champion, lambda _, m: trainer.rebreed(m), record, enough_pipes)

    def _play(
        self,
        sitting: Sitting,
        champion: Champion,
        breed: Callable[[Champion, Model], Champion] | None,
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
