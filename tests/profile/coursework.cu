// Slow kernels from course assignments, and a launch that no device allows.
#define KERNEL extern "C" __global__ void
constexpr int N = 1 << 20;

struct Body { float x, y, z, vx, vy, vz, mass, charge; };

KERNEL structures(Body* bodies) { bodies[blockIdx.x * 256 + threadIdx.x].x += 1; }

KERNEL alone(const float* in, float* out) {
    __shared__ float tile[256];
    tile[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        float sum = 0;
        for (int i = 0; i < 256; i++) sum += tile[i];
        out[blockIdx.x] = sum;
    }
}

int main(int, char** argv) {
    float *in, *out;
    cudaMalloc(&in, N * sizeof(Body)), cudaMalloc(&out, N);
    if (argv[1][0] == 'r') {  // "refused"
        alone<<<1, 2048>>>(in, out);
        return 0;
    }
    cudaMemset(in, 0, N * sizeof(Body));
    structures<<<N / 256, 256>>>((Body*)in);
    alone<<<N / 256, 256>>>(in, out);
    cudaDeviceSynchronize();
}
