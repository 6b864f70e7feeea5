"""How much a step had to do, counted from the lake and never from its timing."""

from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from spark_lib.query.database import Database
from training.embedding.folders import of_cutoff

_HOPS = """
    WITH arriving AS (
        SELECT dst AS middle, role, count(*) AS n FROM fold_edges JOIN candidates ON src = id GROUP BY ALL
    ), leaving AS (
        SELECT src AS middle, role, count(*) AS n FROM fold_edges JOIN candidates ON dst = id GROUP BY ALL
    )
    SELECT sum(a.n * l.n) * (SELECT len(p) FROM fold_edges LIMIT 1)
    FROM arriving a JOIN leaving l USING (middle)
"""
COUNTED = {
    "cooccur": ("pairs emitted", "SELECT sum(papers) FROM cooccurrences"),
    "features.legs": (
        "multiply-adds",
        f"{_HOPS} WHERE (a.role, l.role) IN (('drug', 'target'), ('target', 'disease'))",
    ),
    "export.pacnn": ("path values", "SELECT sum(len(path_ids)) FROM path_features"),
    "score.pacnn": ("path values", "SELECT sum(len(path_ids)) FROM path_features"),
}


def work(step, lake, settings):
    """The amount and its unit. Unless `COUNTED` knows better, the rows that the step read and wrote."""
    if step.name in COUNTED:
        unit, query = COUNTED[step.name]
        return int(Database(lake).table(query)[0][0].as_py()), unit
    if step.name == "corpus":
        counts = pq.read_table(f"{of_cutoff(lake.folder(step.name), None)}/vocabulary")["count"]
        return int(counts.to_numpy().sum()), "tokens"
    if step.name == "train.pacnn":
        legs = pq.read_table(f"{lake.folder('export.pacnn')}/train", columns=["left_paths", "right_paths"])
        return sum(len(pc.list_flatten(leg)) for leg in legs.columns), "path values"
    tables = {table.name: lake.rows(table) for table in (*step.uses(settings), *step.writes)}
    files = (path for name in (*step.after, step.name) for path in Path(lake.folder(name)).rglob("*.parquet"))
    return sum(tables.values()) + sum(pq.read_metadata(path).num_rows for path in files), "rows"
