"""Version management, and profiler control."""

from warpglass.capi import contexts
from warpglass.capi.exports import Int, Out
from warpglass.capi.runtime.library import api

VERSION = 13000


@api.export_as("cudaDriverGetVersion")
def cudaRuntimeGetVersion(version: Out[Int]) -> None:
    version.set(VERSION)


@api.export_as("cudaProfilerStop")
def cudaProfilerStart() -> None:
    """As with no profiler attached, there is nothing to switch."""
    contexts.device().check()
