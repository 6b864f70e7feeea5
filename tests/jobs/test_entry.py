"""Which lake and settings a command gets."""

import pytest

from conf.errors import LitrxError
from jobs.runtime.entry import settings_from
from tests.report.lakes import publish


def test_the_variable_names_the_lake_only_when_nothing_else_does(tmp_path, monkeypatch):
    usual, other = (
        str(publish(tmp_path / name, settings={"seed": seed})) for name, seed in (("usual", 7), ("other", 8))
    )
    (config := tmp_path / "my.yaml").write_text("lake: own\n")
    monkeypatch.delenv("LITRX_LAKE", raising=False)
    with pytest.raises(LitrxError, match="Give --config, or --lake"):
        settings_from(None, None)
    monkeypatch.setenv("LITRX_LAKE", usual)
    chosen = [settings_from(*given) for given in ((None, None), (None, other), (str(config), None))]
    assert [(one.lake, one.seed) for one in chosen] == [(usual, 7), (other, 8), (str(tmp_path / "own"), 0)]
