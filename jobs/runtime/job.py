"""What a stage's function is handed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from conf.settings import Settings
from conf.storage import in_bucket
from jobs.runtime.console import say
from jobs.runtime.step import Step
from spark_lib.lake.schema import Table
from spark_lib.lake.source_tables import SOURCE_TABLES
from spark_lib.lake.writer import WritableLake

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

SMALL_ROWS, SMALL_BYTES = 20_000, 300_000


@dataclass
class Job:
    """Spark is imported and started on first use, so that training and idle steps need no Java."""

    step: Step
    lake: WritableLake
    settings: Settings
    run_id: str
    incoming_bytes: int = 0
    """Size of the files that the step is about to load."""
    started: SparkSession | None = field(default=None, init=False)

    @property
    def spark(self) -> SparkSession:
        from jobs.runtime.spark import session

        if not self.started:
            self.started = session(self.settings.compute, self._is_small, in_bucket(self.lake.root))
        return self.started

    @property
    def folder(self) -> str:
        """For this step's files. The same inputs give the same folder, so an interrupted step resumes."""
        return self.lake.folder(self.step.name, self.step.fingerprint(self.lake, self.settings))

    def folder_of(self, step: str) -> str:
        assert step in self.step.after, f"{self.step.name} does not declare that it follows {step}"
        return self.lake.folder(step)

    def read(self, table: Table) -> DataFrame:
        from spark_lib.lake import frames

        declared = self.step.reads + self.step.writes
        assert table in declared, f"{self.step.name} does not declare that it reads {table.name}"
        return frames.read(self.spark, self.lake, table)

    def write(self, table: Table, frame: DataFrame) -> None:
        """Replace the table, or this step's rows of a shared one. Fills in the columns about the run."""
        from pyspark.sql.functions import lit

        from spark_lib.lake import frames

        assert table in self.step.writes, f"{self.step.name} does not declare that it writes {table.name}"
        facts = {name: lit(value) for name, value in self._facts().items() if name not in frame.columns}
        options = {"replaceWhere": self._own_rows} if "step" in table.columns else {}
        frames.write(self.lake, table, frame.withColumns(facts), **options)

    def write_rows(self, table: Table, rows: list[dict[str, Any]]) -> None:
        """The same for a few rows made on the driver. Columns left out are null."""
        assert table in self.step.writes, f"{self.step.name} does not declare that it writes {table.name}"
        data = pa.Table.from_pylist([self._facts() | row for row in rows], table.schema)
        self.lake.write_arrow(table, data, self._own_rows if "step" in table.columns else None)

    def store(self, name: str, rows: DataFrame) -> DataFrame:
        """Write the rows among this step's files, and give them back as read from there."""
        rows.write.parquet(f"{self.folder}/{name}", mode="overwrite")
        return self.spark.read.schema(rows.schema).parquet(f"{self.folder}/{name}")

    def say(self, message: str) -> None:
        say(f"{self.step.name}: {message}")

    def progress(self) -> str:
        if not self.started:
            return ""
        from jobs.runtime.spark import tasks

        return tasks(self.started)

    def release(self) -> None:
        """Free what the step cached, since the next one shares the process."""
        if self.started:
            self.started.catalog.clearCache()

    @property
    def _is_small(self) -> bool:
        rows = sum(map(self.lake.rows, SOURCE_TABLES))
        return rows < SMALL_ROWS and self.incoming_bytes < SMALL_BYTES

    @property
    def _own_rows(self) -> str:
        return f"step = '{self.step.name}'"

    def _facts(self) -> dict[str, Any]:
        return {"cutoff_year": self.settings.cutoff_year, "run_id": self.run_id, "step": self.step.name}
