"""The C libraries that CUDA programs link against."""
