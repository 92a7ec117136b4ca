"""PTX's types and special registers."""

from collections.abc import Mapping

OPAQUE_TYPES = frozenset({"texref", "surfref", "samplerref"})

#: The width of each type in bits, the formats that only instructions name included.
BITS: Mapping[str, int] = {
    "pred": 1,
    **dict.fromkeys(("b8", "u8", "s8", "e4m3", "e5m2"), 8),
    **dict.fromkeys(("b16", "u16", "s16", "f16", "bf16", "e4m3x2", "e5m2x2"), 16),
    **dict.fromkeys(("b32", "u32", "s32", "f32", "tf32", "f16x2", "bf16x2", "u16x2", "s16x2"), 32),
    **dict.fromkeys(("b64", "u64", "s64", "f64", *sorted(OPAQUE_TYPES)), 64),
    "b128": 128,
}

#: Special registers that have the components x, y, z and w.
VECTOR_SPECIALS = frozenset(
    {"%tid", "%ntid", "%ctaid", "%nctaid", "%clusterid", "%nclusterid", "%cluster_ctaid", "%cluster_nctaid"}
)

SCALAR_SPECIALS = frozenset(
    {
        *("%laneid", "%warpid", "%nwarpid", "%smid", "%nsmid", "%gridid"),
        *("%is_explicit_cluster", "%cluster_ctarank", "%cluster_nctarank", "%current_graph_exec"),
        *("%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"),
        *("%total_smem_size", "%aggr_smem_size", "%dynamic_smem_size"),
        *(f"%lanemask_{order}" for order in ("eq", "le", "lt", "ge", "gt")),
        *(f"%pm{number}{width}" for number in range(8) for width in ("", "_64")),
        *(f"%envreg{number}" for number in range(32)),
        *(f"%reserved_smem_offset_{part}" for part in ("begin", "end", "cap", "0", "1")),
    }
)


def size_of(type_name: str) -> int:
    """Bytes that one value of the type takes in memory."""
    return (BITS[type_name] + 7) // 8
