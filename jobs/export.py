"""Write training examples as Parquet shards."""

from math import ceil
from uuid import uuid4

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from conf.errors import LitrxError
from jobs.ranker.scoring import lists
from jobs.runtime.entry import main
from jobs.runtime.job import Job
from spark_lib.cutoffs import made_at
from spark_lib.direction import evidence, labels
from spark_lib.direction import pairs as pairing
from spark_lib.direction.features import Reference
from spark_lib.lake.graph_tables import ARTICLES, CONCEPTS, EDGES, PATH_FEATURES, PREDICATIONS
from spark_lib.lake.ranking_tables import CANDIDATES, LABELS
from spark_lib.lake.text_tables import CONCEPT_PAPERS, COOCCURRENCES, EMBEDDINGS, YEAR_PAPERS
from spark_lib.query.paths import stored_relations
from spark_lib.ranking import triplets
from spark_lib.ranking.splitting import known
from spark_lib.text.cooccur import statistics
from training import files
from training.direction.export import SUMMARY, Export
from training.shards import write_manifest

ROWS_PER_SHARD, LISTS_PER_SHARD = 50_000, 500


def ranker(job: Job) -> None:
    rows, metadata = lists(job)
    write_shards(job, rows.localCheckpoint(), ["disease_id", "part"], metadata, LISTS_PER_SHARD)


def pacnn(job: Job) -> None:
    settings = job.settings
    negatives, folds = settings.triplets.negatives, settings.split.folds
    pairs = triplets.examples(job.read(LABELS), job.read(CANDIDATES), negatives, folds, settings.seed)
    pairs = pairs.localCheckpoint()
    rows = triplets.triplets(pairs, job.read(PATH_FEATURES), settings.triplets).cache()
    if not _both_classes(rows):
        raise LitrxError(
            "The drug-target leg is always empty: no path leads from the training drugs to a target. "
            "If the graph's edges point the other way, set `graph.inverse: true`. "
            "The default ranker needs neither: `pacnn.enabled: false` leaves PACNN out."
            if _both_classes(pairs)
            else "Too few training treatments reached the graph. `dropped_labels` says why."
        )
    write_shards(job, rows, ["drug_id", "disease_id", "target_id"], {"relations": stored_relations(job.lake)})


def _both_classes(examples: DataFrame) -> bool:
    return examples.where("split = 'train'").select("label").distinct().count() == 2


def direction(job: Job) -> None:
    settings, export = job.settings, Export(job.folder)
    papers = job.read(ARTICLES).select("pmid").union(job.read(PREDICATIONS).select("pmid"))
    pairs = labels.with_cited(labels.labelled_pairs(job.read(LABELS), settings.seed), papers)
    placed = labels.by_protocol(
        pairs, settings.pairs.unseen, settings.split, settings.pairs.folds, settings.seed
    )
    placed = job.store("labels", placed)
    summary = labels.summary(export.read("labels").to_pandas(), settings.pairs.min_labels)
    if summary["protocols"]:
        found = _stored_evidence(job)
        reference = Reference(
            export.training_labels(), export.profiles(), settings.embed.dimensions, settings.pairs
        )
        usable = placed.where(F.col("protocol").isin(summary["protocols"]))
        job.store("examples", pairing.examples(usable, found, reference))
    else:
        job.say(
            f"nothing to do without {settings.pairs.min_labels} training pairs each of treats and induces"
        )
    facts = {"id": uuid4().hex, "dimensions": settings.embed.dimensions}
    files.write_json(f"{job.folder}/{SUMMARY}", summary | facts)


def _stored_evidence(job: Job) -> DataFrame:
    """Store the profiles and the pairs' evidence, which scoring reads too, and give back the latter."""
    concepts, given, year = job.read(CONCEPTS), job.read(LABELS), job.settings.cutoff_year
    entities, edges = evidence.entities(concepts, given), evidence.stated(job.read(EDGES), known(given))
    claims = evidence.claims(edges, job.settings.pairs)
    vectors = made_at(job.read(EMBEDDINGS), year)
    profiles = job.store("profiles", evidence.profiles(entities, concepts, vectors, edges, claims))
    together = statistics(job.read(COOCCURRENCES), job.read(CONCEPT_PAPERS), job.read(YEAR_PAPERS), year)
    return job.store("evidence", evidence.of_pairs(together, claims, profiles))


def write_shards(
    job: Job, rows: DataFrame, key: list[str], metadata: dict[str, object], size: int = ROWS_PER_SHARD
) -> None:
    """Shards in an order that only the rows decide, so that any cluster trains the same model."""
    for split in ("train", "validation"):
        own = rows.where(F.col("split") == split).drop("split")
        shards = max(1, ceil(own.count() / size))
        ordered = own.repartition(shards, *key).sortWithinPartitions(F.xxhash64(*key), *key)
        ordered.write.mode("overwrite").parquet(f"{job.folder}/{split}")
    write_manifest(job.folder, metadata)


if __name__ == "__main__":
    main("export")
