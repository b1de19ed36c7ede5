"""A run of evolution: its population, history and champion, and the files that keep them."""

from __future__ import annotations

import secrets
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from evolution.genetic import Population
from records.champion import Champion
from records.checkpoint import MAX_HISTORY, Checkpoint, Generation, Search
from records.errors import UserError
from records.flight import Flight
from training.methods import IN_TWIN, LIVE_ONLY, Method, genome_of
from training.promotion import with_flight

__all__ = ["Generation", "Run"]


@dataclass(frozen=True)
class State:
    """Replaced in one step, so that Ctrl-C never finds half a generation."""

    population: Population
    search: Search | None = None
    history: tuple[Generation, ...] = ()


class Run:
    def __init__(self, method: Method, state: State, champion: Champion | None = None) -> None:
        """A run in memory only. `open` gives one that is saved."""
        self.method = method
        self.state = state
        self.champion = champion
        self.live_only = False
        self._paths: tuple[Path, Path] | None = None
        self._saved_champion = champion
        self._began_s = time.perf_counter()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="checkpoint")
        self._writing: Future[None] | None = None

    @classmethod
    def open(cls, run_dir: Path, champion_path: Path, *, seed: int | None, live_only: bool) -> Run:
        """Resume the run in `run_dir`, with the seed that it has, or start one."""
        if seed is not None and seed < 0:
            raise UserError(f"The seed {seed} is negative. Give a whole number from 0 up.")
        method = LIVE_ONLY if live_only else IN_TWIN
        path = run_dir / ("live-checkpoint.json" if live_only else "checkpoint.json")
        champion = Champion.load(champion_path) if champion_path.exists() else None
        if path.exists():
            saved = Checkpoint.load(path)
            population = Population(saved.unpack(), saved.seed, saved.generation)
            state = State(population, saved.search, saved.history)
            run = cls(replace(method, shape=saved.shape), state, champion)
            run._began_s -= saved.elapsed_s
        else:
            population = method.founders(secrets.randbits(32) if seed is None else seed)
            if champion and not live_only and champion.controller.shape == method.shape:
                population = population.led_by(genome_of(champion.controller))
            run = cls(method, State(population), champion)
        run.live_only, run._paths = live_only, (path, champion_path)
        return run

    @property
    def generation(self) -> int:
        """How many generations have been scored."""
        return self.state.population.generation

    @property
    def seed(self) -> int:
        return self.state.population.seed

    @property
    def history(self) -> tuple[Generation, ...]:
        """In a long run, older generations are thinned out."""
        return self.state.history

    @property
    def elapsed_s(self) -> float:
        return time.perf_counter() - self._began_s

    def advance(
        self,
        population: Population,
        search: Search | None,
        where: Literal["twin", "live"],
        survivals_s: list[float],
        best_pipes: int,
    ) -> Generation:
        """Take the next population, and note how the last one did."""
        expected = self.champion.evidence.expected_pipes_per_death if self.champion else None
        if where == "twin" and search:
            expected = search.expected_pipes_per_death
        generation = Generation(
            number=population.generation,
            where=where,
            best_s=max(survivals_s),
            mean_s=sum(survivals_s) / len(survivals_s),
            best_pipes=best_pipes,
            elapsed_s=self.elapsed_s,
            expected_pipes_per_death=expected,
        )
        self.state = State(population, search, (*_thinned(self.history), generation))
        return generation

    def record_live(self, flight: Flight) -> None:
        """Add a flight of the champion's to its evidence. `live_generation` adds its own."""
        if self.champion:
            evidence = with_flight(self.champion.evidence, flight)
            self.champion = self.champion.model_copy(update={"evidence": evidence})

    def save(self) -> None:
        """Returns when the files are written."""
        self.save_in_background()
        if self._writing:
            writing, self._writing = self._writing, None
            writing.result()

    def save_in_background(self) -> None:
        """Returns at once. If the write fails, a later save raises its error."""
        earlier = self._writing
        self._writing = self._writer.submit(self._write, self.state, self.champion)
        if earlier and earlier.done():
            earlier.result()

    def _write(self, state: State, champion: Champion | None) -> None:
        if self._paths is None:
            return
        checkpoint_path, champion_path = self._paths
        if champion and champion is not self._saved_champion:
            champion.save(champion_path)
            self._saved_champion = champion
        Checkpoint(
            live_only=self.live_only,
            seed=state.population.seed,
            generation=state.population.generation,
            elapsed_s=self.elapsed_s,
            shape=self.method.shape,
            search=state.search,
            history=state.history,
            genomes=Checkpoint.pack(state.population.genomes),
        ).save(checkpoint_path)


def _thinned(history: tuple[Generation, ...]) -> tuple[Generation, ...]:
    """Makes room for one more. Live generations are few and dear, so they are the last to go."""
    if len(history) < MAX_HISTORY:
        return history
    span = history[-1].number - history[0].number
    stride = 2 ** (2 * span // MAX_HISTORY).bit_length()
    kept = tuple(each for each in history if each.where == "live" or each.number % stride == 0)
    return kept if len(kept) < MAX_HISTORY else history[::2]
