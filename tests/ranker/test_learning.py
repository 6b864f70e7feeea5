"""From a planted network to a trained ranker, with no Spark."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import torch

from conf.ranker import Paths
from conf.ranker import Ranker as Settings
from jobs.runtime.ranker import paths_in
from spark_lib.kernels import choosing, lists, path_search, sampling
from spark_lib.kernels.long_paths import MEASURES, Features
from spark_lib.kernels.ranker import Ranker
from tests.lakes import query
from tests.ranker.networks import network, planted
from tests.training.triplets import write_shards
from training.ranker.fitting import train, winner
from training.ranker.forward import terms
from training.ranker.lists import Lists
from training.ranker.model import SHARES, Model

NETWORK, HELD = planted()
MECHANISM = "drug>inhibits>target>inverse_needs>disease"


def choose(settings, shares=1):
    parts = (path_search.searched(NETWORK, slice(at, None, shares), settings, 0) for at in range(shares))
    found = pa.Table.from_batches([batch for part in parts for batch in part])
    return choosing.chosen(found, NETWORK, settings.budget, 0)


@pytest.fixture(scope="module")
def chosen():
    return choose(Paths(budget=8))


@pytest.fixture(scope="module")
def features(chosen):
    return Features(NETWORK, paths_in(chosen.to_pylist()))


@pytest.fixture(scope="module")
def rows(chosen, features):
    validation = pa.Table.from_pylist(
        [{"drug_id": f"drug{a}", "disease_id": f"disease{b}"} for a, b in HELD[::2]]
    )
    recipe = lists.Recipe(chosen["scale"].to_numpy(), chosen["weight"].to_numpy(), validation, 2, 0, least=0)
    blocks = features.blocks(NETWORK.candidates("disease"))
    return pa.Table.from_batches(
        [batch for block in blocks for batch in lists.lists(features, block, recipe)]
    )


@pytest.fixture(scope="module")
def folder(chosen, rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker")
    metadata = {
        "measures": len(MEASURES),
        "helpful": pc.greater(chosen["weight"], 0).to_pylist(),
        "trained_for": {},
    }
    splits = {split: [rows.filter(pc.field("split") == split)] for split in ("train", "validation")}
    write_shards(folder, metadata, **splits)
    train(str(folder), str(folder), Settings(batch_size=4, trees=60), seed=0)
    return folder


def test_the_planted_path_is_chosen_first_however_the_search_is_shared(chosen):
    assert (len(chosen), chosen["path"][0].as_py()) == (8, MECHANISM)
    assert choose(Paths(budget=8), shares=3)["path"] == chosen["path"]


@pytest.mark.parametrize("length", [2, 4])
def test_paths_keep_to_the_length_and_support_that_are_set(length):
    paths = choose(Paths(max_length=length, budget=12, min_support=0.1))
    assert max(map(len, paths["relations"].to_pylist())) == length
    assert min(paths["support"].to_pylist()) > 0.1


def test_sampled_rivals_stand_for_all_drugs(rows):
    training = Lists.of(rows.filter(pc.field("split") == "train"))
    known = len(NETWORK.links[sampling.TREATS].src)
    assert training.treats.sum() == known
    assert len(training.treats) < 0.5 * 120 * 30
    assert training.stands_for[~training.treats].sum() == pytest.approx(120 * 30 - known, rel=0.08)


def test_ranks_are_estimated_from_weighted_rivals():
    treats, stands_for = np.array([1, 0, 0, 0, 1, 0], bool), np.array([1, 10, 4, 7, 1, 3])
    found = Lists(None, treats, stands_for, np.array([4, 2])).ranks(np.array([5, 6, 5, 1, 2, 0]))
    assert found.tolist() == [1 + 10 + 4 / 2, 1]


@pytest.mark.parametrize(
    ("trees", "best"), [([1, 2, 1, 1], "trees"), ([0, 4, 0, 3], "blend"), ([3, 3, 3, 3], "blend")]
)
def test_a_part_is_the_default_only_if_it_clearly_beats_the_blend(trees, best):
    assert winner({"blend": np.full(4, 2), "neural": np.full(4, 2), "trees": np.array(trees)}) == best
    assert winner({}) == "blend"


@pytest.mark.parametrize("name", SHARES)
def test_each_model_finds_held_out_treatments_and_explains_its_very_scores(folder, features, name):
    model = Model.load(str(folder))
    model.default = name
    ranker, blocks = Ranker(features, model), features.blocks(NETWORK.candidates("disease"))
    scores = pa.Table.from_batches(
        [batch for block in blocks for batch in ranker.scores(block, np.zeros(len(block), bool))]
    ).to_pandas()
    scores = scores.set_index(["drug_id", "disease_id"])["score"]
    test = [(f"drug{drug}", f"disease{disease}") for drug, disease in HELD[1::2]]
    assert len(scores) == 120 * 30
    assert (scores[test] > scores.quantile(0.8)).mean() > 0.95
    explained = ranker.explain_pairs(*zip(*test, strict=True), 2, 1).to_pandas()
    for pair, own in explained.groupby(["drug_id", "disease_id"]):
        parts = own["prior"].iloc[0] + own["rest"].iloc[0] + own["path_contribution"].sum()
        assert parts == pytest.approx(scores[pair], abs=1e-5)
    assert explained.groupby("path")["path_contribution"].sum().idxmax() == MECHANISM


def test_numpy_and_torch_compute_the_same_terms_and_an_absent_path_adds_nothing(folder, rows):
    weights = Model.load(str(folder)).weights
    logs = np.log1p(Lists.of(rows).features / weights["scale"])
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    for ours, theirs in zip(terms(weights, logs), terms(tensors, torch.from_numpy(logs)), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    absent = logs[:, :8] == 0
    assert absent.any() and not terms(weights, logs)[1][absent].any()


def test_one_pair_is_scored_without_torch_or_spark(demo):
    code = """
