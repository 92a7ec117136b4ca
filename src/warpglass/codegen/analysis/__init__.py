"""The control-flow graph of a kernel, and what is worked out about it before code is emitted."""
