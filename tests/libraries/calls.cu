// Prints what cuBLAS, cuFFT and cuRAND answer. calls.out is what NVIDIA's libraries printed on an H200.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <curand.h>
#include <vector>

#define STATUS(...) printf("%s -> %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))

// Small whole numbers, so that sums are exact in any order.
template <class T = float> T *numbers(int count = 256, int seed = 0) {
    std::vector<T> values(count);
    for (int i = 0; i < count; i++) values[i] = T(float((i * i + 3 * i + seed * 5) % 7 - 2));
    T *device;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

template <class T> void show(const char *label, const T *device, int count, int first = 0) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), device + first, count * sizeof(T), cudaMemcpyDeviceToHost);
    printf("%s:", label);
    for (T value : values) printf(" %.10g", double(value));
    printf("\n");
}

template <class T> T **listed(T *first, int stride) {
    T *pointers[] = {first, first + stride}, **device;
    cudaMalloc(&device, sizeof pointers);
    cudaMemcpy(device, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    return device;
}

const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
const cublasFillMode_t UPPER = CUBLAS_FILL_MODE_UPPER, LOWER = CUBLAS_FILL_MODE_LOWER;
const cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
const cublasDiagType_t UNIT = CUBLAS_DIAG_UNIT, NON_UNIT = CUBLAS_DIAG_NON_UNIT;
const float two = 2, minus = -1, zero = 0;
const cuComplex alpha = {1, 2}, beta = {0, -1};
cublasHandle_t h;

// Runs a call that writes to `c` (or `z`, its complex twin), and prints the start of that.
#define RESULT(...)                               \
    {                                             \
        float *c = numbers(256, 2);               \
        [[maybe_unused]] auto z = (cuComplex *)c; \
        STATUS(__VA_ARGS__);                      \
        show("   ", c, 24);                       \
        cudaFree(c);                              \
    }

void blas_results(float *a, float *b) {
    cuComplex *u = (cuComplex *)a, *v = (cuComplex *)b;
    RESULT(cublasSaxpy(h, 5, &two, a, -2, c, 3));
    RESULT(cublasCsscal(h, 4, &two, z, 2));
    RESULT(cublasSscal(h, 4, &two, c, -1));
    RESULT(cublasScopy(h, 5, a, 2, c, -1));
    RESULT(cublasSswap(h, 4, c, 1, c + 8, 2));
    RESULT(cublasCrot(h, 3, z, 1, z + 4, 1, &two, &alpha));
    RESULT(cublasSgemv(h, T, 3, 4, &two, a, 5, b, 2, &minus, c, -1));
    RESULT(cublasCgemv(h, H, 3, 4, &alpha, u, 5, v, 1, &beta, z, 2));
    RESULT(cublasCgerc(h, 3, 2, &alpha, u, 1, v, 2, z, 4));
    RESULT(cublasChemv(h, LOWER, 3, &alpha, u, 4, v, 1, &beta, z, 1));
    RESULT(cublasCher(h, UPPER, 3, &two, u, 1, z, 4));
    RESULT(cublasSsyr2(h, LOWER, 4, &two, a, 1, b, 1, c, 5));
    RESULT(cublasStrmv(h, UPPER, T, NON_UNIT, 4, a, 4, c, 2));
    RESULT(cublasStrsv(h, LOWER, N, UNIT, 4, a, 4, c, 1));
    RESULT(cublasSgemm(h, N, T, 3, 4, 5, &two, a, 4, b, 6, &minus, c, 5));
    RESULT(cublasSgemm(h, N, N, 3, 4, 0, &two, a, 4, b, 6, &minus, c, 5));
    RESULT(cublasCgemm(h, H, T, 3, 3, 2, &alpha, u, 4, v, 3, &beta, z, 4));
    RESULT(cublasSgemmStridedBatched(h, T, N, 2, 3, 4, &two, a, 4, 9, b, 4, 0, &zero, c, 2, 8, 3));
    RESULT(cublasSgemmBatched(h, N, N, 3, 3, 2, &two, listed(a, 7), 3, listed(b, 5), 2, &minus, listed(c, 12), 3, 2));
    RESULT(cublasChemm(h, RIGHT, UPPER, 2, 3, &alpha, u, 3, v, 2, &beta, z, 3));
    RESULT(cublasSsyrk(h, UPPER, T, 4, 3, &two, a, 3, &minus, c, 4));
    RESULT(cublasCherk(h, LOWER, H, 3, 2, &two, u, 2, &minus, z, 3));
    RESULT(cublasCher2k(h, UPPER, N, 3, 2, &alpha, u, 3, v, 3, &two, z, 3));
    RESULT(cublasStrmm(h, RIGHT, LOWER, T, UNIT, 3, 4, &two, a, 4, b, 3, c, 4));
    RESULT(cublasCtrsm(h, RIGHT, UPPER, H, UNIT, 3, 3, &alpha, u, 3, z, 3));
    RESULT(cublasStrsmBatched(h, LEFT, LOWER, T, UNIT, 3, 2, &two, listed(a, 9), 3, listed(c, 8), 3, 2));
    RESULT(cublasSgeam(h, T, N, 3, 4, &two, a, 4, &minus, b, 3, c, 4));
    RESULT(cublasSgeam(h, T, N, 3, 4, &two, a, 4, &zero, nullptr, 3, c, 3));
    RESULT(cublasSdgmm(h, RIGHT, 3, 4, a, 3, b, 2, c, 4));

    __half *halves = numbers<__half>();
    __nv_bfloat16 *brains = numbers<__nv_bfloat16>();
    RESULT(cublasGemmEx(h, N, T, 4, 4, 4, &two, halves, CUDA_R_16F, 4, halves + 16, CUDA_R_16F, 4, &minus, c,
                        CUDA_R_32F, 4, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    STATUS(cublasGemmEx(h, N, N, 4, 4, 4, &two, brains, CUDA_R_16BF, 4, brains + 16, CUDA_R_16BF, 4, &minus,
                        brains + 32, CUDA_R_16BF, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    show("bfloat16", brains, 16, 32);
    __half half_two = 2.f;
    STATUS(cublasHgemm(h, N, N, 2, 2, 4, &half_two, halves, 2, halves + 8, 4, &half_two, halves + 32, 2));
    show("half", halves, 4, 32);
    int three = 3, *sums = numbers<int>();
    signed char *bytes = numbers<signed char>();
    STATUS(cublasGemmEx(h, T, N, 4, 4, 4, &three, bytes, CUDA_R_8I, 4, bytes + 16, CUDA_R_8I, 4, &three, sums,
                        CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    show("int8", sums, 16);

    int largest, smallest, none;
    float sum, length, dot, givens[] = {3, -4, 0, 0};
    cuComplex product;
    cublasIcamax(h, 9, u, 1, &largest), cublasIsamin(h, 9, b, 2, &smallest), cublasIsamax(h, 0, a, 1, &none);
    cublasScasum(h, 9, u, 1, &sum), cublasSnrm2(h, 9, a, 2, &length), cublasSdot(h, 9, a, -1, b, 2, &dot);
    cublasCdotc(h, 5, u, 1, v, 1, &product), cublasSrotg(h, givens, givens + 1, givens + 2, givens + 3);
    printf("reductions: %d %d %d %g %g %g %g %g\n", largest, smallest, none, sum, length, dot, product.x, product.y);
    printf("rotg: %g %g %g %g\n", givens[0], givens[1], givens[2], givens[3]);

    double systems[] = {1, 4, 2, 2, 1, 8, 3, 5, 1, 1, 2, 4, 2, 4, 8, 1, 0, 3}, *lu = numbers<double>();
    double *inverse = numbers<double>();
    STATUS(cublasSetMatrix(3, 6, 8, systems, 3, lu, 3));
    STATUS(cublasDgetrfBatched(h, 3, listed(lu, 9), 3, sums, sums + 6, 2));
    show("lu", lu, 9), show("pivots", sums, 3), show("info", sums, 2, 6);
    STATUS(cublasDgetriBatched(h, 3, listed(lu, 9), 3, sums, listed(inverse, 9), 3, sums + 6, 1));
    show("inverse", inverse, 9);
    STATUS(cublasDgetrsBatched(h, T, 3, 1, listed(lu, 9), 3, sums, listed(inverse + 20, 3), 3, &none, 1));
    show("solution", inverse, 3, 20);
}

void blas_ordering(float *a) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cublasSetStream(h, stream);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    float *x = numbers(), *factor = numbers();
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    STATUS(cublasSdot(h, 2, x, 1, a, 1, factor));
    STATUS(cublasSscal(h, 4, factor, x, 1));
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&runnable, graph, 0);
    show("captured", x, 4);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(runnable, stream);
    show("replayed", x, 4);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
}

void blas_statuses(float *a, float *b) {
    float *c = numbers(), host[8] = {};
    STATUS(cublasSaxpy(nullptr, 1, &two, a, 1, c, 1));
    STATUS(cublasDestroy(nullptr));
    STATUS(cublasSaxpy(h, -1, &two, a, 1, c, 1));
    STATUS(cublasSgemv(h, N, 2, 2, &two, a, 2, b, 0, &two, c, 1));
    STATUS(cublasSgemm(h, N, N, 4, 4, 4, &two, a, 3, b, 4, &two, c, 4));
    STATUS(cublasSgemm(h, N, N, -1, 4, 4, &two, a, 4, b, 4, &two, c, 4));
    STATUS(cublasSgemm(h, N, N, 0, 4, 4, &two, a, 1, b, 4, &two, c, 1));
    STATUS(cublasSgemm(h, (cublasOperation_t)7, N, 4, 4, 4, &two, a, 4, b, 4, &two, c, 4));
    STATUS(cublasSsymv(h, CUBLAS_FILL_MODE_FULL, 2, &two, a, 2, b, 1, &two, c, 1));
    STATUS(cublasGemmEx(h, N, N, 4, 4, 4, &two, a, CUDA_R_32F, 4, b, CUDA_R_16F, 4, &two, c, CUDA_R_32F, 4,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    STATUS(cublasSetPointerMode(h, (cublasPointerMode_t)2));
    STATUS(cublasSetVector(4, 4, host, 0, c, 1));
    STATUS(cublasSetVector(4, 0, host, 1, c, 1));
    STATUS(cublasSetMatrix(4, 2, 4, host, 3, c, 4));
    STATUS(cublasGetVector(3, 4, a, 3, host, 2));
    printf("host: %g %g %g %g %g\n", host[0], host[1], host[2], host[3], host[4]);
    for (int code : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 99})
        printf("%s, %s\n", cublasGetStatusName((cublasStatus_t)code), cublasGetStatusString((cublasStatus_t)code));
    cudaGetLastError();
}

void fft(float *a) {
    cufftHandle p;
    cufftComplex *u = (cufftComplex *)a;
    int n[] = {2, 3}, in[] = {2, 4}, out[] = {2, 3};
    STATUS(cufftPlan1d(&p, 5, CUFFT_C2C, 2));
    RESULT(cufftExecC2C(p, u, z, CUFFT_INVERSE));
    RESULT(cufftExecC2C(p, u, z, 5));
    STATUS(cufftDestroy(p));
    STATUS(cufftDestroy(p));
    STATUS(cufftExecC2C(p, u, u, CUFFT_FORWARD));
    cufftPlan1d(&p, 6, CUFFT_R2C, 3);
    RESULT(cufftExecR2C(p, c, z));
    RESULT(cufftExecR2C(p, a, z));
    cufftPlan3d(&p, 2, 2, 4, CUFFT_R2C);
    RESULT(cufftExecR2C(p, c, z));
    cufftPlanMany(&p, 2, n, in, 2, 17, out, 1, 6, CUFFT_C2C, 2);
    RESULT(cufftExecC2C(p, u, z, CUFFT_FORWARD));
    double *real = numbers<double>(), *spectrum = numbers<double>();
    cufftPlan2d(&p, 3, 5, CUFFT_D2Z);
    STATUS(cufftExecD2Z(p, real, (cufftDoubleComplex *)spectrum));
    show("spectrum", spectrum, 18);
    cufftPlan2d(&p, 3, 5, CUFFT_Z2D);
    STATUS(cufftExecZ2D(p, (cufftDoubleComplex *)spectrum, real));
    show("back", real, 15);
    STATUS(cufftPlan1d(&p, 0, CUFFT_C2C, 1));
    STATUS(cufftPlan1d(&p, 4, CUFFT_C2C, 0));
    STATUS(cufftPlan2d(&p, 4, -1, CUFFT_C2C));
    STATUS(cufftPlan1d(&p, 4, (cufftType)3, 1));
    STATUS(cufftPlanMany(&p, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
    STATUS(cufftCreate(&p));
    STATUS(cufftExecC2C(p, u, u, CUFFT_FORWARD));
}

void random_numbers() {
    const int many = 300002;
    float *f = numbers(2 * many);
    double *d = (double *)f;
    unsigned *bits = (unsigned *)f;
    curandGenerator_t g;
    for (auto kind : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        STATUS(curandCreateGenerator(&g, kind));
        curandGenerate(g, bits, 3), show("integers", bits, 3);
        curandSetPseudoRandomGeneratorSeed(g, 0x123456789abcdull);
        curandGenerate(g, bits, many), show("integers", bits, 3), show("integers", bits, 3, many - 3);
        curandGenerateUniform(g, f, many), show("uniform", f, 3), show("uniform", f, 3, many - 3);
        curandGenerateNormal(g, f, many, 1, 2), show("normal", f, 3), show("normal", f, 3, many - 3);
        curandGenerateUniformDouble(g, d, many), show("uniform", d, 3), show("uniform", d, 3, many - 3);
        curandGenerateLogNormalDouble(g, d, many, 0, 1), show("log normal", d, 3), show("log normal", d, 3, many - 3);
        curandSetGeneratorOffset(g, 10000000001ull);
        curandGenerate(g, bits, many), show("integers", bits, 3), show("integers", bits, 3, many - 3);
        STATUS(curandGenerateNormal(g, f, 3, 0, 1));
        STATUS(curandGenerateLongLong(g, (unsigned long long *)f, 2));
        STATUS(curandSetQuasiRandomGeneratorDimensions(g, 2));
        STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
        STATUS(curandGeneratePoisson(g, bits, 2, -1));
        STATUS(curandDestroyGenerator(g));
    }
    for (auto kind : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
        curandCreateGenerator(&g, kind);
        curandSetQuasiRandomGeneratorDimensions(g, 50);
        curandSetGeneratorOffset(g, 1000);
        curandGenerateUniform(g, f, 200), show("uniform", f, 8, 192);
        curandGenerateNormalDouble(g, d, 150, 0, 1), show("normal", d, 6, 144);
        STATUS(curandGenerateUniform(g, f, 7));
        STATUS(curandSetPseudoRandomGeneratorSeed(g, 1));
        STATUS(curandSetQuasiRandomGeneratorDimensions(g, 20001));
    }
    STATUS(curandCreateGenerator(&g, (curandRngType_t)5));
    STATUS(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_MTGP32));
    STATUS(curandSetGeneratorOffset(g, 1));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    float *a = numbers(), *b = numbers(256, 1);
    STATUS(cublasCreate(&h));
    blas_results(a, b);
    blas_ordering(a);
    random_numbers();
    blas_statuses(a, b);
    fft(a);
}
