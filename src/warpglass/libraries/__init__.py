"""BLAS, FFT and random numbers over device memory, computed by NumPy and SciPy."""
