// y = A x for a sparse matrix, stored by columns and by rows.
#include "../lesson.h"

constexpr int ENTRIES = 8;  // in each row, and in each column

// A thread owns a column. Other columns add to the same rows, so it needs atomics.
__global__ void scatter(int n, const int *rows, const float *entries, const float *x, float *y) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < ENTRIES; k++) atomicAdd(&y[rows[k * n + column]], entries[k * n + column] * x[column]);
}

// A thread owns a row. It adds in a register, and writes once.
__global__ void gather(int n, const int *columns, const float *entries, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < ENTRIES; k++) sum += entries[k * n + row] * x[columns[k * n + row]];
    y[row] = sum;
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 1 << 16, 1024, 1 << 24);
    const int n = lesson.size;

    // Each row's entries lie among the 256 columns of its group, as in a mesh that is numbered well.
    // Small whole numbers keep the sums exact in any order.
    const auto input = random_values<float>(n, 10), by_row = random_values<float>(ENTRIES * n, 7);
    std::vector<int> columns(ENTRIES * n), rows(ENTRIES * n);
    std::vector<float> by_column(ENTRIES * n), expected(n);
    for (int k = 0; k < ENTRIES; k++)
        for (int row = 0; row < n; row++) {
            int column = row / 256 * 256 + (row % 256 * (37 + 22 * k) + k) % 256;
            columns[k * n + row] = column;
            rows[k * n + column] = row;
            by_column[k * n + column] = by_row[k * n + row];
            expected[row] += by_row[k * n + row] * input[column];
        }

    DeviceArray<int> row_numbers(rows), column_numbers(columns);
    DeviceArray<float> column_entries(by_column), row_entries(by_row), x(input), y(n);
    lesson.time("scatter", [&] {
        y.clear();
        scatter<<<n / 256, 256>>>(n, row_numbers, column_entries, x, y);
    });
    require_equal(y, expected);
    lesson.time("gather", [&] { gather<<<n / 256, 256>>>(n, column_numbers, row_entries, x, y); });
    require_equal(y, expected);

    puts("correct");
    return 0;
}
