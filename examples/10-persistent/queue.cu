// Launches only as many blocks as fit, and shares out tasks of very different lengths among their warps.
#include "../lesson.h"

constexpr int THREADS = 128, SHORT = 64, LONG = 8192;

// A stand-in for real work, with an answer that is easy to check. A warp does one task.
__device__ void work(int task, const int *lengths, float *out) {
    float count = 0;
    for (int step = 0; step < lengths[task]; step++) count += 1;
    if (threadIdx.x % 32 == 0) out[task] = count;
}

__global__ void fixed_shares(int tasks, const int *lengths, float *out) {
    int warp = (blockIdx.x * THREADS + threadIdx.x) / 32, warps = gridDim.x * THREADS / 32;
    int share = (tasks + warps - 1) / warps;
    for (int task = warp * share; task < min((warp + 1) * share, tasks); task++) work(task, lengths, out);
}

__device__ int take_task(int *next) {
    int task = 0;
    if (threadIdx.x % 32 == 0) task = atomicAdd(next, 1);
    return __shfl_sync(0xffffffff, task, 0);
}

__global__ void from_queue(int tasks, const int *lengths, float *out, int *next) {
    for (int task = take_task(next); task < tasks; task = take_task(next)) work(task, lengths, out);
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 14);
    const int tasks = lesson.size;

    int blocks_each;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, from_queue, THREADS, 0));
    const int blocks = blocks_each * multiprocessors();
    printf("%d blocks stay resident\n", blocks);

    // The long tasks lie together, as the hard pixels of a picture do.
    std::vector<int> steps(tasks, SHORT);
    std::fill_n(steps.begin(), tasks / 32, LONG);
    const std::vector<float> expected(steps.begin(), steps.end());
    DeviceArray<int> lengths(steps), next(1);
    DeviceArray<float> out(tasks);

    lesson.time("fixed shares", [&] { fixed_shares<<<blocks, THREADS>>>(tasks, lengths, out); });
    require_equal(out, expected);
    lesson.time("from a queue", [&] {
        next.clear();
        from_queue<<<blocks, THREADS>>>(tasks, lengths, out, next);
    });
    require_equal(out, expected);

    puts("correct");
    return 0;
}
