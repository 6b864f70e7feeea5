"""The one Spark session of a process."""

import logging
import os
import signal

from py4j.java_gateway import JavaClass
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from conf.compute import Compute
from conf.errors import LitrxError
from jobs.runtime.launch import launch_properties
from jobs.runtime.places import log_file

PROPERTIES = {
    "spark.app.name": "litrx",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": "UTC",
    "spark.log.level": "WARN",
    "spark.ui.showConsoleProgress": "false",
    # These note the line of code behind every column expression, at several calls to the JVM for each.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.sql.dataFrameQueryContext.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "32m",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",  # else a task for each file of a table
    "spark.databricks.delta.snapshotPartitions": "1",
    # Each costs a Spark job for every commit, and litrx reads neither.
    "spark.databricks.delta.writeChecksumFile.enabled": "false",
    "spark.databricks.delta.replaceWhere.constraintCheck.enabled": "false",
}
LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "jobs.runtime.daemon",
}
# On a few thousand rows, Spark would spend its time planning and compiling code that then runs once.
SMALL_PROPERTIES: dict[str, str | int | bool] = {
    # Stopping at the quick compiler shrinks the code cache to 48 MB, which Spark outgrows.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m",
    "spark.sql.constraintPropagation.enabled": False,
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.shuffle.partitions": 1,
    "spark.sql.adaptive.enabled": False,
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
CREDENTIALS = "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"
# Those that hold a value. Profiles and token files belong to each machine.
AWS_VARIABLES = (
    "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION", "AWS_DEFAULT_REGION",
    "AWS_ENDPOINT_URL", "AWS_EC2_METADATA_DISABLED",
)  # fmt: skip


def session(compute: Compute, small: bool = False, s3: bool = False) -> SparkSession:
    if active := SparkSession.getActiveSession():
        return active
    if small:
        compute = compute.model_copy(update={"spark": SMALL_PROPERTIES | compute.spark})
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    launch = SparkConf(loadDefaults=False)
    if not submitted:
        launch.setAll(list(launch_properties(compute, s3).items()))
        os.environ["PYSPARK_PYTHON"] = launch.get("spark.pyspark.python", "")
        if compute.master.startswith("local"):
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    with log_file().open("a") as log:
        try:
            gateway = launch_gateway(launch, {"stderr": log, "stdout": log})
        except PySparkRuntimeError:
            raise LitrxError(
                f"Java did not start. Check the `compute` settings; its reason ends {log_file()}."
            ) from None
    conf = SparkConf(_jvm=gateway.jvm).setAll([(key, str(value)) for key, value in compute.spark.items()])
    local = conf.get("spark.master", "local").startswith("local")
    defaults = PROPERTIES | (LOCAL_PROPERTIES if local else {}) | (_bucket_properties() if s3 else {})
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    on_interrupt = signal.getsignal(signal.SIGINT)
    context = SparkContext(conf=conf, gateway=gateway)
    # PySpark's own handler calls the JVM on the connection that it has just interrupted, and fails.
    signal.signal(signal.SIGINT, on_interrupt)
    logging.getLogger().addFilter(lambda record: "KeyboardInterrupt" not in str(record.msg))
    if not isinstance(gateway.jvm.io.delta.tables.DeltaTable, JavaClass):
        raise LitrxError("Spark was started without Delta. Pass it `--jars $(litrx jars)`, or use Make.")
    if s3 and not isinstance(gateway.jvm.org.apache.hadoop.fs.s3a.S3AFileSystem, JavaClass):
        raise LitrxError("Spark was started without S3. Pass it `--jars $(litrx jars --s3)`, or use Make.")
    spark = SparkSession(context)
    if local and not conf.contains("spark.sql.shuffle.partitions"):
        spark.conf.set("spark.sql.shuffle.partitions", 4 * context.defaultParallelism)
    return spark


def _bucket_properties() -> dict[str, str]:
    """Let Spark and its executors reach S3 as this process does, by the standard variables."""
    given = {name: os.environ[name] for name in AWS_VARIABLES if os.environ.get(name)}
    endpoint = given.get("AWS_ENDPOINT_URL")
    hadoop = {
        "fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",
        "fs.s3a.aws.credentials.provider": CREDENTIALS,
        "fs.s3a.endpoint": endpoint,
        "fs.s3a.path.style.access": endpoint and "true",
        "fs.s3a.endpoint.region": given.get("AWS_REGION") or given.get("AWS_DEFAULT_REGION"),
    }
    properties = {f"spark.hadoop.{key}": value for key, value in hadoop.items() if value}
    return properties | {f"spark.executorEnv.{name}": value for name, value in given.items()}


def tasks(spark: SparkSession) -> str:
    """How far the running Spark stages have got."""
    tracker = spark.sparkContext.statusTracker()
    stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
    done, total = sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages)
    return f"({done}/{total} tasks)" if total else ""
