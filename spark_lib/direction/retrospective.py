"""Each drug's nearest diseases, and which of them were known at the time."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from spark_lib.cutoffs import by
from spark_lib.direction.similarity import nearest_diseases
from spark_lib.lake.ranking_tables import PAIR


def nearest_pairs(vectors: DataFrame, k: int, dimensions: int) -> DataFrame:
    """(pair, rank, cosine) from `id`, `kind` and `vector`. Only the diseases are held on the driver."""
    shared = vectors.sparkSession.sparkContext.broadcast(
        vectors.where("kind = 'disease'").toArrow().sort_by("id")
    )

    def search(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from nearest_diseases(pa.table(batch), shared.value, k, dimensions).to_batches()

    schema = "drug_id string, disease_id string, rank int, cosine double"
    return vectors.where("kind = 'drug'").mapInArrow(search, schema)


def with_status(
    pairs: DataFrame, cooccurrences: DataFrame, labelled: DataFrame, least: int, last_year: int | None
) -> DataFrame:
    """Add `papers` up to each row's `cutoff_year`, and `status`. No paper after `last_year` is counted."""

    def papers(year: int | Column | None) -> Column:
        return F.zeroifnull(F.sum(F.when(by(year), F.col("papers"))))

    keyed = pairs.withColumns({"a": F.least(*PAIR), "b": F.greatest(*PAIR)})
    counted = (
        keyed.join(cooccurrences, ["a", "b"], "left")
        .groupBy(*pairs.columns)
        .agg(papers(F.col("cutoff_year")).alias("papers"), papers(last_year).alias("in_the_end"))
    )
    flagged = counted.join(labelled.select(*PAIR, F.lit(True).alias("labelled")), list(PAIR), "left")
    came_true = F.col("labelled") | (F.col("in_the_end") >= least)
    status = F.when(F.col("papers") >= least, "known").when(came_true, "predicted").otherwise("open")
    return flagged.select(*pairs.columns, "papers", status.alias("status"))


def with_codes(pairs: DataFrame, concepts: DataFrame) -> DataFrame:
    """Add `drug_trees`, `drug_atc` and `disease_trees`."""
    drugs = concepts.selectExpr("id AS drug_id", "tree_numbers AS drug_trees", "atc AS drug_atc")
    diseases = concepts.selectExpr("id AS disease_id", "tree_numbers AS disease_trees")
    return pairs.join(drugs, "drug_id").join(diseases, "disease_id")
