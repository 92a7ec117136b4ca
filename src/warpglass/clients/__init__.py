"""Adapters for other Python tools: GPU libraries, pytest and Jupyter."""
