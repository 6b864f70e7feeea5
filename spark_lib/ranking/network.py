"""The default ranker's network: the folds' graph, and all else that is known, as links.

As links, labels, the taxonomy and the text obey the same folds as the graph and are explained the same way.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from spark_lib.lake.graph_tables import KNOWN_TREATS
from spark_lib.lake.network_tables import CO_OCCURS, IS_A, KNOWN_INDUCES, RESEMBLES, SHARES_ATC
from spark_lib.ranking.hierarchy import parents

SYMMETRIC = (SHARES_ATC, CO_OCCURS, RESEMBLES)
COSINES_AT_ONCE = 1 << 24


def _link(src: str, dst: str, relation: str | Column, papers: Column | None = None) -> list[Column]:
    count = F.lit(0) if papers is None else papers
    named = {"src": F.col(src), "dst": F.col(dst), "relation": F.lit(relation), "papers": count.cast("long")}
    return [column.alias(name) for name, column in named.items()]


def _mirrored(links: DataFrame) -> DataFrame:
    return links.union(links.select("dst", "src", "relation", "papers")).distinct()


def ends(links: DataFrame) -> DataFrame:
    return links.select(F.explode(F.array("src", "dst")).alias("id")).distinct()


def labelled(labels: DataFrame) -> DataFrame:
    """Training labels, also those of drugs and diseases that no paper in the lake is about."""
    relation = F.when(F.col("label") == "treats", KNOWN_TREATS).otherwise(KNOWN_INDUCES)
    return labels.where(F.col("split") == "train").select(_link("drug_id", "disease_id", relation)).distinct()


def taxonomy(concepts: DataFrame, members: DataFrame) -> DataFrame:
    """The members' parents and grandparents, and the members that share an ATC chemical subgroup."""
    above = parents(concepts).localCheckpoint()
    children = members.union(above.join(members, "id", "left_semi").select("parent_id"))
    kin = above.join(children, "id", "left_semi").select(_link("id", "parent_id", IS_A))
    codes = concepts.join(members, "id", "left_semi").select("id", F.explode("atc").alias("code"))
    groups = codes.where(F.length("code") >= 5).select("id", F.left("code", F.lit(5)).alias("code"))
    alike = groups.join(groups.withColumnRenamed("id", "other"), "code").where("id != other")
    return kin.union(alike.select(_link("id", "other", SHARES_ATC)).distinct())


def co_mentioned(cooccurrences: DataFrame) -> DataFrame:
    """Pairs that several papers mention together, both ways."""
    pairs = cooccurrences.groupBy("a", "b").agg(F.sum("papers").alias("papers")).where("papers > 1")
    ways = (F.struct(_link(src, dst, CO_OCCURS, F.col("papers"))) for src, dst in (("a", "b"), ("b", "a")))
    return pairs.select(F.inline(F.array(*ways)))


def strongest(links: DataFrame, count: int) -> DataFrame:
    """The links that are among the `count` with most papers at either end."""
    place = F.row_number().over(Window.partitionBy("src").orderBy(F.desc("papers"), "dst"))
    return _mirrored(links.withColumn("place", place).where(F.col("place") <= count).drop("place"))


def resembling(vectors: DataFrame, candidates: DataFrame, count: int) -> DataFrame:
    """Each candidate with the `count` of its role that have the nearest vectors."""
    own = candidates.join(vectors.withColumnRenamed("token", "id"), "id").select("role", "id", "vector")
    near = own.groupBy("role").applyInArrow(lambda rows: _nearest(count, rows), "id string, other string")
    return _mirrored(near.select(_link("id", "other", RESEMBLES)))


def _nearest(count: int, rows: pa.Table) -> pa.Table:
    rows = rows.sort_by("id")
    vectors = pc.list_flatten(rows["vector"]).to_numpy().reshape(len(rows), -1)
    vectors = vectors - vectors.mean(axis=0)  # all drugs are alike in being drugs
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    count, found = min(count, len(rows) - 1), []
    for block in np.array_split(np.arange(len(rows)), 1 + len(rows) ** 2 // COSINES_AT_ONCE):
        distances = -vectors[block] @ vectors.T
        distances[np.arange(len(block)), block] = np.inf
        found.append(np.argpartition(distances, count, axis=1)[:, :count].ravel())
    own = np.repeat(np.arange(len(rows)), count)
    return pa.table({"id": rows["id"].take(own), "other": rows["id"].take(np.concatenate(found))})


def nodes(links: DataFrame, candidates: DataFrame, concepts: DataFrame) -> DataFrame:
    ids = ends(links).join(candidates, "id", "full").join(concepts.select("id", "kind"), "id", "left")
    kinds = ids.select("id", F.coalesce("role", "kind", F.lit("other")).alias("kind"), "fold_group")
    return kinds.withColumn("number", F.row_number().over(Window.partitionBy("kind").orderBy("id")) - 1)


def numbered(links: DataFrame, numbers: DataFrame, symmetric: list[str]) -> DataFrame:
    """`network_links`. A link from a concept to itself would only repeat shorter paths."""
    links = links.where(F.col("src") != F.col("dst")).withColumnsRenamed({"src": "src_id", "dst": "dst_id"})
    for end in ("src", "dst"):
        names = {"id": f"{end}_id", "kind": f"{end}_kind", "number": end}
        links = links.join(numbers.select(*names).withColumnsRenamed(names), f"{end}_id")
    flagged = links.withColumn("symmetric", F.col("relation").isin(*symmetric, *SYMMETRIC))
    return flagged.fillna({"hidden_in": -1, "papers": 0})
