"""A real GPU, through NVIDIA's driver: the Python API's back end, and building and timing whole programs."""
