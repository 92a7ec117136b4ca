import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import programs

PROGRAM = Path(__file__).parent / "cases.cu"


@dataclass(frozen=True)
class Profiled:
    result: programs.Result
    report: dict
    path: Path

    def launches(self, kernel):
        return [launch for launch in self.report["launches"] if launch["kernel"] == kernel]

    def __getitem__(self, kernel):
        return self.launches(kernel)[0]


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """Profiles one case of cases.cu, or another program."""

    def run(case, *flags, program=PROGRAM, **options):
        path = tmp_path_factory.mktemp("profile") / "profile.json"
        result = programs.run(program, "--json", path, *flags, arguments=[case], command="profile", **options)
        assert path.exists(), result.stderr
        return Profiled(result, json.loads(path.read_text()), path)

    return run
