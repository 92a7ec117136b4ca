"""Many programs at once.

`submissions` packs each one into a `task.Task`, `cluster` hands those to Dask's workers, and there `runner` builds and
runs each in a process of its own. `journal` keeps the results of an unfinished batch; `formats` writes them out.
"""
