"""A lake in a bucket, and its lock. None of this needs Spark."""

import signal
import subprocess
import sys
import time
from uuid import uuid4

import fsspec
import pytest
from deltalake import DeltaTable

from conf.errors import LitrxError
from spark_lib.lake import writer
from spark_lib.lake.graph_tables import PATHS
from spark_lib.lake.lease import Lease
from spark_lib.lake.reader import PUBLISHED, WORKING, Lake
from spark_lib.lake.run_tables import RUNS
from spark_lib.lake.writer import WritableLake, opened
from tests.cluster.servers import SECRET
from tests.lake.test_vacuum import check_vacuum
from tests.lake.writing import finish_run, listed, put
from tests.processes import PATIENCE, ROOT, call, plain_environment


@pytest.fixture
def root(bucket, monkeypatch):
    monkeypatch.setattr(writer, "TABLES", {table.name: table for table in (PATHS, RUNS)})  # quicker to make
    root = f"{bucket.url}/{uuid4()} é"
    with opened(root) as lake:
        finish_run(lake, "first")
    return root


def unrenewed(root):
    """The lake in the hands of a run that has stalled: it goes on working, but its lock lapses."""
    lease = Lease(root, f"{root}/_litrx/lock", 1)
    lease.take([f"{root}/{PUBLISHED}", f"{root}/{WORKING}"])
    return WritableLake(root, lease)


def newest(root):
    """What other Delta readers see."""
    return DeltaTable(f"{root}/paths").to_pyarrow_table(engine="datafusion")["path"].to_pylist()


def test_the_command_needs_only_the_standard_variables(bucket, root, tmp_path):
    command = [sys.executable, "-c", "from jobs.cli import main; main()", "sql", "SELECT path FROM paths"]
    command += ["--format", "csv", "--lake", root]
    environment = plain_environment() | bucket.variables
    assert call(command, tmp_path / "log", cwd=ROOT, env=environment) == "path\nfirst\n"
    refusal = call(command, tmp_path / "log", 1, cwd=ROOT, env=environment | {"AWS_ACCESS_KEY_ID": "wrong"})
    assert refusal.startswith("litrx: A file or bucket could not be read")
    assert refusal.count("\n") == 1
    assert SECRET not in refusal


@pytest.mark.short
def test_a_second_run_is_refused_while_the_first_renews_its_lock(root, monkeypatch):
    monkeypatch.setattr("spark_lib.lake.lease.RENEWALS", 6000)
    with opened(root, 600) as lake:
        with pytest.raises(LitrxError, match="Another run"), opened(root):
            pass
        finish_run(lake, "second")
    assert listed(root) == ["second"]


def test_the_lock_of_a_killed_run_lapses(root):
    script = f"""
import os
from spark_lib.lake import writer
from tests.lake.writing import put
writer.TABLES = {{}}
with writer.opened({root!r}, 2) as lake:
    put(lake, "never recorded")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == -signal.SIGKILL
    with opened(root) as lake:
        lake.publish()
    assert listed(root) == newest(root) == ["first"]


@pytest.mark.short
def test_a_stalled_run_can_neither_publish_nor_undo_the_work_of_the_next(root):
    stalled = unrenewed(root)
    with opened(root) as lake:
        for write in (stalled.save, stalled.publish, stalled.publish_failure):
            with pytest.raises(LitrxError, match="Another run"):
                write()
        finish_run(lake, "second")
        with pytest.raises(ZeroDivisionError), stalled.transaction():
            raise ZeroDivisionError
    assert listed(root) == newest(root) == ["second"]


@pytest.mark.short
def test_a_late_commit_of_a_stalled_run_is_never_published(root):
    stalled = unrenewed(root)
    with opened(root) as lake:
        put(stalled, "late")
        with pytest.raises(LitrxError, match="Another process has written to `paths`"), lake.transaction():
            lake.append_arrow(PATHS, lake.arrow(PATHS))
        lake.publish()
    assert listed(root) == ["first"]


@pytest.mark.short
def test_a_run_that_loses_its_lock_stops_even_in_the_background(root, request):
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as after `&` in a script
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with pytest.raises(LitrxError, match="Another run"), opened(root, 1):
        fsspec.filesystem("s3").pipe_file(f"{root}/_litrx/lock", b'{"writer": "another", "seconds": 1}')
        time.sleep(PATIENCE)


def test_a_write_whose_answer_was_lost_does_not_cost_the_lock(root):
    lake = unrenewed(root)
    known = dict(lake._lease._etags)
    finish_run(lake, "second")
    lake._lease._etags = known
    finish_run(lake, "third")
    assert listed(root) == ["third"]


@pytest.mark.parametrize("first_to_fail", ["paths/part-", "paths/_delta_log", "manifest.json"])
def test_a_bucket_that_fails_during_a_write_loses_nothing(bucket, root, first_to_fail):
    with pytest.raises(Exception, match="full"), opened(root, 2) as lake:
        bucket.fail_from(first_to_fail)
        finish_run(lake, "second")
    bucket.mend()
    assert listed(root) == ["first"]
    with opened(root) as lake:
        finish_run(lake, "second")
    assert listed(root) == ["second"]


def test_other_objects_are_left_alone_and_no_bucket_is_made(bucket):
    filesystem = fsspec.filesystem("s3")
    filesystem.pipe_file(f"{bucket.url}/theirs/thesis.tex", b"text")
    with pytest.raises(LitrxError, match="not empty"), opened(f"{bucket.url}/theirs"):
        pass
    with pytest.raises(OSError, match="bucket does not exist"), opened("s3://mistyped/lake"):
        pass
    with pytest.raises(LitrxError, match="not a litrx lake"):
        Lake(f"{bucket.url}/theirs")
    assert filesystem.find(f"{bucket.url}/theirs") == ["bucket/theirs/thesis.tex"]
    assert filesystem.ls("") == ["bucket"]


def test_vacuum(bucket):
    check_vacuum(f"{bucket.url}/vacuumed")
