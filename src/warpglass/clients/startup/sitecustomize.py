"""Python imports this at start-up under a `warpglass` command, which puts its folder on PYTHONPATH."""

import importlib.util
import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    if importlib.util.find_spec("warpglass"):  # The command may also start the Pythons of other environments.
        from warpglass.clients import adapters

        adapters.install()

    # Let the environment's own sitecustomize, which this one hides, have its turn.
    this = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    else:
        sys.modules[__name__] = this


_start()
