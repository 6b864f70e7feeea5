"""The examples and the measures of the PACNN paper's experiments."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from conf.ranking import Triplets
from spark_lib.intervals import clustered_mean
from spark_lib.lake.ranking_tables import PAIR
from spark_lib.ranking.folds import with_fold
from spark_lib.ranking.metrics import METRICS
from spark_lib.ranking.splitting import known
from spark_lib.ranking.triplets import triplets

PAPER = "paper"


def listed_treatments(labels: DataFrame, candidates: DataFrame, edges: DataFrame) -> DataFrame:
    """(pair, source, target_id), with whether the graph has the `pair` and whether it has the `target`."""
    listed = known(labels).where(F.col("label") == "treats").select(*PAIR, "source", "target_id").distinct()
    reached = with_fold(listed.select(*PAIR).distinct(), candidates, 1)
    nodes = edges.select(F.explode(F.array("src", "dst")).alias("node")).distinct()
    found = listed.join(reached, list(PAIR), "left").join(nodes, F.col("node") == F.col("target_id"), "left")
    flags = (F.col("fold").isNotNull().alias("pair"), F.col("node").isNotNull().alias("target"))
    return found.select(*listed.columns, *flags)


def with_legs(sample: DataFrame, features: DataFrame, candidates: DataFrame, folds: int) -> DataFrame:
    """The rows of `sample` with both legs, through their own `target_id` or else the best bridge.

    A pair that nothing bridges stays, with empty legs.
    """
    named = F.collect_set("target_id") if "target_id" in sample.columns else F.array().cast("array<string>")
    pairs = sample.groupBy(*PAIR, "label", "part").agg(named.alias("named"))
    found = triplets(with_fold(pairs, candidates, folds).withColumn("split", F.lit("")), features, Triplets())
    vectors = [f"{side}_{part}" for side in ("left", "right") for part in ("paths", "values")]
    return pairs.join(found.drop("label"), list(PAIR), "left").select(
        *PAIR, "target_id", "label", "part", *(F.coalesce(name, F.array()).alias(name) for name in vectors)
    )


def classification_metrics(verdicts: pd.DataFrame, seed: int) -> Iterator[dict[str, Any]]:
    """Equations 14 to 16. Each is the share of right verdicts among some rows, F among both lots at once."""
    for model, rows in verdicts.sort_values(list(verdicts.columns)).groupby("model"):
        rows = rows.assign(right=rows["treats"] == rows["predicted"])
        claimed, true = rows[rows["predicted"]], rows[rows["treats"]]
        among = {"precision": claimed, "recall": true, "f": pd.concat([claimed, true]), "accuracy": rows}
        for metric, cases in among.items():
            figure = _mean(cases["right"], cases, seed) if len(cases) else {"value": 0.0}
            yield {"model": model, "protocol": PAPER, "metric": metric, **figure, "cases": len(rows)}


def rediscovery_metrics(ranks: pd.DataFrame, models: Sequence[str], seed: int) -> Iterator[dict[str, Any]]:
    """Table 4, whose means leave out the cases not found. Those of `models` that have no rank found none."""
    total = len(ranks.drop_duplicates(list(PAIR)))
    for model in sorted({*models, *ranks["model"]}) if total else ():
        found = ranks[(ranks["model"] == model) & ranks["found"]].sort_values(list(PAIR))
        row = {"model": model, "protocol": PAPER}
        yield row | {"metric": "not_found", "value": 1 - len(found) / total, "cases": total}
        yield row | {"metric": "cases_not_found", "value": total - len(found), "cases": total}
        for metric in ("mean_rank", "hits_at_10") if len(found) else ():
            yield row | {"metric": metric, **_mean(METRICS[metric](found), found, seed)}


def _mean(values: pd.Series, cases: pd.DataFrame, seed: int) -> dict[str, Any]:
    return clustered_mean(values.to_numpy(float), cases["disease_id"].to_numpy(), seed)


def in_experiment(experiment: str, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"experiment": experiment} for row in rows]
