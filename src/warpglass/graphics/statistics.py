"""What each stage took in and threw away."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statistics:
    """The kernels count these. The order is that of `Counter` in stages/records.cuh."""

    vertex_references: int
    vertices_shaded: int
    primitives: int
    not_finite: int  # primitives with a NaN or infinite position
    outside_frustum: int
    clipped: int  # cut, and passed on
    degenerate: int  # without area once snapped
    culled_by_facing: int
    between_pixels: int  # no pixel centre of the target lies in their bounding box
    bin_entries: int
    tiles_tested: int
    fragments: int
    failed_depth: int
    quads_shaded: int
    discarded: int  # by the fragment shader

    @property
    def primitives_in_frustum(self) -> int:
        return self.primitives - self.not_finite - self.outside_frustum

    @property
    def primitives_rasterised(self) -> int:
        return self.primitives_in_frustum - self.degenerate - self.culled_by_facing - self.between_pixels

    @property
    def fragments_shaded(self) -> int:
        return self.fragments - self.failed_depth

    @property
    def fragments_written(self) -> int:
        return self.fragments_shaded - self.discarded

    @property
    def helpers(self) -> int:
        """Runs of the fragment shader that only filled up a quad."""
        return 4 * self.quads_shaded - self.fragments_shaded
