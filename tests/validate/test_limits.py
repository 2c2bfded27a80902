"""The inputs that `benchmarks/` times: that each is refused, and that the large spec is sound."""

from pathlib import Path

import pytest
from helpers import write

from benchmarks.inputs import past_limits, pompeii_times
from ruleset.validate.check import Options, validate


@pytest.mark.parametrize("name", past_limits())
def test_input_past_a_limit_is_refused(tmp_path, name):
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    (project / "link.yaml").symlink_to(write(tmp_path / "large.yaml", "extends: starter"))
    (project / "bad.yaml").write_text(past_limits()[name], "utf-8")
    (found,) = validate(project / "bad.yaml", Options()).diagnostics
    code = "extends" if name.endswith((" out", "cycle")) else "limit"
    assert (Path(found.file).name, found.code) == ("bad.yaml", code)
    assert len(str(found)) < 1000


def test_a_spec_full_of_mistakes_is_cut_short(tmp_path):
    text = "extends: starter\ninvariants:\n" + "".join(f"  - nope{n}\n" for n in range(5000))
    found = validate(write(tmp_path / "bad.yaml", text), Options()).diagnostics
    assert sorted(d.code for d in found) == ["limit", *["unknown-name"] * 200]


def test_the_large_spec_is_sound(tmp_path):
    spec = write(tmp_path / "large.yaml", pompeii_times(2))
    assert [one.code for one in validate(spec, Options(playouts=0)).diagnostics] == ["words"]
