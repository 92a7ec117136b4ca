// One kernel and one set of values, in two orders.
#include "../lesson.h"

constexpr int KINDS = 256, STEPS = 1024;

__host__ __device__ float iterate(int kind) {
    float x = float(kind) / KINDS;
    if (kind < KINDS / 2) {
        for (int step = 0; step < STEPS; step++) x = fmaf(x, x, -1.5f);
    } else {
        for (int step = 0; step < STEPS; step++) x = fmaf(x, 0.999f, 0.25f);
    }
    return x;
}

__global__ void branch(const int *kinds, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = iterate(kinds[i]);
}

void run(const Lesson &lesson, const char *name, const std::vector<int> &kinds) {
    DeviceArray<int> in(kinds);
    DeviceArray<float> out(lesson.size);
    lesson.time(name, [&] { branch<<<lesson.size / 256, 256>>>(in, out); });

    float answers[KINDS];
    for (int kind = 0; kind < KINDS; kind++) answers[kind] = iterate(kind);
    const auto results = out.to_host();
    for (int i = 0; i < lesson.size; i++) require(results[i] == answers[kinds[i]]);
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 17);
    auto kinds = random_values<int>(lesson.size, KINDS);
    run(lesson, "random", kinds);
    std::sort(kinds.begin(), kinds.end());
    run(lesson, "sorted", kinds);

    puts("correct");
    return 0;
}
