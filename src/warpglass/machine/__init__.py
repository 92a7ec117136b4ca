"""The virtual device: memory, modules, launches, streams and events."""
