"""The settings of the fixed stages. Their numbers are those of the enums in stages/."""

from dataclasses import dataclass

from warpglass.graphics.errors import GraphicsError, choose

MOST_THICKNESS = 256

_CULLS = {"none": 0, "back": 1, "front": 2}
_DEPTH_TESTS = {
    "never": 0, "less": 1, "equal": 2, "less_equal": 3, "greater": 4, "not_equal": 5, "greater_equal": 6, "always": 7,
}  # fmt: skip
_FACTORS = {
    "zero": 0, "one": 1,
    "source": 2, "one_minus_source": 3,
    "source_alpha": 4, "one_minus_source_alpha": 5,
    "destination": 6, "one_minus_destination": 7,
    "destination_alpha": 8, "one_minus_destination_alpha": 9,
}  # fmt: skip
_BLENDS = {
    "replace": ("one", "zero"),
    "alpha": ("source_alpha", "one_minus_source_alpha"),
    "premultiplied": ("one", "one_minus_source_alpha"),
    "add": ("one", "one"),
    "multiply": ("destination", "zero"),
}


@dataclass(frozen=True, kw_only=True)
class State:
    """`blend` is a name, or factors for source and destination. `thickness` is that of points and lines, in pixels."""

    cull: str = "none"
    depth_test: str = "less"
    depth_write: bool = True
    blend: str | tuple[str, str] = "replace"
    thickness: float = 1.0

    def __post_init__(self) -> None:
        self.cull_number()
        self.merging()
        if not 0 < self.thickness <= MOST_THICKNESS:
            raise GraphicsError(f"thickness must be above 0 and at most {MOST_THICKNESS}, not {self.thickness}")

    def cull_number(self) -> int:
        return choose("cull", self.cull, _CULLS)

    def merging(self) -> dict[str, int]:
        """The kernels' `Merging`."""
        factors = choose("blend", self.blend, _BLENDS) if isinstance(self.blend, str) else self.blend
        if not isinstance(factors, tuple | list) or len(factors) != 2:
            raise GraphicsError(f"blend must be a name or a pair of factors, not {self.blend!r}")
        return {
            "depth_test": choose("depth_test", self.depth_test, _DEPTH_TESTS),
            "writes_depth": bool(self.depth_write),
            "source_factor": choose("a blend factor", factors[0], _FACTORS),
            "destination_factor": choose("a blend factor", factors[1], _FACTORS),
        }
