import sys
from pathlib import Path

from support import programs


def test_the_support_page_is_current():
    result = programs.call(sys.executable, Path(__file__).parents[2] / "scripts" / "generate_support.py", "--check")
    assert result.status == 0, result.stdout + result.stderr