import sys
from jobs.runtime.ranker import ranker_of
from spark_lib.lake.reader import Lake
ranker = ranker_of(Lake(sys.argv[1]))()
drug, disease = (ranker.network.ids[role][0].as_py() for role in ("drug", "disease"))
print(drug, disease, ranker.explain(disease, [drug])["score"][0], {"torch", "pyspark"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code, demo], capture_output=True, text=True, check=True)
    drug, disease, score, imported = done.stdout.split()
    stored = (
        f"FROM scores SELECT score WHERE (model, drug_id, disease_id) = ('default', '{drug}', '{disease}')"
    )
    assert (float(score), imported) == (pytest.approx(query(demo, stored)[0][0], abs=1e-5), "set()")


@pytest.mark.parametrize("treatments", [1, 2])
def test_a_graph_of_a_few_links_trains_without_validation(tmp_path, treatments):
    links = [("drug", drug, "inhibits", "target", drug % 2, 1) for drug in range(4)]
    links += [("target", at, "drives", "disease", at, 1) for at in range(2)]
    links += [("drug", at, "known_treats", "disease", at, 0) for at in range(treatments)]
    tiny = network({"drug": 4, "disease": 2, "target": 2}, links, folds=2)
    found = pa.Table.from_batches(
        path_search.searched(tiny, slice(None), Paths(), 0), path_search.SHORTLISTED
    )
    paths = choosing.chosen(found, tiny, 8, 0)
    assert paths["path"].to_pylist() == ["drug>inhibits>target>drives>disease"]
    few, none = Features(tiny, paths_in(paths.to_pylist())), pa.array([], pa.string())
    nobody = pa.table({"drug_id": none, "disease_id": none})
    recipe = lists.Recipe(paths["scale"].to_numpy(), paths["weight"].to_numpy(), nobody, 2, 0)
    batches = [batch for at in range(2) for batch in lists.lists(few, np.array([at]), recipe)]
    metadata = {"measures": len(MEASURES), "helpful": [True], "trained_for": {}}
    write_shards(tmp_path, metadata, train=[pa.Table.from_batches(batches)], validation=[])
    train(str(tmp_path), str(tmp_path), Settings(), seed=0)
    explained = Ranker(few, Model.load(str(tmp_path))).explain("disease0", ["drug2", "drug3"]).to_pylist()
    assert {row["drug_id"]: row["concepts"] for row in explained} == {
        "drug2": ["drug2", "target0", "disease0"],
        "drug3": None,
    }
