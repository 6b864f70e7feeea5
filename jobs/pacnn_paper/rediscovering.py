"""Rediscovery of held-out treatments among random drugs."""

from functools import partial

from pyspark.sql import functions as F

from conf.errors import LitrxError
from jobs.runtime.job import Job
from spark_lib.kernels.walks import walk_models
from spark_lib.lake.graph_tables import EDGES, FOLD_EDGES, PATH_FEATURES
from spark_lib.lake.ranking_tables import CANDIDATES, LABELS, PAIR, SCORES
from spark_lib.lake.replication_tables import CASE_STUDIES
from spark_lib.lake.run_tables import METRICS
from spark_lib.query.database import Database
from spark_lib.query.paths import stored_relations
from spark_lib.ranking import ranks, replication
from spark_lib.ranking.folds import with_role
from spark_lib.ranking.hypotheses import direct_links
from spark_lib.ranking.lists import PROTOCOLS
from spark_lib.ranking.metrics import rank_metrics
from spark_lib.ranking.scoring import pair_scores
from spark_lib.ranking.splitting import PHASES
from spark_lib.ranking.walks import walk_scores

SAMPLED = "sampled"
_CASE_STUDIES = """
    WITH listed AS (
        SELECT drug_id, disease_id, list(DISTINCT source ORDER BY source) AS sources,
            first(status ORDER BY list_position($phases, phase), status) AS status
        FROM (FROM labels UNION ALL BY NAME FROM dropped_labels) WHERE label = 'treats' GROUP BY ALL)
    SELECT model, drug_id, disease_id, disease.name AS disease_name, drug.name AS drug_name,
        rank, among, status, sources
    FROM ranks JOIN listed USING (drug_id, disease_id)
    JOIN concepts drug ON drug.id = drug_id JOIN concepts disease ON disease.id = disease_id
    WHERE protocol = $protocol AND model IN ('pacnn', 'default') AND found AND rank <= 10
    ORDER BY model, rank, disease_id, drug_id"""


def walks(job: Job) -> None:
    """The random walks' scores, for the diseases that the evaluation asks about."""
    settings, candidates = job.settings, job.read(CANDIDATES)
    if SAMPLED not in settings.evaluate.protocols:
        raise LitrxError(
            f"Rediscovery ranks among random drugs: add `{SAMPLED}` to `evaluate.protocols`, "
            "or take `rediscovery` out of `replication.parts`."
        )
    asked = with_role(candidates, "disease")
    if all(PROTOCOLS[name].query == "disease" for name in settings.evaluate.protocols):
        linked = direct_links(job.read(EDGES), candidates)
        asked = ranks.cases(job.read(LABELS), candidates, linked, settings.evaluate, settings.seed)
    asked = asked.select("disease_id").distinct().localCheckpoint()
    scores = walk_scores(job.read(FOLD_EDGES), candidates, asked, settings.split.folds, settings.replication)
    job.write(SCORES, scores.withColumn("paths", F.lit(None)))


def rediscovery(job: Job) -> None:
    """Tables 4 and 5, from the ranks that the evaluation found."""
    settings, database = job.settings, Database(job.lake)
    found = database.table("FROM ranks WHERE protocol = $protocol", protocol=SAMPLED).to_pandas()
    figures = replication.rediscovery_metrics(found, walk_models(settings.replication), settings.seed)
    job.write_rows(METRICS, replication.in_experiment(settings.evaluate.experiment, figures))
    job.write_rows(CASE_STUDIES, database.table(_CASE_STUDIES, phases=PHASES, protocol=SAMPLED).to_pylist())


def sweep(job: Job) -> None:
    """Figure 5: the trained PACNN on Table 4's cases, with each eta."""
    from training.pacnn.scorer import Scorer

    settings, labels, candidates = job.settings, job.read(LABELS), job.read(CANDIDATES)
    seed, etas = settings.seed, sorted(set(settings.replication.etas))
    sampled = settings.evaluate.model_copy(update={"protocols": [SAMPLED]})
    linked = direct_links(job.read(EDGES), candidates).localCheckpoint()
    cases = ranks.cases(labels, candidates, linked, sampled, seed).where(F.col("protocol") == SAMPLED)
    cases = cases.localCheckpoint()
    asked = candidates.join(cases, F.col("id") == F.col("disease_id"), "left_semi")
    scored = candidates.where(F.col("role") != "disease").union(asked)
    load = partial(Scorer.load, job.folder_of("train.pacnn"), stored_relations(job.lake))
    scores = pair_scores(
        job.read(PATH_FEATURES), scored, settings.split.folds, load, etas, settings.score.floor
    )
    models = [f"pacnn_eta_{100 * eta:g}" for eta in etas]
    each = scores.select(*PAIR, F.explode(F.map_from_arrays(F.lit(models), "scores")).alias("model", "score"))
    found = ranks.ranks(each, models, cases, labels, candidates, linked, sampled, seed).toPandas()
    paper = replication.in_experiment("eta", replication.rediscovery_metrics(found, models, seed))
    job.write_rows(METRICS, paper + rank_metrics(found, "eta", seed))
