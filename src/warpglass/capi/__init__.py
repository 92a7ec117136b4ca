"""The C libraries that CUDA programs link against."""

CUDA_VERSION = 13000  # as the runtime and the driver report it
