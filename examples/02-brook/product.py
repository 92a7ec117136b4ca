"""A matrix product in Brook, then the sum of its elements."""

import numpy as np

from warpglass import brook

program = brook.compile("""
kernel void multiply(int terms, float a[][], float b[][], out float c<>) {
    float2 here = indexof(c);
    for (int k = 0; k < terms; k++) c += a[here.y][k] * b[k][here.x];
}

reduce void sum(float c<>, reduce float total<>) { total += c; }
""")
ROWS, TERMS, COLUMNS = 48, 40, 64

random = np.random.default_rng(0)
a, b = random.random((ROWS, TERMS)), random.random((TERMS, COLUMNS))

c = brook.zeros((ROWS, COLUMNS))
program.multiply(TERMS, brook.stream(a), brook.stream(b), c)

np.testing.assert_allclose(c.numpy(), a @ b, rtol=1e-5)
np.testing.assert_allclose(program.sum(c), (a @ b).sum(), rtol=1e-5)
print(program.cuda)
print("correct")
