"""Time the commands that read a lake, and list its steps: python -m tests.benchmarks.commands LAKE...

Each command is a new process. It is asked about the disease with most edges, which is the worst case.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.scale.tables import table
from tests.lakes import query

_PAIRS = """
    SELECT disease_id, arg_min(drug_id, rank), arg_max(drug_id, rank)
    FROM hypotheses JOIN vertices ON id = disease_id
    GROUP BY disease_id, in_degree + out_degree ORDER BY in_degree + out_degree DESC, disease_id LIMIT 1
"""
_STEPS = (
    "SELECT step, arg_max(seconds, started) FROM runs WHERE status = 'done' GROUP BY 1 ORDER BY min(started)"
)
LITRX = Path(sys.executable).with_name("litrx")


def commands(lake, scratch):
    [(disease, first, last)] = query(lake, _PAIRS)
    return {
        "`rank`": ["rank", disease],
        "`rank --novel`": ["rank", disease, "--novel"],
        "`rank --drug`": ["rank", "--drug", first],
        "`explain`": ["explain", first, disease],
        "`explain`, a pair not stored": ["explain", last, disease],
        "`paths`": ["paths", first, disease],
        "`similar`": ["similar", disease],
        "`bridge A`": ["bridge", disease],
        "`bridge A C`": ["bridge", disease, first],
        "`sql`, a count by year": ["sql", "SELECT year, count(*) FROM predications GROUP BY year"],
        "`status`": ["status"],
        "`report`": ["report", "--out", f"{scratch}/report.html"],
        "`vacuum --dry-run`": ["vacuum", "--dry-run"],
        "`run`, with nothing to do": ["run"],
    }


def timed(lake):
    with TemporaryDirectory() as scratch:
        for name, arguments in commands(lake, scratch).items():
            start = time.perf_counter()
            ended = subprocess.run([LITRX, *arguments, "--lake", lake], capture_output=True, text=True)
            if ended.returncode:
                print(f"{name} on {lake}: {ended.stderr}", file=sys.stderr)
            else:
                yield name, time.perf_counter() - start


def main(lakes):
    steps = [{f"`{step}`": seconds for step, seconds in query(lake, _STEPS)} for lake in lakes]
    for title, columns in (("Command", [dict(timed(lake)) for lake in lakes]), ("Step", steps)):
        names = dict.fromkeys(name for column in columns for name in column)
        rows = ([name, *(f"{c[name]:.1f}" if name in c else "-" for c in columns)] for name in names)
        print(table(f"{title}s, in seconds", [title, *lakes], rows))


if __name__ == "__main__":
    main(sys.argv[1:])
