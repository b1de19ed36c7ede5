"""Champions for tests, each bred once."""

from functools import cache

from records.run_folder import RunFolder
from tests.support.paper_game import MODELS
from training.methods import FORECAST
from training.run import Run
from training.twin_stage import breed_in_twin


def ignore(generation):
    pass


def new_run(seed=0, champion=None):
    return Run(FORECAST, seed, champion)


def saved_run(folder, method=FORECAST, seed=3, live_only=False):
    return Run.open(RunFolder(folder), method, seed=seed, live_only=live_only)


@cache
def champion_of(name, generations=60):
    run = new_run()
    breed_in_twin(run, MODELS[name], report=ignore, generations=generations)
    return run.champion
