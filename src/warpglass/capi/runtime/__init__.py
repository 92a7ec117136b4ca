"""libcudart: the CUDA runtime API, one module for each chapter of its manual."""
