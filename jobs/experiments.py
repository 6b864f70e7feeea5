"""The embedding paper's experiments. They run only if `experiments.enabled` is set."""

from collections.abc import Iterator
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.runtime.entry import main
from jobs.runtime.job import Job
from spark_lib.cutoffs import made_at
from spark_lib.direction import labels, retrospective
from spark_lib.direction.similarity import places
from spark_lib.intervals import clustered_mean
from spark_lib.lake.direction_tables import NEAREST_DISEASES
from spark_lib.lake.graph_tables import CONCEPTS
from spark_lib.lake.ranking_tables import LABELS, PAIR
from spark_lib.lake.run_tables import METRICS
from spark_lib.lake.text_tables import COOCCURRENCES, EMBEDDINGS
from spark_lib.query.database import Database
from spark_lib.ranking.splitting import known
from training.direction.export import Export, matrix
from training.direction.paper.grid import Grid, Result

_NEAR_LABELLED = """
    SELECT * FROM pairs LEFT JOIN (FROM nearest_diseases WHERE cutoff_year IS NOT DISTINCT FROM $year)
    USING (drug_id, disease_id) ORDER BY drug_id, disease_id"""
_STATUSES = """
    SELECT status, count(*) AS pairs FROM nearest_diseases
    WHERE cutoff_year = $year AND rank <= $k GROUP BY status"""


def pairs(job: Job) -> None:
    settings, concepts = job.settings, job.read(CONCEPTS)
    labelled = labels.labelled_pairs(known(job.read(LABELS)), settings.seed).drop("pmids")
    labelled = job.store("pairs", retrospective.with_codes(labelled, concepts))
    vectors = job.read(EMBEDDINGS).withColumnRenamed("token", "id").join(concepts.select("id", "kind"), "id")
    used = labelled.select(F.explode(F.array(*PAIR)).alias("id"))
    job.store("vectors", vectors.join(used, "id", "semi"))

    def nearest(year: int | None) -> DataFrame:
        own, k = made_at(vectors, year), max(settings.experiments.nearest)
        found = retrospective.nearest_pairs(own, k, settings.embed.dimensions)
        return found.withColumn("cutoff_year", F.lit(year).cast("int"))

    near = reduce(DataFrame.union, map(nearest, settings.text.cutoffs(settings.cutoff_year)))
    least, last = settings.experiments.known_papers, settings.cutoff_year
    job.write(
        NEAREST_DISEASES, retrospective.with_status(near, job.read(COOCCURRENCES), labelled, least, last)
    )


def grid(job: Job) -> None:
    years = job.settings.text.cutoffs(job.settings.cutoff_year)
    rows = [
        _row(result, job.settings.seed) | {"cutoff_year": year} for year in years for result in _of(job, year)
    ]
    job.write_rows(METRICS, rows)


def _of(job: Job, year: int | None) -> Iterator[Result]:
    """Tables 1 to 3 and Figure 3 for the run's own cut-off, and Tables 4 and 6 for an earlier one."""
    settings, export, database = job.settings, Export(job.folder_of("experiments.pairs")), Database(job.lake)
    column = pc.field("cutoff_year")
    vectors = export.read("vectors", column == year if year else column.is_null()).sort_by("id")
    database.connection.register("pairs", export.read("pairs"))
    table = database.table(_NEAR_LABELLED, year=year)
    rows = {end: places(table[f"{end}_id"], vectors["id"]) for end in ("drug", "disease")}
    embedded = table.to_pandas().assign(**rows).query(f"drug < {len(vectors)} and disease < {len(vectors)}")
    usable = embedded.query("curated and treats != induces")
    paper = Grid(
        usable,
        matrix(vectors["vector"], settings.embed.dimensions),
        settings.experiments,
        settings.seed,
        job.say,
    )
    if year == settings.cutoff_year:
        both = labels.counts(embedded)["pairs_with_both_labels"]
        yield Result("pooling", "data", "data", "pairs_with_both_labels", both)
        yield from chain(paper.pooling(), paper.distance(), paper.subspaces())
        return
    for k in settings.experiments.nearest:
        for row in database.table(_STATUSES, year=year, k=k).to_pylist():
            yield Result(f"retrospective_{k}", "data", "data", row["status"], row["pairs"])
    yield from paper.retrospective()


def _row(result: Result, seed: int) -> dict[str, Any]:
    *names, values, diseases = result
    figure = (
        {"value": float(values)} if diseases is None else clustered_mean(np.asarray(values), diseases, seed)
    )
    return dict(zip(Result._fields, names, strict=False)) | figure


if __name__ == "__main__":
    main("experiments")
