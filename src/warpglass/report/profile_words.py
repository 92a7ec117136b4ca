"""Figures and phrases about a profile that the terminal and the page both give."""

from __future__ import annotations

from warpglass.report.wording import duration
from warpglass.tools.profile import metrics
from warpglass.tools.profile.schema import Change, Metrics, Profile

SAME = 0.01  # of a time, a change too small to call better or worse


def sectors_per_request(counts: Metrics) -> float | None:
    """For global memory. A warp that reads 32 consecutive floats takes 4."""
    sectors = sum(counts.get(metrics.sectors("global", operation), 0) for operation in metrics.OPERATIONS)
    requests = sum(counts.get(metrics.requests("global", operation), 0) for operation in metrics.OPERATIONS)
    return sectors / requests if requests else None


def wavefronts_per_request(counts: Metrics) -> float | None:
    """For shared memory. A 32-bit access without bank conflicts takes 1."""
    wavefronts = sum(counts.get(metrics.wavefronts(operation), 0) for operation in metrics.OPERATIONS)
    issued = sum(counts.get(metrics.shared_instructions(operation), 0) for operation in metrics.OPERATIONS)
    requests = counts.get(metrics.SHARED_REQUESTS, issued)  # a stored profile may have only the instructions
    return wavefronts / requests if requests else None


def amount(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def growth(change: Change) -> str:
    return f"{change['new'] / change['old'] - 1:+.1%}" if change["old"] else ""


def verdict(change: Change) -> tuple[str, str]:
    """Whether it is "slower", "faster" or the "same", and a sentence about a time that changed."""
    old, new = change["old"], change["new"]
    times = f"{duration(old)} -> {duration(new)}"
    if abs(new - old) < SAME * old:
        return "same", f"{change['name']}: about the same, {times}"
    word = "slower" if new > old else "faster"
    factor = f"{max(old, new) / min(old, new):,.2f} times " if old and new else ""
    return word, f"{change['name']}: {factor}{word}, {times}"


def nature_of_times(profile: Profile) -> str:
    return "predicted times" if profile["hardware"]["calibrated"] else "predicted times, uncalibrated"
