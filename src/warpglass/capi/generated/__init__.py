"""Enumerations, structures and error codes of the CUDA headers, written by scripts/generate_bindings.py."""
