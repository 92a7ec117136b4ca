// Notes when each kernel ran on a real GPU. The driver loads this into every process, by CUDA_INJECTION64_PATH.
#include <cupti_activity.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20 };

static FILE *timings;

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
    CUpti_Activity *record = NULL;
    while (used && cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
        const CUpti_ActivityKernel10 *kernel = (const CUpti_ActivityKernel10 *)record;
        if (kernel->name && kernel->end > kernel->start) {
            fprintf(timings, "%llu %s\n", (unsigned long long)(kernel->end - kernel->start), kernel->name);
        }
    }
    fflush(timings);
    free(buffer);
}

static void flush_records(void) { cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

int InitializeInjection(void) {
    char path[4096];
    const char *folder = getenv("WARPGLASS_RUN");
    if (!folder || timings) return 1;
    snprintf(path, sizeof path, "%s/%d.timings", folder, (int)getpid());
    timings = fopen(path, "ae");
    if (!timings) return 1;
    if (cuptiActivityRegisterCallbacks(lend_buffer, read_buffer) != CUPTI_SUCCESS ||
        cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) != CUPTI_SUCCESS) {
        unlink(path);
        return 1;
    }
    atexit(flush_records);
    return 1;
}
