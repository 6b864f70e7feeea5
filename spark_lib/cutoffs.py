"""What was known in a given year."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


def by(cutoff_year: int | Column | None) -> Column:
    """Whether a row's `year` is no later. Null for an undated row, unless there is no cut-off."""
    if cutoff_year is None:
        return F.lit(True)
    return F.lit(cutoff_year).isNull() | (F.col("year") <= cutoff_year)


def up_to(rows: DataFrame, cutoff_year: int | Column | None) -> DataFrame:
    """Undated rows may be later than any cut-off, so they count only where there is none."""
    return rows.where(by(cutoff_year))


def made_at(rows: DataFrame, cutoff_year: int | None) -> DataFrame:
    """Of a table that has rows for several cut-offs, those of one."""
    return rows.where(F.col("cutoff_year").eqNullSafe(F.lit(cutoff_year)))
