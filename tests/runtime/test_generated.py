import sys
from pathlib import Path

from support import programs


def test_the_generated_types_match_the_installed_headers():
    script = Path(__file__).parents[2] / "scripts/generate_bindings.py"
    result = programs.call(sys.executable, script, "--check")
    assert result.status == 0, result.stderr
