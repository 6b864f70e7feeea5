"""What is already known of each drug and disease, which decides a hypothesis's status."""

from graphframes import GraphFrame
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from conf.direction import Pairs
from spark_lib.lake.ranking_tables import PAIR
from spark_lib.ranking.folds import both_ways, with_role

SIGNS = ("treats", "induces")


def direct_links(edges: DataFrame, candidates: DataFrame) -> DataFrame:
    """The candidate pairs that an edge joins, either way."""
    ends = both_ways(edges.select(F.col("src").alias("drug_id"), F.col("dst").alias("disease_id")))
    pairs = ends.select(F.col("src").alias("drug_id"), F.col("dst").alias("disease_id"))
    for role in ("drug", "disease"):
        pairs = pairs.join(with_role(candidates, role), f"{role}_id", "left_semi")
    return pairs.select(*PAIR).distinct()


def claimed(predications: DataFrame, drugs: DataFrame, diseases: DataFrame, settings: Pairs) -> DataFrame:
    """The claims between a drug and a disease, either way. Only the drug's own can have a `sign`."""
    predicate = F.lower("predicate")
    sign = F.coalesce(
        *(F.when(predicate.isin([name.lower() for name in getattr(settings, word)]), word) for word in SIGNS)
    )

    def way(drug: str, disease: str, sign: Column) -> Column:
        return F.struct(F.col(drug).alias("drug_id"), F.col(disease).alias("disease_id"), sign.alias("sign"))

    ways = F.array(way("subject_id", "object_id", sign), way("object_id", "subject_id", F.lit("")))
    either = F.broadcast(drugs.union(diseases))
    for end in ("subject_id", "object_id"):  # most claims go here, before they are doubled
        predications = predications.join(either.toDF(end), end, "semi")
    claims = predications.select(
        F.inline(ways), "pmid", "year", "papers", predicate.startswith("neg_").alias("denies")
    )
    return claims.join(drugs, "drug_id", "semi").join(diseases, "disease_id", "semi")


def co_named(mentions: DataFrame, drugs: DataFrame, diseases: DataFrame, years: DataFrame) -> DataFrame:
    """(pair, pmid, year) of the papers whose text names both."""
    of_drug, of_disease = (
        mentions.select("pmid", F.col("concept_id").alias(end)).join(ids, end, "semi").distinct()
        for end, ids in zip(PAIR, (drugs, diseases), strict=True)
    )
    return of_drug.join(of_disease, "pmid").join(years, "pmid", "left")


def labelled(labels: DataFrame) -> DataFrame:
    """Labels in the form of `claimed`, with the `phase` of each treatment."""
    phase = F.when(F.col("label") == "treats", F.coalesce("phase", F.lit("curated")))
    return labels.select(*PAIR, F.col("label").alias("sign"), phase.alias("phase"))


def known(facts: DataFrame) -> DataFrame:
    """A row for each pair of the union of `claimed`, `co_named` and `labelled`.

    `claimed` is true if a claim, and not only a label, says that the drug treats the disease.
    """
    by_year = facts.groupBy(*PAIR, "year").agg(
        F.size(F.collect_set("pmid")).cast("long").alias("papers"),
        F.size(F.collect_set(F.when(F.col("denies"), F.coalesce("pmid", F.lit(0))))).alias("denials"),
        F.max("papers").alias("counted"),
        F.concat(F.collect_set("sign"), F.collect_set("phase")).alias("words"),
        F.bool_or((F.col("sign") == "treats") & F.col("phase").isNull()).alias("claimed"),
    )
    dated = F.when(F.col("year").isNotNull() & (F.col("papers") > 0), F.struct("year", "papers"))
    pairs = by_year.groupBy(*PAIR).agg(
        F.greatest(F.sum("papers"), F.max("counted")).alias("papers"),
        F.min("year").alias("first_year"),
        F.bool_or("claimed").alias("claimed"),
        F.sum("denials").alias("denials"),
        F.array_sort(F.collect_list(dated)).alias("by_year"),
        F.flatten(F.collect_list("words")).alias("words"),
    )

    def said(word: str) -> Column:
        return F.array_contains("words", word)

    status = F.when(said("approved"), "approved").when(said("trial"), "in_trials")
    effect = F.when(said("treats") & said("induces"), "mixed").when(said("treats"), "treats")
    return pairs.withColumns({
        "status": status.when(said("curated"), "curated").otherwise("reported"),
        "effect": effect.when(said("induces"), "induces"),
    }).drop("words")  # fmt: skip


def with_relatives(pairs: DataFrame, parents: DataFrame, diseases: DataFrame) -> DataFrame:
    """Add the pairs whose drug is linked to a parent or child of the disease, naming the best attested."""
    kin = both_ways(parents.toDF(*PAIR)).join(diseases.toDF("dst"), "dst", "semi")
    links = pairs.select(F.col("drug_id").alias("src"), F.col("disease_id").alias("dst"), "papers")
    edges = links.unionByName(kin, allowMissingColumns=True)
    ids = edges.select(F.explode(F.array("src", "dst")).alias("id")).distinct()
    found = GraphFrame(ids, edges).find("()-[link]->(relative); (relative)-[kin]->()")
    related = (
        found.where(F.col("link.papers").isNotNull() & F.col("kin.papers").isNull())
        .groupBy(F.col("link.src").alias("drug_id"), F.col("kin.dst").alias("disease_id"))
        .agg(F.max(F.struct("link.papers", "relative.id"))["id"].alias("relative_id"))
    )
    together = pairs.join(related, list(PAIR), "full")
    return together.fillna({"status": "reported", "papers": 0, "denials": 0})
