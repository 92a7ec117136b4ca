"""`warpglass devices`."""

from warpglass import devices as catalog


def devices() -> None:
    """List the GPUs that --device can name."""
    from rich.console import Console
    from rich.table import Column, Table

    figures = ("CC", "SMs", "Memory", "GB/s", "Shared/SM")
    columns = [Column(heading, justify="right", no_wrap=True) for heading in figures]
    table = Table(Column("Name", no_wrap=True), "GPU", *columns, box=None, pad_edge=False)
    for name in catalog.names():
        spec = catalog.load(name)
        table.add_row(
            name,
            spec.name,
            "{}.{}".format(*spec.compute_capability),
            str(spec.multiprocessors),
            f"{spec.memory_bytes / 2**30:.1f} GiB",
            f"{spec.peak_bytes_per_second / 1e9:.0f}",
            f"{spec.shared_bytes_per_sm // 1024} KiB",
        )
    Console(markup=False).print(table)
