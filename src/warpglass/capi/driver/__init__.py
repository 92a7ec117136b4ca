"""libcuda.so.1: the driver API, one module for each chapter of its manual."""
