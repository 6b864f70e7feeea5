"""From `labels` to one row a pair, and its place in each protocol."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from conf.direction import DEPLOYED
from conf.ranking import Split
from spark_lib.cutoffs import by
from spark_lib.lake.ranking_tables import PAIR
from spark_lib.ranking import splitting
from spark_lib.ranking.splitting import uniform

GROUPED_BY: dict[str, tuple[str, ...]] = {
    DEPLOYED: tuple(PAIR),
    "unseen_drug": ("drug_id",),
    "unseen_disease": ("disease_id",),
}


def labelled_pairs(labels: DataFrame, seed: int) -> DataFrame:
    """(pair, treats, induces, split, later, curated, pmids, draw). A pair may have both labels.

    `curated` is false for a pair that only one-class sources list, if any source has both classes: a model
    tested on those would be rewarded for telling the sources apart.
    """
    later = ~F.coalesce(by(F.col("cutoff_year")), F.lit(False))
    classes = F.size(F.collect_set(F.when(F.col("split") == "train", F.col("label")))) == 2
    sources = labels.groupBy("source").agg(classes.alias("both"))
    fair = sources.crossJoin(sources.agg(F.bool_or("both").alias("any")))
    rows = labels.join(fair, "source").withColumns(
        {"later": later, "only_later": F.min(later).over(Window.partitionBy(*PAIR))}
    )
    # What became known after the cut-off must not change a pair that was known before it.
    pairs = rows.where(F.col("later") == F.col("only_later")).groupBy(*PAIR, "later").agg(
        *(F.bool_or(F.col("label") == label).alias(label) for label in ("treats", "induces")),
        F.min(F.nullif(F.col("split"), F.lit("unused"))).alias("split"),
        F.bool_or(F.col("both") | ~F.col("any")).alias("curated"),
        F.flatten(F.collect_list("pmids")).alias("pmids"),
    )  # fmt: skip
    return pairs.withColumn("draw", uniform(seed, "balance", *PAIR))


def with_cited(pairs: DataFrame, papers: DataFrame) -> DataFrame:
    """Replace `pmids` with `cited`: whether any of them is among these papers."""
    citations = pairs.select(*PAIR, F.explode("pmids").alias("pmid"))
    # The labels cite few papers, so the others go before anything is shuffled.
    held = papers.join(F.broadcast(citations.select("pmid")), "pmid", "left_semi")
    cited = citations.join(held, "pmid", "left_semi").groupBy(*PAIR).agg(F.lit(True).alias("cited"))
    return pairs.drop("pmids").join(cited, list(PAIR), "left").fillna({"cited": False})


def by_protocol(pairs: DataFrame, unseen: Sequence[str], shares: Split, folds: int, seed: int) -> DataFrame:
    """A row for each pair and `protocol`, with its `split` and `fold`. Folds are grouped like the split."""

    def place(protocol: str) -> Column:
        own = F.col("split")
        if protocol != DEPLOYED:
            own = F.when(
                own.isNotNull(), splitting.unseen(GROUPED_BY[protocol][0], F.col("later"), shares, seed)
            )
        return F.struct(
            F.lit(protocol).alias("protocol"),
            own.alias("split"),
            F.floor(uniform(seed, "precedent", *GROUPED_BY[protocol]) * folds).alias("fold"),
        )

    places = F.array(*map(place, dict.fromkeys([DEPLOYED, *unseen])))
    others = (column for column in pairs.columns if column != "split")
    return pairs.select(*others, F.inline(places)).where(F.col("split").isNotNull())


def summary(placed: pd.DataFrame, least: int) -> dict[str, Any]:
    """The `protocols` that have enough training pairs of each class, and `counts` of the pairs."""
    trained = placed.query("curated and treats != induces and split == 'train'").groupby("protocol")["treats"]
    enough = [name for name, treats in trained if min(treats.sum(), (~treats).sum()) >= least]
    return {
        "protocols": enough if DEPLOYED in enough else [],
        "counts": counts(placed[placed["protocol"] == DEPLOYED]),
    }


def counts(pairs: pd.DataFrame) -> dict[str, int]:
    kinds = {
        "pairs_treats": "curated and treats and not induces",
        "pairs_induces": "curated and induces and not treats",
        "pairs_with_both_labels": "curated and treats and induces",
        "pairs_of_one_class_sources": "not curated",
    }
    return {name: len(pairs.query(rows)) for name, rows in kinds.items()}
