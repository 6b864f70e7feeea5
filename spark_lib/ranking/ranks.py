"""Rank each held-out treatment among its rivals, in the same way for every model."""

from collections.abc import Callable, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from conf.ranking import Evaluate
from spark_lib.cutoffs import up_to
from spark_lib.lake.frames import spark_schema
from spark_lib.lake.ranking_tables import PAIR
from spark_lib.ranking import lists
from spark_lib.ranking.folds import with_fold
from spark_lib.ranking.lists import INDUCES, POOLED, PREFIXES, PROTOCOLS, TOP, VALIDATION
from spark_lib.ranking.splitting import known, treatments, uniform


def cases(
    labels: DataFrame, candidates: DataFrame, linked: DataFrame, settings: Evaluate, seed: int
) -> DataFrame:
    """(protocol, pair) for the test pairs, and under `validation_<protocol>` for the validation pairs."""
    validation = treatments(labels, "validation").withColumn("prefix", F.lit(VALIDATION))
    seen = treatments(known(labels), "train", "validation")
    test = treatments(labels, "test").join(seen, list(PAIR), "left_anti").withColumn("prefix", F.lit(""))
    listed = _by_protocol(test.unionByName(validation), candidates, linked, settings.protocols)
    return _first(listed, F.concat("prefix", "name"), settings, seed)


def with_probes(
    chosen: DataFrame,
    labels: DataFrame,
    candidates: DataFrame,
    linked: DataFrame,
    settings: Evaluate,
    seed: int,
) -> DataFrame:
    """Add what else is read from the test cases' whole lists: tops, pooled ranks and `induces` pairs."""
    whole = [name for name in settings.protocols if not PROTOCOLS[name].sampled]
    tested = chosen.where(F.col("protocol").isin(whole))
    views = F.explode(F.array("protocol", *(F.concat(F.lit(start), "protocol") for start in (TOP, POOLED))))
    only_induces = F.bool_and((F.col("label") == "induces") & (F.col("split") == "test"))
    harmful = labels.groupBy(*PAIR).agg(only_induces.alias("only")).where("only").select(*PAIR)
    by_drug = F.col("name").isin([name for name in whole if PROTOCOLS[name].query == "drug"])
    query = F.when(by_drug, F.col("drug_id")).otherwise(F.col("disease_id"))
    asked = tested.withColumnRenamed("protocol", "name").select("name", query.alias("query"))
    listed = _by_protocol(harmful, candidates, linked, whole).withColumn("query", query)
    induces = listed.join(asked, ["name", "query"], "left_semi")
    return (
        chosen.where(~F.col("protocol").isin(whole))
        .unionByName(tested.select(views.alias("protocol"), *PAIR))
        .unionByName(_first(induces, F.concat(F.lit(INDUCES), "name"), settings, seed))
    )


def _by_protocol(
    pairs: DataFrame, candidates: DataFrame, linked: DataFrame, names: Sequence[str]
) -> DataFrame:
    """The pairs of candidates, once for the `name` of each protocol that takes them."""
    marked = with_fold(pairs, candidates, 1).join(
        linked.withColumn("linked", F.lit(True)), list(PAIR), "left"
    )
    any_pair, unlinked = (
        F.lit(chosen).cast("array<string>")
        for chosen in ([name for name in names if not PROTOCOLS[name].unlinked], list(names))
    )
    return marked.withColumn("name", F.explode(F.when(F.col("linked"), any_pair).otherwise(unlinked)))


def _first(pairs: DataFrame, protocol: Column, settings: Evaluate, seed: int) -> DataFrame:
    draw = uniform(settings.seed_or(seed), "case", *PAIR)
    place = F.row_number().over(Window.partitionBy("protocol").orderBy(draw))
    placed = pairs.select(protocol.alias("protocol"), *PAIR).withColumn("place", place)
    return placed.where(F.col("place") <= settings.max_cases).drop("place")


def ranks(
    scores: DataFrame,
    models: Sequence[str],
    chosen: DataFrame,
    labels: DataFrame,
    candidates: DataFrame,
    linked: DataFrame,
    settings: Evaluate,
    seed: int,
) -> DataFrame:
    """`ranks` for the given models and the baselines. A rival is never another known treatment."""
    trained = treatments(labels, "train")
    answers = _answers(candidates, trained)
    given = {lists.TREATS: treatments(labels), lists.TRAINED: trained, lists.LINKED: linked}
    number = F.array_position(F.lit(list(models)).cast("array<string>"), F.col("model")).cast("short") - 1
    sides = []
    for query, answer in sorted({PROTOCOLS[name][:2] for name in settings.protocols}):
        names = [
            start + name for name, p in PROTOCOLS.items() if p.query == query for start in ("", *PREFIXES)
        ]
        own, key = chosen.where(F.col("protocol").isin(names)), f"{query}_id"
        queries, hashed = F.broadcast(own.select(key)), F.xxhash64(key).alias("query")
        # Numbers in place of ids, as these are the rows that Spark must sort and hand to Python.
        scored = scores.join(queries, key, "left_semi").select(
            hashed, number.alias("model"), F.xxhash64(f"{answer}_id").alias("answer"), "score"
        )
        facts = own.select(*PAIR, F.col("protocol").alias("fact"))
        for fact, pairs in given.items():
            facts = facts.union(pairs.select(*PAIR, F.lit(fact)))
        facts = facts.join(queries, key, "left_semi").select(hashed, "*")
        field = answers.filter(pc.field("role") == answer)
        rank = lists.Lists(key, f"{answer}_id", field, list(models), settings, seed).ranks
        groups = scored.where(F.col("model") >= 0).groupBy("query").cogroup(facts.groupBy("query"))
        sides.append(groups.applyInArrow(_two_tables(rank), spark_schema(lists.UNPOOLED)))
    together = reduce(lambda a, b: a.union(b), sides).groupBy("model", "protocol")
    return together.applyInArrow(lists.pooled, spark_schema(lists.RESULT))


def _answers(candidates: DataFrame, trained: DataFrame) -> pa.Table:
    """A row a candidate, which the vocabulary bounds: (id, role, key, degree), in order of id."""
    degrees = trained.select(F.explode(F.array(*PAIR)).alias("id")).groupBy("id").count()
    columns = ("id", "role", F.xxhash64("id").alias("key"), F.zeroifnull("count").alias("degree"))
    return candidates.join(degrees, "id", "left").select(*columns).toArrow().sort_by("id")


def _two_tables(function: Callable[..., pa.Table]) -> Callable[[pa.Table, pa.Table], pa.Table]:
    """Spark counts a function's parameters to decide what to pass it."""
    return lambda left, right: function(left, right)


def disease_papers(predications: DataFrame, chosen: DataFrame, cutoff_year: int | None) -> DataFrame:
    """(disease_id, papers): the papers that make any claim about each case's disease, if there are any."""
    claims = up_to(predications, cutoff_year)
    ends = claims.select("pmid", F.explode(F.array("subject_id", "object_id")).alias("disease_id"))
    cited = ends.where(F.col("pmid").isNotNull()).join(F.broadcast(chosen), "disease_id", "left_semi")
    return cited.groupBy("disease_id").agg(F.count_distinct("pmid").alias("papers"))
