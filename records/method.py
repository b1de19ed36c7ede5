"""The settings of a run: its controller, its breeding and its fitness."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from records.controller import Shape, Weight
from records.files import Count, Name, Record

MIN_POPULATION, MAX_POPULATION = 4, 20_000
MAX_GENES = 5_000_000
"""In a whole population. A checkpoint of more would pass the limit on a file's size."""

Selection: TypeAlias = Literal["elite", "roulette", "tournament", "lexicase"]
Crossover: TypeAlias = Literal["blend", "uniform", "one-point", "multi-point", "none"]
Mutation: TypeAlias = Literal["gaussian", "redraw"]
Rewards: TypeAlias = dict[Name, Weight]
"""A fitness: the weight of each term in its sum."""
Share = Annotated[float, Field(ge=0, le=1)]
Spread = Annotated[float, Field(gt=0, le=100)]


class Breeding(Record):
    """A generation is its elites, then the children, the hybrids and the strangers."""

    size: Annotated[int, Field(ge=MIN_POPULATION, le=MAX_POPULATION)]
    elites: Count
    """How many of the best go on unchanged."""
    hybrid_share: Share = 0.0
    """Anyone crossed with an elite. Where there are hybrids, children have only one parent."""
    stranger_share: Share = 0.0
    selection: Selection = "tournament"
    elite_share: Share = 0.2
    """The best part, from which elite selection draws."""
    tournament: Annotated[int, Field(ge=1, le=100)] = 2
    tournament_share: Share = 1.0
    """The best part, from which tournaments draw."""
    crossover: Crossover = "none"
    swap_rate: Share = 0.5
    """The chance that uniform crossover takes a gene from the second parent."""
    drift: Annotated[float, Field(ge=0, le=10)] = 0.0
    """How far a child also moves along the difference between two other parents."""
    mutation: Mutation = "gaussian"
    mutation_rate: Share = 0.2
    mutation_sizes: tuple[Spread, Spread] = (0.1, 1.0)
    """Each child draws its own size from this range, so coarse and fine search go on at once."""
    gene_range: Spread = 1.0
    """Redrawn weights, and the first ones of a sigmoid network, are at most this large."""
    stuck_stranger_share: Share = 0.0
    """Replaces `stranger_share` after a generation that got nowhere."""
    rescue_rates: Annotated[tuple[Share, ...], Field(max_length=MIN_POPULATION)] = ()
    """If given, such a generation leaves only mutants of its best, one at each of these rates."""

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        others = self.hybrid_share + max(self.stranger_share, self.stuck_stranger_share)
        if not 1 <= self.elites < self.size * (1 - others):
            raise ValueError("a generation needs an elite, and room for a child")
        return self


class Method(Record):
    name: Name
    shape: Shape
    breeding: Breeding
    rewards: Rewards
    live_rewards: Rewards | None = None
    """In the real game, if they differ."""
    promising: tuple[Count, Count] = (0, 0)
    """A generation got nowhere unless so many individuals passed so many pipes."""
    thorough: bool = False
    """Whether the twin breeds it in heats and a final, on harsh courses."""

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if self.shape.weight_count * self.breeding.size > MAX_GENES:
            raise ValueError(f"a population may hold at most {MAX_GENES:,} weights")
        return self
