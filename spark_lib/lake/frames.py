"""Tables as Spark DataFrames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from spark_lib.lake.reader import Lake
from spark_lib.lake.schema import Table
from spark_lib.lake.writer import WritableLake


def spark_schema(schema: pa.Schema) -> StructType:
    return from_arrow_schema(schema)


def empty(spark: SparkSession, table: Table) -> DataFrame:
    """No rows, in a form that lets Spark prune whatever depends on them."""
    columns = (F.lit(None).cast(field.dataType).alias(field.name) for field in spark_schema(table.schema))
    return spark.range(1).select(*columns).limit(0)


def read(spark: SparkSession, lake: Lake, table: Table) -> DataFrame:
    """The files of the manifest's version. Delta's reader would list them in a Spark job at each use."""
    if not lake.rows(table):
        return empty(spark, table)
    reader = spark.read.schema(spark_schema(table.schema)).option("basePath", lake.path(table.name))
    return reader.parquet(*lake.data_files(table)).select(table.columns)


@dataclass(frozen=True)
class Scan:
    """The Parquet files of an unpartitioned table, for Python workers to read themselves.

    The JVM hands rows to Python one at a time, which for narrow rows costs more than the work on them.
    """

    spark: SparkSession
    files: Sequence[str]

    def __call__(
        self, columns: list[str], function: Callable[[pa.RecordBatch], pa.Table], schema: pa.Schema
    ) -> DataFrame:
        """`function` of every batch of these columns, in which text is dictionary-encoded."""

        def scanned(paths: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for path in (path for batch in paths for path in batch["path"].to_pylist()):
                with fsspec.open(path) as stream:
                    for batch in pq.ParquetFile(stream, read_dictionary=columns).iter_batches(
                        1 << 19, columns=columns
                    ):
                        yield from function(batch).to_batches()

        paths = self.spark.createDataFrame(pa.table({"path": pa.array(self.files, pa.string())}))
        return paths.mapInArrow(scanned, spark_schema(schema))


def conformed(frame: DataFrame, table: Table) -> DataFrame:
    """The declared columns with the declared types; a missing one is an error."""
    return frame.select(*(frame[field.name].cast(field.dataType) for field in spark_schema(table.schema)))


def write(lake: WritableLake, table: Table, frame: DataFrame, **options: str) -> None:
    """Replace the table's rows, or those that the `replaceWhere` option names, in one Delta commit."""
    conformed(frame, table).write.format("delta").mode("overwrite").options(**options).save(
        lake.path(table.name)
    )
    lake.written(table)
