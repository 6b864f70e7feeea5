"""What is known before any score: which substances are drugs, and what is said of each pair."""

from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.answers.layout import write_by_disease
from jobs.runtime.job import Job
from spark_lib.cutoffs import up_to
from spark_lib.graph.claims import paper_years
from spark_lib.ids import resolved
from spark_lib.lake.answer_tables import CORPUS, DRUGS, KNOWN_PAIRS
from spark_lib.lake.graph_tables import ARTICLES, CONCEPT_IDS, CONCEPTS, PREDICATIONS
from spark_lib.lake.ranking_tables import CANDIDATES, DROPPED_LABELS, LABELS
from spark_lib.lake.source_tables import SOURCE_CONCEPTS, SOURCE_YEARS
from spark_lib.lake.text_tables import MENTIONS
from spark_lib.query.database import Database
from spark_lib.query.names import find_all
from spark_lib.query.sources import held_files
from spark_lib.ranking import eligibility, hypotheses
from spark_lib.ranking.hierarchy import parents


def facts(job: Job) -> None:
    concepts, candidates, mentions = job.read(CONCEPTS), job.read(CANDIDATES), job.read(MENTIONS)
    drugs, diseases = (
        _of_role(concepts, candidates, role).toDF(f"{role}_id") for role in ("drug", "disease")
    )
    years, claims = paper_years(job.read(ARTICLES), job.read(SOURCE_YEARS)), job.read(PREDICATIONS)
    cutoff = job.settings.cutoff_year
    said = [
        up_to(hypotheses.claimed(claims, drugs, diseases, job.settings.pairs), cutoff),
        up_to(hypotheses.co_named(mentions, drugs, diseases, years), cutoff),
        hypotheses.labelled(up_to(_labels(job), cutoff)),
    ]
    pairs = hypotheses.known(reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), said))
    # Checkpoints keep the motif's self-joins from planning all of the above several times.
    pairs, kin = pairs.localCheckpoint(), parents(concepts.join(diseases.toDF("id"), "id", "semi"))
    ranked = candidates.where("role = 'disease'").select("id")
    write_by_disease(job, KNOWN_PAIRS, hypotheses.with_relatives(pairs, kin.localCheckpoint(), ranked))
    job.write(DRUGS, _verdicts(job, pairs))
    dated = (
        job.read(ARTICLES).where("NOT retracted").select("pmid", "year").union(claims.select("pmid", "year"))
    )
    papers = dated.unionByName(mentions.select("pmid"), allowMissingColumns=True).where("pmid IS NOT NULL")
    size = up_to(papers, cutoff).agg(
        F.count_distinct("pmid").alias("corpus_papers"), F.max("year").alias("corpus_year")
    )
    job.write_rows(CORPUS, [row.asDict() for row in size.collect()])


def _of_role(concepts: DataFrame, candidates: DataFrame, role: str) -> DataFrame:
    """Those that are not ranked count too: as relatives, and so that `explain` knows of them."""
    ranked = candidates.where(F.col("role") == role).select("id")
    return concepts.where(F.col("kind") == role).select("id").union(ranked)


def _labels(job: Job) -> DataFrame:
    other_phases = job.read(DROPPED_LABELS).where("step = 'split'")
    return job.read(LABELS).unionByName(other_phases, allowMissingColumns=True)


def _verdicts(job: Job, pairs: DataFrame) -> DataFrame:
    """For the ranked drugs, and for others that the labels or the papers link to a disease."""
    settings = job.settings.hypotheses
    ids = job.read(CANDIDATES).where("role = 'drug'").select("id").union(pairs.select("drug_id"))
    ids = ids.withColumn("own", F.lit(False))
    if files := [file["file_id"] for file in held_files(job.lake) if file["kind"] == "nodes"]:
        declared = job.read(SOURCE_CONCEPTS).where(F.col("file_id").isin(files))
        own = resolved(declared.where("kind = 'drug'"), job.read(CONCEPT_IDS), "id")
        ids = ids.union(own.select("id", F.lit(True)))
    ids = ids.groupBy("id").agg(F.max("own").alias("own"))
    described = eligibility.described(ids, job.read(CONCEPTS), _labels(job), pairs)
    chosen = settings.candidates and [
        drug.id for drug in find_all(Database(job.lake), settings.candidates, "drug")
    ]
    return eligibility.verdicts(described, settings.exclude, chosen)
