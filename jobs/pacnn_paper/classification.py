"""Cross-validation on triplets."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from conf.training import Pacnn
from jobs.runtime.job import Job
from spark_lib.graph.paths import path_features
from spark_lib.lake.graph_tables import FOLD_EDGES
from spark_lib.lake.ranking_tables import CANDIDATES, DROPPED_LABELS, LABELS, PAIR
from spark_lib.lake.run_tables import METRICS
from spark_lib.query.paths import stored_relations
from spark_lib.ranking import replication
from spark_lib.ranking.folds import with_role
from spark_lib.ranking.splitting import treatments
from spark_lib.ranking.walks import TAUGHT
from training import files
from training.pacnn.paper import sample

_SETS = "sets.json"


def triplets(job: Job) -> None:
    """Store the examples of each cross-validation, and count how many treatments map to the graph."""
    settings, seed = job.settings.replication, job.settings.seed
    # As in the paper the graph holds no label, so no part's answers are in the features of another.
    edges = job.read(FOLD_EDGES).where(~F.col("relation").isin(*TAUGHT))
    relations = [name for name in stored_relations(job.lake) if name not in TAUGHT]
    listed = (
        replication.listed_treatments(job.read(LABELS), job.read(CANDIDATES), edges).toArrow().to_pandas()
    )
    taken = pd.concat([listed[list(PAIR)], treatments(job.read(DROPPED_LABELS)).toPandas()])
    names, rows = [], []
    for name, given, ends in _sets(job, listed):
        mapped = given.loc[given["pair"] & given["target"], ends]
        # From a few positives' own drugs, a negative would be known by its drug having been seen to treat.
        pools = {end: given.loc[given["pair" if end in PAIR else "target"], end] for end in ends}
        drawn = sample.balanced(mapped, pools, taken, settings.max_triplets, seed)
        positives = drawn[drawn["label"] == 1]
        if enough := len(positives.drop_duplicates(list(PAIR))) >= settings.folds:
            drawn["part"] = sample.parts(drawn, settings.folds, seed)
            job.store(name, _with_legs(job, job.spark.createDataFrame(drawn), edges, relations))
            names.append(name)
        outcome = "" if enough else f", too few for {settings.folds} folds"
        job.say(f"{name}: {len(mapped):,} of {len(given):,} map to the graph{outcome}")
        counts = {"listed": len(given), "mapped": len(mapped), "used": len(positives) * enough}
        data = {"experiment": name, "model": "data", "protocol": "data"}
        rows += [data | {"metric": metric, "value": count} for metric, count in counts.items()]
    files.write_json(f"{job.folder}/{_SETS}", {"names": names, "relations": relations})
    job.write_rows(METRICS, rows)


def _sets(job: Job, listed: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    """Each experiment's name, the labels that it draws on, and the columns that make one of its examples."""
    if job.settings.replication.runs("bridged"):
        yield "bridged_triplets", listed.drop_duplicates(list(PAIR)).assign(target=True), list(PAIR)
    if job.settings.replication.runs("named"):
        for source, own in listed.dropna(subset="target_id").groupby("source"):
            yield f"{source}_triplets", own, [*PAIR, "target_id"]


def _with_legs(job: Job, drawn: DataFrame, edges: DataFrame, relations: list[str]) -> DataFrame:
    candidates = job.read(CANDIDATES)
    through = drawn if "target_id" in drawn.columns else with_role(candidates, "target")
    drugs, targets, diseases = (
        rows.select(F.col(f"{role}_id").alias("id"))
        for rows, role in ((drawn, "drug"), (through, "target"), (drawn, "disease"))
    )
    first, second = (
        path_features(edges, *ends, relations, job.settings.features.block_edges).withColumn(
            "leg", F.lit(leg)
        )
        for leg, ends in enumerate(((drugs, targets), (targets, diseases)))
    )
    features = first.union(second).localCheckpoint()
    return replication.with_legs(drawn, features, candidates, job.settings.split.folds)


def classify(job: Job) -> None:
    """Tables 2 and 3. Each part of a cross-validation is a Spark task."""
    from training.pacnn.paper.crossvalidation import VERDICTS, verdicts

    settings, folder = job.settings, job.folder_of("replication.triplets")
    sets, parts = files.read_json(f"{folder}/{_SETS}"), settings.replication.folds
    network = Pacnn.model_validate(settings.pacnn.model_dump() | settings.replication.network)
    rows = []
    for name in sets["names"]:
        judge = partial(verdicts, f"{folder}/{name}", sets["relations"], network, settings.seed)
        judged = _in_tasks(job, judge, parts, VERDICTS).toPandas()
        rows += replication.in_experiment(name, replication.classification_metrics(judged, settings.seed))
    job.write_rows(METRICS, rows)


def _in_tasks(job: Job, function: Callable[[int], pa.Table], count: int, schema: str) -> DataFrame:
    def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            yield from function(number).to_batches()

    return job.spark.range(count, numPartitions=count).mapInArrow(work, schema)
