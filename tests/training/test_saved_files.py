import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records.calibration import Calibration
from records.champion import Champion
from records.checkpoint import Checkpoint, pack
from records.errors import UserError
from records.history import MAX_HISTORY, ROW, Generation, extended
from records.observations import Death, Flaps, OffLimits
from tests.support.paper_game import PaperGame
from training.methods import FORECAST, FORECAST_LIVE
from twin.pilot import NetworkPilot

SAMPLES = Path(__file__).parents[1] / "samples"
each_kind = pytest.mark.parametrize(
    "kind", [Calibration, Champion, Checkpoint, Death, Flaps, OffLimits]
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab=é", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


def sample(kind, version=None):
    return SAMPLES / f"{kind.KIND}-{version or kind.VERSION}.json"


def fields_of(kind):
    return json.loads(sample(kind).read_text())


def all_samples(kind):
    return sorted(SAMPLES.glob(f"{kind.KIND}-*.json"))


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "file.json"

    def load(kind, content):
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return kind.load(path)

    return load


@each_kind
def test_every_format_version_loads_and_survives_a_round_trip(kind, tmp_path):
    assert all(sample(kind, version).exists() for version in range(1, kind.VERSION + 1))
    for path in all_samples(kind):
        document = kind.load(path)
        document.save(tmp_path / "copy.json")
        assert kind.load(tmp_path / "copy.json") == document


def test_a_version_in_quotes_is_the_same_version(load):
    quoted = fields_of(Champion) | {"version": str(Champion.VERSION)}
    assert load(Champion, quoted) == Champion.load(sample(Champion))


def test_the_sample_champion_still_flies():
    """Fails if an input changes its meaning, which would spoil every saved champion."""
    champion = Champion.load(sample(Champion, 1))
    assert (
        PaperGame(champion.model).tally(NetworkPilot(champion.model, champion.controller), 300)[1]
        == 0
    )


@each_kind
@seeded
@given(newer=st.integers(min_value=1))
def test_a_newer_version_is_refused(load, kind, newer):
    with pytest.raises(UserError, match="update"):
        load(kind, fields_of(kind) | {"version": kind.VERSION + newer})


@each_kind
@seeded
@given(share=st.floats(0, 1, exclude_max=True))
def test_a_file_that_is_cut_off_is_refused(load, kind, share):
    text = sample(kind).read_text().rstrip()
    with pytest.raises(UserError, match="cut off"):
        load(kind, text[: int(share * len(text))])


@each_kind
@settings(seeded, max_examples=200)
@given(data=st.data(), junk=JUNK)
def test_junk_anywhere_is_refused_by_name_or_leaves_only_finite_numbers(load, kind, data, junk):
    parent = fields = json.loads(data.draw(st.sampled_from(all_samples(kind))).read_text())
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        if (
            not (parent[key] and isinstance(parent[key], dict | list))
            or data.draw(st.integers(0, 3)) == 3
        ):
            break
        parent = parent[key]
    parent[key] = junk
    try:
        document = load(kind, fields)
    except UserError as error:
        assert "file.json" in str(error)
    else:
        assert json.dumps(document.model_dump(mode="json"), allow_nan=False)


@seeded
@given(layers=st.lists(st.integers(-1, 200), max_size=10))
def test_layers_that_do_not_fit_the_weights_are_refused(load, layers):
    fields = fields_of(Champion)
    fields["controller"]["layers"] = layers
    with pytest.raises(UserError, match="controller"):
        load(Champion, fields)


@pytest.mark.parametrize("number", [np.nan, np.inf, 1e30])
def test_wild_weights_are_refused(load, number):
    champion, genomes = fields_of(Champion), Checkpoint.load(sample(Checkpoint)).unpack_genomes()
    champion["controller"]["weights"][3] = genomes[1, 3] = number
    with pytest.raises(UserError, match="weights"):
        load(Champion, champion)
    with pytest.raises(UserError, match="genomes"):
        load(Checkpoint, fields_of(Checkpoint) | {"genomes": pack(genomes)})


@pytest.mark.parametrize("kept", [slice(0), slice(-1), slice(5)])
def test_genomes_that_do_not_fit_the_shape_are_refused(load, kept):
    genes = Checkpoint.load(sample(Checkpoint)).unpack_genomes().ravel()[kept]
    with pytest.raises(UserError, match="genomes"):
        load(Checkpoint, fields_of(Checkpoint) | {"genomes": pack(genes)})


def test_a_checkpoint_of_version_1_keeps_its_population_and_history(load):
    old = json.loads(sample(Checkpoint, 1).read_text())
    new = Checkpoint.load(sample(Checkpoint, 1))
    assert new.genomes == old["genomes"]
    genomes = pack(np.zeros((128, FORECAST.shape.weight_count), np.float32))
    assert load(Checkpoint, old | {"genomes": genomes}).method == FORECAST
    assert new.unpack_history()["best_s"] == pytest.approx([g["best_s"] for g in old["history"]])
    live = {"live_only": True, "search": None, "shape": FORECAST_LIVE.shape.model_dump()}
    genomes = pack(np.zeros((8, FORECAST_LIVE.shape.weight_count), np.float32))
    assert load(Checkpoint, old | live | {"genomes": genomes}).method == FORECAST_LIVE


def test_a_long_history_is_thinned_but_keeps_its_live_generations():
    history = np.zeros(MAX_HISTORY, ROW)
    history["number"] = np.arange(1, MAX_HISTORY + 1)
    history["is_live"][76] = True
    numbers = extended(history, Generation(MAX_HISTORY + 1, False, 1, 1, 0, 0))["number"]
    assert 1000 < len(numbers) < MAX_HISTORY and 77 in numbers and numbers[-1] == MAX_HISTORY + 1
