"""The whole pipeline on the demo's corpus, through each way of starting it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from deltalake import DeltaTable

from conf.errors import LitrxError
from jobs.demo.tour import found
from jobs.demo.world import invent
from spark_lib.lake.reader import Lake
from spark_lib.lake.tables import TABLES
from spark_lib.query.database import Database
from tests.lakes import litrx, query
from tests.processes import ROOT, call, finish, started

BIN = Path(sys.executable).parent


def last_steps(lake):
    steps = (
        "SELECT step FROM runs WHERE run_id = (SELECT arg_max(run_id, started) FROM runs) ORDER BY started"
    )
    return [step for (step,) in query(lake, steps)]


def test_planted_treatments_are_found_through_indirect_links(demo):
    assert query(demo, "FROM labels JOIN edges ON (src, dst) = (drug_id, disease_id)") == []
    world = invent()
    assert found(world, Database(Lake(str(demo)))) >= 0.9 * len(world.withheld) > 30
    hits = dict(
        query(demo, "SELECT model, value FROM metrics WHERE protocol = 'sampled' AND metric = 'hits_at_10'")
    )
    assert hits["default"] > 0.9
    assert max(hits["chance"], hits["label_degree"]) < 0.4


def test_every_table_has_its_declared_columns_and_opens_without_spark(demo):
    for name, table in TABLES.items():
        assert DeltaTable(demo / name).protocol().min_reader_version == 1
        rows = pl.read_delta(str(demo / name))
        assert (rows.columns, len(rows)) == (table.columns, query(demo, f"SELECT count(*) FROM {name}")[0][0])


def test_only_what_is_out_of_date_runs(demo, copy):
    runs = query(demo, "SELECT count(*) FROM runs")
    litrx("run", "--config", demo / "input/demo.yaml", "--lake", copy)
    assert query(copy, "SELECT count(*) FROM runs") == runs
    litrx("run", "--lake", copy, "--set", "hypotheses.top=3")
    assert last_steps(copy) == ["score.shortlist", "score.direction", "score.hypotheses", "score.evidence"]
    assert query(copy, "SELECT max(rank) FROM hypotheses") == [(3,)]


def test_a_failed_run_leaves_the_last_good_one_in_view(demo, copy):
    with pytest.raises(LitrxError, match="Too few training treatments"):
        litrx(
            "run", "export.pacnn", "--lake", copy, "--set", "graph.min_papers=8", "--set", "split.test=0.8999"
        )
    assert query(copy, "SELECT count(*) FROM edges") == query(demo, "SELECT count(*) FROM edges")
    assert query(copy, "SELECT step FROM runs WHERE status = 'failed'") == [("export.pacnn",)]


def test_sql_needs_neither_java_nor_spark_nor_torch(demo):
    environment = {"PYTHONPROFILEIMPORTTIME": "1", "PATH": ""}
    command = [BIN / "litrx", "sql", "SELECT count(*) AS n FROM vertices", "--lake", demo, "--format", "csv"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout == "n\n210\n"
    assert not {"pyspark", "torch"} & {line.split()[-1] for line in done.stderr.splitlines()}


def test_a_stage_runs_from_make_and_from_a_bare_spark_submit(demo, copy, tmp_path):
    config, other = demo / "input/demo.yaml", shutil.copytree(demo, tmp_path / "other")
    make = ["make", "split", f"CONF={config}", f"LAKE={copy}", "MASTER=local[1]", "SET=split.validation=0"]
    submit = ["spark-submit", "jobs/split.py", "--config", config, "--lake", other, "--set", "split.test=0"]
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    with started(make, tmp_path / "make.log", cwd=ROOT) as made:  # at once, since each must start a JVM
        call(submit, tmp_path / "submit.log", cwd=ROOT, env=environment)
        finish(made)
    assert query(copy, "SELECT DISTINCT split FROM labels ORDER BY 1") == [("test",), ("train",)]
    assert query(other, "FROM labels WHERE split = 'test'") == []


@pytest.mark.parametrize(
    "start", [["submit", "train"], ["run", "train.pacnn"]], ids=["torchrun", "litrx run"]
)
def test_training_runs_on_two_ranks_with_no_java(copy, start):
    command = [BIN / "litrx", *start, "--lake", copy, "--set", "compute.ranks=2", "--set", "pacnn.epochs=1"]
    subprocess.run(command, env=os.environ | {"JAVA_HOME": "/nowhere"}, check=True)
    assert last_steps(copy) == ["train.pacnn"]
    assert Path(Lake(str(copy)).folder("train.pacnn"), "model.safetensors").exists()
