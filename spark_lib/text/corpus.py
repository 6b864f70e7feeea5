"""Papers as token streams, in shards."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from spark_lib.text.lexicon import Lexicon
from spark_lib.text.mentions import full_text
from spark_lib.text.tokens import annotated_tokens, tagged_tokens


def documents(
    articles: DataFrame, records: DataFrame, annotations: DataFrame, lexicon: Broadcast[Lexicon]
) -> DataFrame:
    """Rows of `pmid`, `year` and `tokens`.

    A paper that PubTator gives offsets for is read in PubTator's copy. The others are tagged again here,
    which costs less than shuffling every text to its mentions.
    """
    spans = F.sort_array(F.collect_list(F.struct("start", "end", "concept_id"))).alias("spans")
    placed = annotations.where(F.col("start").isNotNull()).groupBy("pmid", "file_id").agg(spans)
    copies = records.select("pmid", "file_id", "position", full_text()).join(placed, ["pmid", "file_id"])
    last = copies.groupBy("pmid").agg(F.max_by(F.struct("text", "spans"), "position").alias("copy"))
    texts = articles.select("pmid", "year", full_text()).join(last, "pmid", "left")

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            if len(own := batch.filter(batch["spans"].is_null())):
                yield own.select(["pmid", "year"]).append_column(
                    "tokens", tagged_tokens(lexicon.value, own["text"])
                )
            if len(given := batch.filter(batch["spans"].is_valid())):
                tokens = annotated_tokens(given["text"], given["spans"])
                yield given.select(["pmid", "year"]).append_column("tokens", tokens)

    chosen = texts.select("pmid", "year", F.coalesce("copy.text", "text").alias("text"), "copy.spans")
    return chosen.mapInArrow(run, "pmid long, year int, tokens array<string>")


def sharded(documents: DataFrame, shards: int) -> DataFrame:
    """Each shard is a fair sample of all years and topics, and the same whatever order the papers came in."""
    return documents.repartition(shards, "pmid").sortWithinPartitions("pmid")


def vocabulary(documents: DataFrame) -> DataFrame:
    return documents.select(F.explode("tokens").alias("token")).groupBy("token").count()
