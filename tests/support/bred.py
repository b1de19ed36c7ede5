"""Champions for tests, each bred once."""

from functools import cache

from tests.support.paper_game import MODELS
from training.methods import IN_TWIN
from training.run import Run, State
from training.twin_stage import breed_in_twin


def ignore(generation):
    pass


def new_run(seed=0, champion=None):
    return Run(IN_TWIN, State(IN_TWIN.founders(seed)), champion)


@cache
def champion_of(name, generations=60):
    run = new_run()
    breed_in_twin(run, MODELS[name], report=ignore, generations=generations)
    return run.champion
