"""The driver killed or interrupted, and a second run started beside it."""

import os
import signal

import pytest

from spark_lib.lake.reader import Lake
from tests.comparing import assert_same_tables, assert_same_weights
from tests.extent import GOAL, SHORT, STEPS
from tests.faults.checks import assert_resumes, assert_still_serves, failures, hanging_worker
from tests.lakes import query
from tests.processes import all_ended, family, finish, listening, until


@pytest.mark.short
def test_a_driver_killed_in_each_stage_loses_nothing(runs, lake, earlier, undisturbed):
    done = Lake(str(undisturbed)).manifest.steps
    firsts = {}
    for step in (step for step in STEPS if step.name in done):
        firsts.setdefault(step.stage, step.name)
    for step in ["ingest", "corpus"] if SHORT else firsts.values():
        runs(lake, "run", *GOAL, fault=("kill", step), status=-signal.SIGKILL)
        assert_still_serves(lake, earlier)
    runs(lake, "run", *GOAL)
    assert_same_tables(lake, undisturbed, STEPS)
    assert_same_weights("embed.train", lake, undisturbed)
    steps = "SELECT step, status FROM runs ORDER BY ALL"
    assert query(lake, steps) == query(undisturbed, steps)  # no finished step was done again


def test_a_killed_driver_takes_its_jvm_with_it(runs, lake, earlier, undisturbed):
    with runs.start(lake, "run", fault=("hang", "ingest"), own_jvm=True) as driver:
        hanging_worker(lake, driver)
        assert set(listening(driver).values()) == {True}
        processes = family(driver)
        assert "java" in [process.name() for process in processes]
        driver.kill()
        until(lambda: all_ended(processes))
    assert_still_serves(lake, earlier)
    assert_resumes(runs, lake, undisturbed, "ingest")


@pytest.mark.short
def test_a_second_run_is_refused_and_ctrl_c_ends_the_first(runs, lake, earlier, undisturbed):
    with runs.start(lake, "run", fault=("hang", "ingest")) as driver:
        hanging_worker(lake, driver)
        refusal = runs(lake, "run", own_jvm=True, status=1)
        assert refusal == f"litrx: Another run is writing to {lake}. Wait for it to end.\n"
        assert_still_serves(lake, earlier)
        os.killpg(driver.pid, signal.SIGINT)
        output = finish(driver, 130)
        lake.with_name("released").touch()
    assert output.endswith("Interrupted. Run it again to resume.\n")
    assert "Traceback" not in output
    assert failures(lake) == [("ingest", "KeyboardInterrupt")]
    assert_still_serves(lake, earlier)
    assert_resumes(runs, lake, undisturbed, "ingest")


@pytest.mark.short
def test_java_that_cannot_start_is_a_plain_error(runs, lake, earlier):
    output = runs(lake, "run", "--set", "compute.driver_memory=lots", own_jvm=True, status=1)
    assert output.startswith("litrx: Java did not start.")
    assert_still_serves(lake, earlier)
