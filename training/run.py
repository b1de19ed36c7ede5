"""A run of evolution: its population, history and champion, and the files that keep them."""

from __future__ import annotations

import math
import secrets
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from evolution.controllers import genome_of
from evolution.genetic import Population
from evolution.lanes import Floats
from evolution.neat_breeding import NeatPopulation
from records.champion import Champion
from records.checkpoint import Checkpoint, Search, pack
from records.flight import Flight
from records.history import NO_HISTORY, Generation, History, extended
from records.method import Method
from records.run_folder import RunFolder
from training.promotion import with_flight
from twin.fitness import Tally


@dataclass(frozen=True, eq=False)
class State:
    """Replaced in one step, so that Ctrl-C never finds half a generation."""

    population: Population | NeatPopulation
    search: Search | None = None
    history: History = field(default_factory=lambda: NO_HISTORY)
    """In a long run, older generations are thinned out."""


class Run:
    def __init__(self, method: Method, seed: int, champion: Champion | None = None) -> None:
        """A new run in memory only. `open` gives one that is saved."""
        kind = NeatPopulation if method.shape.kind == "graph" else Population
        self.method, self.champion = method, champion
        self.state = State(kind.founded(method.shape, method.breeding, seed))
        self.live_only = False
        self.folder: RunFolder | None = None
        self._saved_champion = champion
        self._began_s = time.perf_counter()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="checkpoint")
        self._writing: Future[None] | None = None

    @classmethod
    def open(cls, folder: RunFolder, method: Method, *, seed: int | None, live_only: bool) -> Run:
        """Resume the folder's run, with the method and the seed that it has, or start one."""
        champion = folder.load_champion() if folder.champion_path.exists() else None
        if saved := folder.load_checkpoint(live_only):
            run = cls(saved.method, saved.seed, champion)
            run.state = State(_population_of(saved), saved.search, saved.unpack_history())
            run._began_s -= saved.elapsed_s
        else:
            run = cls(method, secrets.randbits(32) if seed is None else seed, champion)
            if not live_only:
                run.state = State(run.led_by_champion())
        run.live_only, run.folder = live_only, folder
        return run

    @property
    def generation(self) -> int:
        """How many generations have been scored."""
        return self.state.population.generation

    @property
    def seed(self) -> int:
        return self.state.population.seed

    @property
    def steps(self) -> int:
        return int(self.state.history["steps"][-1:].sum())

    @property
    def elapsed_s(self) -> float:
        return time.perf_counter() - self._began_s

    def led_by_champion(self) -> Population | NeatPopulation:
        if self.champion and self.champion.controller.shape == self.method.shape:
            return self.state.population.led_by(genome_of(self.champion.controller))
        return self.state.population

    def is_stuck(self, tally: Tally) -> bool:
        individuals, pipes = self.method.promising
        return bool(np.count_nonzero(tally.pipes.mean(axis=1) >= pipes) < individuals)

    def advance(
        self,
        population: Population | NeatPopulation,
        search: Search | None,
        tally: Tally,
        scores: Floats,
        *,
        is_live: bool,
    ) -> Generation:
        """Take the next population, and note how the last one did."""
        expected = self.champion.evidence.expected_pipes_per_death if self.champion else None
        if search and not is_live:
            expected = search.expected_pipes_per_death
        survivals_s, fitnesses = tally.survival_s.mean(axis=1), scores.mean(axis=1)
        generation = Generation(
            number=population.generation,
            is_live=is_live,
            best_s=float(survivals_s.max()),
            mean_s=float(survivals_s.mean()),
            best_pipes=int(tally.pipes.max()),
            elapsed_s=self.elapsed_s,
            expected_pipes_per_death=math.nan if expected is None else expected,
            best_fitness=float(fitnesses.max()),
            mean_fitness=float(fitnesses.mean()),
            steps=self.steps + (0 if is_live else int(tally.steps.sum(dtype=float))),
        )
        self.state = State(population, search, extended(self.state.history, generation))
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
        if self.folder is None:
            return
        if champion and champion is not self._saved_champion:
            champion.save(self.folder.champion_path)
            self._saved_champion = champion
        population = state.population
        Checkpoint(
            live_only=self.live_only,
            seed=population.seed,
            generation=population.generation,
            elapsed_s=self.elapsed_s,
            method=self.method,
            search=state.search,
            history=pack(state.history),
            genomes=pack(population.genomes) if isinstance(population, Population) else "",
            lineage=population.lineage if isinstance(population, NeatPopulation) else None,
        ).save(self.folder.checkpoint_path(self.live_only))


def _population_of(saved: Checkpoint) -> Population | NeatPopulation:
    shape, breeding = saved.method.shape, saved.method.breeding
    if shape.kind == "graph" and saved.lineage:
        return NeatPopulation(shape, breeding, saved.lineage, saved.seed, saved.generation)
    return Population(shape, breeding, saved.unpack_genomes(), saved.seed, saved.generation)
