import json

import pytest

from tests.benchmarks.scale.events import task_figures
from tests.benchmarks.scale.projection import network, project
from tests.benchmarks.scale.tables import markdown
from tests.benchmarks.scale.verdict import faults


def size(articles, **figures):
    step = {
        "seconds": articles / 1000, "task_seconds": articles / 1000, "work": articles, "unit": "rows",
        "memory": 4e9, "worker_memory": 1e9, "driver_memory": 5e8, "driver_growth": 0, "fetched": 0,
        "disk": 1e9, "shuffle": 1e6, "stored": 1e6, "skew": None, "java_memory": 2e9, "trains": False,
    }  # fmt: skip
    rows = dict.fromkeys(("articles", "predications", "edges", "paths", "labels", "network_links"), articles)
    choosing = step | {"seconds": 1, "worker_memory": 1e9 + 200 * articles}
    steps = {"link": step | figures, "features.choose": choosing}
    return {"articles": articles, "cores": 2, "rows": rows, "steps": steps}


@pytest.mark.parametrize(
    ("figures", "fault"),
    [
        ({"task_seconds": 4000}, "task_seconds went from 200 to 4000 for 10.0 times the work"),
        ({"driver_growth": 1e9}, "driver_growth went from 0 to 1000 MB"),
        ({"fetched": 1e9}, "fetched went from 0 to 1000 MB"),
        ({"memory": 17e9}, "17.0 GB of memory"),
        ({"disk": 41e9}, "41.0 GB of disk"),
    ],
)
def test_each_broken_promise_is_named(figures, fault):
    assert not list(faults([size(200_000), size(2_000_000)]))
    [found] = faults([size(200_000), size(2_000_000, **figures)])
    assert fault in found


def test_the_projection_follows_the_growth_of_the_work():
    assert project(size(200_000), size(2_000_000))["link"].core_hours == pytest.approx(20 * 2000 / 3600)
    squared = [size(200_000), size(2_000_000, work=20_000_000)]
    assert project(*squared)["link"].growth == pytest.approx(400)
    assert "| `link` | 400 | 222.2 |" in markdown(squared)
    assert network(*squared) == pytest.approx((40e6, 0.5e9 + 100 * 40e6))


def test_skew_is_that_of_the_heaviest_stage():
    def task(stage, seconds):
        shuffle = {"Shuffle Write Metrics": {"Shuffle Bytes Written": 10}, "Disk Bytes Spilled": 0}
        metrics = {"Executor Run Time": 1000 * seconds, "Result Size": 1, **shuffle}
        event = {"Event": "SparkListenerTaskEnd", "Stage ID": stage, "Task Metrics": metrics}
        return json.dumps(event, separators=",:")

    found = task_figures([task(0, 0.01), task(0, 0.01), task(0, 1), task(1, 2), task(1, 3), task(1, 9), "{"])
    assert (found["skew"], found["longest_task"], found["shuffle"], found["fetched"]) == (3, 9, 60, 6)
