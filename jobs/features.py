"""Make each fold's graph, PACNN's legs on it, and the default ranker's network and paths."""

from pyspark.sql.functions import col, lit

from conf.errors import LitrxError
from jobs.ranker.building import choose, network
from jobs.runtime.entry import main
from jobs.runtime.job import Job
from spark_lib.cutoffs import up_to
from spark_lib.graph.paths import path_features, transition_probabilities
from spark_lib.kernels.pra import path_relations
from spark_lib.lake.graph_tables import CONCEPT_IDS, CONCEPTS, EDGES, FOLD_EDGES, PATH_FEATURES, PATHS
from spark_lib.lake.ranking_tables import CANDIDATES, DROPPED_LABELS, LABELS
from spark_lib.lake.text_tables import CONCEPT_PAPERS
from spark_lib.ranking import coverage
from spark_lib.ranking import folds as folding

__all__ = ["choose", "network"]  # steps of this stage too

MAX_RELATIONS = 1000


def folds(job: Job) -> None:
    settings, labels, concepts = job.settings, job.read(LABELS), job.read(CONCEPTS)
    count, edges = settings.split.folds, folding.without_held_out(job.read(EDGES), labels).cache()
    mentioned = up_to(job.read(CONCEPT_PAPERS), settings.cutoff_year).select(col("concept_id").alias("id"))
    ranked = folding.ranked_concepts(edges, concepts, labels, mentioned, settings.features).localCheckpoint()
    targets = folding.targets(edges, concepts, ranked, labels, settings.features.max_targets)
    job.write(CANDIDATES, folding.grouped(ranked.union(targets), count, settings.seed))
    candidates = job.read(CANDIDATES)
    seen = folding.fold_edges(edges, labels, candidates, count, settings.graph.inverse).cache()
    job.write(FOLD_EDGES, transition_probabilities(seen, count))
    job.write(DROPPED_LABELS, coverage.unreached(labels, candidates, concepts, job.read(CONCEPT_IDS)))
    for source, reached, total in coverage.by_source(labels, job.read(DROPPED_LABELS)).collect():
        job.say(f"{reached:,} of {total:,} labels from {source} reached the graph; see dropped_labels")


def legs(job: Job) -> None:
    edges, candidates = job.read(FOLD_EDGES), job.read(CANDIDATES)
    relations = sorted(
        row.relation for row in edges.select("relation").distinct().limit(MAX_RELATIONS + 1).collect()
    )
    if len(relations) > MAX_RELATIONS:
        raise LitrxError(
            f"The graph has over {MAX_RELATIONS} relations. Is a column of free text mapped to `relation`?"
        )
    named = enumerate(path_relations(relations))
    job.write_rows(PATHS, [{"path_id": at, "path": ">".join(path), "relations": path} for at, path in named])
    drugs, targets, diseases = (
        candidates.where(col("role") == role) for role in ("drug", "target", "disease")
    )
    first, second = (
        path_features(edges, sources, ends, relations, job.settings.features.block_edges).withColumn(
            "leg", lit(leg)
        )
        for leg, (sources, ends) in enumerate(((drugs, targets), (targets, diseases)))
    )
    job.write(PATH_FEATURES, first.union(second))
    if not job.lake.rows(PATH_FEATURES):
        job.say("no path leads from a drug or to a disease through a third concept, so PACNN ranks nothing")


if __name__ == "__main__":
    main("features")
