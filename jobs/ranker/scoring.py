"""Walk from blocks of diseases to all drugs: once to draw the training lists, and once to score."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from jobs.runtime import ranker
from jobs.runtime.job import Job
from spark_lib.kernels import lists as listing
from spark_lib.kernels.long_paths import MEASURES
from spark_lib.kernels.ranker import SCORED
from spark_lib.lake.network_tables import RANKER_PATHS
from spark_lib.lake.ranking_tables import LABELS, SCORES
from spark_lib.ranking.splitting import treatments
from spark_lib.ranking.tasks import in_shares


def lists(job: Job) -> tuple[DataFrame, dict[str, object]]:
    """The training and validation lists, and what training must know of them."""
    settings, chosen = job.settings.paths, job.lake.arrow(RANKER_PATHS).sort_by("path_id")
    paths = chosen.select(["kinds", "relations"]).to_pylist()
    stored = ranker.Stored.of(job.lake)
    load = partial(ranker.features, stored, settings.folds, settings.damping, ranker.paths_in(paths))
    scales, weights = chosen["scale"].to_numpy(), chosen["weight"].to_numpy()
    validation = treatments(job.read(LABELS), "validation").toArrow()
    recipe = listing.Recipe(scales, weights, validation, settings.negatives, job.settings.seed)

    def work(share: slice) -> Iterator[pa.RecordBatch]:
        features = load()
        for block in features.blocks(features.network.candidates("disease"))[share]:
            yield from listing.lists(features, block, recipe)

    return in_shares(job.spark, work, listing.SCHEMA), {
        "measures": len(MEASURES),
        "helpful": (weights > 0).tolist(),
        "trained_for": {"paths": paths, "conditions": ranker.conditions(job.settings)},
    }


def score(job: Job) -> None:
    """The default model scores every pair, and its rivals those that the evaluation may ask for."""
    settings, load = job.settings, ranker.ranker_of(job.lake)
    ranker.check_fit(job.lake, settings)
    held_out = pc.unique(treatments(job.read(LABELS), "validation", "test").toArrow()["disease_id"])
    by_drug, only_evaluated = (
        "diseases_for_drug" in settings.evaluate.protocols,
        settings.ranker.only_evaluated,
    )

    def work(share: slice) -> Iterator[pa.RecordBatch]:
        model = load()
        diseases = model.network.candidates("disease")
        evaluated = (
            diseases if by_drug else np.intersect1d(diseases, model.network.numbers("disease", held_out))
        )
        for block in model.features.blocks(evaluated if only_evaluated else diseases)[share]:
            yield from model.scores(block, np.isin(block, evaluated))

    job.write(SCORES, in_shares(job.spark, work, SCORED))
