"""The PACNN paper's experiments. They run only if `replication.enabled` is set."""

from jobs.pacnn_paper.classification import classify, triplets
from jobs.pacnn_paper.rediscovering import rediscovery, sweep, walks
from jobs.runtime.entry import main

__all__ = ["classify", "rediscovery", "sweep", "triplets", "walks"]  # the steps of this stage

if __name__ == "__main__":
    main("replication")
