"""The graph that models may see, and who is ranked on it.

Every drug-disease pair, labelled or not, belongs to a fold and is scored on that fold's graph, which lacks
the edges between its pairs. So no pair sees its own answer, and training pairs look just like new ones.
"""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from conf.graph import Features
from spark_lib.lake.graph_tables import INVERSE, KNOWN_TREATS
from spark_lib.ranking.splitting import known, treatments, uniform


def with_role(candidates: DataFrame, role: str) -> DataFrame:
    """(`<role>_id`, `<role>_group`)."""
    chosen = candidates.where(F.col("role") == role)
    return chosen.select(F.col("id").alias(f"{role}_id"), F.col("fold_group").alias(f"{role}_group"))


def with_fold(pairs: DataFrame, candidates: DataFrame, folds: int) -> DataFrame:
    """The pairs of a candidate drug and a candidate disease, each with its `fold`."""
    grouped = pairs.join(with_role(candidates, "drug"), "drug_id").join(
        with_role(candidates, "disease"), "disease_id"
    )
    return grouped.select(
        *pairs.columns, ((F.col("drug_group") + F.col("disease_group")) % folds).alias("fold")
    )


def both_ways(pairs: DataFrame) -> DataFrame:
    ways = (("drug_id", "disease_id"), ("disease_id", "drug_id"))
    ends = F.array(*(F.struct(F.col(a).alias("src"), F.col(b).alias("dst")) for a, b in ways))
    return pairs.select(F.inline(ends))


def without_held_out(edges: DataFrame, labels: DataFrame) -> DataFrame:
    held_out = known(labels).where(F.col("split") != "train")
    return edges.select("src", "dst", "relation", "papers").join(
        both_ways(held_out), ["src", "dst"], "left_anti"
    )


def ranked_concepts(
    edges: DataFrame, concepts: DataFrame, labels: DataFrame, mentioned: DataFrame, settings: Features
) -> DataFrame:
    """(id, role) of the drugs and diseases that have an edge, or a training treatment and a mention.

    A protein that a training label gives as a drug is one.
    """
    trained = labels.where(F.col("split") == "train")
    used = [
        trained.select(F.col(f"{role}_id").alias("id"), F.lit(role).alias("used"))
        for role in ("drug", "disease")
    ]
    uses = used[0].union(used[1]).groupBy("id").agg(F.max("used").alias("used"))
    role = F.when(F.col("kind").isin("drug", "disease"), F.col("kind")).otherwise(F.col("used"))
    roles = (
        concepts.join(uses, "id", "left").select("id", role.alias("role")).where(F.col("role").isNotNull())
    )
    treated = treatments(labels, "train").select(F.explode(F.array("drug_id", "disease_id")).alias("id"))
    unindexed = treated.join(mentioned, "id", "left_semi")
    connected = edges.select(F.explode(F.array("src", "dst")).alias("id")).union(unindexed).distinct()
    return roles if settings.unconnected else roles.join(connected, "id", "left_semi")


def targets(
    edges: DataFrame, concepts: DataFrame, ranked: DataFrame, labels: DataFrame, limit: int
) -> DataFrame:
    """(id, role) of PACNN's targets: those that training labels name, then those that bridge most pairs."""
    ranked = F.broadcast(ranked)  # Spark takes it for as large as the edges that it came from
    links = edges.select(F.explode(F.array(F.array("src", "dst"), F.array("dst", "src"))).alias("ends"))
    neighbours = links.select(F.col("ends")[0].alias("id"), F.col("ends")[1].alias("other")).join(
        ranked, "id", "left_anti"
    )
    roles = neighbours.join(ranked.withColumnRenamed("id", "other"), "other", "left").groupBy("id")
    # One is added because a leg of length 2 needs no drug or disease as a neighbour.
    drugs, diseases = (1 + F.count_if(F.col("role") == role) for role in ("drug", "disease"))
    named = labels.where(F.col("split") == "train").groupBy(F.col("target_id").alias("id")).count()
    usable = roles.agg((drugs * diseases).alias("bridged")).join(concepts, "id").join(named, "id", "left")
    best = usable.orderBy(F.desc_nulls_last("count"), F.col("kind") != "target", F.desc("bridged"), "id")
    return best.limit(limit).select("id", F.lit("target").alias("role"))


def grouped(candidates: DataFrame, folds: int, seed: int) -> DataFrame:
    return candidates.withColumn("fold_group", F.floor(uniform(seed, "fold", "id") * folds).cast("int"))


def fold_edges(
    edges: DataFrame, labels: DataFrame, candidates: DataFrame, folds: int, inverse: bool
) -> DataFrame:
    """The edges and the training treatments, each with the fold that it is `hidden_in`."""
    taught = with_fold(treatments(labels, "train"), candidates, folds)
    ways = [("drug_id", KNOWN_TREATS, "disease_id")] + [
        ("disease_id", INVERSE + KNOWN_TREATS, "drug_id")
    ] * inverse
    for src, relation, dst in ways:
        edges = edges.union(taught.select(src, dst, F.lit(relation), F.lit(0)))
    return with_hidden_in(edges, candidates, folds)


def with_hidden_in(edges: DataFrame, candidates: DataFrame, folds: int) -> DataFrame:
    """Add the fold that lacks the edge, if it joins a candidate drug and a candidate disease."""
    ranked = candidates.where(F.col("role") != "target")

    def end(name: str) -> DataFrame:
        return ranked.select(F.col("id").alias(name), F.struct("role", "fold_group").alias(f"{name}_is"))

    src_is, dst_is = F.col("src_is"), F.col("dst_is")
    fold = F.when(src_is.role != dst_is.role, (src_is.fold_group + dst_is.fold_group) % folds)
    typed = edges.join(end("src"), "src", "left").join(end("dst"), "dst", "left")
    return typed.select(*edges.columns, fold.alias("hidden_in"))
