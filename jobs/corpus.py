"""Export the papers as shards of tokens, once for each cut-off year."""

from pyspark.sql import DataFrame

from jobs.predications import standing
from jobs.runtime.entry import main
from jobs.runtime.job import Job
from spark_lib.cutoffs import up_to
from spark_lib.graph.claims import with_years
from spark_lib.lake.graph_tables import ARTICLES, CONCEPT_IDS, CONCEPTS
from spark_lib.lake.source_tables import ARTICLE_RECORDS, SOURCE_MENTIONS, SOURCE_YEARS
from spark_lib.text import corpus
from spark_lib.text.mentions import annotations, shared_lexicon
from training.embedding.folders import subfolder


def run(job: Job) -> None:
    settings, articles = job.settings, job.read(ARTICLES)
    latest, *earlier = settings.text.cutoffs(settings.cutoff_year)
    dated = with_years(standing(job, articles), job.read(SOURCE_YEARS))
    papers = up_to(dated, latest)
    given = annotations(job.read(SOURCE_MENTIONS), job.read(CONCEPT_IDS))
    lexicon = shared_lexicon(job.read(CONCEPTS), settings.tagger)
    documents = corpus.documents(papers, job.read(ARTICLE_RECORDS), given, lexicon)
    documents = export(job, documents, papers.count(), subfolder(latest))
    for year in earlier:
        before = up_to(documents, year)
        export(job, before, before.count(), subfolder(year))
    if (latest or earlier) and (undated := dated.where("year IS NULL").count()):
        job.say(f"{undated:,} papers have no year, and so are in no corpus that has a cut-off")


def export(job: Job, documents: DataFrame, papers: int, folder: str) -> DataFrame:
    """Write a corpus that `training.embedding` can read, and give back its stored documents."""
    shards = papers // job.settings.corpus.shard_papers + 1
    documents = job.store(f"{folder}/documents", corpus.sharded(documents, shards))
    job.store(f"{folder}/vocabulary", corpus.vocabulary(documents))
    return documents


if __name__ == "__main__":
    main("corpus")
