"""The graph: edges from predications, and what GraphFrames says of its vertices."""

from collections.abc import Sequence

from graphframes import GraphFrame
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from conf.graph import Graph
from spark_lib.cutoffs import up_to
from spark_lib.lake.graph_tables import CLAIM, INVERSE


def generic(concepts: DataFrame, settings: Graph) -> DataFrame:
    listed = F.col("id").isin(settings.drop) | F.lower("name").isin([name.lower() for name in settings.drop])
    return concepts.where(listed | (F.col("generic") & F.lit(settings.drop_generic))).select("id")


def edges(
    predications: DataFrame,
    dropped: DataFrame,
    settings: Graph,
    symmetric: Sequence[str],
    cutoff_year: int | None,
) -> DataFrame:
    # Few claims repeat within a file, so counting before the shuffle, as Spark would, is work for nothing.
    claims = up_to(predications, cutoff_year).repartition(*CLAIM).groupBy(*CLAIM)
    counted = claims.agg(
        F.greatest(F.count_distinct("pmid"), F.max("papers")).alias("papers"),
        F.min("year").alias("first_year"),
        F.bool_or(F.col("basis") == "table").alias("listed"),
    )
    enough = F.col("listed") | (F.greatest("papers", F.lit(1)) >= settings.min_papers)
    kept = counted.where(enough)
    for end in ("subject_id", "object_id"):
        kept = kept.join(dropped.withColumnRenamed("id", end), end, "left_anti")

    def edge(src: str, relation: Column, dst: str) -> Column:
        return F.struct(F.col(src).alias("src"), relation.alias("relation"), F.col(dst).alias("dst"))

    predicate = F.col("predicate")
    inverse = F.when(F.lit(settings.inverse), F.concat(F.lit(INVERSE), predicate))
    back = F.when(predicate.isin(list(symmetric)), predicate).otherwise(inverse)
    both_ways = F.array_distinct(
        F.array(edge("subject_id", predicate, "object_id"), edge("object_id", back, "subject_id"))
    )
    return kept.select(F.inline(both_ways), "papers", "first_year", *CLAIM).where(
        F.col("relation").isNotNull()
    )


def vertices(edges: DataFrame) -> DataFrame:
    ends = edges.select("src", "dst")
    # Each vertex first joins its least neighbour. Among hubs, that leaves few links for the iterations.
    groups = ends.select(F.explode(F.array("src", "dst")).alias("id"), F.least("src", "dst").alias("group"))
    groups = groups.groupBy("id").agg(F.min("group").alias("group")).localCheckpoint()
    graph, links = GraphFrame(groups.select("id"), ends), ends
    for end in ("src", "dst"):
        links = (
            links.join(F.broadcast(groups.withColumnRenamed("id", end)), end)
            .withColumn(end, F.col("group"))
            .drop("group")
        )
    merged = GraphFrame(groups.select(F.col("group").alias("id")).distinct(), links.distinct().cache())
    components = merged.connectedComponents(algorithm="graphx")
    # GraphFrames' component numbers differ from run to run.
    least = F.min("id").over(Window.partitionBy("component")).alias("component")
    named = groups.join(components.select(F.col("id").alias("group"), least), "group")
    return (
        named.join(graph.inDegrees, "id", "left")
        .join(graph.outDegrees, "id", "left")
        .select(
            "id",
            F.zeroifnull("inDegree").alias("in_degree"),
            F.zeroifnull("outDegree").alias("out_degree"),
            "component",
        )
    )
