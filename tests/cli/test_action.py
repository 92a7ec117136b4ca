"""The GitHub Action's own shell, run as a runner would run it."""

import json

import pytest
import yaml
from support import programs

ACTION = yaml.safe_load((programs.TESTS.parent / "action.yml").read_text())
SCRIPT = next(step["run"] for step in ACTION["runs"]["steps"] if step.get("id") == "check")


@pytest.mark.parametrize(
    ("command", "status", "has_report"),
    [
        ("-- sh -c 'exit 0'", 0, True),
        ("--timeout 60 -- sh -c 'exit 3'", 3, True),
        ('-- true && test "$WARPGLASS_MODE" = check', 0, True),
        ('-- true\ntest "$WARPGLASS_MODE" = check', 0, True),
        ("missing.cu", 2, False),
    ],
)
def test_the_step_keeps_the_status_and_says_whether_to_upload(tmp_path, command, status, has_report):
    outputs, report = tmp_path / "outputs", tmp_path / "my findings.sarif"
    outputs.touch()
    programs.warpglass("check", "--sarif", report, "--", "true")  # an earlier step's
    variables = {"COMMAND": command, "SARIF_FILE": report.name, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": outputs}
    result = programs.call("bash", "-eo", "pipefail", "-c", SCRIPT, env=variables, cwd=tmp_path)
    assert result.status == status, result.stderr
    assert outputs.read_text() == ("has-report=true\n" if has_report else "")
    if has_report:
        assert json.loads(report.read_text())["version"] == "2.1.0"
