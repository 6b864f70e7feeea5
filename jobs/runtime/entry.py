"""From a command line to a run, for `litrx`, `spark-submit` and `torchrun` alike."""

import json
import os
from argparse import ArgumentParser
from collections.abc import Sequence

from conf import loading
from conf.errors import LitrxError
from conf.settings import Settings
from jobs.runtime import parent, runner
from jobs.runtime.console import plain_errors
from jobs.runtime.step import Step
from jobs.stages import STEPS, steps_of
from spark_lib.lake.reader import PUBLISHED, WORKING, Lake, located


def settings_from(
    config: str | None, lake: str | None, overrides: Sequence[str] = (), create: bool = False
) -> Settings:
    """A config's settings or, given none, those that the lake was last run with."""
    if config:
        settings = loading.load(config, overrides)
    elif lake := lake or os.environ.get("LITRX_LAKE"):
        filesystem, path = located(lake)
        stored = (
            {} if create and not filesystem.exists(f"{path}/{PUBLISHED}") else Lake(lake).manifest.settings
        )
        settings = loading.checked(Settings, loading.overridden(stored, overrides), "settings")
    else:
        raise LitrxError("Give --config, or --lake to go on with that lake's settings.")
    return settings.model_copy(update={"lake": loading.absolute(lake)}) if lake else settings


def main(*stages: str) -> None:
    """The entry point of a file in `jobs/`."""
    if "RANK" in os.environ or "PYSPARK_GATEWAY_PORT" in os.environ:  # a child of torchrun or spark-submit
        parent.end_with()
    with plain_errors():
        if handover := os.environ.get(runner.HANDOVER):
            step, values = json.loads(handover)
            return runner.follow(STEPS, Settings.model_validate(values), step)
        parser = ArgumentParser(description=f"Run {' '.join(stages) or 'all stages'} if out of date.")
        parser.add_argument("--config", help="a YAML file, or the name of a preset")
        parser.add_argument("--lake", help="folder or s3:// URL of the tables, in place of the config's")
        parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting")
        given = parser.parse_args()
        settings = settings_from(given.config, given.lake, given.set)
        if "RANK" not in os.environ:
            return runner.run(steps_of(stages, settings), settings)
        steps = _own_steps(stages, settings)
        from training.distributed import process_group

        with process_group() as group:  # once for all steps: torchrun lets ranks join only once
            return (runner.run if group.leads else runner.follow)(steps, settings)


def _own_steps(stages: Sequence[str], settings: Settings) -> list[Step]:
    """torchrun may be on a host with no Java, so the stages before must have run."""
    assert settings.lake
    own = [step for step in STEPS if step.ranks and step.stage in stages]
    if not own:
        raise LitrxError("This stage trains nothing. Start it with spark-submit.")
    lake, steps = Lake(settings.lake, WORKING), steps_of([step.name for step in own], settings)
    if due := [step for step in steps if step not in own and step.is_due(lake, settings)]:
        raise LitrxError(f"Run stage `{due[-1].stage}` first: `{due[0].name}` is out of date.")
    return own
