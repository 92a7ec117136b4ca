"""The way from C into Python: the C sources of our libraries, and the Python that they call."""
