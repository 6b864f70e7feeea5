"""Labels in one id space, each pair in one split that only a hash of its ids decides."""

from collections.abc import Mapping

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from conf.ranking import Split
from spark_lib.cutoffs import by, up_to
from spark_lib.ids import resolved
from spark_lib.lake.ranking_tables import LABEL, PAIR
from spark_lib.ranking.shuffling import shuffled

PHASES = ["approved", "trial", "discontinued", "preclinical"]
HELD_OUT_FIRST = ["test", "validation", "train"]


def uniform(seed: int, purpose: str, *columns: str | Column) -> Column:
    """A number in [0, 1) that the same ids always get, on any cluster and in any order."""
    return F.shiftrightunsigned(F.xxhash64(F.lit(seed), F.lit(purpose), *columns), 11) / float(1 << 53)


def from_edges(claims: DataFrame, relations: Mapping[str, str]) -> DataFrame:
    label = F.coalesce(*(F.when(F.col("predicate") == name, word) for name, word in relations.items()))
    return claims.where(label.isNotNull()).select(
        F.col("subject_id").alias("drug_id"), F.col("object_id").alias("disease_id"), label.alias("label"),
        F.array_compact(F.array("pmid")).alias("pmids"), "year", "source",
    )  # fmt: skip


def with_targets(labels: DataFrame, links: DataFrame) -> DataFrame:
    """TTD's triplets: a drug's target that is also linked to the disease, else each of the drug's targets."""
    of_drug = (
        links.where(F.col("drug_id").isNotNull())
        .select("drug_id", F.col("target_id").alias("via"))
        .distinct()
    )
    of_disease = links.select(
        "disease_id", F.col("target_id").alias("via"), F.lit(True).alias("shared")
    ).distinct()
    # Of the diseases of a drug with several targets, not every one is treated through every target.
    fits = F.col("shared").eqNullSafe(F.max("shared").over(Window.partitionBy(*PAIR)))
    return (
        labels.join(of_drug, "drug_id", "left")
        .join(of_disease, ["disease_id", "via"], "left")
        .withColumn("fits", fits)
        .where("fits")
        .withColumn("target_id", F.coalesce("target_id", "via"))
        .drop("via", "shared", "fits")
    )


def merged(labels: DataFrame, concept_ids: DataFrame, years: DataFrame) -> DataFrame:
    """A row for each pair, label, source and target, with its furthest phase and its earliest year."""
    key = [*PAIR, "label", "source", "target_id"]
    linked = resolved(labels, concept_ids, *PAIR, "target_id").withColumn("pmid", F.explode_outer("pmids"))
    dated = linked.join(years.withColumnRenamed("year", "published"), "pmid", "left")
    furthest = F.min(F.struct(F.array_position(F.lit(PHASES), F.col("phase")), "phase", "status"))
    return dated.groupBy(*key).agg(
        furthest["phase"].alias("phase"),
        furthest["status"].alias("status"),
        F.array_sort(F.collect_set("pmid")).alias("pmids"),
        F.least(F.min("year"), F.min("published")).alias("year"),
        F.min(F.array_position(F.lit(HELD_OUT_FIRST), F.col("split"))).cast("int").alias("fixed"),
    )


def counts(settings: Split) -> Column:
    return F.col("phase").isNull() | F.col("phase").isin(settings.phases)


def left_out(labels: DataFrame, settings: Split) -> DataFrame:
    reason = F.concat(F.lit("its clinical phase is "), "phase")
    return labels.where(~counts(settings)).select(*LABEL, reason.alias("reason")).distinct()


def _drawn(draw: Column, test: float, validation: float) -> Column:
    return F.when(draw < test, "test").when(draw < test + validation, "validation").otherwise("train")


def unseen(column: str, later: Column, shares: Split, seed: int) -> Column:
    """The split of all the pairs of a drug or of a disease. Null for a later label that is not a test."""
    drawn = _drawn(uniform(seed, "unseen", column), shares.test, shares.validation)
    return F.when(~later | (drawn == "test"), drawn)


def split(labels: DataFrame, settings: Split, seed: int, cutoff_year: int | None) -> DataFrame:
    seed = settings.seed_or(seed)
    usable = by(cutoff_year)
    if settings.by == "pair":
        test = settings.test if cutoff_year is None else 0.0
        drawn = _drawn(uniform(seed, "split", *PAIR), test, settings.validation)
        fixed = F.min(F.when(usable, F.col("fixed"))).over(Window.partitionBy(*PAIR))
        early = F.coalesce(F.try_element_at(F.lit(HELD_OUT_FIRST), fixed), drawn)
        chosen = F.when(usable, early).otherwise("test")
    else:
        chosen = unseen(f"{settings.by}_id", ~usable, settings, seed)
    dated = F.coalesce(F.when(usable.isNotNull(), chosen), F.lit("unused"))
    placed = labels.where(counts(settings)).withColumn("split", dated)
    return shuffled(placed, settings.shuffle, seed) if settings.shuffle else placed


def trial_year(labels: DataFrame, share: float) -> int | None:
    """The last year that leaves this share of the dated treatments, and at least one, to be found later."""
    firsts = labels.where(F.col("label") == "treats").groupBy(*PAIR).agg(F.min("year").alias("year"))
    years = sorted(firsts.where(F.col("year").isNotNull()).groupBy("year").count().collect())
    chosen, total, earlier = None, sum(count for _, count in years), 0
    for year, count in years[:-1]:
        earlier += count
        if chosen is None or total - earlier >= share * total:
            chosen = year
    return chosen


def known(labels: DataFrame) -> DataFrame:
    """Labels that could be known at the cut-off. Later ones must not even hide an edge."""
    return up_to(labels, F.col("cutoff_year"))


def treatments(labels: DataFrame, *splits: str) -> DataFrame:
    """The distinct pairs labelled `treats`, in these splits or in any."""
    chosen = labels.where(F.col("split").isin(*splits)) if splits else labels
    return chosen.where(F.col("label") == "treats").select(*PAIR).distinct()
