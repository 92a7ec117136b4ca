"""Finding and driving nvcc and g++."""
