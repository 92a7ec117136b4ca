// Notes when each kernel ran on a real GPU. The driver loads this into every process, by CUDA_INJECTION64_PATH.
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_runtime_cbid.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20 };

static FILE *timings;
static pid_t owner;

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

// A forked child inherits this handler, but none of CUPTI's threads.
static void flush_records(void) {
    if (getpid() == owner) cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

// Records that are still on the GPU would go with its context.
static void CUPTIAPI on_reset(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *call) {
    if (((const CUpti_CallbackData *)call)->callbackSite == CUPTI_API_ENTER) cuptiActivityFlushAll(0);
}

static CUptiResult start(void) {
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cuptiSubscribe(&subscriber, on_reset, NULL);
    if (!result) {
        result = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020);
    }
    if (!result) result = cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);
    return result ? result : cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

// Always reports success, so that the program runs even if it cannot be measured.
int InitializeInjection(void) {
    char path[4096];
    const char *folder = getenv("WARPGLASS_RUN"), *reason = "an unknown error";
    if (!folder || timings) return 1;
    owner = getpid();
    snprintf(path, sizeof path, "%s/%d.timings", folder, (int)owner);
    timings = fopen(path, "ae");
    if (!timings) return 1;
    CUptiResult result = start();
    if (result) {
        cuptiGetResultString(result, &reason);
        fprintf(stderr, "warpglass: kernels are not measured: %s\n", reason);
        unlink(path);
    } else {
        atexit(flush_records);
    }
    return 1;
}
