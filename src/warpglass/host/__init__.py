"""The Python API, on the virtual GPU or a real one. The top level of the package exports its public names."""
