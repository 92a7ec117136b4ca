"""A built wheel must hold everything, C sources and headers included, and work far from the checkout."""

import shutil
import sys
import sysconfig
from pathlib import Path

from support import programs

CHECKOUT = Path(__file__).parents[2]


def succeed(*command, **options):
    result = programs.call(*command, **options)
    assert result.status == 0, result.stdout + result.stderr
    return result.stdout


def test_an_installed_wheel_runs_an_example(tmp_path):
    succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    (wheel,) = tmp_path.glob("*.whl")
    environment = tmp_path / "new environment"
    python = environment / "bin" / "python"
    succeed(sys.executable, "-m", "venv", "--without-pip", environment)
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    # Borrow the dependencies. A folder named in a .pth file has its own .pth files ignored, the checkout's included.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    work = shutil.copytree(CHECKOUT / "examples", tmp_path / "work")
    assert succeed(python, "-c", "import warpglass; print(warpglass.__file__)", cwd=work).startswith(str(packages))
    assert succeed(environment / "bin" / "warpglass", "run", "saxpy.cu", cwd=work).endswith(", 0 wrong\n")
