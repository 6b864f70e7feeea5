"""The PACNN paper's experiments. They run only if `replication.enabled` is set."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from conf.errors import LitrxError
from conf.training import Pacnn
from jobs.runtime.entry import main
from jobs.runtime.job import Job
from spark_lib.graph.paths import path_features
from spark_lib.kernels.walks import walk_models
from spark_lib.lake.graph_tables import EDGES, FOLD_EDGES, PATH_FEATURES
from spark_lib.lake.ranking_tables import CANDIDATES, DROPPED_LABELS, LABELS, PAIR, SCORES
from spark_lib.lake.replication_tables import CASE_STUDIES
from spark_lib.lake.run_tables import METRICS
from spark_lib.query.database import Database
from spark_lib.query.paths import stored_relations
from spark_lib.ranking import ranks, replication
from spark_lib.ranking.folds import with_role
from spark_lib.ranking.hypotheses import direct_links
from spark_lib.ranking.lists import PROTOCOLS
from spark_lib.ranking.metrics import rank_metrics
from spark_lib.ranking.scoring import pair_scores
from spark_lib.ranking.splitting import PHASES, treatments
from spark_lib.ranking.walks import TAUGHT, walk_scores
from training import files
from training.pacnn.paper import sample

SAMPLED = "sampled"
_SETS = "sets.json"
_CASE_STUDIES = """
    WITH listed AS (
        SELECT drug_id, disease_id, list(DISTINCT source ORDER BY source) AS sources,
            first(status ORDER BY list_position($phases, phase), status) AS status
        FROM (FROM labels UNION ALL BY NAME FROM dropped_labels) WHERE label = 'treats' GROUP BY ALL)
    SELECT model, drug_id, disease_id, disease.name AS disease_name, drug.name AS drug_name,
        rank, among, status, sources
    FROM ranks JOIN listed USING (drug_id, disease_id)
    JOIN concepts drug ON drug.id = drug_id JOIN concepts disease ON disease.id = disease_id
    WHERE protocol = $protocol AND model IN ('pacnn', 'default') AND found AND rank <= 10
    ORDER BY model, rank, disease_id, drug_id"""


def walks(job: Job) -> None:
    """The random walks' scores, for the diseases that the evaluation asks about."""
    settings, candidates = job.settings, job.read(CANDIDATES)
    if SAMPLED not in settings.evaluate.protocols:
        raise LitrxError(
            f"Rediscovery ranks among random drugs: add `{SAMPLED}` to `evaluate.protocols`, "
            "or take `rediscovery` out of `replication.parts`."
        )
    asked = with_role(candidates, "disease")
    if all(PROTOCOLS[name].query == "disease" for name in settings.evaluate.protocols):
        linked = direct_links(job.read(EDGES), candidates)
        asked = ranks.cases(job.read(LABELS), candidates, linked, settings.evaluate, settings.seed)
    asked = asked.select("disease_id").distinct().localCheckpoint()
    scores = walk_scores(job.read(FOLD_EDGES), candidates, asked, settings.split.folds, settings.replication)
    job.write(SCORES, scores.withColumn("paths", F.lit(None)))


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
        rows += _named(name, replication.classification_metrics(judged, settings.seed))
    job.write_rows(METRICS, rows)


def _in_tasks(job: Job, function: Callable[[int], pa.Table], count: int, schema: str) -> DataFrame:
    def work(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            yield from function(number).to_batches()

    return job.spark.range(count, numPartitions=count).mapInArrow(work, schema)


def rediscovery(job: Job) -> None:
    """Tables 4 and 5, from the ranks that the evaluation found."""
    settings, database = job.settings, Database(job.lake)
    found = database.table("FROM ranks WHERE protocol = $protocol", protocol=SAMPLED).to_pandas()
    figures = replication.rediscovery_metrics(found, walk_models(settings.replication), settings.seed)
    job.write_rows(METRICS, _named(settings.evaluate.experiment, figures))
    job.write_rows(CASE_STUDIES, database.table(_CASE_STUDIES, phases=PHASES, protocol=SAMPLED).to_pylist())


def sweep(job: Job) -> None:
    """Figure 5: the trained PACNN on Table 4's cases, with each eta."""
    from training.pacnn.scorer import Scorer

    settings, labels, candidates = job.settings, job.read(LABELS), job.read(CANDIDATES)
    seed, etas = settings.seed, sorted(set(settings.replication.etas))
    sampled = settings.evaluate.model_copy(update={"protocols": [SAMPLED]})
    linked = direct_links(job.read(EDGES), candidates).localCheckpoint()
    cases = ranks.cases(labels, candidates, linked, sampled, seed).where(F.col("protocol") == SAMPLED)
    cases = cases.localCheckpoint()
    asked = candidates.join(cases, F.col("id") == F.col("disease_id"), "left_semi")
    scored = candidates.where(F.col("role") != "disease").union(asked)
    load = partial(Scorer.load, job.folder_of("train.pacnn"), stored_relations(job.lake))
    scores = pair_scores(
        job.read(PATH_FEATURES), scored, settings.split.folds, load, etas, settings.score.floor
    )
    models = [f"pacnn_eta_{100 * eta:g}" for eta in etas]
    each = scores.select(*PAIR, F.explode(F.map_from_arrays(F.lit(models), "scores")).alias("model", "score"))
    found = ranks.ranks(each, models, cases, labels, candidates, linked, sampled, seed).toPandas()
    paper = _named("eta", replication.rediscovery_metrics(found, models, seed))
    job.write_rows(METRICS, paper + rank_metrics(found, "eta", seed))


def _named(experiment: str, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"experiment": experiment} for row in rows]


if __name__ == "__main__":
    main("replication")
