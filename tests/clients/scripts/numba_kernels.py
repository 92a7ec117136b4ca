import numpy as np
from numba import cuda, float32, vectorize


@cuda.jit(device=True)
def square(value):
    return value * value


@cuda.jit
def sum_of_squares(values, total):
    partial = cuda.shared.array(64, float32)
    lane, index = cuda.threadIdx.x, cuda.grid(1)
    partial[lane] = square(values[index]) if index < values.size else 0  # loads
    cuda.syncthreads()
    step = 32
    while step:
        if lane < step:
            partial[lane] += partial[lane + step]
        cuda.syncthreads()
        step //= 2
    if lane == 0:
        cuda.atomic.add(total, 0, partial[0])


@vectorize(["float32(float32, float32)"], target="cuda")
def distance(a, b):
    return abs(a - b)


values = np.arange(200, dtype="f4")
total = cuda.to_device(np.zeros(1, "f4"))
sum_of_squares[4, 64](cuda.to_device(values), total)
print(int(total.copy_to_host()[0]), distance(values, values[::-1].copy())[0])
cuda.close()  # This frees memory with no context current.
