"""Every release must open the lake and the models of format 1. `format_1.py` made them."""

import tarfile

import pytest

from conf.direction import DEPLOYED
from jobs.runtime.ranker import ranker_of
from spark_lib.lake import frames
from spark_lib.lake.graph_tables import PATHS
from spark_lib.lake.reader import Lake
from spark_lib.lake.tables import TABLES
from spark_lib.lake.writer import opened
from spark_lib.query.paths import stored_relations
from tests.lake.format_1 import ARCHIVE
from tests.lake.writing import finish_run
from tests.lakes import litrx, litrx_rows, query
from training.direction.model import Model
from training.pacnn.scorer import Scorer


@pytest.fixture
def lake(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    return Lake(str(tmp_path / "lake"))


def test_every_table_opens_with_its_rows(spark, lake):
    for name, noted in lake.manifest.tables.items():
        assert len(frames.read(spark, lake, TABLES[name]).toArrow()) == noted["rows"]
        assert len(query(lake.root, f"SELECT COLUMNS(*)::TEXT FROM {name}")) == noted["rows"]
    assert lake.manifest.tables["evidence"]["rows"]


def test_the_commands_answer_and_the_ranker_gives_the_stored_score(lake):
    best = "SELECT disease_id, drug_id, drug_name, score FROM hypotheses ORDER BY score DESC LIMIT 1"
    [(disease, drug, name, score)] = query(lake.root, best)
    assert litrx_rows("rank", disease, "--lake", lake.root)[0]["drug_id"] == drug
    assert name in litrx("explain", drug, disease, "--lake", lake.root)
    assert "hypotheses" in litrx("status", "--lake", lake.root)
    explained = ranker_of(lake)().explain(disease, [drug])
    assert explained["score"][0].as_py() == pytest.approx(score, abs=1e-4)


def test_the_other_models_load(lake):
    assert Scorer.load(lake.folder("train.pacnn"), stored_relations(lake))
    assert Model.load(f"{lake.folder('train.direction')}/{DEPLOYED}")


def test_a_run_can_go_on_from_it(lake):
    with opened(lake.root) as held:
        finish_run(held, "later")
    assert [run.rows(PATHS) for run in lake.history()] == [lake.rows(PATHS), 1]
