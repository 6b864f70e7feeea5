"""Build the ranker's network, and choose its paths."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql.functions import col

from jobs.runtime import ranker
from jobs.runtime.job import Job
from spark_lib.cutoffs import made_at, up_to
from spark_lib.kernels import choosing, path_search
from spark_lib.lake.frames import spark_schema
from spark_lib.lake.graph_tables import CONCEPTS, EDGES
from spark_lib.lake.network_tables import NETWORK_LINKS, NETWORK_NODES, RANKER_PATHS
from spark_lib.lake.ranking_tables import CANDIDATES, LABELS
from spark_lib.lake.text_tables import COOCCURRENCES, EMBEDDINGS
from spark_lib.ranking import folds
from spark_lib.ranking import network as linking
from spark_lib.ranking.tasks import in_shares


def network(job: Job) -> None:
    settings, paths, year = job.settings, job.settings.paths, job.settings.cutoff_year
    labels, concepts = job.read(LABELS), job.read(CONCEPTS)
    candidates = folds.grouped(
        job.read(CANDIDATES).where(col("role") != "target"), paths.folds, settings.seed
    )
    forward = job.read(EDGES).where(col("relation") == col("predicate"))
    links = folds.without_held_out(forward, labels).union(linking.labelled(labels))
    if paths.taxonomy:
        links = links.union(linking.taxonomy(concepts, linking.ends(links).localCheckpoint()))
    if settings.text.enabled and job.lake.rows(COOCCURRENCES) and paths.co_mentions:
        together = folds.without_held_out(linking.co_mentioned(up_to(job.read(COOCCURRENCES), year)), labels)
        links = links.union(linking.strongest(together, paths.co_mentions))
    if settings.text.enabled and job.lake.rows(EMBEDDINGS) and paths.neighbours:
        vectors = made_at(job.read(EMBEDDINGS), year)
        links = links.union(linking.resembling(vectors, candidates, paths.neighbours))
    links = folds.with_hidden_in(links, candidates, paths.folds).localCheckpoint()
    job.write(NETWORK_NODES, linking.nodes(links, candidates, concepts))
    job.write(
        NETWORK_LINKS, linking.numbered(links, job.read(NETWORK_NODES), settings.predications.symmetric)
    )


def choose(job: Job) -> None:
    settings, seed = job.settings.paths, job.settings.seed
    load = partial(ranker.features, ranker.Stored.of(job.lake), settings.folds, settings.damping)

    def searched(share: slice) -> Iterator[pa.RecordBatch]:
        return path_search.searched(load().network, share, settings, seed)

    def selected(found: pa.Table) -> pa.Table:
        return choosing.chosen(found, load().network, settings.budget, seed)

    shortlists = in_shares(job.spark, searched, path_search.SHORTLISTED).groupBy()
    rows = shortlists.applyInArrow(selected, spark_schema(RANKER_PATHS.schema))
    job.write(RANKER_PATHS, rows)
    if not job.lake.rows(RANKER_PATHS):
        job.say("no path joins the training treatments, so nothing can be ranked; see dropped_labels")
