"""What a JVM or a training rank must be told before it starts."""

import os
import re
import sys
from pathlib import Path

from conf.compute import Compute
from jobs.runtime.jars import bundled_spark, check_java, jars, spark_home
from jobs.runtime.places import log_file

JOBS = Path(__file__).parent.parent
_HEADER = "# Written by `litrx jars --install`.\n"
_PRIVATE = re.compile(r"^spark\.(hadoop|executorEnv)\.|secret|password|token|access.?key", re.IGNORECASE)


def launch_properties(compute: Compute, s3: bool = False) -> dict[str, str]:
    check_java()
    logging = (JOBS / "runtime/log4j2.properties").as_uri()
    java = f'"-Dlog4j2.configurationFile={logging}" "-Dlitrx.log={log_file()}"'
    if not re.search(r"\+Use\w+GC\b", str(compute.spark.get("spark.driver.extraJavaOptions"))):
        java += " -XX:+UseParallelGC"  # Java refuses to start with two collectors
    properties = {
        "spark.master": compute.master,
        "spark.jars": ",".join(jar.as_uri() for jar in jars(s3)),
        "spark.driver.memory": compute.driver_memory,
        "spark.driver.defaultJavaOptions": java,
        "spark.pyspark.python": os.environ.get("PYSPARK_PYTHON", sys.executable),
    }
    # These go on a command line, which others can read. The session sets the rest once the JVM is up.
    return properties | {key: str(value) for key, value in compute.spark.items() if not _PRIVATE.search(key)}


def install_defaults(s3: bool) -> None:
    """Let a bare `spark-submit` of this environment find the jars. A file of the user's is left alone."""
    path = bundled_spark() / "conf/spark-defaults.conf"
    if not path.exists() or path.read_text().startswith(_HEADER):
        path.parent.mkdir(exist_ok=True)
        lines = (f"{key} {value}\n" for key, value in launch_properties(Compute(), s3).items())
        path.write_text(_HEADER + "".join(lines))


def spark_submit(job: str, compute: Compute, s3: bool) -> list[str]:
    os.environ["SPARK_HOME"] = str(spark_home())
    properties = launch_properties(compute, s3) | {"spark.pyspark.driver.python": sys.executable}
    flags = [word for key, value in properties.items() for word in ("--conf", f"{key}={value}")]
    return [str(spark_home() / "bin/spark-submit"), *flags, str(JOBS / f"{job}.py")]


def torchrun(job: str, compute: Compute) -> list[str]:
    ranks = f"--nproc-per-node={compute.ranks}"
    return [sys.executable, "-P", "-m", "jobs.runtime.ranks", ranks, str(JOBS / f"{job}.py")]
