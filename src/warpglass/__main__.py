"""`python -m warpglass`."""

from warpglass.cli.main import main

main()
